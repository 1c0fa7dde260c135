#pragma once

#include "animation/track.hpp"

namespace smear {

struct BounceSettings {
    double amplitude = 0.1;
    /// In cycles a second.
    double frequency = 2;
    double decay = 2;
    double duration = 4;
    /// How long before a key its incoming velocity is taken.
    double look_back = 0.1 / 24;
};

/// Keyframes with inertial overshoot: after each key it adds a damped sine, scaled by the velocity coming into the key.
class Bounce final : public Motion {
public:
    Bounce(std::span<const Key> keys, Loop loop, const BounceSettings& settings);

    [[nodiscard]] Vec3d at(double time) const override;
    [[nodiscard]] double next_break(double time) const override;
    [[nodiscard]] MotionBounds bounds(TimeSpan span) const override;
    [[nodiscard]] std::vector<double> key_times() const override { return track_.key_times(); }

private:
    [[nodiscard]] Vec3d swing_after(double key_time) const;

    Track track_;
    BounceSettings settings_;
    /// The largest amplitude on each axis, over all keys.
    Vec3d widest_swing_;
};

}  // namespace smear
