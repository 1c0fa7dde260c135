#include "scene/view.hpp"

namespace smear {
namespace {

/// Overshooting curves can carry the field of view past what a lens can have.
constexpr double least_vfov = 1e-9;
constexpr double most_vfov = 179.99;
constexpr double least_ortho_height = 1e-30;
/// Below this sine of the angle between `vup` and the view, their cross product is mostly rounding.
constexpr double least_up_sine = 1e-12;

/// Where a direction in the camera's space lies in a panorama, in radians from its axis.
Vec2<double> panorama_place(Panorama::Kind kind, const Vec3d& way) {
    if (kind == Panorama::Kind::equirectangular)
        return {std::atan2(way.x, way.z), std::atan2(way.y, std::hypot(way.x, way.z))};
    const double across = std::hypot(way.x, way.y), angle = std::atan2(across, way.z);
    const double radius = kind == Panorama::Kind::equisolid ? 2 * std::sin(angle / 2) : angle;
    return across > 0 ? Vec2<double>{way.x / across * radius, way.y / across * radius} : Vec2<double>{radius, 0};
}

double half_height_of(const CameraState& camera) {
    if (camera.optics.panorama) return radians(camera.optics.panorama->vfov) / 2;
    return camera.ortho_height ? max(*camera.ortho_height, least_ortho_height) / 2
                               : std::tan(radians(std::clamp(camera.vfov, least_vfov, most_vfov)) / 2);
}

}  // namespace

Vec3d View::project(const Vec3d& offset) const {
    const Vec3d own{dot(offset, right), dot(offset, up), dot(offset, forward)};
    Vec3d seen{own.x / half_height_at(own.z), own.y / half_height_at(own.z), own.z};
    if (optics.panorama) {
        const auto [x, y] = panorama_place(optics.panorama->kind, own);
        seen = {x / half_height, y / half_height, length(own)};
    }
    return {(seen.x - 2 * shift.x) / optics.pixel_aspect, seen.y - 2 * shift.y, seen.z};
}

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
            .half_height = half_height_of(camera),
            .aperture_radius = max(camera.aperture_radius, 0.0),
            .focus_distance = max(camera.focus_distance, 0.0),
            .clip_start = max(camera.clip_start, 0.0),
            .orthographic = camera.ortho_height.has_value(),
            .clip_end = camera.clip_end,
            .shift = camera.shift,
            .optics = camera.optics};
}

}  // namespace smear
