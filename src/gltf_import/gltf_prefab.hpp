#pragma once

#include "gltf_import/gltf_player.hpp"
#include "scene/prefab.hpp"

namespace smear {

/// The nodes, shapes, lights and cameras of a file, with no materials yet: the `material` of each part is the index of
/// its mesh in the file. All of it stands under `fit`, if that is set, which scales evenly and does not turn.
Prefab make_gltf_prefab(const GltfLayout& layout, GltfPlayer& player, double light_scale,
                        const std::optional<Pose>& fit, const Warn& warn);

/// What centres the shapes of such a prefab at time 0, and makes the longest side of their box 2.
Pose fit_of(Prefab prefab, const Place& place);

/// The file's material of that index, with whatever drives it.
Material animated_material(const GltfModel& model, std::uint32_t index, GltfPlayer& player);

}  // namespace smear
