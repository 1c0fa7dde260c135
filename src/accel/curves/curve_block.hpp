#pragma once

#include "geometry/intersect_curve.hpp"

namespace smear {

/// The primitives of one leaf. Unused lanes have `no_index`.
struct alignas(cache_line_bytes) CurveIndices {
    std::array<std::uint32_t, wide_lane_count> primitives;

    SMEAR_INLINE void prefetch_points(const PosedCurves& curves) const {
        for (const std::uint32_t primitive : primitives) curves.prefetch(primitive != no_index ? primitive : 0);
    }
};

/// One of the 1, 2, 4 or 8 equal parts of a segment. They are numbered as in a binary heap: 1 is the whole, 2 and 3 are
/// its halves, and so on.
struct SegmentPart {
    std::uint8_t number = 1;
    /// The points of its chord that its two inner control points are measured from, in 255ths. Any will do, as long as
    /// they are the same at all times.
    std::array<std::uint8_t, 2> feet{85, 170};

    [[nodiscard]] std::array<Float4, 4> of(const CurveSegment& segment) const {
        return number == 1 ? segment.points : segment.between(start(), start() + length());
    }
    /// Sets `feet` to the nearest points, which give the thinnest capsule.
    void drop_feet(const CurveSegment& segment);

    [[nodiscard]] float length() const { return 1 / static_cast<float>(std::bit_floor(number)); }
    [[nodiscard]] float start() const { return static_cast<float>(number) * length() - 1; }
};
using SegmentParts = std::array<SegmentPart, wide_lane_count>;

/// A capsule around each primitive of a leaf at one time, in bytes. A blend of two times' capsules holds the same
/// blend of the primitives.
struct alignas(cache_line_bytes) CapsuleBlock {
    using Bytes = std::array<std::uint8_t, wide_lane_count>;

    /// A coordinate is `corner` plus `step` times its byte, and a radius is `step` times its byte.
    Vec3f corner;
    float step;
    Bytes radii;
    std::array<Bytes, 3> starts;
    std::array<Bytes, 3> ends;

    /// Sets all members to hold those parts of the primitives, and returns their bounds.
    Box3f fit(const CurveIndices& leaf, const SegmentParts& parts, const PosedCurves& curves);
};

static_assert(sizeof(CapsuleBlock) == 2 * cache_line_bytes);

/// A bit for each capsule that a ray may meet within the distance `reach`, at `share` of the way between two blocks.
/// Those are the same unless it `moves`.
template <bool moves, bool are_spheres>
SMEAR_INLINE unsigned capsules_met(const CapsuleBlock& from, const CapsuleBlock& to, float share,
                                   const RayFrame<float>& ray, float reach) {
    const float early = moves ? from.step * (1 - share) : from.step, late = to.step * share;
    const auto blend = [&](const CapsuleBlock::Bytes& a, const CapsuleBlock::Bytes& b) __attribute__((always_inline)) {
        const Float16 first = Float16::from_bytes(&a) * early;
        return moves ? mul_add(Float16::from_bytes(&b), late, first) : first;
    };
    const Vec3f corner = moves ? lerp(from.corner, to.corner, share) : from.corner,
                base = ray.axes.to_local(corner - ray.origin);
    const auto in_frame = [&](const auto& a, const auto& b) __attribute__((always_inline)) {
        const Vec3x16 own{blend(a[0], b[0]), blend(a[1], b[1]), blend(a[2], b[2])};
        const auto along = [&](const Vec3f& axis, float start) __attribute__((always_inline)) {
            return mul_add(own.x, axis.x, mul_add(own.y, axis.y, mul_add(own.z, axis.z, start)));
        };
        return Vec3x16{along(ray.axes.tangent, base.x), along(ray.axes.bitangent, base.y),
                       along(ray.axes.normal, base.z)};
    };
    constexpr float slack = 32 * float_rounding;
    const Float16 radius = blend(from.radii, to.radii) + max_of(abs_each(corner) + abs_each(ray.origin)) * slack,
                  zero = 0.0F;
    const Vec3x16 a = in_frame(from.starts, to.starts);
    if constexpr (are_spheres)
        return (mul_add(a.x, a.x, a.y * a.y) <= radius * radius) & (zero <= a.z + radius) & (a.z - radius <= reach);
    const Vec3x16 b = in_frame(from.ends, to.ends);
    return passes_within(a.x, a.y, b.x, b.y, radius * radius) & (zero <= max(a.z, b.z) + radius) &
           (min(a.z, b.z) - radius <= reach);
}

}  // namespace smear
