#pragma once

#include <span>

#include "animation/motion.hpp"

namespace smear {

struct SpringSettings {
    /// Above 0.
    double tension = 200;
    double friction = 20;
};

/// A damped spring in closed form, which from each key's time is pulled toward the next key's value.
class Spring final : public Motion {
public:
    /// There is at least one key, and they are in order of time.
    Spring(std::span<const Key> keys, const SpringSettings& settings, const Vec3d& start_velocity);

    [[nodiscard]] Vec3d at(double time) const override;
    [[nodiscard]] double next_break(double time) const override;
    [[nodiscard]] MotionBounds bounds(TimeSpan span) const override;
    [[nodiscard]] std::vector<double> key_times() const override;

private:
    struct State {
        double time = 0;
        Vec3d target;
        /// The displacement from the target.
        Vec3d offset;
        Vec3d velocity;
    };

    /// The last state that starts at or before `time`.
    [[nodiscard]] const State* state_at(double time) const;
    [[nodiscard]] State advanced(const State& state, double time) const;
    [[nodiscard]] MotionBounds bounds_from(const State& state, double duration) const;

    SpringSettings settings_;
    /// The first state is at rest from minus infinity, and then there is one for each key.
    std::vector<State> states_;
};

}  // namespace smear
