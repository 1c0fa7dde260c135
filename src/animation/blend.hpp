#pragma once

#include <optional>
#include <vector>

#include "animation/motion_bounds.hpp"
#include "math/pose.hpp"

namespace smear {

/// How Euler angles are interpolated between keys: by slerp (`shortest`), by component (`literal`), or by a rule that
/// picks for each pair of keys. Any other field is `literal`.
enum class RotationPath { automatic, shortest, literal };

/// Whether `RotationPath::automatic` takes these two angles for headings, and goes the short way between them.
bool is_wrapped_heading(double from_degrees, double to_degrees);

/// The shortest great arc from one rotation to another, for slerp.
struct Arc {
    Quat start;
    Vec3d axis{0, 1, 0};
    /// In radians, from 0 to pi.
    double angle = 0;

    static Arc between(const Quat& from, const Quat& to);
    /// Slerp. It extrapolates outside [0, 1].
    [[nodiscard]] Quat at(double fraction) const { return start * Quat::about(axis, angle * fraction); }
};

/// The interpolation between two keyframe values, as `u` runs from 0 to 1.
class Blend {
public:
    Blend(const Vec3d& from, const Vec3d& to, const Curve& curve, RotationPath path);

    /// Makes it a cubic Hermite segment, with these tangents with respect to `u`.
    void make_spline(const Vec3d& start_tangent, const Vec3d& end_tangent);
    /// A copy with `offset` added to both end values.
    [[nodiscard]] Blend shifted(const Vec3d& offset) const;

    [[nodiscard]] Vec3d at(double u) const;
    [[nodiscard]] Quat rotation_at(double u) const;
    /// The derivative with respect to `u`. It is not valid for slerp.
    [[nodiscard]] Vec3d velocity(double u) const;
    /// The bounds over the interval `u`, where du/dt is `rate` per second.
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
