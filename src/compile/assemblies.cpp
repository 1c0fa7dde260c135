#include "compile/assemblies.hpp"

#include <map>
#include <unordered_map>

namespace smear {
namespace {

/// Copies of meshes that several objects share may have this many triangles in all. More would take too long to build,
/// and fill the cache.
constexpr std::size_t most_assembled_copies = 1 << 18;
/// With fewer parts than this, too few transform evaluations are saved to make up for copying shared meshes.
constexpr std::size_t least_parts_for_copies = 32;
/// A part smaller than this fraction of the assembly would show the rounding of the assembly's coordinates.
constexpr double least_part_share = 1e-3;

/// A node's nearest ancestor (or itself) with its own animation, and the node's transform relative to that.
struct Anchor {
    NodeId node = no_node;
    Pose pose;
    Affine matrix;
};

bool is_even(const AnimatedValue& scale) {
    return !scale.motion && scale.fixed.x == scale.fixed.y && scale.fixed.x == scale.fixed.z;
}

std::vector<Anchor> anchors_of(const Rig& rig) {
    std::vector<Anchor> anchors(rig.size());
    // Under non-uniform scale, composing poses (scale, rotation, translation) differs from multiplying their matrices.
    std::vector<bool> scales_evenly(rig.size());
    for (NodeId node = 0; node < rig.size(); ++node) {
        const NodeSetup& setup = rig.setup(node);
        scales_evenly[node] = is_even(setup.scale) && (setup.parent == no_node || scales_evenly[setup.parent]);
        if (!rig.is_animated(node)) continue;
        const bool is_fixed = !setup.follow && !setup.aim && !setup.present.motion &&
                              std::ranges::none_of(setup.animated_values(),
                                                   [](const AnimatedValue* animated) { return !!animated->motion; });
        if (!is_fixed || (!rig.shears(node) && !scales_evenly[anchors[setup.parent].node])) {
            anchors[node].node = node;
            continue;
        }
        Anchor anchor = anchors[setup.parent];
        const auto join = [&](const Pose& pose, const Affine& matrix) {
            anchor.pose = compose(anchor.pose, pose);
            anchor.matrix = rig.shears(node) ? anchor.matrix * matrix : Affine::of(anchor.pose);
        };
        if (setup.step) join(setup.step->times(setup.copy), Affine::of(setup.step->times(setup.copy)));
        const Pose own{setup.translate.fixed, Quat::from_euler(setup.rotate.fixed), setup.scale.fixed};
        join(own, setup.matrix ? *setup.matrix : Affine::of(own));
        anchors[node] = anchor;
    }
    return anchors;
}

struct MeshFacts {
    Box3d box;
    std::uint32_t last_slot = 0;
    std::size_t objects = 0;
};

class AssemblySearch {
public:
    explicit AssemblySearch(const Scene& scene) : scene_(scene) {}

    std::vector<Assembly> run() {
        const std::vector<Anchor> anchors = anchors_of(*scene_.rig);
        std::vector<std::uint32_t> carried(anchors.size());
        for (const Object& object : scene_.objects) {
            if (is_candidate(object)) ++carried[anchors[object.node].node];
        }
        std::map<NodeId, Assembly> groups;
        for (std::uint32_t number = 0; number < scene_.objects.size(); ++number) {
            const Object& object = scene_.objects[number];
            const Anchor& anchor = anchors[object.node];
            if (!is_candidate(object) || carried[anchor.node] < 2) continue;
            const Affine matrix = anchor.matrix * Affine::of({mesh_of(number).origin});
            if (may_be_part(number) && std::isnormal(matrix.determinant()))
                groups[anchor.node].parts.push_back({number, matrix});
        }
        for (const Object& object : scene_.objects) {
            const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
            if (const auto known = facts_.find(mesh != nullptr ? mesh->get() : nullptr); known != facts_.end())
                ++known->second.objects;
        }

        std::vector<Assembly> assemblies;
        std::size_t copies = 0;
        for (auto& [node, assembly] : groups) {
            assembly.node = node;
            if (assembly.parts.size() < least_parts_for_copies) drop_copies(assembly);
            center(assembly);
            for (const Assembly::Part& part : assembly.parts)
                copies += is_copy(part) ? mesh_of(part.object).triangles.size() : 0;
            assemblies.push_back(std::move(assembly));
        }
        for (Assembly& assembly : assemblies) {
            if (copies > most_assembled_copies) drop_copies(assembly);
        }
        std::erase_if(assemblies, [](const Assembly& assembly) { return assembly.parts.size() < 2; });
        return assemblies;
    }

private:
    [[nodiscard]] const Mesh& mesh_of(std::uint32_t object) const {
        return *std::get<MeshPointer>(scene_.objects[object].shape);
    }

