#pragma once

#include <optional>
#include <span>
#include <vector>

#include "accel/world.hpp"
#include "lights/emitter.hpp"
#include "lights/light_tree.hpp"
#include "materials/body.hpp"
#include "materials/material_table.hpp"

namespace smear {

/// All of a scene that glows at any time.
struct Lamps {
    std::vector<Emitter> emitters;
    /// Each triangle's emitter, or `no_index`.
    std::vector<std::uint32_t> of_triangle;
    /// Set if none of them moves or changes, so that one tree serves every frame.
    std::optional<LightTree> still_tree;
};

/// In the emitter's own space.
Hull hull_of(const Emitter& emitter);

/// Makes emitters of the bodies whose `first_lamp` is set, and gives it its value.
Lamps collect_lamps(std::span<const Material> materials, const StillWorld& world, std::span<Body> bodies);

/// A tree whose boxes, cones and powers hold for all of the shutter.
LightTree build_light_tree(const Lamps& lamps, const World& world, std::span<const Body> bodies,
                           const MaterialTable& materials);

}  // namespace smear
