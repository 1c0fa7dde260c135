#pragma once

#include "math/trigonometry.hpp"

namespace smear {

/// The phase function of Henyey and Greenstein (1941), for eight paths that arrive along unit directions.
struct Phase8 {
    Vec3x8 heading;
    Float8 g;

    /// The share of light that goes on in a unit direction, for each unit of solid angle. It is also the density of
    /// `sample`.
    SMEAR_INLINE Float8 toward(const Vec3x8& direction) const {
        const Vec3x8 gap = mul_add(heading, -g, direction);
        const Float8 squared = dot(gap, gap);
        return (1.0F - g) * (1.0F + g) * (1 / (4 * pi_f)) / (squared * sqrt(squared));
    }

    SMEAR_INLINE Vec3x8 sample(Vec2<Float8> u) const {
        // The inverse of its distribution, in a form that holds at a g of 0.
        const Float8 even = mul_add(u.x, 2.0F, -1.0F), spread = mul_add(g, even, 1.0F), plain = (even + g) / spread;
        const Float8 cosine = mul_add(g * 0.5F, (1.0F - plain) * (1.0F + plain), plain);
        const Float8 level = safe_sqrt((1.0F - cosine) * (1.0F + cosine));
        const SineCosine around = sine_cosine_of_turns(u.y);
        return normalize(basis_around(heading).to_world({level * around.cosine, level * around.sine, cosine}));
    }
};

}  // namespace smear
