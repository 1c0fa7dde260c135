#pragma once

#include <functional>

#include "animation/varying_row.hpp"
#include "lights/emitter_outline.hpp"
#include "lights/environment_light.hpp"
#include "lights/light_sampler.hpp"
#include "lights/mis_weights.hpp"
#include "lights/still_lights.hpp"
#include "materials/material_table.hpp"

namespace smear {

class PosedEmitters;

/// Identifies a source of light: an index into `EmitterTable::emitters`, or one of these constants.
struct EmitterId {
    /// `medium` and `surface` are for emission that a path's own ray has found.
    static constexpr std::uint32_t environment = no_index - 1, sun = no_index - 2, medium = no_index - 3,
                                   surface = no_index - 4;
};

/// Eight samples for next-event estimation, before the visibility test.
struct LightSample {
    /// Of unit length.
    Vec3x8 direction;
    /// Where a shadow ray should end: just short of the emitter, or far beyond the scene.
    Vec3x8 target;
    Rgb8 radiance;
    /// With respect to solid angle, including the probability of selecting the emitter. It is 0 for no sample.
    Float8 pdf;
    /// The lanes whose MIS weight is 1: delta lights, and those that cast no shadows. Only `radiance` / `pdf` is
    /// meaningful there.
    Mask8 is_point{};
    /// As in `EnvironmentSample`.
    Float8 left_out = 1.0F;
    /// As `EmitterId`.
    Uint8 emitter = EmitterId::environment;
    /// The pdf with which the samples of another source find the same light: portals and the map share the dome.
    Float8 rival_pdf = 0.0F;
};

/// Next-event estimation takes one sample from each of these. A constant dome is left to BSDF sampling, which does
/// better there. Distant lights are separate from the other emitters, since in a shared light tree they would take all
/// the samples even where they are occluded.
enum class LightSource { lamps, distant_lights, environment_map, sun_in_map, sun, sky_sun, portals };
inline constexpr std::size_t light_source_count = 7;

/// Takes the unit direction and distance of a target from `origin`, and changes them to those from `point`.
SMEAR_INLINE void aim_from(const Vec3x8& point, const Vec3x8& origin, Vec3x8& direction, Float8& distance) {
    const Mask8 differs = max_of(abs_each(origin - point)) > 0.0F;
    const Vec3x8 gap = mul_add(direction, distance, origin - point);
    distance = select(differs, length(gap), distance);
    direction = select(differs, gap / distance, direction);
}

/// All the light sources of a frame: sampling for next-event estimation, and the pdfs for MIS.
class Lights {
public:
    /// The references must outlive this object. `also_lit` bounds whatever receives light and is not in the TLAS.
    Lights(const EmitterTable& lamps, const EnvironmentLight& sky, const Tlas& tlas, const MaterialTable& materials,
           TimeSpan shutter, const Box3f& also_lit = {}, const GraphScene& scene = {});

    /// The sources that emit at any time in the shutter interval.
    [[nodiscard]] std::span<const LightSource> sources() const { return sources_; }
    /// Whether the contributions of one source's samples may vary enough for resampling (RIS) to pay off.
    [[nodiscard]] bool benefit_from_resampling() const { return spread_ > 0; }
    /// The GGX alpha above which a lobe at that point hardly changes across what is resampled.
    SMEAR_INLINE Float8 widest_resampled_lobe(const Vec3x8& point) const {
        return 2.0F * spread_ / length(point - broadcast(lamps_center_));
    }
    [[nodiscard]] const EmitterTable& emitters() const { return lamps_; }
    /// A distance greater than the scene's diameter.
    [[nodiscard]] float beyond() const { return beyond_; }
    /// Whether any light has no size, so that no ray can find it.
    [[nodiscard]] bool have_points() const { return have_points_; }
    /// Whether any light moves or changes within the shutter.
    [[nodiscard]] bool vary() const { return vary_; }

    [[nodiscard]] LightSample sample(LightSource source, const LightSampleContext8& at, Float8 choice, Point8 u,
                                     Mask8 active) const;

    /// Whether any source is hidden from scattered rays, linked or shadowless, or is a light that the camera sees.
    [[nodiscard]] bool have_rules() const { return have_rules_; }
    /// The `RayKind`s that those `EmitterId`s give no light to, at receivers of those classes. They must `have_rules`.
    [[nodiscard]] Uint8 unlit_kinds(Uint8 emitters, Uint8 receiver, Mask8 active) const;
    /// A shadow ray's vector, cut down to next to nothing for an emitter that casts no shadows.
    SMEAR_INLINE Vec3x8 shadow_way(Uint8 emitters, const Vec3x8& way, Mask8 active) const {
        if (!have_rules_) return way;
        return select(has_bits(unlit_kinds(emitters, 0U, active), RayKind::shadow), way * 1e-12F, way);
    }

    [[nodiscard]] bool have_portals() const { return portal_boxes_.root() != no_ref; }
    /// The solid-angle pdf of a sample of the portals.
    [[nodiscard]] Float8 portal_pdf(const LightSampleContext8& at, const Vec3x8& direction, Mask8 active) const;

