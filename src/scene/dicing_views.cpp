#include "scene/dicing_views.hpp"

#include "base/fingerprint.hpp"
#include "scene/view.hpp"

namespace smear {
namespace {

constexpr std::size_t most_eyes = 32, most_candidates = 1 << 16;
/// What is out of the picture shows only in shadows and mirrors, and is this many times as coarse, as in Cycles.
constexpr double unseen_coarseness = 4;

/// A skin goes by its first joint.
Affine dicing_matrix(const Rig& rig, const Object& object, const Mesh& shape, double time) {
    const bool has_skin = object.deformation && !object.deformation->joints.empty();
    const Joint joint = has_skin ? object.deformation->joints.front() : Joint{object.node};
    return rig.world_matrix(joint.node, time) * joint.joint_from_mesh * Affine{.translation = shape.origin};
}

}  // namespace

double DicingViews::Eye::pixel_at(const Vec3d& point) const {
    const double distance = length(point - origin);
    return (anywhere + per_distance * max(distance, nearest)) *
           (dot(point - origin, forward) >= cosine * distance ? 1 : unseen_coarseness);
}

DicingViews::DicingViews(const Scene& scene, std::span<const std::uint32_t> objects, const Mesh& shape) {
    const Timeline& timeline = scene.timeline;
    const auto steps =
        std::clamp<std::size_t>(most_candidates / objects.size(), 1, min<std::size_t>(most_eyes, timeline.frame_count));
    const Box3d bounds = bounds_of(shape);
    std::optional<Affine> reference;
    for (std::size_t step = 0; step < steps; ++step) {
        const auto frame = static_cast<int>(step * (timeline.frame_count - 1) / max<std::size_t>(steps - 1, 1));
        const double time = timeline.shutter(timeline.first_frame + frame).span().at(0.5);
        const View view = make_view(scene.rig->camera(time));
        const double pixel = 2 * view.half_height / scene.settings.height,
                     corner =
                         view.half_height *
                         (std::hypot(1.0, view.optics.pixel_aspect * scene.settings.width / scene.settings.height) +
                          2 * length(view.shift));
        for (const std::uint32_t number : objects) {
            const Affine matrix = dicing_matrix(*scene.rig, scene.objects[number], shape, time);
            if (!scene.rig->is_present(scene.objects[number].node, time) || !std::isnormal(matrix.determinant()))
                continue;
            if (!reference) reference = matrix;
            const auto moved = [&](const Vec3d& point) { return reference->apply(matrix.unapply(point)); };
            const double scale = std::cbrt(abs(reference->determinant() / matrix.determinant()));
            const Vec3d origin = moved(view.origin);
            const Eye eye{origin,
                          normalize(moved(view.origin + view.forward) - origin),
                          view.orthographic || view.optics.panorama ? -2 : 1 / std::hypot(1.0, corner),
                          view.orthographic ? pixel * scale : 0,
                          view.orthographic ? 0 : pixel,
                          view.clip_start * scale};
            if (eyes_.empty() || eye != eyes_.back()) eyes_.push_back(eye);
        }
    }
    from_positions_ = reference.value_or(Affine{});
    if (eyes_.size() <= most_eyes) return;
    const Vec3d center = from_positions_.apply(bounds.center() - shape.origin);
    std::ranges::stable_sort(eyes_, {}, [&](const Eye& eye) { return eye.pixel_at(center); });
    eyes_.resize(most_eyes);
}

EdgeTarget DicingViews::target(double pixels) const {
    return {from_positions_, [eyes = eyes_, pixels](const Vec3d& point) {
                double least = max_magnitude;
                for (const Eye& eye : eyes) least = min(least, eye.pixel_at(point) * pixels);
                return static_cast<float>(least);
            }};
}

std::uint64_t DicingViews::digest() const {
    Fingerprint digest;
    digest.add({reinterpret_cast<const char*>(&from_positions_), sizeof from_positions_});
    digest.add({reinterpret_cast<const char*>(eyes_.data()), eyes_.size() * sizeof(Eye)});
    return digest.value();
}

}  // namespace smear
