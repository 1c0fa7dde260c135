#pragma once

#include "math/trigonometry.hpp"

namespace smear {

/// The phase function of Henyey and Greenstein (1941), for eight paths that arrive along unit directions.
struct HenyeyGreenstein8 {
    Vec3x8 heading;
    Float8 g;

    /// The phase function's value for scattering into a unit direction, which is also the solid-angle pdf of `sample`.
    SMEAR_INLINE Float8 toward(const Vec3x8& direction) const {
        const Vec3x8 gap = mul_add(heading, -g, direction);
        const Float8 squared = dot(gap, gap);
        return (1.0F - g) * (1.0F + g) * (1 / (4 * pi_f)) / (squared * sqrt(squared));
    }

    SMEAR_INLINE Vec3x8 sample(Vec2<Float8> u) const {
        // The inverse CDF, in a form that is stable at g = 0.
        const Float8 even = mul_add(u.x, 2.0F, -1.0F), spread = mul_add(g, even, 1.0F), plain = (even + g) / spread;
        const Float8 cosine = mul_add(g * 0.5F, (1.0F - plain) * (1.0F + plain), plain);
        const Float8 level = safe_sqrt((1.0F - cosine) * (1.0F + cosine));
        const SineCosine around = sine_cosine_of_turns(u.y);
        return normalize(basis_around(heading).to_world({level * around.cosine, level * around.sine, cosine}));
    }
};

}  // namespace smear
