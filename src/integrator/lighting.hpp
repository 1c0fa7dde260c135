#pragma once

#include "integrator/surfaces.hpp"

namespace smear {

/// Light that would reach eight points, if nothing is in the way.
struct LightSample {
    /// Of unit length.
    Vec3x8 direction;
    /// Where a shadow ray should end: just short of the emitter, or far beyond the scene.
    Vec3x8 target;
    Rgb8 radiance;
    /// For each unit of solid angle, with the choice of light; 0 for no sample.
    Float8 pdf;
};

/// A frame's emitters, sky map and sun as one source of light, and the weights that share each between finding it on
/// purpose and by chance. A plain sky is only found by chance, which for it is the better way.
class Lighting {
public:
    Lighting(const Frame& frame, LightStrategy strategy);

    [[nodiscard]] bool is_sampled() const { return share_ > 0; }

    /// `normal` is as for `LightTree::choose`.
    [[nodiscard]] LightSample sample(const Vec3x8& point, const Vec3x8& normal, Float8 time, Float8 choice, Point8 u,
                                     Mask8 active) const;
    /// The weight of a light sample.
    [[nodiscard]] Float8 sample_weight(Float8 light_pdf, Float8 bsdf_pdf) const {
        return strategy_ == LightStrategy::lights_only ? 1.0F : power_heuristic(light_pdf, bsdf_pdf);
    }

    /// The weighted radiance of the sky, for rays that were sampled with density `pdf`.
    [[nodiscard]] Rgb8 from_sky(const Vec3x8& direction, Float8 pdf, Mask8 active) const;
    /// The same for a ray that met an emitter. `normal` is the one that lights were chosen by at `origin`.
    [[nodiscard]] Rgb from_surface(const Surface8& surface, int lane, const Vec3f& origin, const Vec3f& normal,
                                   float distance, float time, float pdf) const;

private:
    /// Veach's, for the first of two densities. It holds for an infinite first or a zero second.
    static Float8 power_heuristic(Float8 own, Float8 other) { return 1.0F / (1.0F + square(other / own)); }
    [[nodiscard]] Float8 chance_weight(Float8 bsdf_pdf, Float8 light_pdf) const;
    [[nodiscard]] LightSample sample_lamps(const Vec3x8& point, const Vec3x8& normal, Float8 time, Float8 choice,
                                           Point8 u, Mask8 active) const;

    const Frame& frame_;
    const Stage& stage_;
    LightStrategy strategy_;
    /// Of the samples that each of the three kinds gets, if the scene has it.
    float share_ = 0;
    /// Farther than anything in the scene is from anything else.
    float beyond_ = 0;
};

}  // namespace smear
