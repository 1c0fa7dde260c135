#pragma once

#include "accel/deformation/skin_block.hpp"

namespace smear {

/// Eight `VertexPose`s in SoA form.
class PosedCorners {
public:
    /// `pose(i)` returns the address of the `VertexPose` for lane i.
    template <class Pose>
    SMEAR_INLINE explicit PosedCorners(const Pose& pose) {
        const std::array<Float8, 16> m = gather_wide_columns(pose);
        position_ = {m[joint_values], m[joint_values + 1], m[joint_values + 2]};
        axes_ = {{m[0], m[1], m[2]}, {m[3], m[4], m[5]}, {m[6], m[7], m[8]}};
        const auto& [x, y, z] = axes_;
        cofactors_ = {cross(y, z), cross(z, x), cross(x, y)};
        volume_ = dot(x, cofactors_.tangent);
    }

    /// The world position, bit-identical to the one that traversal intersects.
    SMEAR_INLINE const Vec3x8& position() const { return position_; }
    SMEAR_INLINE Mask8 mirrored() const { return volume_ < 0.0F; }
    /// These transform an object-space normal (by the cofactor matrix) or tangent to world space. The result has unit
    /// length, or is zero if it is degenerate.
    SMEAR_INLINE Vec3x8 normal(const Vec3x8& own) const {
        return unit_or_zero(cofactors_.to_world(own) * flip_sign(1.0F, volume_));
    }
    SMEAR_INLINE Vec3x8 tangent(const Vec3x8& own) const { return unit_or_zero(axes_.to_world(own)); }

private:
    SMEAR_INLINE static Vec3x8 unit_or_zero(const Vec3x8& vector) {
        const Vec3x8 unit = safe_normalize(vector);
        return select(is_finite(unit.x + unit.y + unit.z), unit, Vec3x8::all(0.0F));
    }

    Vec3x8 position_;
    Basis8 axes_;
    Basis8 cofactors_;
    Float8 volume_;
};

}  // namespace smear
