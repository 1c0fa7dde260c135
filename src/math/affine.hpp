#pragma once

#include <array>

#include "math/pose.hpp"

namespace smear {

/// A linear map and then a translation. Unlike a `Pose`, it can shear.
struct Affine {
    /// The images of the X, Y and Z axes.
    std::array<Vec3d, 3> columns{{{1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    Vec3d translation;

    static Affine of(const Pose& pose) {
        const auto [x, y, z] = pose.rotation.axes();
        return {{x * pose.scale.x, y * pose.scale.y, z * pose.scale.z}, pose.translation};
    }

    [[nodiscard]] Vec3d apply_linear(const Vec3d& v) const {
        return columns[0] * v.x + columns[1] * v.y + columns[2] * v.z;
    }
    [[nodiscard]] Vec3d apply(const Vec3d& p) const { return apply_linear(p) + translation; }

    /// Negative for a mirror.
    [[nodiscard]] double determinant() const { return dot(columns[0], cross(columns[1], columns[2])); }

    /// The point that `apply` takes to `p`. Not finite if the map is singular.
    [[nodiscard]] Vec3d unapply(const Vec3d& p) const {
        const auto& [x, y, z] = columns;
        const Vec3d v = p - translation;
        return Vec3d{dot(cross(y, z), v), dot(cross(z, x), v), dot(cross(x, y), v)} / determinant();
    }

    /// Not finite if the map is singular.
    [[nodiscard]] Affine inverse() const {
        const Affine linear{columns};
        return {{linear.unapply({1, 0, 0}), linear.unapply({0, 1, 0}), linear.unapply({0, 0, 1})}, unapply({})};
    }

    /// b, then a.
    friend Affine operator*(const Affine& a, const Affine& b) {
        return {{a.apply_linear(b.columns[0]), a.apply_linear(b.columns[1]), a.apply_linear(b.columns[2])},
                a.apply(b.translation)};
    }

    friend bool operator==(const Affine&, const Affine&) = default;
};

}  // namespace smear
