#pragma once

#include "lights/environment_sample.hpp"
#include "sampling/warps.hpp"

namespace smear {

/// The sun as a uniform disc, at eight times.
class SunDisc {
public:
    SunDisc() = default;

    /// `direction` may have any length. The sun is dark where that is 0.
    SMEAR_INLINE SunDisc(const Vec3x8& direction, const Rgb8& irradiance, Float8 diameter_degrees) {
        // A narrower sun would be lost in the rounding of directions.
        constexpr float least_degrees = 1e-3F;
        const SineCosine half_radius = sine_cosine(max(diameter_degrees, least_degrees) * (pi_f / 720));
        const Mask8 points = max_of(abs_each(direction)) > 0.0F;
        direction_ = select(points, safe_normalize(direction), Vec3x8{0.0F, 1.0F, 0.0F});
        radiance_ = irradiance * select(points, 1.0F / (pi_f * square(half_radius.doubled().sine)), 0.0F);
        height_ = 2.0F * square(half_radius.sine);
    }

    SMEAR_INLINE SunDisc scaled(const Rgb8& factor) const {
        SunDisc result = *this;
        result.radiance_ = radiance_ * factor;
        return result;
    }

    SMEAR_INLINE EnvironmentSample toward(const Vec3x8& direction) const {
        const Vec3x8 gap = direction - direction_;
        const Float8 within = select(dot(gap, gap) <= 2.0F * height_, Float8(1.0F), 0.0F);
        return {direction, radiance_ * within, within * pdf()};
    }

    SMEAR_INLINE EnvironmentSample sample(Point8 u) const {
        return {basis_around(direction_).to_world(sample_cap(u, height_)), radiance_, pdf()};
    }

private:
    SMEAR_INLINE Float8 pdf() const { return 1.0F / (2 * pi_f * height_); }

    Vec3x8 direction_;
    Rgb8 radiance_;
    /// 1 - cos of its angular radius.
    Float8 height_{};
};

}  // namespace smear
