#pragma once

// Tests of rays against curve segments and spheres. They work in the ray's own frame (Nakamaru and Ohno 2002).

#include "geometry/curves.hpp"
#include "geometry/intersect.hpp"

namespace smear {

/// A right-handed orthonormal frame at a ray's origin, whose normal is the ray's direction.
template <class Float>
struct RayFrame {
    Vec3<Float> origin;
    Basis<Float> axes;
    /// The ray parameter t at a distance of 1.
    Float t_per_length;
};

/// `first_axis` is the axis that the permutation of each ray has put first.
SMEAR_INLINE RayFrame<Float8> frames_of(const ShearedRay& rays, Uint8 first_axis) {
    const auto restored = [&](const Vec3x8& v) __attribute__((always_inline)) {
        return select(equal(first_axis, 1U), Vec3x8{v.z, v.x, v.y},
                      select(equal(first_axis, 2U), Vec3x8{v.y, v.z, v.x}, v));
    };
    const auto& [x, y, per_z] = rays.shear;
    const Float8 level = mul_add(x, x, 1.0F), per_level = 1.0F / sqrt(level),
                 per_length = flip_sign(1.0F / sqrt(mul_add(y, y, level)), per_z);
    return {restored(rays.origin),
            {restored(Vec3x8{1.0F, 0.0F, x} * per_level), restored(Vec3x8{-x * y, level, y} * (per_level * per_length)),
             restored(Vec3x8{-x, -y, 1.0F} * per_length)},
            per_z * per_length};
}

/// Whether the lines from (x, y) to (end_x, end_y) pass the origin within the square root of `reach`.
template <class Float>
SMEAR_INLINE auto passes_within(const Float& x, const Float& y, const Float& end_x, const Float& end_y,
                                const Float& reach) {
    const Float back_x = x - end_x, back_y = y - end_y, zero = 0.0F;
    const Float squared = mul_add(back_x, back_x, back_y * back_y), along = mul_add(x, back_x, y * back_y);
    // These two are the distances across the line and beyond its ends, times its length.
    const Float across = x * back_y - y * back_x, beyond = max(max(zero - along, along - squared), zero);
    return mul_add(across, across, beyond * beyond) <= reach * squared;
}

/// Eight rays' hits, each on a segment of its own.
struct CurveHit8 {
    /// From the ray's origin, or infinite for a miss.
    Float8 distance = infinity_f;
    /// Along the segment from 0 to 1, and across a ribbon from -1 to 1, toward cross(ray, tangent).
    Float8 u = 0.0F;
    Float8 v = 0.0F;
};

/// Eight segments, each in the frame of its own ray.
class CurveSegments8 {
public:
    using Segments = std::array<CurveSegment, lane_count>;

    /// Both must outlive it.
    SMEAR_INLINE CurveSegments8(const Segments& segments, const RayFrame<Float8>& rays)
        : segments_(segments), axes_(rays.axes) {
        const auto columns = gather_wide_columns([&](int lane) { return segments[lane].points.data(); });
#pragma GCC unroll 4
        for (std::size_t k = 0; k < points_.size(); ++k) {
            points_[k] = axes_.to_local(Vec3x8{columns[4 * k], columns[4 * k + 1], columns[4 * k + 2]} - rays.origin);
            radii_[k] = columns[4 * k + 3];
        }
    }

    /// The first hits of the `active` rays. A ray that `leaves` its segment or one near it ignores the pieces that are
    /// in line with its origin.
    SMEAR_INLINE CurveHit8 intersect(Mask8 active, Mask8 ribbons, Mask8 leaves) const {
        CurveHit8 nearest;
        for (Uint8 left = pieces_near() & bits_of(active); any(~equal(left, 0U));) {
            const Uint8 lowest = left & (Uint8(0U) - left);
            const Float8 number = to_float(bits_of(to_float(lowest)) >> 23) - 127.0F;
            const Piece piece = piece_at(number, ~equal(left, 0U), leaves);
            const auto keep = [&](Mask8 lanes, const CurveHit8& hit) __attribute__((always_inline)) {
                lanes = lanes & (hit.distance < nearest.distance);
                nearest = {select(lanes, hit.distance, nearest.distance),
                           select(lanes, (number + hit.u) * piece_length, nearest.u), select(lanes, hit.v, nearest.v)};
            };
            if (any(piece.counts & ribbons)) keep(ribbons, on_ribbon(piece));
            if (any(piece.counts & ~ribbons)) keep(~ribbons, on_tube(piece));
            left = left ^ lowest;
        }
        return nearest;
    }

private:
    static constexpr float piece_length = 1.0F / CurveSegment::pieces;

