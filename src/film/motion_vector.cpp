#include "film/motion_vector.hpp"

#include "scene/cuts.hpp"
#include "scene/view.hpp"

namespace smear {

namespace {

bool weight_jumps(const Drive& weight, TimeSpan span) {
    // A smaller step is the rounding of a kink. Past this many breaks in a frame, the rest are taken to be alike.
    constexpr double least_jump = 1e-6;
    constexpr int most_breaks = 64;
    double time = span.start;
    for (int i = 0; i < most_breaks && (time = weight.next_break(time)) <= span.end; ++i) {
        if (abs(weight.at(time).x - weight.at(std::nextafter(time, -infinity)).x) > least_jump) return true;
    }
    return false;
}

}  // namespace

MotionVectors::MotionVectors(const Scene& scene, int frame, int image_height)
    : scene_(scene), image_height_(image_height), frame_seconds_(1 / scene.timeline.fps) {
    const Timeline& timeline = scene.timeline;
    const TimeSpan shutter = shutter_within_shot(scene, frame).span();
    next_frame_time_ = timeline.is_sequence ? timeline.frame_start(frame + 1.0 + cut_slack_frames) : -infinity;
    watched_ = {shutter.start, max(shutter.end + frame_seconds_, next_frame_time_)};
}

bool MotionVectors::jumps(NodeId node, double time) {
    const auto [entry, is_new] = jumps_.try_emplace(node);
    if (is_new)
        entry->second = node == no_node ? camera_jumps(*scene_.rig, watched_) : node_jumps(*scene_.rig, node, watched_);
    const auto next = std::ranges::upper_bound(entry->second, time);
    return next != entry->second.end() && *next <= max(time + frame_seconds_, next_frame_time_);
}

std::optional<Vec3d> MotionVectors::deformed_point(const FirstHit& hit, double next_time) {
    const Object& object = scene_.objects[hit.object];
    const auto [meshes, is_new] = meshes_.try_emplace(hit.object);
    if (is_new) meshes->second = meshes_within(object, watched_);
    const auto shape =
        std::ranges::find_if(meshes->second, [&](const MeshInMotion& own) { return hit.time < own.during.end; });
    const double until = max(next_time, next_frame_time_);
    if (shape == meshes->second.end() || shape->during.end <= until || hit.triangle >= shape->mesh->triangles.size())
        return std::nullopt;

    const Deformation& deformation = *shape->deformation;
    if (deformation.joints.empty() && jumps(object.node, hit.time)) return std::nullopt;
    const Corners& corners = shape->mesh->triangles[hit.triangle];
    for (std::size_t k = 0; !deformation.joints.empty() && k < corners.size(); ++k) {
        for (const auto& [joint, weight] : shape->mesh->influences_on(corners[k])) {
            if (weight != 0 && jumps(deformation.joints[joint].node, hit.time)) return std::nullopt;
        }
    }
    for (std::size_t i = 0; i < deformation.weights.size(); ++i) {
        const std::vector<Vec3f>& offsets = shape->mesh->morphs[i].positions;
        if (!offsets.empty() &&
            std::ranges::any_of(corners, [&](std::uint32_t corner) { return offsets[corner] != Vec3f{}; }) &&
            weight_jumps(delayed(deformation.weights[i], deformation.delay), {hit.time, until}))
            return std::nullopt;
    }
    // The hit is rounded, so it takes only the shift of the exact point.
    const auto point_at = [&](double time) {
        return MeshPoser(*scene_.rig, object.node, *shape, time).point(hit.triangle, hit.local);
    };
    return hit.position + (point_at(next_time) - point_at(hit.time));
}

std::array<double, 2> MotionVectors::of(const FirstHit& hit) {
    if (jumps(no_node, hit.time)) return {};
    const Rig& rig = *scene_.rig;
    const double next_time = hit.time + frame_seconds_;
    const View now = make_view(rig.camera(hit.time)), next = make_view(rig.camera(next_time));
    // The sky is a direction, and does not shift as the camera travels. Parallel rays all see the same point of it.
    if (hit.object == no_index && now.orthographic) return {};
    Vec3d seen = hit.position, seen_next = hit.position;
    if (hit.object != no_index) {
        const Object& object = scene_.objects[hit.object];
        if (!object.uses_material_slots && !(max_of(scene_.materials[object.material].opacity.at(next_time)) > 0))
            return {};
        if (!rig.is_present(object.node, next_time) || !rig.is_present(object.node, max(next_time, next_frame_time_)))
            return {};
        if (object.deformation) {
            const std::optional<Vec3d> later = deformed_point(hit, next_time);
            if (!later) return {};
            seen_next = *later;
        } else if (rig.is_animated(object.node)) {
            const Affine later = rig.world_matrix(object.node, next_time);
            if (later.determinant() == 0 || jumps(object.node, hit.time)) return {};
            seen_next = later.apply(rig.world_matrix(object.node, hit.time).unapply(seen));
        }
        seen -= now.origin;
        seen_next -= next.origin;
    }
    const Vec3d from = now.project(seen), to = next.project(seen_next);
    const Vec3d shift = (to - from) * (image_height_ / 2.0);
    if (!(from.z > 0 && to.z > 0 && is_finite(shift.as<float>()))) return {};
    return {shift.x, shift.y};
}

}  // namespace smear
