#pragma once

#include <cstddef>
#include <memory>
#include <span>

#include "animation/animated_value.hpp"
#include "animation/timetable.hpp"

namespace smear {

/// One field's keys as a model file stores them, with the three interpolations of glTF 2.0 (its appendix C).
struct Clip {
    enum class Interpolation { step, linear, cubic_spline };
    Interpolation interpolation = Interpolation::linear;
    /// In order, and at least one.
    std::span<const float> times;
    /// For each time a value or, for a spline, the tangent in, the value and the tangent out. Each of those starts
    /// `stride` numbers after the one before.
    std::span<const float> values;
    std::size_t stride = 1;
    /// The numbers in a value: up to three, or four for a rotation's x, y, z and w.
    int count = 1;
    /// Keeps `times` and `values` alive.
    std::shared_ptr<const void> owner;
};

/// A clip's local time is the scene's time multiplied by `speed`, then clamped or wrapped to [0, `length`] by `loop`.
struct Playback {
    double length = 0;
    double speed = 1;
    /// Not `accumulate`.
    Loop loop = Loop::clamp;
};

/// Snaps a key's float time to the exact time of a frame at a common frame rate, if one rounds to that float.
double meant_time(float time);

/// When the keys at `times` are played. Blend i leads from key i to the next, and at u = 0 it is that key alone.
/// Throws `InputError` for a loop that is too short to play.
Timetable clip_timetable(std::span<const float> times, const Playback& playback);

/// `table` is that of the clip's times. There is a motion only if the value changes.
AnimatedValue animate_by_clip(const Clip& clip, std::shared_ptr<const Timetable> table);

}  // namespace smear
