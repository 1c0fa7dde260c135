#pragma once

#include <optional>
#include <span>
#include <vector>

#include "accel/tlas.hpp"
#include "lights/emitter.hpp"
#include "lights/light.hpp"
#include "lights/light_tree.hpp"
#include "lights/patches.hpp"
#include "materials/graph/points.hpp"
#include "materials/material.hpp"

#include <functional>

namespace smear {

/// Each group has a light tree of its own.
enum class EmitterGroup { near, distant, portals };

/// An emitter's `RayRules`, with its link as in `LightLinking`.
struct EmitterRules {
    std::uint32_t unseen_by = 0;
    std::uint32_t link = no_index;
    std::uint32_t receivers = ~0U;
};

/// Everything in a scene that emits at any time: its lights, and the primitives or patches of its emissive surfaces.
struct EmitterTable {
    std::span<const Material> materials;
    std::span<const Light> lights;
    std::span<const InstanceGeometry> geometries;

    /// The lights' emitters come first.
    std::vector<Emitter> emitters;
    std::uint32_t light_count = 0;
    /// For each emitter, the index of its light or of its object.
    std::vector<std::uint32_t> owners;
    /// Which part of its triangle each emitter is.
    std::vector<Patch> patches;
    /// Each triangle's root in `trees`, or `no_index`.
    std::vector<std::uint32_t> of_triangle;
    PatchTrees trees;
    /// The light tree of the `near` group. It is set if none of them is animated, so that one tree serves every frame.
    std::optional<LightTree> still_tree;

    /// Null unless the scene has links. `rules` is empty unless some emitter's are not the usual ones of its kind.
    const LightLinking* linking = nullptr;
    std::vector<EmitterRules> rules;

    [[nodiscard]] EmitterRules rules_of(std::size_t emitter) const {
        return rules.empty() ? EmitterRules{} : rules[emitter];
    }
    /// The emitter at a hit, whose `local` is as for `InstanceGeometry::coordinates_at`.
    [[nodiscard]] std::uint32_t emitter_at(std::uint32_t geometry, std::uint32_t triangle, const Vec3f& local) const;

    [[nodiscard]] EmitterGroup group_of(const Emitter& emitter) const {
        if ((emitter.flags & Emitter::is_light) == 0) return EmitterGroup::near;
        const Light& light = lights[emitter.triangle];
        return light.is_portal ? EmitterGroup::portals : light.is_distant ? EmitterGroup::distant : EmitterGroup::near;
    }
    /// A prefix of `emitters` that includes all of that group.
    [[nodiscard]] std::span<const Emitter> emitters_up_to(EmitterGroup group) const {
        return std::span(emitters).first(group == EmitterGroup::near ? emitters.size() : light_count);
    }

    /// The emitter must have `shaded_by` set.
    [[nodiscard]] const Material& material_of(const Emitter& emitter) const {
        return materials[geometries[emitter.shaded_by].material_of(emitter.triangle)];
    }
};

/// Both must be set, or neither. `linking` must outlive the table.
struct RuleSource {
    const LightLinking* linking = nullptr;
    std::function<const RayRules&(const InstanceGeometry&)> of_shape;
};

/// Makes emitters for the lights that have an instance, and for the geometries whose `first_emitter` is not `no_index`,
/// in which it stores the real offset. The result refers to `materials`, `lights` and `geometries`.
EmitterTable collect_emitters(std::span<const Material> materials, std::span<const Light> lights,
                              std::span<const std::uint32_t> light_instances, const StaticTlas& tlas,
                              std::span<InstanceGeometry> geometries, const GraphScene& scene = {},
                              const RuleSource& rules = {});

}  // namespace smear
