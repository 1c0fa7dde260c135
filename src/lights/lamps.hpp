#pragma once

#include <optional>
#include <span>
#include <vector>

#include "accel/tlas.hpp"
#include "lights/emitter.hpp"
#include "lights/light.hpp"
#include "lights/light_tree.hpp"
#include "lights/patches.hpp"
#include "materials/body.hpp"
#include "materials/material.hpp"

namespace smear {

/// Each group has a light tree of its own.
enum class LampGroup { near, distant };

/// All of a scene that glows at any time: its lights, and the pieces of its glowing surfaces.
struct Lamps {
    std::span<const Material> materials;
    std::span<const Light> lights;
    std::span<const Body> bodies;

    /// Those of the lights come first.
    std::vector<Emitter> emitters;
    std::uint32_t light_count = 0;
    /// Which part of its triangle each emitter is.
    std::vector<Patch> patches;
    /// Each triangle's root in `trees`, or `no_index`.
    std::vector<std::uint32_t> of_triangle;
    PatchTrees trees;
    /// Of the near ones. Set if none of them moves or changes, so that one tree serves every frame.
    std::optional<LightTree> still_tree;

    /// The emitter at a hit, whose `local` is as for `Body::coordinates_at`.
    [[nodiscard]] std::uint32_t emitter_at(std::uint32_t body, std::uint32_t triangle, const Vec3f& local) const;

    [[nodiscard]] LampGroup group_of(const Emitter& emitter) const {
        const bool is_distant = (emitter.flags & Emitter::is_light) != 0 && lights[emitter.triangle].is_distant;
        return is_distant ? LampGroup::distant : LampGroup::near;
    }
    /// The first emitters, among which are all of that group.
    [[nodiscard]] std::span<const Emitter> emitters_up_to(LampGroup group) const {
        return std::span(emitters).first(group == LampGroup::distant ? light_count : emitters.size());
    }

    /// Of an emitter that has `shaded_by`.
    [[nodiscard]] const Material& material_of(const Emitter& emitter) const {
        return materials[bodies[emitter.shaded_by].material_of(emitter.triangle)];
    }
};

/// Makes emitters of the lights that have an instance, and of the bodies whose `first_lamp` is set, which it gives its
/// value. The result points into the materials, the lights and the bodies.
Lamps collect_lamps(std::span<const Material> materials, std::span<const Light> lights,
                    std::span<const std::uint32_t> light_instances, const StaticTlas& tlas, std::span<Body> bodies);

}  // namespace smear
