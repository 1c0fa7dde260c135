#include "gltf/sidedness.hpp"

#include <map>
#include <unordered_set>

#include "gltf/rest_pose.hpp"

namespace smear::gltf {
namespace {

using ProbeRay = RestPose::ProbeRay;

constexpr int probe_count = 32;
/// A room or a hull is detected only if this many probe rays agree. A single wall can be hit by at most half.
constexpr int enough_probes = 20;
/// The walls of a room are this many metres from its camera, or this share of the model's diagonal. What is nearer is
/// the head or the vehicle that carries the camera, which it is meant to see out of.
constexpr double least_room_metres = 0.75, least_room_share = 0.1;
/// The largest gap between an inverted hull and the mesh that it wraps, as a fraction of the hull's thickness. A dark
/// or unlit hull may instead have the second fraction of its diagonal.
constexpr double widest_hull_gap = 0.3, widest_dark_hull_gap = 0.1;
constexpr double darkest_lit_albedo = 0.05;
/// A primitive that is thinner than this share of its diagonal is flat, and faces neither in nor out.
constexpr double least_thickness = 1e-4;
/// At least this fraction of a material's area must face inward for it to be an outline.
constexpr double least_inward_share = 0.8;
/// The search ends after this many tests for each triangle and part, so that its cost follows the file's size.
constexpr std::size_t tests_per_item = 64;

/// A Fibonacci lattice on the sphere.
Vec3d probe_direction(int i) {
    const double y = 1 - (2.0 * i + 1) / probe_count, angle = 2 * pi * i / std::numbers::phi + 1;
    return {sqrt(1 - y * y) * std::cos(angle), y, sqrt(1 - y * y) * std::sin(angle)};
}

/// Turns off back-face culling for the materials that enclose `camera`. Returns the number of intersection tests.
std::size_t make_room_two_sided(const Vec3d& camera, const RestPose& pose, GltfModel& model) {
    const double diagonal = length(pose.bounds().size());
    std::vector<ProbeRay> probes(probe_count);
    for (int i = 0; i < probe_count; ++i) probes[i] = {camera, probe_direction(i) * diagonal};
    const std::size_t cost = pose.trace(probes);
    std::erase_if(probes, [](const ProbeRay& probe) { return !probe.is_backface; });
    if (probes.size() < enough_probes) return cost;
    std::ranges::sort(probes, {}, &ProbeRay::t);
    if (probes[probes.size() / 2].t < min(least_room_share, least_room_metres / diagonal)) return cost;
    for (const ProbeRay& probe : probes) set_one_sided(model.materials[probe.material].material, false);
    return cost;
}

/// In the space of its mesh.
struct Shell {
    double area = 0;
    /// The signed volume about its box's centre: negative if its faces point inward, and 0 if it is flat.
    double volume = 0;

    /// -3 V / A, which is the radius of an inward-facing sphere, or half the side of such a cube.
    [[nodiscard]] double thickness() const { return -3 * volume / area; }
};

/// The unnormalised geometric normal, whose length is twice the triangle's area.
Vec3d triangle_normal(const std::array<Vec3f, 3>& corners) {
    return cross((corners[1] - corners[0]).as<double>(), (corners[2] - corners[0]).as<double>());
}

Shell measure_shell(const RestPose::Primitive& primitive) {
    Shell shell;
    for (std::size_t i = primitive.first; i < primitive.end; ++i) {
        const std::array<Vec3f, 3> corners = primitive.mesh->vertices(i);
        const Vec3d normal = triangle_normal(corners);
        shell.area += length(normal) / 2;
        shell.volume += dot(corners[0].as<double>() - primitive.box.center(), normal) / 6;
    }
    return shell;
}

/// From points spread evenly over a part, `reach` along its normals. That length is in the space of its mesh.
std::vector<ProbeRay> rays_along_normals(const RestPose::Part& part, double area, double reach) {
    const RestPose::Primitive& primitive = *part.primitive;
    std::vector<ProbeRay> probes;
    double passed = 0;
    for (std::size_t i = primitive.first; i < primitive.end; ++i) {
        const std::array<Vec3f, 3> corners = primitive.mesh->vertices(i);
        const Vec3d normal = triangle_normal(corners), middle = (corners[0] + corners[1] + corners[2]).as<double>() / 3;
        passed += length(normal) / 2;
        while (static_cast<double>(probes.size()) + 0.5 < passed / area * probe_count) {
            probes.push_back(
                {part.world_from_mesh.apply(middle), part.world_from_mesh.apply_linear(normalize(normal) * reach)});
        }
    }
    return probes;
}

bool is_dark_or_unlit(const Material& material) {
    return material.unlit || max_of(material.albedo.fixed) < darkest_lit_albedo;
}

/// A one-sided material's primitives, each counted once.
struct MaterialFaces {
    double area = 0;
    double inward_area = 0;
    /// The largest of those that face inward.
    const RestPose::Part* part = nullptr;
    Shell shell;

    void add(const RestPose::Part& other) {
        const Shell own = measure_shell(*other.primitive);
        area += own.area;
        if (!(own.thickness() > least_thickness * length(other.primitive->box.size()))) return;
        inward_area += own.area;
        if (own.area > shell.area) std::tie(part, shell) = std::pair(&other, own);
    }
};

/// Sets `is_outline` if rays along the hull's normals soon hit the front of another material. Returns the number of
/// intersection tests.
std::size_t detect_inverted_hull(const MaterialFaces& faces, const RestPose& pose, Material& material) {
    const RestPose::Primitive& primitive = *faces.part->primitive;
    const double reach = max(widest_hull_gap * faces.shell.thickness(),
                             is_dark_or_unlit(material) ? widest_dark_hull_gap * length(primitive.box.size()) : 0);
    std::vector<ProbeRay> probes = rays_along_normals(*faces.part, faces.shell.area, reach);
    const std::size_t cost = pose.trace(probes);
    const auto finds_wrapped = [&](const ProbeRay& probe) {
        return probe.material != no_index && probe.material != primitive.material && !probe.is_backface;
    };
    material.is_outline = std::ranges::count_if(probes, finds_wrapped) >= enough_probes;
    return cost;
}

}  // namespace

void resolve_sidedness(GltfModel& model) {
    const RestPose pose(model);
    std::size_t items = pose.parts().size();
    for (const GltfMesh& mesh : model.meshes) items += mesh.mesh ? mesh.mesh->triangles.size() : 0;
    const std::size_t most_tests = tests_per_item * items;

    std::size_t tests = 0;
    for (const Vec3d& camera : pose.cameras()) {
        if (tests < most_tests && pose.bounds().contains(camera)) tests += make_room_two_sided(camera, pose, model);
    }

    std::map<std::uint32_t, MaterialFaces> by_material;
    std::unordered_set<const RestPose::Primitive*> counted;
    for (const RestPose::Part& part : pose.parts()) {
        const std::uint32_t material = part.primitive->material;
        if (model.materials[material].material.backface_culling && counted.insert(part.primitive).second)
            by_material[material].add(part);
    }
    tests = 0;
    for (const auto& [material, faces] : by_material) {
        if (tests < most_tests && faces.inward_area > least_inward_share * faces.area)
            tests += detect_inverted_hull(faces, pose, model.materials[material].material);
    }
}

}  // namespace smear::gltf
