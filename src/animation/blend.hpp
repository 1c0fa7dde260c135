#pragma once

#include <optional>
#include <vector>

#include "animation/motion_bounds.hpp"
#include "math/pose.hpp"

namespace smear {

/// How angles get from one key to the next. Any other field is `literal`.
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

/// The way from one value to another, as `u` runs from 0 to 1.
class Blend {
public:
    Blend(const Vec3d& from, const Vec3d& to, const Curve& curve, RotationPath path);

    /// Puts it on a Hermite cubic, with these tangents for each unit of `u`.
    void make_spline(const Vec3d& start_tangent, const Vec3d& end_tangent);
    /// The same, with `offset` added at both ends.
    [[nodiscard]] Blend shifted(const Vec3d& offset) const;

    [[nodiscard]] Vec3d at(double u) const;
    [[nodiscard]] Quat rotation_at(double u) const;
    /// For each unit of `u`. Not for a shortest arc.
    [[nodiscard]] Vec3d velocity(double u) const;
    /// While `u` changes by `rate` a second.
    [[nodiscard]] MotionBounds bounds(Interval u, double rate) const;

private:
    void find_arc();

    Vec3d from_;
    Vec3d change_;
    Curve curve_;
    std::optional<Arc> arc_;
    std::vector<Cubic> splines_;
};

}  // namespace smear
