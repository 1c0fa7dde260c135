#include "animation/spring.hpp"

#include <algorithm>

namespace smear {

Spring::Spring(std::span<const Key> keys, const SpringSettings& settings, const Vec3d& start_velocity)
    : settings_(settings), states_{{-infinity, keys.front().value}} {
    State state{keys.front().time, keys.front().value, {}, start_velocity};
    for (std::size_t i = 0; i < keys.size(); ++i) {
        state = advanced(state, keys[i].time);
        const Vec3d& target = keys[min(i + 1, keys.size() - 1)].value;
        state.offset = (state.target - target) + state.offset;
        state.target = target;
        states_.push_back(state);
    }
}

const Spring::State* Spring::state_at(double time) const {
    return &std::ranges::upper_bound(states_.begin() + 1, states_.end(), time, {}, &State::time)[-1];
}

// With a = friction / 2, `even` is exp(-a t) cos(w t) and `odd` is exp(-a t) sin(w t) / w, continued through critical
// damping to their hyperbolic forms. Written so that nothing cancels near critical damping or overflows far beyond it.
Spring::State Spring::advanced(const State& state, double time) const {
    if (state.time == -infinity) return {time, state.target};
    const double t = time - state.time, a = settings_.friction / 2, k = settings_.tension;
    const double w = sqrt(abs(k - a * a));
    double even = 0, odd = 0;
    if (k >= a * a) {
        const double fade = std::exp(-a * t);
        even = fade * std::cos(w * t);
        odd = fade * (w == 0 ? t : std::sin(w * t) / w);
    } else {
        const double slow = std::exp(-k / (a + w) * t), fast_less_one = std::expm1(-2 * w * t);
        even = slow * (1 + fast_less_one / 2);
        odd = slow * -fast_less_one / (2 * w);
    }
    return {time, state.target, mul_add(state.offset, even + a * odd, mul_add(state.velocity, odd, {})),
            mul_add(state.offset, -k * odd, mul_add(state.velocity, even - a * odd, {}))};
}

Vec3d Spring::at(double time) const {
    const State state = advanced(*state_at(time), time);
    return state.target + state.offset;
}

double Spring::next_break(double time) const {
    const State* state = state_at(time);
    return state == &states_.back() ? infinity : state[1].time;
}

// Friction only takes energy away, so k x^2 + v^2 never grows. The velocity obeys the same equation as the offset.
MotionBounds Spring::bounds_from(const State& state, double duration) const {
    const double k = settings_.tension;
    MotionBounds bounds{.frequency = sqrt(k)};
    for (int i = 0; i < 3; ++i) {
        const double x = state.offset[i], v = state.velocity[i];
        const double speed = sqrt(k * x * x + v * v), swing = speed / sqrt(k);
        const double drift = bound_product(speed, duration);
        bounds.axes[i] = {{state.target[i] + max(x - drift, -swing), state.target[i] + min(x + drift, swing)},
                          speed,
                          sqrt(k * v * v + square(k * x + settings_.friction * v))};
    }
    return bounds;
}

MotionBounds Spring::bounds(TimeSpan span) const {
    const State *state = state_at(span.start), *last = state_at(span.end);
    MotionBounds bounds = bounds_from(advanced(*state, span.start), span.duration());
    while (state++ != last) bounds.join(bounds_from(*state, span.duration()));
    return bounds;
}

std::vector<double> Spring::key_times() const {
    std::vector<double> times;
    for (const State& state : std::span(states_).subspan(1)) times.push_back(state.time);
    return times;
}

}  // namespace smear
