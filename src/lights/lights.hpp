#pragma once

#include <functional>

#include "animation/varying_row.hpp"
#include "lights/emitter_outline.hpp"
#include "lights/environment_light.hpp"
#include "lights/light_sampler.hpp"
#include "lights/mis_weights.hpp"
#include "materials/material_table.hpp"

namespace smear {

/// What light comes from: a number among `EmitterTable::emitters`, or else one of these.
struct EmitterId {
    /// The last is for unlit surfaces and outlines, which no light sample finds.
    static constexpr std::uint32_t environment = no_index - 1, sun = no_index - 2, medium = no_index - 3,
                                   unsampled = no_index - 4;
};

/// Light that would reach eight points, if nothing is in the way.
struct LightSample {
    /// Of unit length.
    Vec3x8 direction;
    /// Where a shadow ray should end: just short of the emitter, or far beyond the scene.
    Vec3x8 target;
    Rgb8 radiance;
    /// For each unit of solid angle, with the choice of lamp; 0 for no sample.
    Float8 pdf;
    /// Where no bounce takes a share of it, and only the ratio of those two means anything.
    Mask8 is_point{};
    /// As in `EnvironmentSample`.
    Float8 left_out = 1.0F;
    /// As `EmitterId`.
    Uint8 emitter = EmitterId::environment;
};

/// The sources that a hit takes one sample of each. A plain dome is only found by chance, which for it is the better
/// way. Distant lights are apart from the lamps, whose samples they would all take even where they cannot reach.
enum class LightSource { lamps, distant_lights, environment_map, sun_in_map, sun };
inline constexpr std::size_t light_source_count = 5;

/// Changes the unit direction and the distance of a point from `origin` to those from `point`, where the two differ.
SMEAR_INLINE void aim_from(const Vec3x8& point, const Vec3x8& origin, Vec3x8& direction, Float8& distance) {
    const Mask8 differs = max_of(abs_each(origin - point)) > 0.0F;
    const Vec3x8 gap = mul_add(direction, distance, origin - point);
    distance = select(differs, length(gap), distance);
    direction = select(differs, gap / distance, direction);
}

/// All that gives light in a frame.
class Lights {
public:
    /// All of these must outlive the lights. `also_lit` holds whatever takes light and is not in the world.
    Lights(const EmitterTable& lamps, const EnvironmentLight& sky, const Tlas& tlas, const MaterialTable& materials,
           TimeSpan shutter, const Box3f& also_lit = {});

    /// Those that shine at any time of the shutter.
    [[nodiscard]] std::span<const LightSource> sources() const { return sources_; }
    /// Whether samples of one source can differ enough in worth to repay choosing among several.
    [[nodiscard]] bool are_patchy() const { return are_patchy_; }
    /// Whether any light moves or changes within the shutter.
    [[nodiscard]] bool vary() const { return vary_; }

    [[nodiscard]] LightSample sample(LightSource source, const LightSampleContext8& at, Float8 choice, Point8 u,
                                     Mask8 active) const;

    // The steps of a sample of the lamps, for a point that is chosen after its lamp.
    [[nodiscard]] LightChoice choose_along(const Segment8& segment, Float8 choice, Mask8 active) const {
        return choice_.choose(segment, choice, active);
    }
    [[nodiscard]] EmitterOutline outline_of(Uint8 emitters, const LightSampleContext8& near) const;
    [[nodiscard]] LightSample sample_lamp(const LightChoice& chosen, const LightSampleContext8& at, Point8 u,
                                          Mask8 active) const;
    /// That `sample` would choose those emitters.
    [[nodiscard]] Float8 chances(Uint8 emitters, const LightSampleContext8& at, Mask8 active) const;

    /// The emitters at hits on glowing triangles and spheres.
    [[nodiscard]] Uint8 emitters_at(Uint8 geometry, Uint8 triangle, const Vec3x8& local, Mask8 active) const;
    /// The density with which `sample` finds the points of those emitters that rays met.
    [[nodiscard]] Float8 surface_pdf(const LightSampleContext8& at, const Vec3x8& direction, Float8 distance,
                                     Uint8 emitters, Mask8 active) const;

    /// Whether any light has a size, so that rays can pass through it.
    [[nodiscard]] bool can_be_crossed() const { return crossable_.root() != no_ref; }
    using AddCrossed = std::function<void(int lane, std::uint32_t emitter, float distance, const Rgb& radiance)>;
    /// Calls `add` with the MIS-weighted radiance of each light that a ray passes within `distance`. The rays'
    /// directions are of unit length, and their paths last sampled the lights `at` those points.
    void for_each_crossed(const LightSampleContext8& at, const Vec3x8& origin, const Vec3x8& direction, Float8 distance,
                          const BsdfShare8& share, MisWeights weights, Mask8 active, const AddCrossed& add) const;

private:
    /// Of emitters whose materials vary, at points that are as `EmitterPoint::local`.
    [[nodiscard]] Rgb8 shaded_radiance(Uint8 numbers, const Emitter8& emitters, const Vec3x8& local, Float8 time,
                                       Mask8 active) const;

    const EmitterTable& lamps_;
    const EnvironmentLight& sky_;
    const Tlas& tlas_;
    const MaterialTable& materials_;
    LightSampler choice_;
    LightSampler distant_choice_;
    std::vector<VaryingRow<LightRow>> rows_;
    /// Over the lights that have a size. Its members' numbers are those of their emitters.
    Bvh crossable_;
    std::vector<LightSource> sources_;
    bool vary_ = false;
    bool are_patchy_ = false;
    /// Farther than anything in the scene is from anything else.
    float beyond_ = 0;
};

}  // namespace smear
