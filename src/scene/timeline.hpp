#pragma once

#include "math/time_span.hpp"

namespace smear {

/// When one frame is exposed.
struct Shutter {
    /// For the top edge of the image.
    TimeSpan exposure;
    /// The share of the exposure spent opening, and again closing.
    double ramp = 0;
    /// How much later the bottom edge is exposed, in seconds.
    double rolling = 0;

    /// Every time at which any row is exposed.
    [[nodiscard]] TimeSpan span() const { return {exposure.start, exposure.end + rolling}; }
};

enum class ShutterPosition { start, center, end };

/// The frames of a scene: one still, or a sequence.
struct Timeline {
    bool is_sequence = false;
    /// The exposure of a still.
    TimeSpan still;

    double start = 0;
    double fps = 24;
    int first_frame = 0;
    int frame_count = 1;
    double shutter_angle = 180;
    ShutterPosition shutter_position = ShutterPosition::start;
    double shutter_ramp = 0;
    double rolling_shutter = 0;

    friend bool operator==(const Timeline&, const Timeline&) = default;

    [[nodiscard]] int last_frame() const { return first_frame + frame_count - 1; }
    [[nodiscard]] double frame_start(double frame) const { return start + (frame - first_frame) / fps; }

    [[nodiscard]] Shutter shutter(int frame) const {
        if (!is_sequence) return {still};
        const double duration = shutter_angle / (360 * fps);
        const double lead = shutter_position == ShutterPosition::start    ? 0
                            : shutter_position == ShutterPosition::center ? duration / 2
                                                                          : duration;
        const double open = frame_start(frame) - lead;
        return {{open, open + duration}, shutter_ramp, rolling_shutter};
    }
};

}  // namespace smear
