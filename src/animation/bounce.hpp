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

/// Keys, plus a fading swing after each that carries on the velocity coming into it.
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
    /// For each axis, over all keys.
    Vec3d widest_swing_;
};

}  // namespace smear
