#pragma once

#include "math/trigonometry.hpp"
#include "sampling/warps.hpp"

namespace smear {

/// Uniform solid-angle sampling of eight rectangles, each from its own shading point (after Ureña, Fajardo and King
/// 2013).  The point is the origin, and the rectangle spans x0 to x1 and y0 to y1 at height z.
class SphericalRectangle {
public:
    /// `corner` is relative to the point, and the edges are at right angles.
    SMEAR_INLINE SphericalRectangle(const Vec3x8& corner, const Vec3x8& first_edge, const Vec3x8& second_edge) {
        // Lengths are in units of the first edge, so that no product overflows.
        const Float8 per_length = 1.0F / length(first_edge);
        const Vec3x8 start = corner * per_length, along = first_edge * per_length, across = second_edge * per_length;
        const Float8 height = length(across);
        per_height_ = 1.0F / height;
        x0_ = dot(start, along);
        y0_ = dot(start, across) * per_height_;
        y1_ = y0_ + height;
        z_ = abs(dot(start, cross(along, across))) * per_height_;
        first_angle_ = angle_up_to(x0_);
        solid_angle_ = angle_up_to(x0_ + 1.0F) - first_angle_;
    }

    [[nodiscard]] Float8 solid_angle() const { return solid_angle_; }

    /// Returns (s, t) in the unit square, for the point corner + s first_edge + t second_edge. The pdf is 1 /
    /// `solid_angle`.
    SMEAR_INLINE Point8 sample(Point8 u) const {
        // Inverts `angle_up_to`. With b the sine of each y's elevation at x = 0 and a its cosine, x = z sin A /
        // sqrt((cos A - b0 b1)^2 - (a0 a1)^2). The differences are arranged to avoid cancellation.
        const auto [sine, cosine] = sine_cosine(mul_add(u.x, solid_angle_, first_angle_) * 0.25F).doubled();
        const Float8 zz = z_ * z_, per_first = 1.0F / mul_add(y0_, y0_, zz), per_second = 1.0F / mul_add(y1_, y1_, zz);
        const Float8 per_both = sqrt(per_first * per_second), a0a1 = zz * per_both, b0b1 = y0_ * y1_ * per_both;
        const Float8 short_of_one = (zz * (per_first + per_second) - a0a1 * a0a1) / (1.0F + abs(b0b1));
        const Float8 gap = short_of_one - 2.0F * square(select(b0b1 > 0.0F, sine, cosine));
        const Float8 along = unit(2.0F * z_ * sine * cosine / safe_sqrt((gap - a0a1) * (gap + a0a1)) - x0_);

        // Along the line at that x, the sine of the elevation is uniform.
        const Float8 dd = square(x0_ + along) + zz;
        const Float8 low = y0_ / sqrt(mul_add(y0_, y0_, dd)), high = y1_ / sqrt(mul_add(y1_, y1_, dd));
        const Float8 rise = mul_add(u.y, high - low, low);
        return {along, unit((rise * sqrt(dd / max((1.0F - rise) * (1.0F + rise), 0.0F)) - y0_) * per_height_)};
    }

private:
    SMEAR_INLINE static Float8 unit(Float8 share) { return min(max(share, 0.0F), 1.0F); }

    /// The solid angle of the strip from y0 to y1, between 0 and `x`.
    SMEAR_INLINE Float8 angle_up_to(Float8 x) const {
        const Float8 dd = mul_add(x, x, z_ * z_), r0 = sqrt(mul_add(y0_, y0_, dd)), r1 = sqrt(mul_add(y1_, y1_, dd));
        return arc_tangent(x * z_ * (y1_ * r0 - y0_ * r1), mul_add(z_ * z_, r0 * r1, x * x * y0_ * y1_));
    }

    Float8 x0_, y0_, y1_, z_;
    Float8 per_height_;
    Float8 first_angle_;
    Float8 solid_angle_;
};

}  // namespace smear
