#pragma once

// The ray-box tests that stream and packet traversal share.

#include "accel/rays.hpp"

namespace smear {

/// Whether a ray is finite with a nonzero direction. It is not in the space of an instance that has a scale of zero.
SMEAR_INLINE Mask8 is_traceable(const Vec3x8& origin, const Vec3x8& direction) {
    const Vec3x8 size = abs_each(direction);
    return is_finite(origin.x + origin.y + origin.z + size.x + size.y + size.z) & (max_of(size) > 0.0F);
}

/// A conservative slab test for a SIMD vector of rays: rounding can only turn a miss into a hit.
template <class Float>
struct Slabs {
    Vec3<Float> inverse;
    Vec3<Float> near_bias;
    Vec3<Float> far_bias;

    SMEAR_INLINE Slabs(const Vec3<Float>& per_step, const Vec3<Float>& near, const Vec3<Float>& far)
        : inverse(per_step), near_bias(near), far_bias(far) {}
    SMEAR_INLINE Slabs(const Vec3x8& origin, const Vec3x8& direction) {
        // Smaller direction components are raised to `least`, so that their reciprocals stay finite.
        const Float8 least = max_of(abs_each(direction)) * 1e-12F, slack = max_of(abs_each(origin)) * box_slack;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const Float8 size = 1.0F / max(abs(direction[axis]), least);
            inverse[axis] = flip_sign(size, direction[axis]);
            near_bias[axis] = mul_add(-origin[axis], inverse[axis], -(slack * size));
            far_bias[axis] = mul_add(-origin[axis], inverse[axis], slack * size);
        }
    }

    /// Whether each ray hits its box within [0, `farthest`], given the box's entry and exit plane on each axis.
    SMEAR_INLINE auto intersects(const Vec3<Float>& near_planes, const Vec3<Float>& far_planes,
                                 const Float& farthest) const {
        const auto distances = [this](const Vec3<Float>& planes, const Vec3<Float>& bias)
            __attribute__((always_inline)) {
            return Vec3<Float>{mul_add(planes.x, inverse.x, bias.x), mul_add(planes.y, inverse.y, bias.y),
                               mul_add(planes.z, inverse.z, bias.z)};
        };
        return max(max_of(distances(near_planes, near_bias)), Float(0.0F)) <=
               min(min_of(distances(far_planes, far_bias)), farthest);
    }

    /// The same from the low and high corners of a box for each ray.
    SMEAR_INLINE Mask8 intersects_each(const Vec3x8& low, const Vec3x8& high, Float8 farthest) const {
        const auto by_heading = [this](const Vec3x8& backwards, const Vec3x8& forwards) __attribute__((always_inline)) {
            return Vec3x8{select(inverse.x < 0.0F, backwards.x, forwards.x),
                          select(inverse.y < 0.0F, backwards.y, forwards.y),
                          select(inverse.z < 0.0F, backwards.z, forwards.z)};
        };
        return intersects(by_heading(high, low), by_heading(low, high), farthest);
    }

    SMEAR_INLINE Mask8 intersects(const Box3f& box, Float8 farthest) const {
        return intersects_each(broadcast(box.low), broadcast(box.high), farthest);
    }
};

using Slabs8 = Slabs<Float8>;

}  // namespace smear
