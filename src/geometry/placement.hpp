#pragma once

#include "math/affine.hpp"
#include "math/wide.hpp"

namespace smear {

/// The `origin_level` of anything but a huge sphere (see `SphereLevels`).
inline constexpr float no_level = 2;

/// An affine map in floats, as two SIMD rows: three axes of unit length, the translation, each axis's scale, and the
/// `origin_level`. The axes need not be at right angles. Keeping the scale apart keeps their products within a float's
/// range.
struct Placement16 {
    static constexpr int translation_at = 9, scale_at = 12, level_at = 15;

    Rows16 rows;

    static Placement16 from_values(const std::array<double, 16>& values) { return {rounded_rows(values)}; }

    [[nodiscard]] Vec3f vector(int first) const {
        const auto at = [this](int i) { return rows[i / lane_count][i % lane_count]; };
        return {at(first), at(first + 1), at(first + 2)};
    }
};

/// The numbers of a `Placement16`, before rounding.
using PlacementValues = std::array<double, 16>;

inline PlacementValues placement_values(const std::array<Vec3d, 3>& axes, const Vec3d& translation,
                                        const Vec3d& scale) {
    const auto& [x, y, z] = axes;
    return {x.x, x.y,           x.z,           y.x,           y.y,     y.z,     z.x,     z.y,
            z.z, translation.x, translation.y, translation.z, scale.x, scale.y, scale.z, no_level};
}

inline PlacementValues placement_values(const Pose& pose) {
    return placement_values(pose.rotation.axes(), pose.translation, pose.scale);
}

inline PlacementValues placement_values(const Affine& map) {
    std::array<Vec3d, 3> axes = Affine().columns;
    Vec3d scale;
    for (int i = 0; i < 3; ++i) {
        scale[i] = length(map.columns[i]);
        if (scale[i] > 0) axes[i] = map.columns[i] / scale[i];
    }
    return placement_values(axes, map.translation, scale);
}

/// The map from world to object space, for one placement or for eight. Not finite where the object is flattened.
template <class T>
struct InverseTransform {
    /// The linear part is these cofactor rows, each times its factor. The factors' division can then overlap their use.
    Basis<T> rows;
    Vec3<T> factors;
    Vec3<T> translation;

    SMEAR_INLINE Vec3<T> object_vector(const Vec3<T>& v) const { return rows.to_local(v) * factors; }
    SMEAR_INLINE Vec3<T> object_point(const Vec3<T>& p) const { return object_vector(p - translation); }
    /// Transforms a normal by the inverse transpose. The result is not normalised, and stays outward under a mirror.
    SMEAR_INLINE Vec3<T> world_normal(const Vec3<T>& n) const { return rows.to_world(n * factors); }
};

/// The map from object to world space, for one placement or for eight.
template <class T>
struct Transform {
    Basis<T> axes;
    Vec3<T> translation;
    Vec3<T> scale;
    /// |o|^2 - 1, where o is the world origin in object space, computed in double precision. It is set only for a
    /// sphere so large that floats cannot resolve heights above it.
    T origin_level = no_level;

    SMEAR_INLINE Vec3<T> world_vector(const Vec3<T>& v) const { return axes.to_world(v * scale); }
    SMEAR_INLINE Vec3<T> world_point(const Vec3<T>& p) const { return world_vector(p) + translation; }
    /// The determinant of the unit axes: 1 or -1 without shear.
    SMEAR_INLINE T axes_volume() const { return dot(axes.tangent, cross(axes.bitangent, axes.normal)); }

    SMEAR_INLINE InverseTransform<T> inverse() const {
        const auto& [x, y, z] = axes;
        return {{cross(y, z), cross(z, x), cross(x, y)}, Vec3<T>::all(1.0F) / (scale * axes_volume()), translation};
    }
};

using Transform1 = Transform<float>;
using Transform8 = Transform<Float8>;

inline Transform1 transform_of(const Placement16& placement) {
    return {{placement.vector(0), placement.vector(3), placement.vector(6)},
            placement.vector(Placement16::translation_at),
            placement.vector(Placement16::scale_at),
            placement.rows[1][Placement16::level_at - lane_count]};
}

/// Broadcasts one transform to all lanes.
SMEAR_INLINE Transform8 broadcast(const Transform1& one) {
    return {{broadcast(one.axes.tangent), broadcast(one.axes.bitangent), broadcast(one.axes.normal)},
            broadcast(one.translation),
            broadcast(one.scale),
            one.origin_level};
}

static_assert(Placement16::translation_at == 9 && Placement16::scale_at == 12, "`transforms_of` names each place");

/// From the sixteen values of eight placements, in SoA form.
SMEAR_INLINE Transform8 transforms_of(const std::array<Float8, 16>& c) {
    return {{{c[0], c[1], c[2]}, {c[3], c[4], c[5]}, {c[6], c[7], c[8]}},
            {c[9], c[10], c[11]},
            {c[12], c[13], c[14]},
            c[15]};
}

}  // namespace smear
