#pragma once

#include <memory>
#include <span>

#include "animation/motion.hpp"

namespace smear {

/// Angles in degrees that `Quat::from_euler` turns back into this rotation, to rounding error even at gimbal lock.
Vec3d angles_of(const Quat& rotation);

/// Replaces each key's Euler angles by a rotation vector (axis times angle in degrees) relative to the first key. Each
/// is the equivalent one nearest to the previous, so a spring or a bounce on them takes the short way and has no gimbal
/// lock.
void make_rotation_vectors(std::span<Key> keys);

/// A rotation that another motion gives as rotation vectors.
class RotationVectorMotion final : public Motion {
public:
    RotationVectorMotion(const Quat& start, std::shared_ptr<const Motion> turns)
        : start_(start), turns_(std::move(turns)) {}

    [[nodiscard]] Vec3d at(double time) const override { return angles_of(rotation_at(time)); }
    [[nodiscard]] Quat rotation_at(double time) const override;
    [[nodiscard]] double next_break(double time) const override { return turns_->next_break(time); }
    /// A rotation vector moves a point no faster than the bound for Euler angles with the same components.
    [[nodiscard]] MotionBounds bounds(TimeSpan span) const override { return turns_->bounds(span); }
    [[nodiscard]] std::vector<double> key_times() const override { return turns_->key_times(); }

private:
    Quat start_;
    std::shared_ptr<const Motion> turns_;
};

}  // namespace smear
