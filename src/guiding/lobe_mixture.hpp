#pragma once

#include <span>

#include "sampling/warps.hpp"

namespace smear {

/// A distribution of directions over one cell of space: eight spherical Cauchy lobes, one in each lane. Each points at
/// a place, and so turns and narrows as its origin moves (Ruppert, Herholz and Lensch 2020).
///
/// With t = 1 - cos of the angle from its axis, a lobe of width a has the pdf a (a + 2) / (4 pi (a + t)^2).
struct LobeMixture {
    static constexpr float narrowest = 2e-5F, widest = 2;

    /// As seen from `pivot`: the unit axes, the inverse distances, and the widths.
    Vec3x8 axis{0.0F, 0.0F, 1.0F};
    Float8 nearness = 0.0F;
    Float8 width = widest;
    /// They add up to 1.
    Float8 weight = 1.0F / lane_count;
    Vec3f pivot;

    /// Eight lobes as seen from their origins.
    struct Seen {
        Vec3x8 axis;
        Float8 width;
        /// The distance of each one's place, over that from the pivot.
        Float8 stretch;

        SMEAR_INLINE Seen(const Vec3x8& own_axis, Float8 own_nearness, Float8 own_width, const Vec3x8& offset) {
            const Vec3x8 way = mul_add(offset, -own_nearness, own_axis);
            stretch = sqrt(max(dot(way, way), 1e-12F));
            const Float8 shrink = 1.0F / stretch;
            axis = way * shrink;
            width = min(max(own_width * shrink * shrink, narrowest), widest);
        }
        SMEAR_INLINE Float8 drop_toward(const Vec3x8& direction) const {
            return max(1.0F - dot(axis, direction), 0.0F);
        }
        SMEAR_INLINE Float8 pdf(Float8 drop) const {
            return width * (width + 2.0F) / (square(width + drop) * (4 * pi_f));
        }
        SMEAR_INLINE Vec3x8 sample(Point8 u) const {
            const auto [x, y] = sample_disc(u);
            const Float8 share = mul_add(x, x, y * y);
            return basis_around(axis).to_world(sample_cap(u, 2.0F * width / (width + max(2.0F - 2.0F * share, 0.0F))));
        }
    };

    SMEAR_INLINE Seen seen_from(const Vec3f& origin) const {
        return {axis, nearness, width, broadcast(origin - pivot)};
    }
    /// Each lobe's part of the pdf.
    SMEAR_INLINE Float8 pdfs(const Vec3f& origin, const Vec3f& direction) const {
        const Seen lobes = seen_from(origin);
        return weight * lobes.pdf(lobes.drop_toward(broadcast(direction)));
    }
};

/// A ray of a pilot path, and the light that it brought, over the pdf that it was drawn with.
struct DirectionSample {
    Vec3f origin;
    Vec3f direction;
    /// 1 over the distance of its hit.
    float nearness;
    float bsdf_pdf;
    float weight;
    /// What its weight would be if the BSDF had drawn it.
    float unguided_weight;
};

struct FittedLobes {
    LobeMixture lobes;
    /// The share of the light that they explain better than the BSDF's own pdf does.
    float share = 0;
};

/// Fits lobes beside the BSDF by weighted expectation-maximisation.
FittedLobes fit_lobes(std::span<const DirectionSample> all_samples, const Vec3f& pivot);

}  // namespace smear
