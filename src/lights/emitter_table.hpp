#pragma once

#include <optional>
#include <span>
#include <vector>

#include "accel/tlas.hpp"
#include "lights/emitter.hpp"
#include "lights/light.hpp"
#include "lights/light_tree.hpp"
#include "lights/patches.hpp"
#include "materials/instance_geometry.hpp"
#include "materials/material.hpp"

namespace smear {

/// Each group has a light tree of its own.
enum class EmitterGroup { near, distant };

/// All of a scene that glows at any time: its lights, and the pieces of its glowing surfaces.
struct EmitterTable {
    std::span<const Material> materials;
    std::span<const Light> lights;
    std::span<const InstanceGeometry> geometries;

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

    /// The emitter at a hit, whose `local` is as for `InstanceGeometry::coordinates_at`.
    [[nodiscard]] std::uint32_t emitter_at(std::uint32_t geometry, std::uint32_t triangle, const Vec3f& local) const;

    [[nodiscard]] EmitterGroup group_of(const Emitter& emitter) const {
        const bool is_distant = (emitter.flags & Emitter::is_light) != 0 && lights[emitter.triangle].is_distant;
        return is_distant ? EmitterGroup::distant : EmitterGroup::near;
    }
    /// The first emitters, among which are all of that group.
    [[nodiscard]] std::span<const Emitter> emitters_up_to(EmitterGroup group) const {
        return std::span(emitters).first(group == EmitterGroup::distant ? light_count : emitters.size());
    }

    /// Of an emitter that has `shaded_by`.
    [[nodiscard]] const Material& material_of(const Emitter& emitter) const {
        return materials[geometries[emitter.shaded_by].material_of(emitter.triangle)];
    }
};

/// Makes emitters of the lights that have an instance, and of the bodies whose `first_lamp` is set, which it gives its
/// value. The result points into the materials, the lights and the bodies.
EmitterTable collect_emitters(std::span<const Material> materials, std::span<const Light> lights,
                              std::span<const std::uint32_t> light_instances, const StaticTlas& tlas,
                              std::span<InstanceGeometry> geometries);

}  // namespace smear
