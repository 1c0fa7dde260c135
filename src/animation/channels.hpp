#pragma once

#include <array>
#include <optional>

#include "animation/curve.hpp"
#include "math/pose.hpp"
#include "math/time_span.hpp"

namespace smear {

inline constexpr int channel_count = 12;

/// The numbers that a motion animates, as four fields of three.
/// A node has translate, rotate (in degrees) and scale. The camera has look_from, look_at, vup and its lens.
struct Channels {
    std::array<double, channel_count> values{};

    double& operator[](int channel) { return values[channel]; }
    double operator[](int channel) const { return values[channel]; }
    [[nodiscard]] Vec3d field(int index) const {
        return {values[3 * index], values[3 * index + 1], values[3 * index + 2]};
    }
    void set_field(int index, const Vec3d& value) {
        for (int axis = 0; axis < 3; ++axis) values[3 * index + axis] = value[axis];
    }

    friend bool operator==(const Channels&, const Channels&) = default;
};

inline constexpr int translate_field = 0, rotate_field = 1, scale_field = 2;
/// The lens is vfov, aperture_radius and focus_distance.
inline constexpr int look_from_field = 0, look_at_field = 1, vup_field = 2, lens_field = 3;

/// a * s + b.
inline Channels mul_add(const Channels& a, double s, const Channels& b) {
    Channels sum;
    for (int i = 0; i < channel_count; ++i) sum[i] = a[i] * s + b[i];
    return sum;
}

inline Channels operator-(const Channels& a, const Channels& b) { return mul_add(b, -1, a); }

/// A motion's value at one time.
struct Moment {
    Channels channels;
    /// Set on a shortest arc, where it stands in for the angles.
    std::optional<Quat> rotation;

    [[nodiscard]] Pose pose() const {
        return {channels.field(translate_field), rotation ? *rotation : Quat::from_euler(channels.field(rotate_field)),
                channels.field(scale_field)};
    }
};

/// What a motion does over a span of time. Slopes and bends are for each second, and are infinite across a breakpoint.
/// On a shortest arc, the first angle's bounds are those of the angle along the arc, and the other two are still.
struct MotionBounds {
    std::array<CurveBounds, channel_count> channels;
    /// Of any ringing, in radians a second.
    double frequency = 0;

    /// Widens these to hold the bounds of another piece of the same motion too.
    void join(const MotionBounds& other) {
        for (int i = 0; i < channel_count; ++i) {
            CurveBounds& own = channels[i];
            own.range.grow(other.channels[i].range.low);
            own.range.grow(other.channels[i].range.high);
            own.slope = own.bend = own.range.low < own.range.high ? infinity : 0;
        }
    }
};

/// a * b for two bounds, where no change at all outweighs an unbounded rate.
inline double bound_product(double a, double b) { return a == 0 || b == 0 ? 0 : a * b; }

}  // namespace smear
