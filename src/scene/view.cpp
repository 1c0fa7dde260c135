#include "scene/view.hpp"

namespace smear {
namespace {

/// Overshooting curves can carry the field of view past what a lens can have.
constexpr double least_vfov = 1e-9;
constexpr double most_vfov = 179.99;
constexpr double least_ortho_height = 1e-30;
/// Below this sine of the angle between `vup` and the view, their cross product is mostly rounding.
constexpr double least_up_sine = 1e-12;

}  // namespace

View make_view(const CameraState& camera) {
    const Vec3d sight = camera.look_at - camera.look_from;
    const Vec3d forward = dot(sight, sight) > 0 ? normalize(sight) : Vec3d{0, 0, -1};
    Vec3d side = cross(forward, camera.vup);
    if (!(length(side) > least_up_sine * length(camera.vup))) {
        side = cross(forward, abs(forward.z) < 0.5 ? Vec3d{0, 0, -1} : Vec3d{0, 1, 0});
    }
    const Vec3d right = normalize(side);
    return {.origin = camera.look_from,
            .right = right,
            .up = cross(right, forward),
            .forward = forward,
            .half_height = camera.ortho_height ? max(*camera.ortho_height, least_ortho_height) / 2
                                               : std::tan(radians(std::clamp(camera.vfov, least_vfov, most_vfov)) / 2),
            .aperture_radius = max(camera.aperture_radius, 0.0),
            .focus_distance = max(camera.focus_distance, 0.0),
            .clip_start = max(camera.clip_start, 0.0),
            .orthographic = camera.ortho_height.has_value()};
}

}  // namespace smear
