#include "scene/posed_mesh.hpp"

#include "scene/mesh_sequence.hpp"

namespace smear {
MeshPoser::MeshPoser(const Rig& rig, NodeId node, const MeshInMotion& shape, double time)
    : rig_(&rig), shape_(shape), time_(time) {
    const Deformation* deformation = shape.deformation.get();
    for (std::size_t morph = 0; deformation != nullptr && morph < deformation->weights.size(); ++morph) {
        const double weight = deformation->weight_at(morph, time);
        if (weight != 0 && !shape.mesh->morphs[morph].positions.empty())
            morphs_.emplace_back(&shape.mesh->morphs[morph], weight);
    }
    if (deformation == nullptr || deformation->joints.empty()) whole_ = rig.world_matrix(node, time);
}

Vec3d MeshPoser::vertex(std::size_t number) {
    const Mesh& mesh = *shape_.mesh;
    Vec3d point = mesh.origin + mesh.positions[number].as<double>(), sum;
    for (const auto& [morph, weight] : morphs_) point += morph->positions[number].as<double>() * weight;
    if (whole_) return whole_->apply(point);
    double total = 0;
    for (const auto& [joint_number, weight] : mesh.influences_on(number)) {
        if (weight == 0) continue;
        const Joint& joint = shape_.deformation->joints[joint_number];
        const auto [matrix, is_new] = matrices_.try_emplace(joint_number);
        if (is_new) matrix->second = rig_->world_matrix(joint.node, time_) * joint.joint_from_mesh;
        sum += matrix->second.apply(point) * double{weight};
        total += weight;
    }
    // Renormalise, since far from the origin the rounding of the weights would show.
    return sum / total;
}

Vec3d MeshPoser::point(std::uint32_t triangle, const Vec3f& weights) {
    const auto [a, b, c] = shape_.mesh->triangles[triangle];
    const Vec3d first = vertex(a);
    return first + (vertex(b) - first) * double{weights.x} + (vertex(c) - first) * double{weights.y};
}

std::vector<MeshInMotion> meshes_within(const Object& object, TimeSpan span) {
    if (!object.deformation || !object.deformation->sequence)
        return {{std::get<MeshPointer>(object.shape), object.deformation}};
    const MeshSequence& sequence = *object.deformation->sequence;
    const double delay = object.deformation->delay;
    std::vector<MeshInMotion> meshes;
    for (const MeshSequence::Run& run : sequence.runs_within(span.shifted(-delay))) {
        auto [mesh, weights] = sequence.blend(run, span.shifted(-delay));
        meshes.push_back(
            {std::move(mesh),
             std::make_shared<const Deformation>(Deformation{.weights = std::move(weights), .delay = delay}),
             run.during.shifted(delay)});
    }
    return meshes;
}

PosedMesh pose_mesh(const Rig& rig, const Object& object, double time) {
    const MeshInMotion shape = meshes_within(object, {time, time}).front();
    PosedMesh posed{shape.mesh, std::vector<Vec3d>(shape.mesh->positions.size())};
    MeshPoser poser(rig, object.node, shape, time);
    for (std::size_t i = 0; i < posed.positions.size(); ++i) posed.positions[i] = poser.vertex(i);
    return posed;
}

}  // namespace smear
