#include "scene/posed_mesh.hpp"

namespace smear {

PosedMesh pose_mesh(const Rig& rig, const Object& object, double time) {
    const Deformation rigid, &deformation = object.deformation ? *object.deformation : rigid;
    PosedMesh posed{std::get<MeshPointer>(object.shape)};
    const Mesh& mesh = *posed.mesh;
    for (const Vec3f& position : mesh.positions) posed.positions.push_back(mesh.origin + position.as<double>());
    for (std::size_t morph = 0; morph < deformation.weights.size(); ++morph) {
        const double weight = deformation.weight_at(morph, time);
        const std::vector<Vec3f>& offsets = mesh.morphs[morph].positions;
        for (std::size_t i = 0; weight != 0 && i < offsets.size(); ++i)
            posed.positions[i] += offsets[i].as<double>() * weight;
    }
    if (deformation.joints.empty()) {
        const Affine matrix = rig.world_matrix(object.node, time);
        for (Vec3d& position : posed.positions) position = matrix.apply(position);
        return posed;
    }
    std::vector<Affine> matrices;
    matrices.reserve(deformation.joints.size());
    for (const Joint& joint : deformation.joints)
        matrices.push_back(rig.world_matrix(joint.node, time) * joint.joint_from_mesh);
    for (std::size_t i = 0; i < posed.positions.size(); ++i) {
        Vec3d sum;
        double total = 0;
        for (const auto& [joint, weight] : mesh.influences_on(i)) {
            sum += matrices[joint].apply(posed.positions[i]) * double{weight};
            total += weight;
        }
        // Far from the origin, the rounding of the weights would show.
        posed.positions[i] = sum / total;
    }
    return posed;
}

}  // namespace smear
