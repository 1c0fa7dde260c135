#pragma once

#include <optional>

#include "animation/baked_path.hpp"
#include "animation/spring.hpp"
#include "animation/travel.hpp"

namespace smear {

struct ChaseSettings {
    double start = 0;
    double half_life = 0;
    /// For a point, in place of the half-life.
    std::optional<SpringSettings> spring;
    /// For a point: it lands on its goal once the gap is under this.
    double snap = 0;
    /// The file and JSON pointer, for messages.
    std::string place;

    /// Whether it ever trails its goal. If not, there is nothing to integrate.
    [[nodiscard]] bool lags() const { return spring || half_life > 0; }
};

/// A point or a rotation that follows a moving goal by exponential smoothing or a damped spring. It is integrated in 1
/// ms steps, and interpolated linearly (or by slerp) between them.
template <class Value>
class Chase {
public:
    using Goal = std::function<Value(double)>;

    /// `first` gives its value at the start, which it also has before then.
    Chase(const ChaseSettings& settings, Goal goal, Goal first);

    [[nodiscard]] Value at(double time) const;
    [[nodiscard]] double next_break(double time) const { return clock_.next_break(time); }
    [[nodiscard]] Travel travel(TimeSpan span) const;

private:
    StepClock clock_;
    BakedPath<Value> steps_;
};

/// The rotation that turns +Z along `direction` and keeps +Y up. It is the identity for the zero vector.
Quat facing(const Vec3d& direction);

/// Bounds on `facing(direction)` while the direction keeps within `reach` of this one.
Travel facing_travel(const Vec3d& direction, double reach);

}  // namespace smear