    /// One straight piece of each segment. The `u` of a hit on it runs over that piece alone.
    struct Piece {
        Float8 number;
        Vec3x8 start, end, way;
        Float8 start_radius, end_radius;
        Mask8 counts;

        SMEAR_INLINE Mask8 is_first() const { return equal(number, 0.0F); }
        SMEAR_INLINE Mask8 is_last() const { return equal(number, CurveSegment::pieces - 1.0F); }
        SMEAR_INLINE Float8 radius_at(Float8 share) const {
            return mul_add(end_radius - start_radius, share, start_radius);
        }
        SMEAR_INLINE Float8 ahead(Mask8 lanes, Float8 distance) const {
            return select(lanes & counts & (distance > 0.0F), distance, infinity_f);
        }
    };

    /// A bit for each piece that the ray's line passes within the segment's greatest radius.
    SMEAR_INLINE Uint8 pieces_near() const {
        const Float8 reach = square(max(max(radii_[0], radii_[1]), max(radii_[2], radii_[3])) * 1.01F);
        Uint8 near = 0U;
        Vec3x8 start = points_[0];
#pragma GCC unroll 8
        for (int k = 0; k < CurveSegment::pieces; ++k) {
            const Vec3x8 end = blend(points_, static_cast<float>(k + 1) * piece_length);
            near = near | (bits_of(passes_within(start.x, start.y, end.x, end.y, reach)) & 1U << k);
            start = end;
        }
        return near;
    }

    SMEAR_INLINE Piece piece_at(Float8 number, Mask8 active, Mask8 leaves) const {
        const Float8 from = number * piece_length, to = from + piece_length;
        const Vec3x8 start = blend(points_, from), end = blend(points_, to);
        Piece piece{number, start, end, end - start, max(blend(radii_, from), 0.0F), max(blend(radii_, to), 0.0F),
                    active};
        if (!any(active & leaves)) return piece;
        constexpr float own_radii = 1.5F;
        const Vec3x8 moment = cross(start, piece.way);
        const Float8 own = max(piece.start_radius, piece.end_radius) * own_radii;
        piece.counts = active & (~leaves | (dot(moment, moment) > square(own) * dot(piece.way, piece.way)));
        return piece;
    }

    /// As in Embree and Cycles, a ribbon is not met within its own width of the ray's origin.
    SMEAR_INLINE CurveHit8 on_ribbon(const Piece& piece) const {
        const Vec3x8 &start = piece.start, &end = piece.end, &way = piece.way;
        const Float8 along = -mul_add(start.x, way.x, start.y * way.y) / mul_add(way.x, way.x, way.y * way.y),
                     share = min(max(along, 0.0F), 1.0F);
        const Vec3x8 nearest = mul_add(way, share, start);
        const Float8 radius = piece.radius_at(share), gap = mul_add(nearest.x, nearest.x, nearest.y * nearest.y);
        Mask8 met = piece.counts & (gap < square(radius)) & (nearest.z > radius * 2.0F);
        if (!any(met)) return {};

        // Each piece ends where the next starts, along the bisector of their directions, so none covers a point twice.
        Vec3x8 in = tangent_at(piece.number * piece_length), out = tangent_at((piece.number + 1.0F) * piece_length);
        if (any(met & (piece.is_first() | piece.is_last()))) {
            const auto [lead_in, lead_out] = leads();
            in = select(piece.is_first(), bisector(lead_in, in), in);
            out = select(piece.is_last(), bisector(out, lead_out), out);
        }
        met = met & ~(mul_add(start.x, in.x, start.y * in.y) > 0.0F) & ~(mul_add(end.x, out.x, end.y * out.y) < 0.0F);
        return {select(met, nearest.z, infinity_f), share,
                flip_sign(sqrt(gap) / radius, way.y * start.x - way.x * start.y)};
    }

