#include "compile/mapped_meshes.hpp"

#include <tbb/parallel_for.h>

#include <map>
#include <tuple>

#include "base/cancel.hpp"
#include "geometry/tangents.hpp"

namespace smear {
namespace {

/// As in glTF, a coat's map shares the tangents of its base's.
UvSet normal_map_uvs(const Material& material) {
    const Texture& map = material.normal_texture ? material.normal_texture : material.clearcoat_normal_texture;
    if (!map) return UvSet::none;
    return map.on_second_uvs ? UvSet::second : UvSet::first;
}

/// For each slot, or none if no slot has a map.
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

std::vector<MeshPointer> mapped_meshes(const Scene& scene) {
    if (std::ranges::all_of(scene.materials, [](const Material& own) { return normal_map_uvs(own) == UvSet::none; }))
        return {};
    using Copies = std::map<std::pair<const Mesh*, std::vector<UvSet>>, MeshPointer>;
    Copies copies;
    // This spares each instance a look at its mesh's slots.
    std::map<std::tuple<const Mesh*, std::uint32_t, bool>, const MeshPointer*> by_material;
    std::vector<const MeshPointer*> of_object(scene.objects.size());
    for (std::size_t number = 0; number < of_object.size(); ++number) {
        const Object& object = scene.objects[number];
        const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
        if (mesh == nullptr || (object.deformation && object.deformation->sequence) ||
            !scene.rig->is_ever_present(object.node))
            continue;
        const MeshPointer*& copy = by_material[{mesh->get(), object.material, object.uses_material_slots}];
        if (copy == nullptr) copy = &copies[{mesh->get(), normal_map_uvs(scene, object, **mesh)}];
        of_object[number] = copy;
    }
    std::vector<Copies::value_type*> tasks;
    tasks.reserve(copies.size());
    for (Copies::value_type& entry : copies) tasks.push_back(&entry);
    tbb::parallel_for(std::size_t{0}, tasks.size(), [&](std::size_t i) {
        throw_if_cancelled();
        tasks[i]->second = copy_with_tangents(*tasks[i]->first.first, tasks[i]->first.second);
    });
    std::vector<MeshPointer> meshes(of_object.size());
    for (std::size_t number = 0; number < meshes.size(); ++number) {
        if (of_object[number] != nullptr) meshes[number] = *of_object[number];
    }
    return meshes;
}

}  // namespace smear
