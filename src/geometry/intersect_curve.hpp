#pragma once

// Tests of one ray against one curve segment or sphere. They work in the ray's own frame (Nakamaru and Ohno 2002).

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

SMEAR_INLINE RayFrame<float> frame_in_lane(const RayFrame<Float8>& frames, int lane) {
    const auto& [x, y, z] = frames.axes;
    return {lane_of(frames.origin, lane),
            {lane_of(x, lane), lane_of(y, lane), lane_of(z, lane)},
            frames.t_per_length[lane]};
}

struct CurveHit {
    /// From the ray's origin, or infinite for a miss.
    float distance = infinity_f;
    /// Along the segment from 0 to 1, and across a ribbon from -1 to 1, toward cross(ray, tangent).
    float u = 0;
    float v = 0;
};

/// A segment's straight pieces in a ray's frame, one in each lane.
class CurvePieces {
public:
    /// If the ray `leaves` this segment or one near it, it ignores the pieces that are in line with its origin.
    SMEAR_INLINE CurvePieces(const CurveSegment& segment, const RayFrame<float>& ray, bool leaves)
        : segment_(segment), axes_(ray.axes) {
        for (std::size_t k = 0; k < points_.size(); ++k)
            points_[k] = axes_.to_local(position_of(segment.points[k]) - ray.origin);
        const Float8 end = start_u() + 1.0F / CurveSegment::pieces;
        std::tie(start_, start_radius_) = at(start_u());
        std::tie(end_, end_radius_) = at(end);
        way_ = end_ - start_;
        if (!leaves) return;
        constexpr float own_radii = 1.5F;
        const Vec3x8 moment = cross(start_, way_);
        counts_ = dot(moment, moment) > square(max(start_radius_, end_radius_) * own_radii) * dot(way_, way_);
    }

    /// As in Embree and Cycles, a ribbon is not met within its own width of the ray's origin.
    SMEAR_INLINE CurveHit ribbon() const {
        const Float8 per_square = 1.0F / mul_add(way_.x, way_.x, way_.y * way_.y);
        const Float8 share = min(max(-mul_add(start_.x, way_.x, start_.y * way_.y) * per_square, 0.0F), 1.0F);
        const Vec3x8 nearest = mul_add(way_, share, start_);
        const Float8 radius = radius_at(share), gap = mul_add(nearest.x, nearest.x, nearest.y * nearest.y);
        Mask8 met = counts_ & (gap < square(radius)) & (nearest.z > radius * 2.0F);
        if (!any(met)) return {};

        // Each piece ends where the next starts, along the bisector of their directions, so none covers a point twice.
        Vec3x8 in = tangent_at(start_u()), out = tangent_at(start_u() + 1.0F / CurveSegment::pieces);
        set_lane(in, 0, bisector(segment_.lead_in, segment_.points[1] - segment_.points[0]));
        set_lane(out, lane_count - 1, bisector(segment_.points[3] - segment_.points[2], segment_.lead_out));
        met =
            met & ~(mul_add(start_.x, in.x, start_.y * in.y) > 0.0F) & ~(mul_add(end_.x, out.x, end_.y * out.y) < 0.0F);
        return first_of(select(met, nearest.z, infinity_f), share,
                        flip_sign(sqrt(gap) / radius, way_.y * start_.x - way_.x * start_.y));
    }

