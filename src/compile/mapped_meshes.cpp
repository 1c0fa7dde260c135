#include "compile/mapped_meshes.hpp"

#include <map>
#include <tuple>

namespace smear {
namespace {

/// As in glTF, the clearcoat's normal map shares the tangents of the base normal map.
UvSet normal_map_uvs(const Material& material) {
    const Texture& map = material.normal_texture ? material.normal_texture : material.clearcoat_normal_texture;
    if (!map) return material.reads_tangents() ? UvSet::first : UvSet::none;
    return map.on_second_uvs ? UvSet::second : UvSet::first;
}

/// The UV set for each material slot. It is empty if no slot has a normal map.
std::vector<UvSet> normal_map_uvs(const Scene& scene, const Object& object, const Mesh& mesh) {
    const bool has_slots = object.uses_material_slots && !mesh.material_slots.empty();
    std::vector<UvSet> sets(has_slots ? std::size_t{std::ranges::max(mesh.material_slots)} + 1 : 1);
    for (std::size_t slot = 0; slot < sets.size(); ++slot)
        sets[slot] = normal_map_uvs(scene.materials[object.material + slot]);
    if (std::ranges::count(sets, UvSet::none) == std::ssize(sets)) sets.clear();
    return sets;
}

MeshPointer copy_with_tangents(const Mesh& mesh, std::span<const UvSet> sets) {
    std::optional<Mesh> copy = sets.empty() ? std::nullopt : with_tangents(mesh, sets);
    return copy ? std::make_shared<const Mesh>(std::move(*copy)) : nullptr;
}

}  // namespace

MeshPointer with_needed_tangents(const Scene& scene, const Object& object, const MeshPointer& mesh) {
    const MeshPointer copy = copy_with_tangents(*mesh, normal_map_uvs(scene, object, *mesh));
    return copy ? copy : mesh;
}

std::vector<MeshPointer> mapped_meshes(const Scene& scene, BuildCache& cache) {
    const bool any_maps =
        std::ranges::any_of(scene.materials, [](const Material& own) { return normal_map_uvs(own) != UvSet::none; });
    std::vector<std::pair<MeshPointer, std::vector<UvSet>>> wanted;
    // This avoids scanning a mesh's material slots once for each instance.
    std::map<std::tuple<const Mesh*, std::uint32_t, bool>, std::size_t> by_material;
    std::vector<std::optional<std::size_t>> of_object(any_maps ? scene.objects.size() : 0);
    for (std::size_t number = 0; number < of_object.size(); ++number) {
        const Object& object = scene.objects[number];
        const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
        if (mesh == nullptr || (object.deformation && object.deformation->sequence) ||
            !scene.rig->is_ever_present(object.node))
            continue;
        const auto [entry, is_new] =
            by_material.try_emplace({mesh->get(), object.material, object.uses_material_slots}, wanted.size());
        if (is_new) wanted.emplace_back(*mesh, normal_map_uvs(scene, object, **mesh));
        of_object[number] = entry->second;
    }
    const std::vector<MeshPointer> copies = cache.meshes_with_tangents.keep_only(
        wanted, [&](std::size_t i) { return copy_with_tangents(*wanted[i].first, wanted[i].second); });
    std::vector<MeshPointer> meshes(of_object.size());
    for (std::size_t number = 0; number < meshes.size(); ++number) {
        if (const std::optional<std::size_t>& copy = of_object[number]) meshes[number] = copies[*copy];
    }
    return meshes;
}

}  // namespace smear