    [[nodiscard]] bool is_copy(const Assembly::Part& part) const {
        return facts_.at(&mesh_of(part.object)).objects > 1;
    }
    void drop_copies(Assembly& assembly) const {
        std::erase_if(assembly.parts, [&](const Assembly::Part& part) { return is_copy(part); });
    }

    [[nodiscard]] bool is_candidate(const Object& object) const {
        const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
        return mesh != nullptr && !(*mesh)->triangles.empty() && !object.deformation &&
               scene_.rig->is_animated(object.node) && scene_.rig->is_ever_present(object.node);
    }

    bool may_be_part(std::uint32_t number) {
        const Mesh& mesh = mesh_of(number);
        const auto [entry, is_new] = facts_.try_emplace(&mesh);
        if (is_new) {
            const Box3d box = bounds_of(mesh);
            entry->second = {{box.low - mesh.origin, box.high - mesh.origin},
                             mesh.material_slots.empty() ? 0 : std::ranges::max(mesh.material_slots)};
        }
        const Object& object = scene_.objects[number];
        const std::span materials =
            std::span(scene_.materials)
                .subspan(object.material, object.uses_material_slots ? entry->second.last_slot + 1 : 1);
        return std::ranges::none_of(materials, &Material::ever_emits) &&
               std::ranges::all_of(materials, &Material::ever_shows);
    }

    [[nodiscard]] Box3d box_of(const Assembly::Part& part) const {
        Box3d box;
        for (int corner = 0; corner < 8; ++corner)
            box.grow(part.matrix.apply(facts_.at(&mesh_of(part.object)).box.corner(corner)));
        return box;
    }

    /// Recentres the parts on their bounding box, and drops those that would lose too much float precision there.
    void center(Assembly& assembly) const {
        Box3d whole;
        for (const Assembly::Part& part : assembly.parts) whole.grow(box_of(part));
        const double size = length(whole.size());
        constexpr double most_size = 1e9;
        std::erase_if(assembly.parts, [&](const Assembly::Part& part) {
            return !(length(box_of(part).size()) >= least_part_share * size && size < most_size &&
                     size > 1 / most_size);
        });
        assembly.center = whole.center();
        for (Assembly::Part& part : assembly.parts) part.matrix.translation -= assembly.center;
    }

    const Scene& scene_;
    std::unordered_map<const Mesh*, MeshFacts> facts_;
};

}  // namespace

std::vector<Assembly> find_assemblies(const Scene& scene) { return AssemblySearch(scene).run(); }

std::vector<Assembly> find_sphere_assemblies(const Scene& scene) {
    constexpr std::size_t least_spheres = 8;
    const std::vector<Anchor> anchors = anchors_of(*scene.rig);
    std::map<NodeId, Assembly> groups;
    for (std::uint32_t number = 0; number < scene.objects.size(); ++number) {
        const Object& object = scene.objects[number];
        const Sphere* sphere = std::get_if<Sphere>(&object.shape);
        if (sphere == nullptr || !scene.rig->is_animated(object.node)) continue;
        const Anchor& anchor = anchors[object.node];
        groups[anchor.node].parts.push_back(
            {number, anchor.matrix * Affine::of({sphere->center, {}, Vec3d::all(sphere->radius)})});
    }
    std::vector<Assembly> assemblies;
    for (auto& [node, assembly] : groups) {
        if (assembly.parts.size() < least_spheres) continue;
        Box3d centers;
        for (const Assembly::Part& part : assembly.parts) centers.grow(part.matrix.translation);
        assembly.node = node;
        assembly.center = centers.center();
        for (Assembly::Part& part : assembly.parts) part.matrix.translation -= assembly.center;
        assemblies.push_back(std::move(assembly));
    }
    return assemblies;
}

}  // namespace smear
