#include <algorithm>
#include <cmath>

#include "smear/motion.hpp"

namespace smear {

SteppedSpring::SteppedSpring(double start, double target, double velocity, double tension, double friction)
    : position_(start), target_(target), velocity_(velocity), tension_(tension), friction_(friction) {}

bool SteppedSpring::step(double seconds) {
    constexpr double step_seconds = 0.001, longest_call = 0.083;
    // Sums of decimal fractions fall a rounding error short of a whole step.
    constexpr double rounding_slack = 1e-12;
    if (seconds > 0) remainder_ += std::min(seconds, longest_call);
    while (remainder_ >= step_seconds - rounding_slack) {
        velocity_ += (tension_ * (target_ - position_) - friction_ * velocity_) * step_seconds;
        position_ += velocity_ * step_seconds;
        remainder_ -= step_seconds;
    }
    return ended();
}

bool SteppedSpring::ended() const {
    constexpr double at_rest = 0.005;
    return std::abs(target_ - position_) < at_rest && std::abs(velocity_) < at_rest;
}

}  // namespace smear
