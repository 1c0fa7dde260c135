#include "math/affine_parts.hpp"

namespace smear {
namespace {

/// Gram-Schmidt: the normalised component perpendicular to the unit vector `axis` of the first candidate that is not
/// parallel to it. Zero if there is none.
Vec3d first_across(const Vec3d& axis, std::initializer_list<Vec3d> candidates) {
    // Below this sine of the angle between them, what is left is mostly rounding.
    constexpr double least_sine = 1e-9;
    for (const Vec3d& candidate : candidates) {
        const Vec3d across = candidate - axis * dot(axis, candidate);
        if (length(across) > least_sine * length(candidate)) return normalize(across);
    }
    return {};
}

/// Shepperd's method: of the four multiples of the quaternion that the axes give, the longest is the most accurate.
Quat rotation_onto(const Vec3d& x, const Vec3d& y, const Vec3d& z) {
    const std::array<Quat, 4> multiples{{{1 + x.x + y.y + z.z, {y.z - z.y, z.x - x.z, x.y - y.x}},
                                         {y.z - z.y, {1 + x.x - y.y - z.z, x.y + y.x, z.x + x.z}},
                                         {z.x - x.z, {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y}},
                                         {x.y - y.x, {z.x + x.z, y.z + z.y, 1 - x.x - y.y + z.z}}}};
    const auto norm = [](const Quat& q) { return sqrt(square(q.w) + dot(q.v, q.v)); };
    const Quat longest = std::ranges::max(multiples, {}, norm);
    return {longest.w / norm(longest), longest.v / norm(longest)};
}

}  // namespace

// Gershgorin's bound on the largest eigenvalue of M^T M.
double spectral_norm_bound(const Affine& map) {
    const auto& [x, y, z] = map.columns;
    double largest = 0;
    for (const Vec3d& axis : map.columns)
        largest = max(largest, abs(dot(axis, x)) + abs(dot(axis, y)) + abs(dot(axis, z)));
    return sqrt(largest);
}

// The determinant is the product of the three singular values, so s_max / s_min <= s_max^3 / |det|.
double distortion(const Affine& map) {
    const double volume = abs(map.determinant()), stretch = spectral_norm_bound(map);
    return volume > 0 ? stretch * stretch * stretch / volume : infinity;
}

Pose without_shear(const Affine& map) {
    const auto& [x, y, z] = map.columns;
    const Vec3d ahead =
        first_across({}, {z, cross(x, y), first_across(first_across({}, {x, y}), {{0, 0, 1}, {1, 0, 0}})});
    const Vec3d up = first_across(ahead, {y, cross(ahead, x), {0, 1, 0}, {0, 0, 1}});
    return {map.translation,
            rotation_onto(cross(up, ahead), up, ahead),
            {map.determinant() < 0 ? -length(x) : length(x), length(y), length(z)}};
}

}  // namespace smear
