#include "scene/posed_mesh.hpp"

#include <unordered_map>

#include "scene/mesh_sequence.hpp"

namespace smear {
namespace {

class VertexPoser {
public:
    VertexPoser(const Rig& rig, NodeId node, const MeshInMotion& shape, double time)
        : rig_(rig), mesh_(*shape.mesh), time_(time) {
        if (shape.deformation) {
            joints_ = shape.deformation->joints;
            for (std::size_t morph = 0; morph < shape.deformation->weights.size(); ++morph) {
                const double weight = shape.deformation->weight_at(morph, time);
                if (weight != 0 && !mesh_.morphs[morph].positions.empty())
                    morphs_.emplace_back(&mesh_.morphs[morph], weight);
            }
        }
        if (joints_.empty()) whole_ = rig.world_matrix(node, time);
    }

    Vec3d operator()(std::size_t vertex) {
        Vec3d point = mesh_.origin + mesh_.positions[vertex].as<double>(), sum;
        for (const auto& [morph, weight] : morphs_) point += morph->positions[vertex].as<double>() * weight;
        if (joints_.empty()) return whole_.apply(point);
        double total = 0;
        for (const auto& [joint, weight] : mesh_.influences_on(vertex)) {
            if (weight == 0) continue;
            const auto [matrix, is_new] = matrices_.try_emplace(joint);
            if (is_new) matrix->second = rig_.world_matrix(joints_[joint].node, time_) * joints_[joint].joint_from_mesh;
            sum += matrix->second.apply(point) * double{weight};
            total += weight;
        }
        // Far from the origin, the rounding of the weights would show.
        return sum / total;
    }

private:
    const Rig& rig_;
    const Mesh& mesh_;
    double time_;
    std::span<const Joint> joints_;
    std::vector<std::pair<const MorphTarget*, double>> morphs_;
    Affine whole_;
    /// Of the joints that have been needed.
    std::unordered_map<std::uint32_t, Affine> matrices_;
};

}  // namespace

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
    VertexPoser pose(rig, object.node, shape, time);
    for (std::size_t i = 0; i < posed.positions.size(); ++i) posed.positions[i] = pose(i);
    return posed;
}

Vec3d pose_point(const Rig& rig, NodeId node, const MeshInMotion& shape, std::uint32_t triangle, Vec2f weights,
                 double time) {
    VertexPoser pose(rig, node, shape, time);
    const auto [a, b, c] = shape.mesh->triangles[triangle];
    const Vec3d first = pose(a);
    return first + (pose(b) - first) * double{weights.x} + (pose(c) - first) * double{weights.y};
}

}  // namespace smear
