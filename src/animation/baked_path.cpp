#include "animation/baked_path.hpp"

#include <algorithm>

#include "smear/error.hpp"

namespace smear {

std::size_t StepClock::step_at(double time) const {
    const double steps = (time - start_) / step_seconds;
    if (steps >= most_steps) throw InputError(place_ + ": this time is beyond the limit of 3600 s from its start");
    if (!(steps > 0)) return 0;
    const auto step = static_cast<std::size_t>(steps);
    if (step > 0 && time < time_of(step)) return step - 1;
    return time >= time_of(step + 1) ? step + 1 : step;
}

double StepClock::fraction(std::size_t step, double time) const {
    return std::clamp((time - time_of(step)) / step_seconds, 0.0, 1.0);
}

}  // namespace smear