    /// Where the ray enters the union of a cone for each piece and a sphere for each joint. A tube has no inner side.
    SMEAR_INLINE CurveHit8 on_tube(const Piece& piece) const {
        // Depths count from each piece's start, since a thin curve far away would be lost in their rounding.
        const Vec3x8 &start = piece.start, &way = piece.way;
        const Float8 per_square = 1.0F / dot(way, way), growth = piece.end_radius - piece.start_radius;
        const Float8 base = -mul_add(start.x, way.x, start.y * way.y) * per_square, rate = way.z * per_square;
        const Vec3x8 offset = mul_add(way, -base, Vec3x8{-start.x, -start.y, 0.0F}),
                     drift = mul_add(way, -rate, Vec3x8{0.0F, 0.0F, 1.0F});
        const Float8 radius = piece.radius_at(base), flare = growth * rate;
        const Float8 a = dot(drift, drift) - square(flare), b = dot(offset, drift) - radius * flare;
        // The quadratic is solved about its vertex, where no digits cancel.
        const Float8 middle = -b / a;
        const Vec3x8 closest = mul_add(drift, middle, offset);
        const Float8 least = dot(closest, closest) - square(mul_add(flare, middle, radius));
        const Float8 depth = middle - flip_sign(sqrt(-least / a), a), share = mul_add(rate, depth, base);
        const Float8 side = piece.ahead((share >= 0.0F) & (share <= 1.0F), depth + start.z);

        const Float8 half_chord = half_chord_in(start, piece.start_radius);
        Float8 joint = piece.ahead(piece.counts, start.z - half_chord);
        if (const Mask8 first = piece.is_first() & (joint < infinity_f); any(first)) {
            // Most of the first sphere is within the segment before.
            constexpr float buried_radii = 0.3F;
            const Vec3x8 outward{-start.x, -start.y, -half_chord}, in = leads()[0];
            const Mask8 buried = dot(outward, in) < piece.start_radius * length(in) * -buried_radii;
            joint = select(first & ~where(&CurveSegment::is_first) & buried, infinity_f, joint);
        }
        const CurveHit8 hit{min(joint, side), select(joint < side, 0.0F, share)};
        if (!any(piece.is_last())) return hit;
        const Float8 tip = piece.ahead(piece.is_last() & where(&CurveSegment::is_last),
                                       piece.end.z - half_chord_in(piece.end, piece.end_radius));
        return {min(tip, hit.distance), select(tip < hit.distance, 1.0F, hit.u)};
    }

    /// NaN for a miss.
    SMEAR_INLINE static Float8 half_chord_in(const Vec3x8& center, Float8 radius) {
        return sqrt(square(radius) - mul_add(center.x, center.x, center.y * center.y));
    }

    /// The Bezier curve with those control values. `u` is a number or a vector of them.
    template <class Value, class Float>
    SMEAR_INLINE static Value blend(const std::array<Value, 4>& values, Float u) {
        const Float v = 1.0F - u;
        return mul_add(values[0], Float8(v * v * v),
                       mul_add(values[1], Float8(u * v * v * 3.0F),
                               mul_add(values[2], Float8(u * u * v * 3.0F), values[3] * Float8(u * u * u))));
    }
    SMEAR_INLINE Vec3x8 tangent_at(Float8 u) const {
        const Float8 v = 1.0F - u;
        return mul_add(points_[1] - points_[0], v * v,
                       mul_add(points_[2] - points_[1], u * v * 2.0F, (points_[3] - points_[2]) * (u * u)));
    }
    /// `lead_in` and `lead_out`.
    SMEAR_INLINE std::array<Vec3x8, 2> leads() const {
        static_assert(offsetof(CurveSegment, lead_out) == offsetof(CurveSegment, lead_in) + sizeof(Float4));
        const auto columns = gather_columns([&](int lane) { return &segments_[lane].lead_in; });
        return {axes_.to_local({columns[0], columns[1], columns[2]}),
                axes_.to_local({columns[4], columns[5], columns[6]})};
    }
    SMEAR_INLINE Mask8 where(bool CurveSegment::*flag) const {
        return mask_from_bits(lane_by_lane<Uint8>([&](int lane) { return segments_[lane].*flag ? ~0U : 0U; }));
    }
    /// Of two directions as the ray sees them. Either may be zero.
    SMEAR_INLINE static Vec3x8 bisector(const Vec3x8& a, const Vec3x8& b) {
        const Float8 of_a = sqrt(mul_add(a.x, a.x, a.y * a.y)), of_b = sqrt(mul_add(b.x, b.x, b.y * b.y));
        return select((of_a > 0.0F) & (of_b > 0.0F), a * of_b + b * of_a, a + b);
    }

    const Segments& segments_;
    const Basis8& axes_;
    std::array<Vec3x8, 4> points_;
    std::array<Float8, 4> radii_;
};

/// The distances at which a ray's line enters and leaves a sphere. They are NaN for a miss.
SMEAR_INLINE std::array<float, 2> intersect_sphere(Float4 sphere, const RayFrame<float>& ray) {
    const Vec3f center = ray.axes.to_local(position_of(sphere) - ray.origin);
    const float half_chord = sqrt(sphere[3] * sphere[3] - center.x * center.x - center.y * center.y);
    return {center.z - half_chord, center.z + half_chord};
}

}  // namespace smear
