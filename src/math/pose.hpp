#pragma once

#include <array>

#include "math/vec.hpp"

namespace smear {

/// A rotation, as a unit quaternion.
struct Quat {
    double w = 1;
    Vec3d v;

    /// A right-handed turn about a unit axis.
    static Quat about(const Vec3d& axis, double angle_radians) {
        return {std::cos(angle_radians / 2), axis * std::sin(angle_radians / 2)};
    }

    /// Ry * Rx * Rz: the turn about Z comes first.
    static Quat from_euler(const Vec3d& angles_degrees) {
        Quat rotation;
        if (angles_degrees.y != 0) rotation = about({0, 1, 0}, radians(angles_degrees.y));
        if (angles_degrees.x != 0) rotation = rotation * about({1, 0, 0}, radians(angles_degrees.x));
        if (angles_degrees.z != 0) rotation = rotation * about({0, 0, 1}, radians(angles_degrees.z));
        return rotation;
    }

    [[nodiscard]] Quat inverse() const { return {w, -v}; }

    [[nodiscard]] Vec3d rotate(const Vec3d& p) const {
        const Vec3d twice_cross = cross(v, p) * 2.0;
        return p + twice_cross * w + cross(v, twice_cross);
    }

    /// The images of the X, Y and Z axes.
    [[nodiscard]] std::array<Vec3d, 3> axes() const {
        const auto [x, y, z] = v;
        return {{{1 - 2 * (y * y + z * z), 2 * (x * y + w * z), 2 * (x * z - w * y)},
                 {2 * (x * y - w * z), 1 - 2 * (x * x + z * z), 2 * (y * z + w * x)},
                 {2 * (x * z + w * y), 2 * (y * z - w * x), 1 - 2 * (x * x + y * y)}}};
    }

    /// b, then a.
    friend Quat operator*(const Quat& a, const Quat& b) {
        return {a.w * b.w - dot(a.v, b.v), b.v * a.w + a.v * b.w + cross(a.v, b.v)};
    }
    friend bool operator==(const Quat&, const Quat&) = default;
};

/// Scales a point, rotates it, then translates it.
struct Pose {
    Vec3d translation;
    Quat rotation;
    Vec3d scale{1, 1, 1};

    [[nodiscard]] Vec3d apply(const Vec3d& p) const { return translation + rotation.rotate(scale * p); }

    friend bool operator==(const Pose&, const Pose&) = default;
};

/// The pose of `child` under `parent`, without shear. Not associative: compose from the root down.
inline Pose compose(const Pose& parent, const Pose& child) {
    return {parent.apply(child.translation), parent.rotation * child.rotation, parent.scale * child.scale};
}

}  // namespace smear
