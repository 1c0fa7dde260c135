#include "scene/framing.hpp"

#include "scene/extent.hpp"
#include "scene/view.hpp"

namespace smear {
namespace {

constexpr double framing_vfov = 28;
/// The fraction of the image's width or height that the objects fill, whichever is greater. The rest is room for a
/// shadow.
constexpr double filled_share = 0.8;
/// A box is flat if one side is less than this share of each of the others.
constexpr double flat_share = 0.2;

/// A three-quarter view, which leans toward the face of something flat.
Vec3d toward_camera(const Vec3d& size) {
    const double heading = size.x < flat_share * min(size.y, size.z) ? 60 : 30,
                 height = size.y < flat_share * min(size.x, size.z) ? 35 : 16;
    return Quat::from_euler({-height, heading, 0}).rotate({0, 0, 1});
}

}  // namespace

std::optional<CameraSetup> framing_camera(const Scene& scene) {
    const std::vector<double> times = times_over_shot(scene);
    const Box3d box = bounds_at(scene, times);
    if (box.empty()) return std::nullopt;
    const View view = make_view({.look_from = toward_camera(box.size()), .look_at = {}});

    // Each side of the view is a plane that touches the objects, and two opposite ones meet at the camera.
    const double rise = filled_share * std::tan(radians(framing_vfov) / 2),
                 run = rise * scene.settings.width / scene.settings.height;
    const std::vector<double> reach =
        reach_along(scene, times,
                    std::array{view.right - view.forward * run, -view.right - view.forward * run,
                               view.up - view.forward * rise, -view.up - view.forward * rise, -view.forward});
    const double size = max_of(box.size()) > 0 ? length(box.size()) : 1;
    // Keep a minimum distance, or the camera would touch a thin object that points at it.
    const double back =
        max({(reach[0] + reach[1]) / (2 * run), (reach[2] + reach[3]) / (2 * rise), reach[4] + size / 4});
    const Vec3d from =
        view.right * ((reach[0] - reach[1]) / 2) + view.up * ((reach[2] - reach[3]) / 2) - view.forward * back;
    const double distance = dot(box.center() - from, view.forward);
    return CameraSetup{
        .look_from = from, .look_at = from + view.forward * distance, .vfov = framing_vfov, .focus_distance = distance};
}

}  // namespace smear
