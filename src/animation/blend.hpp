#pragma once

#include <vector>

#include "animation/channels.hpp"

namespace smear {

/// How the second field gets from one key to the next. The camera's is a point, and so `literal`.
enum class RotationPath { automatic, shortest, literal };

/// Whether `RotationPath::automatic` takes these two angles for headings, and goes the short way between them.
bool is_wrapped_heading(double from_degrees, double to_degrees);

/// The shortest turn from one rotation to another.
struct Arc {
    Quat start;
    Vec3d axis{0, 1, 0};
    /// In radians, from 0 to pi.
    double angle = 0;

    static Arc between(const Quat& from, const Quat& to);
    /// Carries on past the ends.
    [[nodiscard]] Quat at(double fraction) const { return start * Quat::about(axis, angle * fraction); }
};

/// The way from one set of values to another, as `u` runs from 0 to 1.
class Blend {
public:
    Blend(const Channels& from, const Channels& to, const Curve& curve, RotationPath path);

    /// Puts the first `channels` channels on Hermite cubics, with these tangents for each unit of `u`.
    void make_spline(int channels, const Channels& start_tangent, const Channels& end_tangent);
    /// The same, with `offset` added at both ends.
    [[nodiscard]] Blend shifted(const Channels& offset) const;

    [[nodiscard]] Moment at(double u) const;
    /// For each unit of `u`. Not for a shortest arc.
    [[nodiscard]] Channels velocity(double u) const;
    /// While `u` changes by `rate` a second.
    [[nodiscard]] MotionBounds bounds(Interval u, double rate) const;

private:
    void find_arc();

    Channels from_;
    Channels change_;
    Curve curve_;
    std::optional<Arc> arc_;
    std::vector<Cubic> splines_;
};

}  // namespace smear
