#include "animation/turns.hpp"

#include "animation/blend.hpp"

namespace smear {

// After Bernardes and Viollet, "Quaternion to Euler angles conversion" (2022). At gimbal lock one of the two half
// angles is lost in rounding, but only as far as it has no effect.
Vec3d angles_of(const Quat& rotation) {
    const double w = rotation.w;
    const auto [x, y, z] = rotation.v;
    const double half_sum = std::atan2(y + z, w - x), half_difference = std::atan2(y - z, w + x);
    const double pitch = 2 * std::atan2(std::hypot(w + x, y - z), std::hypot(w - x, y + z)) - pi / 2;
    return {degrees(pitch), std::remainder(degrees(half_sum + half_difference), 360),
            std::remainder(degrees(half_sum - half_difference), 360)};
}

void make_rotation_vectors(std::span<Key> keys) {
    // In radians. The axis of a smaller turn is rounding error.
    constexpr double least_turn = 1e-9;
    const Quat undo_start = Quat::from_euler(keys.front().value).inverse();
    Vec3d last;
    for (Key& key : keys) {
        const Arc arc = Arc::between({}, Quat::from_euler(key.value) * undo_start);
        const Vec3d axis = arc.angle < least_turn && length(last) > 0 ? normalize(last) : arc.axis;
        const double along = dot(last, axis);
        key.value = last = axis * (along + std::remainder(degrees(arc.angle) - along, 360));
    }
}

Quat RotationVectorMotion::rotation_at(double time) const {
    const Vec3d turn = turns_->at(time);
    const double angle = length(turn);
    return angle == 0 ? start_ : Quat::about(turn / angle, radians(angle)) * start_;
}

}  // namespace smear
