#include "animation/chase.hpp"

#include "animation/blend.hpp"
#include "base/cancel.hpp"

namespace smear {
namespace {

Vec3d part_way(const Vec3d& a, const Vec3d& b, double share) { return lerp(a, b, share); }
double gap_between(const Vec3d& a, const Vec3d& b) { return length(b - a); }
double gap_between(const Quat& a, const Quat& b) { return Arc::between(a, b).angle; }

Quat part_way(const Quat& a, const Quat& b, double share) {
    const Quat turned = Arc::between(a, b).at(share);
    const double norm = sqrt(square(turned.w) + dot(turned.v, turned.v));
    return {turned.w / norm, turned.v / norm};
}

/// The state of a chase from one step to the next.
template <class Value>
class Pursuit {
public:
    explicit Pursuit(const ChaseSettings& settings)
        : spring_(settings.spring),
          snap_(settings.snap),
          share_(-std::expm1(-std::numbers::ln2 * StepClock::step_seconds / settings.half_life)) {}

    Value place(const Value& value) {
        velocity_ = {};
        return value_ = value;
    }

    Value step_toward(const Value& goal) {
        if constexpr (std::is_same_v<Value, Vec3d>) {
            for (int axis = 0; spring_ && axis < 3; ++axis) {
                SteppedSpring spring(value_[axis], goal[axis], velocity_[axis], spring_->tension, spring_->friction);
                spring.step(StepClock::step_seconds);
                value_[axis] = spring.position();
                velocity_[axis] = spring.velocity();
            }
        }
        if (!spring_) value_ = part_way(value_, goal, share_);
        return snap_ > 0 && gap_between(value_, goal) < snap_ ? place(goal) : value_;
    }

private:
    std::optional<SpringSettings> spring_;
    double snap_;
    double share_;
    Value value_;
    Vec3d velocity_;
};

}  // namespace

template <class Value>
Chase<Value>::Chase(const ChaseSettings& settings, Goal goal, Goal first)
    : clock_(settings.start, settings.place),
      steps_([this, pursuit = Pursuit<Value>(settings), goal = std::move(goal),
              first = std::move(first)](std::size_t step) mutable {
          throw_if_cancelled();
          const double time = clock_.time_of(step);
          return step == 0 ? pursuit.place(first(time)) : pursuit.step_toward(goal(time));
      }) {}

template <class Value>
Value Chase<Value>::at(double time) const {
    const std::size_t step = clock_.step_at(time);
    const double share = clock_.fraction(step, time);
    // Exactly on a step, the next is not read, so a chase that follows another never evaluates it ahead of its own
    // time.
    return share == 0 ? steps_[step] : part_way(steps_[step], steps_[step + 1], share);
}

template <class Value>
Travel Chase<Value>::travel(TimeSpan span) const {
    double longest_step = 0, path_length = 0;
    for (std::size_t step = clock_.step_at(span.start), last = clock_.step_at(span.end); step <= last; ++step) {
        const double gap = gap_between(steps_[step], steps_[step + 1]);
        longest_step = max(longest_step, gap);
        path_length += gap;
    }
    const double speed = longest_step / StepClock::step_seconds;
    const bool kinks = speed > 0 && span.end >= next_break(span.start);
    return {min(path_length, speed * span.duration()), speed, kinks ? infinity : 0};
}

template class Chase<Vec3d>;
template class Chase<Quat>;

Quat facing(const Vec3d& direction) {
    const double level = std::hypot(direction.x, direction.z);
    return Quat::about({0, 1, 0}, level == 0 ? 0 : std::atan2(direction.x, direction.z)) *
           Quat::about({1, 0, 0}, -std::atan2(direction.y, level));
}

Travel facing_travel(const Vec3d& direction, double reach) {
    if (reach == 0) return {};
    const double level = std::hypot(direction.x, direction.z);
    const double heading_and_pitch =
        reach < level ? std::asin(reach / level) + std::asin(reach / length(direction)) : pi;
    return {2 * heading_and_pitch, infinity, infinity};
}

}  // namespace smear
