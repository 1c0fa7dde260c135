#include "animation/bounce.hpp"

namespace smear {

Bounce::Bounce(std::span<const Key> keys, Loop loop, const BounceSettings& settings)
    : track_(keys, RotationPath::literal, loop), settings_(settings) {
    // Rounding moves the look-back a little from one cycle to another.
    constexpr double cycle_margin = 1.01;
    for (const Key& key : keys) {
        const double on_return = loop == Loop::ping_pong ? 2 * keys.back().time - key.time : key.time;
        for (const double time : {key.time, on_return}) {
            const Vec3d swing = swing_after(time);
            for (int i = 0; i < 3; ++i) {
                widest_swing_[i] = max(widest_swing_[i], cycle_margin * abs(swing[i]));
            }
        }
    }
}

Vec3d Bounce::swing_after(double key_time) const {
    return mul_add(track_.velocity(key_time - settings_.look_back), settings_.amplitude, {});
}

Vec3d Bounce::at(double time) const {
    const Vec3d keyed = track_.at(time);
    const double key_time = track_.last_break(time);
    if (time >= key_time + settings_.duration) return keyed;
    const double age = time - key_time;
    const double wave = std::sin(2 * pi * settings_.frequency * age) * std::exp(-settings_.decay * age);
    return mul_add(swing_after(key_time), wave, keyed);
}

double Bounce::next_break(double time) const {
    const double swing_end = track_.last_break(time) + settings_.duration;
    return min(track_.next_break(time), swing_end > time ? swing_end : infinity);
}

MotionBounds Bounce::bounds(TimeSpan span) const {
    MotionBounds bounds = track_.bounds(span);
    if (span.end >= next_break(span.start)) {
        for (int i = 0; i < 3; ++i) {
            if (widest_swing_[i] == 0) continue;
            const Interval keyed = bounds.axes[i].range;
            bounds.axes[i] = {{keyed.low - widest_swing_[i], keyed.high + widest_swing_[i]}, infinity, infinity};
        }
        return bounds;
    }
    const double key_time = track_.last_break(span.start);
    if (span.start >= key_time + settings_.duration) return bounds;

    // Each derivative of a damped sine is another, larger by the modulus of its complex rate.
    const double turning = 2 * pi * settings_.frequency, rate = std::hypot(turning, settings_.decay);
    const double age = span.start - key_time, envelope = std::exp(-settings_.decay * age);
    const double first = std::sin(turning * age) * envelope, drift = envelope * rate * span.duration();
    const Interval wave{max(first - drift, -envelope), min(first + drift, envelope)};
    const Vec3d swing = swing_after(key_time);
    for (int i = 0; i < 3; ++i) {
        const Interval added = Interval::between(swing[i] * wave.low, swing[i] * wave.high);
        CurveBounds& axis = bounds.axes[i];
        axis.range = {axis.range.low + added.low, axis.range.high + added.high};
        axis.slope += abs(swing[i]) * envelope * rate;
        axis.bend += abs(swing[i]) * envelope * rate * rate;
    }
    bounds.frequency = rate;
    return bounds;
}

}  // namespace smear