    // The steps of sampling an emitter, for media, where the scattering point is chosen after the emitter.
    [[nodiscard]] LightChoice choose_along(const Segment8& segment, Float8 choice, Mask8 active) const {
        return choice_.choose(segment, choice, active);
    }
    [[nodiscard]] EmitterOutline outline_of(Uint8 emitters, const LightSampleContext8& near) const;
    [[nodiscard]] LightSample sample_emitter(const LightChoice& chosen, const LightSampleContext8& at, Point8 u,
                                             Mask8 active) const;
    /// The probability (pmf) that `sample` selects each of those emitters.
    [[nodiscard]] Float8 chances(Uint8 emitters, const LightSampleContext8& at, Mask8 active) const;

    /// The emitter indices at hits on emissive triangles and spheres.
    [[nodiscard]] Uint8 emitters_at(Uint8 geometry, Uint8 triangle, const Vec3x8& local, Mask8 active) const;
    /// The solid-angle pdf of `sample` for the points where rays hit those emitters, including the selection
    /// probability.
    [[nodiscard]] Float8 surface_pdf(const LightSampleContext8& at, const Vec3x8& direction, Float8 distance,
                                     Uint8 emitters, Mask8 active) const;

    /// Whether any analytic light has a size, so that rays can intersect it.
    [[nodiscard]] bool can_be_crossed() const { return crossable_.root() != no_ref; }
    using AddCrossed = std::function<void(int lane, std::uint32_t emitter, float distance, const Rgb& radiance)>;
    /// Calls `add` with the MIS-weighted radiance of each analytic light that a ray intersects within `distance`. The
    /// directions are normalised, and `at` holds the vertices where the paths last did next-event estimation. `kinds`
    /// are the rays' `RayKind`s.
    void for_each_crossed(const LightSampleContext8& at, const Vec3x8& origin, const Vec3x8& direction, Float8 distance,
                          Uint8 kinds, const BsdfMisState8& share, MisWeights weights, Mask8 active,
                          const AddCrossed& add) const;
    /// Whether `narrowness_toward` can find anything.
    [[nodiscard]] bool can_glint() const {
        return can_be_crossed() || sky_.has_sun() || sky_.has_sky_sun() || sky_.has_sun_in_map();
    }
    /// One over the solid angle of the smallest analytic light or sun that a glossy ray points at, whatever is in its
    /// way, or 0.
    [[nodiscard]] Float8 narrowness_toward(const LightSampleContext8& from, const Vec3x8& direction,
                                           Mask8 active) const;

private:
    /// Calls `visit` with each `LightCrossing` of the rays from `from.point`.
    template <class Visit>
    void for_each_crossing(const LightSampleContext8& from, const Vec3x8& direction, Float8 distance, Uint8 kinds,
                           Mask8 active, const Visit& visit) const;
    [[nodiscard]] Emitter8 gather(Uint8 numbers) const;
    [[nodiscard]] PosedEmitters pose(Uint8 emitters, const LightSampleContext8& at) const;
    [[nodiscard]] LampSample8 sample_posed(Uint8 emitters, const LightSampleContext8& at, Point8 u, Mask8 active) const;
    [[nodiscard]] LightSample sample_portals(const LightSampleContext8& at, Float8 choice, Point8 u,
                                             Mask8 active) const;
    /// The radiance of emitters with textured or animated materials. `local` is as in `EmitterPoint`.
    [[nodiscard]] Rgb8 shaded_radiance(Uint8 numbers, const Emitter8& emitters, const Vec3x8& local, Float8 time,
                                       Mask8 active) const;
    /// The factor that graphs put on the radiance of those points toward `at`, or 1.
    [[nodiscard]] Rgb8 graph_factors(Uint8 numbers, const PosedEmitters& posed, const EmitterPoint& point,
                                     const LightSampleContext8& at, Mask8 active) const;

    const EmitterTable& lamps_;
    const EnvironmentLight& sky_;
    const Tlas& tlas_;
    const MaterialTable& materials_;
    LightSampler choice_;
    LightSampler distant_choice_;
    LightSampler portal_choice_;
    std::vector<VaryingRow<LightRow>> rows_;
    StillLights still_;
    GraphScene scene_;
    /// For each light, or null.
    std::vector<std::unique_ptr<const BoundProgram>> graphs_;
    /// A BVH over the analytic lights that have a size. Its members are emitter indices.
    Bvh crossable_;
    /// The same for portals, if they are sampled.
    Bvh portal_boxes_;
    std::vector<LightSource> sources_;
    bool vary_ = false;
    bool have_points_ = false;
    bool have_rules_;
    Vec3f lamps_center_;
    /// The diagonal of the lamps' bounds, or infinity under a patchy sky.
    float spread_ = 0;
    /// A distance greater than the scene's diameter, for shadow rays to infinite lights.
    float beyond_ = 0;
};

}  // namespace smear