    /// Where the ray enters the union of a cone for each piece and a sphere for each joint. A tube has no inner side.
    SMEAR_INLINE CurveHit tube() const {
        // Depths count from each piece's start, since a thin curve far away would be lost in their rounding.
        const Float8 squared = dot(way_, way_), per_square = 1.0F / squared, growth = end_radius_ - start_radius_;
        const Float8 base = -mul_add(start_.x, way_.x, start_.y * way_.y) * per_square, rate = way_.z * per_square;
        const Vec3x8 offset = mul_add(way_, -base, Vec3x8{-start_.x, -start_.y, 0.0F}),
                     drift = mul_add(way_, -rate, Vec3x8{0.0F, 0.0F, 1.0F});
        const Float8 radius = radius_at(base), flare = growth * rate;
        const Float8 a = dot(drift, drift) - square(flare), b = dot(offset, drift) - radius * flare;
        // The quadratic is solved about its vertex, where no digits cancel.
        const Float8 middle = -b / a;
        const Vec3x8 closest = mul_add(drift, middle, offset);
        const Float8 least = dot(closest, closest) - square(mul_add(flare, middle, radius));
        const Float8 depth = middle - flip_sign(sqrt(-least / a), a), share = mul_add(rate, depth, base);
        Float8 distance = ahead((share >= 0.0F) & (share <= 1.0F), depth + start_.z);

        const Float8 half_chord = half_chord_in(start_, start_radius_);
        Float8 joint = ahead(~Mask8{}, start_.z - half_chord);
        if (!segment_.is_first && joint[0] < infinity_f) {
            // Most of the first sphere is within the segment before.
            constexpr float buried_radii = 0.3F;
            const Vec3f outward{-start_.x[0], -start_.y[0], -half_chord[0]}, in = in_frame(segment_.lead_in);
            if (dot(outward, in) < -buried_radii * start_radius_[0] * length(in)) joint.set(0, infinity_f);
        }
        Float8 along = select(joint < distance, 0.0F, share);
        distance = min(joint, distance);
        if (segment_.is_last) {
            const Float8 tip = ahead(equal(lane_numbers(), lane_count - 1U), end_.z - half_chord_in(end_, end_radius_));
            along = select(tip < distance, 1.0F, along);
            distance = min(tip, distance);
        }
        return first_of(distance, along, 0.0F);
    }

private:
    SMEAR_INLINE static Float8 start_u() { return to_float(lane_numbers()) * (1.0F / CurveSegment::pieces); }
    SMEAR_INLINE Vec3f in_frame(Float4 vector) const { return axes_.to_local(position_of(vector)); }
    SMEAR_INLINE Float8 radius_at(Float8 share) const {
        return mul_add(end_radius_ - start_radius_, share, start_radius_);
    }
    SMEAR_INLINE Float8 ahead(Mask8 lanes, Float8 distance) const {
        return select(lanes & counts_ & (distance > 0.0F), distance, infinity_f);
    }
    /// NaN for a miss.
    SMEAR_INLINE static Float8 half_chord_in(const Vec3x8& center, Float8 radius) {
        return sqrt(square(radius) - mul_add(center.x, center.x, center.y * center.y));
    }

    SMEAR_INLINE std::pair<Vec3x8, Float8> at(Float8 u) const {
        const Float8 v = 1.0F - u;
        const std::array<Float8, 4> weights{v * v * v, u * v * v * 3.0F, u * u * v * 3.0F, u * u * u};
        Vec3x8 point = broadcast(points_[0]) * weights[0];
        Float8 radius = weights[0] * segment_.points[0][3];
#pragma GCC unroll 3
        for (std::size_t k = 1; k < weights.size(); ++k) {
            point = mul_add(broadcast(points_[k]), weights[k], point);
            radius = mul_add(weights[k], segment_.points[k][3], radius);
        }
        return {point, max(radius, 0.0F)};
    }
    SMEAR_INLINE Vec3x8 tangent_at(Float8 u) const {
        const Float8 v = 1.0F - u;
        return mul_add(
            broadcast(points_[1] - points_[0]), v * v,
            mul_add(broadcast(points_[2] - points_[1]), u * v * 2.0F, broadcast(points_[3] - points_[2]) * (u * u)));
    }
    /// Of two directions as the ray sees them. Either may be zero.
    SMEAR_INLINE Vec3f bisector(Float4 first, Float4 second) const {
        const Vec3f a = in_frame(first), b = in_frame(second);
        const float of_a = sqrt(a.x * a.x + a.y * a.y), of_b = sqrt(b.x * b.x + b.y * b.y);
        return of_a > 0 && of_b > 0 ? a * of_b + b * of_a : a + b;
    }

    SMEAR_INLINE static CurveHit first_of(Float8 distance, Float8 share, Float8 across) {
        const Float8 least = reduce_min(distance);
        if (!(least[0] < infinity_f)) return {};
        const int lane = std::countr_zero(lanes_of(equal(distance, least)));
        return {least[0], (static_cast<float>(lane) + share[lane]) / CurveSegment::pieces, across[lane]};
    }

    const CurveSegment& segment_;
    const Basis<float>& axes_;
    std::array<Vec3f, 4> points_;
    Vec3x8 start_, end_, way_;
    Float8 start_radius_, end_radius_;
    Mask8 counts_ = ~Mask8{};
};

/// The distances at which a ray's line enters and leaves a sphere. They are NaN for a miss.
SMEAR_INLINE std::array<float, 2> intersect_sphere(Float4 sphere, const RayFrame<float>& ray) {
    const Vec3f center = ray.axes.to_local(position_of(sphere) - ray.origin);
    const float half_chord = sqrt(sphere[3] * sphere[3] - center.x * center.x - center.y * center.y);
    return {center.z - half_chord, center.z + half_chord};
}

}  // namespace smear
