#include "gltf/rest_pose.hpp"

#include "math/wide.hpp"

namespace smear::gltf {
namespace {

/// A probe that starts on a surface does not meet that one.
constexpr float least_probe_share = 1e-4F;

std::vector<RestPose::Primitive> primitives_of(const GltfMesh& own) {
    std::vector<RestPose::Primitive> runs;
    const Mesh* mesh = own.mesh.get();
    for (std::size_t i = 0; mesh != nullptr && i < mesh->triangles.size(); ++i) {
        const std::uint32_t material = own.materials[mesh->material_slots.empty() ? 0 : mesh->material_slots[i]];
        if (runs.empty() || runs.back().material != material) runs.push_back({mesh, material, i});
        runs.back().end = i + 1;
        for (const Vec3f& corner : mesh->vertices(i)) runs.back().box.grow(corner.as<double>());
    }
    return runs;
}

bool segment_meets(const Box3d& box, const Vec3d& origin, const Vec3d& direction) {
    const Vec3d a = (box.low - origin) / direction, b = (box.high - origin) / direction;
    return !(max(max_of(min_each(a, b)), 0.0) > min(min_of(max_each(a, b)), 1.0));
}

/// Up to eight probes, by the test of Möller and Trumbore (1997). Returns how many triangles that took.
std::size_t probe_primitive(const RestPose::Primitive& primitive, const Affine& mesh_from_world,
                            std::span<RestPose::ProbeRay> probes) {
    Vec3x8 origin{}, direction{};
    Float8 nearest = 0.0F;
    for (int lane = 0; lane < std::ssize(probes); ++lane) {
        const Vec3d from = mesh_from_world.apply(probes[lane].origin),
                    along = mesh_from_world.apply_linear(probes[lane].direction);
        set_lane(origin, lane, from.as<float>());
        set_lane(direction, lane, along.as<float>());
        if (segment_meets(primitive.box, from, along)) nearest.set(lane, probes[lane].t);
    }
    if (!any(nearest > 0.0F)) return 0;
    for (std::size_t i = primitive.first; i < primitive.end; ++i) {
        const auto [a, b, c] = primitive.mesh->vertices(i);
        const Vec3x8 first = broadcast(b - a), second = broadcast(c - a), offset = origin - broadcast(a),
                     across = cross(direction, second), turned = cross(offset, first);
        const Float8 per_volume = 1.0F / dot(across, first), u = dot(across, offset) * per_volume,
                     v = dot(turned, direction) * per_volume, t = dot(turned, second) * per_volume;
        const Mask8 met = (min(u, v) >= 0.0F) & (u + v <= 1.0F) & (t > least_probe_share) & (t < nearest);
        nearest = select(met, t, nearest);
        for_each_lane(met, [&](int lane) {
            probes[lane].t = t[lane];
            probes[lane].material = primitive.material;
            probes[lane].is_backface = per_volume[lane] < 0;
        });
    }
    return primitive.end - primitive.first;
}

}  // namespace

RestPose::RestPose(const GltfModel& model) {
    for (const GltfMesh& mesh : model.meshes) primitives_.push_back(primitives_of(mesh));
    std::vector<std::pair<std::uint32_t, Affine>> waiting;
    for (const std::uint32_t root : model.roots) waiting.emplace_back(root, Affine{});
    while (!waiting.empty()) {
        const GltfNode& node = model.nodes[waiting.back().first];
        const Affine world_from_node = waiting.back().second * node.matrix.value_or(Affine::of(node.pose));
        waiting.pop_back();
        for (const std::uint32_t child : node.children) waiting.emplace_back(child, world_from_node);
        if (node.camera != no_index) cameras_.push_back(world_from_node.translation);
        if (node.mesh == no_index || primitives_[node.mesh].empty()) continue;

        // A skin stands as it was bound, whatever its node.
        Affine world_from_mesh = node.skin != no_index    ? Affine{}
                                 : node.instances.empty() ? world_from_node
                                                          : world_from_node * Affine::of(node.instances.front());
        world_from_mesh.translation = world_from_mesh.apply(model.meshes[node.mesh].mesh->origin);
        if (!std::isnormal(world_from_mesh.determinant())) continue;
        for (const Primitive& primitive : primitives_[node.mesh]) {
            parts_.push_back({&primitive, world_from_mesh});
            for (int corner = 0; corner < 8; ++corner)
                bounds_.grow(world_from_mesh.apply(primitive.box.corner(corner)));
        }
    }
}

std::size_t RestPose::trace(std::span<ProbeRay> probes) const {
    std::size_t tests = 0;
    for (const auto& [primitive, world_from_mesh] : parts_) {
        const Affine mesh_from_world = world_from_mesh.inverse();
        for (std::size_t first = 0; first < probes.size(); first += lane_count) {
            tests += 1 + probe_primitive(*primitive, mesh_from_world,
                                         probes.subspan(first, min<std::size_t>(lane_count, probes.size() - first)));
        }
    }
    return tests;
}

}  // namespace smear::gltf
