#include "compile/origin.hpp"

#include <unordered_map>

#include "scene/view.hpp"

namespace smear {
namespace {

/// The grid spacing, in half-heights of the view. That far from the origin, one float ulp is a hundredth of a pixel at
/// a usual resolution.
constexpr double cell_in_views = 256;
/// A thing that fills less of the view than this is too small to show its rounding.
constexpr double least_seen_share = 1e-3;
/// With more objects than this, an evenly spaced subset is examined.
constexpr std::size_t most_origins_tried = 4096;
/// The grid spacing is set by the closest view among this many times, spread over the shot.
constexpr int probed_times = 5;

/// A sphere is exact at any distance, so the size of the view is taken at the camera's height above its surface.
double least_sphere_view(const Affine& matrix, const Box3d& box, const View& view) {
    const Vec3d surface = box.center() + normalize(matrix.unapply(view.origin) - box.center()) * (box.size().x / 2);
    const double height = length(matrix.apply(surface) - view.origin);
    return height > 0 ? view.half_height_at(height) : box.size().x;
}

}  // namespace

OriginChooser::OriginChooser(const Scene& scene) : scene_(scene) {
    std::unordered_map<const Mesh*, Box3d> known;
    for (std::size_t i = 0; i < scene.objects.size(); i += 1 + scene.objects.size() / most_origins_tried) {
        const Object& object = scene.objects[i];
        const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
        const auto [entry, is_new] = known.try_emplace(mesh != nullptr ? mesh->get() : nullptr);
        if (is_new || mesh == nullptr) entry->second = object.bounds_at_rest();
        if (!entry->second.empty())
            boxes_.emplace_back(object.node, entry->second, std::holds_alternative<Sphere>(object.shape));
    }

    const Timeline& timeline = scene.timeline;
    for (int i = 0; i < min(probed_times, timeline.frame_count); ++i) {
        const int frame =
            timeline.first_frame + (timeline.frame_count - 1) * i / max(min(probed_times, timeline.frame_count) - 1, 1);
        cell_ = min(
            cell_,
            std::exp2(std::ceil(std::log2(cell_in_views * subject_at(timeline.shutter(frame).exposure.start).view))));
    }
}

OriginChooser::Subject OriginChooser::subject_at(double time) const {
    const View view = make_view(scene_.rig->camera(time));
    const double diagonal_per_height =
        std::hypot(1.0, view.optics.pixel_aspect * scene_.settings.width / scene_.settings.height) +
        2 * length(view.shift);
    Subject subject{view.origin};
    double least_radius = infinity;
    for (const auto& [node, own_box, is_sphere] : boxes_) {
        if (!scene_.rig->is_present(node, time)) continue;
        const Affine matrix = scene_.rig->world_matrix(node, time);
        Box3d box;
        for (int corner = 0; corner < 8; ++corner) box.grow(matrix.apply(own_box.corner(corner)));
        const Vec3d offset = box.center() - view.origin, nearest = min_each(max_each(view.origin, box.low), box.high);
        const double radius = length(box.size()) / 2, depth = dot(offset, view.forward);
        const double view_there = view.half_height_at(length(nearest - view.origin));
        const bool in_view = view.optics.panorama || length(offset - view.forward * depth) - radius <=
                                                         view.half_height_at(depth + radius) * diagonal_per_height;
        if (!in_view || !(radius > least_seen_share * view_there && radius < least_radius)) continue;
        least_radius = radius;
        // Inside an object's bounds the distance is 0, so the precision of the object's own vertices sets a floor.
        subject = {nearest, max(view_there, radius / cell_in_views)};
        if (is_sphere) subject.view = max(view_there, least_sphere_view(matrix, own_box, view));
    }
    return subject;
}

Origin OriginChooser::at(double time) const {
    const Vec3d point = subject_at(time).point;
    if (!is_finite(point)) return {};
    // With nothing in view, only the camera position needs precision.
    if (!(cell_ > 0 && cell_ < infinity)) return {point};
    const Vec3d cells = point / cell_;
    return {Vec3d{std::round(cells.x), std::round(cells.y), std::round(cells.z)} * cell_, cell_};
}

}  // namespace smear
