#pragma once

// Distance sampling along eight rays, for next-event estimation in a homogeneous medium.

#include "math/exponential.hpp"
#include "math/trigonometry.hpp"

namespace smear {

/// An interval of distances along each ray.
struct Interval8 {
    Float8 start;
    Float8 end;
};

/// Samples distances in proportion to transmittance: an exponential distribution truncated to the interval.
class ExponentialDistances {
public:
    SMEAR_INLINE ExponentialDistances(const Interval8& along, Float8 sigma)
        : along_(along),
          // Below an optical depth of 0.01 the pdf is nearly uniform, and the formulas would lose precision.
          sigma_(max(sigma, 0.01F / (along.end - along.start))),
          stopped_(1.0F - decay(sigma_ * (along.end - along.start))) {}

    /// About one minus the interval's transmittance.
    SMEAR_INLINE Float8 stopped() const { return stopped_; }
    SMEAR_INLINE Float8 sample(Float8 u) const {
        return min(along_.start - logarithm(1.0F - u * stopped_) / sigma_, along_.end);
    }
    SMEAR_INLINE Float8 pdf(Float8 distance) const {
        return sigma_ * decay(sigma_ * max(distance - along_.start, 0.0F)) / stopped_;
    }

private:
    Interval8 along_;
    Float8 sigma_;
    Float8 stopped_;
};

/// Equiangular sampling (Kulla and Fajardo 2012): in proportion to the inverse squared distance from an emitter. The
/// emitter's squared radius is added to that, which flattens the peak.
class EquiangularDistances {
public:
    /// `gap` is the vector from each ray's origin to its emitter.
    SMEAR_INLINE EquiangularDistances(const Interval8& along, const Vec3x8& direction, const Vec3x8& gap, Float8 radius)
        : along_(along), first_(along.start - dot(gap, direction)) {
        const Vec3x8 aside = cross(gap, direction);
        const Float8 least = (along.end - along.start) * 1e-4F, last = along.end - dot(gap, direction);
        height_ = max(sqrt(mul_add(radius, radius, dot(aside, aside))), least);
        // Angles are measured from the interval's start, which preserves precision for a distant emitter.
        angle_ = arc_tangent(height_ * (along.end - along.start), mul_add(first_, last, height_ * height_));
    }

    SMEAR_INLINE Float8 sample(Float8 u) const {
        const auto [sine, cosine] = sine_cosine(u * angle_ * 0.25F).doubled().doubled();
        const Float8 step = mul_add(first_, first_, height_ * height_) * sine / (height_ * cosine - first_ * sine);
        return min(along_.start + abs(step), along_.end);
    }
    SMEAR_INLINE Float8 pdf(Float8 distance) const {
        const Float8 offset = first_ + (distance - along_.start);
        return height_ / (angle_ * mul_add(offset, offset, height_ * height_));
    }

private:
    Interval8 along_;
    /// The signed distance of the interval's start from the ray's closest point to the emitter.
    Float8 first_;
    Float8 height_;
    Float8 angle_;
};

/// Clips `along` to a cone that is narrower than a hemisphere. `origin` is relative to the apex. If the ray misses, the
/// result has end <= start.
SMEAR_INLINE Interval8 within_cone(const Interval8& along, const Vec3x8& origin, const Vec3x8& direction,
                                   const Vec3x8& axis, Float8 tangent) {
    const Vec3x8 aside = cross(origin, axis), drift = cross(direction, axis);
    const Float8 radius = dot(origin, axis) * tangent, growth = dot(direction, axis) * tangent;
    const Float8 a = dot(drift, drift) - growth * growth, b = dot(aside, drift) - radius * growth,
                 c = dot(aside, aside) - radius * radius;
    // This is b^2 - ac, without the large terms that cancel.
    const Vec3x8 swept = drift * radius - aside * growth, skew = cross(aside, drift);
    const Float8 q = -(b + flip_sign(safe_sqrt(dot(swept, swept) - dot(skew, skew)), b));
    const auto clamped = [&](Float8 root) { return min(max(root, along.start), along.end); };
    const Float8 one = clamped(q / a), other = clamped(c / q);
    const std::array<Float8, 4> cuts{along.start, min(one, other), max(one, other), along.end};

    Interval8 inside{along.end, along.start};
    for (std::size_t i = 0; i + 1 < cuts.size(); ++i) {
        const Float8 middle = (cuts[i] + cuts[i + 1]) * 0.5F;
        const Mask8 is_inside =
            (cuts[i] < cuts[i + 1]) & (length(mul_add(drift, middle, aside)) < mul_add(growth, middle, radius));
        inside = {select(is_inside, min(inside.start, cuts[i]), inside.start),
                  select(is_inside, cuts[i + 1], inside.end)};
    }
    return inside;
}

}  // namespace smear
