#pragma once

// The parts of a camera that turn a place on the film and a lens sample into a ray, in the camera's space.

#include "sampling/warps.hpp"
#include "scene/optics.hpp"

namespace smear {

struct PanoramaRay8 {
    /// Of unit length.
    Vec3x8 direction;
    /// The lanes that are outside a fisheye's image circle.
    Mask8 is_dark{};
};

/// The inverse of `View::project` for a panorama. `place` is in radians from the axis, right and up.
inline PanoramaRay8 panorama_ray(const Panorama& panorama, Point8 place) {
    constexpr float turns_per_radian = 1 / (2 * pi_f);
    if (panorama.kind == Panorama::Kind::equirectangular) {
        const SineCosine longitude = sine_cosine_of_turns(place.x * turns_per_radian),
                         latitude = sine_cosine_of_turns(place.y * turns_per_radian);
        return {{latitude.cosine * longitude.sine, latitude.sine, latitude.cosine * longitude.cosine}};
    }
    const bool is_equisolid = panorama.kind == Panorama::Kind::equisolid;
    const Float8 radius = sqrt(square(place.x) + square(place.y)), half = radius * 0.5F;
    const auto [sine, cosine] = is_equisolid ? SineCosine{min(half, 1.0F), safe_sqrt(1.0F - half * half)}.doubled()
                                             : sine_cosine_of_turns(radius * turns_per_radian);
    const double rim = radians(panorama.fov) / 2;
    const Float8 scale = select(radius > 0.0F, sine / radius, 0.0F);
    return {{place.x * scale, place.y * scale, cosine},
            radius > static_cast<float>(is_equisolid ? 2 * std::sin(min(rim, pi) / 2) : rim)};
}

/// A point of an aperture whose radius is 1.
SMEAR_INLINE Point8 sample_aperture(const Optics& optics, Point8 u) {
    const Point8 point = optics.aperture_blades == 0
                             ? sample_disc(u)
                             : sample_polygon(u, static_cast<float>(optics.aperture_blades),
                                              static_cast<float>(std::remainder(optics.aperture_rotation / 360, 1)));
    return {point.x * static_cast<float>(1 / optics.aperture_ratio), point.y};
}

/// Turns a point of the lens so that the lens faces along a unit direction, and keeps its x level.
inline Vec3x8 lens_facing(const Vec3x8& direction, const Vec3x8& on_lens) {
    const Vec3x8 level{direction.z, 0.0F, -direction.x};
    const Vec3x8 right = select(dot(level, level) > 1e-12F, normalize(level), Vec3x8{1.0F, 0.0F, 0.0F});
    return mul_add(right, on_lens.x, cross(direction, right) * on_lens.y);
}

}  // namespace smear
