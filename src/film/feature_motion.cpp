#include "film/feature_motion.hpp"

#include <algorithm>

#include "scene/cuts.hpp"

namespace smear {

FeatureMotion::FeatureMotion(const Scene& scene, int frame, int image_height)
    : scene_(scene), image_height_(image_height) {
    const std::array<int, moment_count> frames{frame, frame + 1, frame - 1};
    const TimeSpan own = shutter_within_shot(scene, frame).span();
    for (std::size_t i = 0; i < moment_count; ++i) {
        const TimeSpan shutter = shutter_within_shot(scene, frames[i]).span();
        times_[i] = shutter.at(0.5);
        const bool exists = frames[i] >= scene.timeline.first_frame && frames[i] <= scene.timeline.last_frame();
        // A cut within either shutter counts too, since that frame shows some of the other shot.
        if (i == 0 ||
            (exists && camera_jumps(*scene.rig, {min(own.start, shutter.start), max(own.end, shutter.end)}).empty()))
            views_[i] = make_view(scene.rig->camera(times_[i]));
    }
}

std::vector<FeatureMotion::Poses> FeatureMotion::poses_of(const Object& object) const {
    const Rig& rig = *scene_.rig;
    const Sphere* sphere = std::get_if<Sphere>(&object.shape);
    std::vector<Poses> all;
    for (std::size_t i = 0; i < moment_count; ++i) {
        const double time = times_[i];
        const MeshInMotion shape = sphere != nullptr ? MeshInMotion{} : meshes_within(object, {time, time}).front();
        auto poses = std::ranges::find(all, shape.during, &Poses::during);
        if (poses == all.end()) poses = all.insert(all.end(), Poses{shape.during});
        if (!rig.is_present(object.node, time)) continue;
        if (sphere != nullptr) {
            poses->sphere[i] =
                rig.world_matrix(object.node, time) * Affine::of({sphere->center, {}, Vec3d::all(sphere->radius)});
        } else {
            poses->mesh[i].emplace(rig, object.node, shape, time);
        }
    }
    return all;
}

std::optional<Vec3d> FeatureMotion::point_at(std::size_t moment, const Label& hit) {
    const Object& object = scene_.objects[hit.object];
    if (const CurveShape* curves = std::get_if<CurveShape>(&object.shape)) {
        const Rig& rig = *scene_.rig;
        const std::optional<Vec3d> shift =
            curves_.try_emplace(hit.object, *curves)
                .first->second.shift(hit.triangle, hit.local.x, hit.time, times_[moment]);
        if (!shift || !rig.is_present(object.node, times_[moment])) return std::nullopt;
        return rig.world_matrix(object.node, times_[moment])
            .apply(rig.world_matrix(object.node, hit.time).unapply(hit.position) + *shift);
    }
    const auto [entry, is_new] = objects_.try_emplace(hit.object);
    if (is_new) entry->second = poses_of(object);
    const auto poses = std::ranges::find_if(
        entry->second, [&](const Poses& own) { return hit.time >= own.during.start && hit.time < own.during.end; });
    if (poses == entry->second.end()) return std::nullopt;
    if (std::optional<MeshPoser>& mesh = poses->mesh[moment]; mesh && hit.triangle < mesh->triangle_count())
        return mesh->point(hit.triangle, hit.local);
    const std::optional<Affine>& sphere = poses->sphere[moment];
    return sphere ? std::optional(sphere->apply(hit.local.as<double>())) : std::nullopt;
}

std::optional<Vec3d> FeatureMotion::seen_at(std::size_t moment, const Label& hit) {
    const std::optional<View>& view = views_[moment];
    if (!view) return std::nullopt;
    // A miss is a direction, which the camera's translation does not shift.
    Vec3d offset = hit.position;
    // An orthographic camera sees one point of the environment in every pixel, so a miss has no motion.
    if (hit.object == no_index && view->orthographic) return Vec3d{0, 0, 1};
    if (hit.object != no_index) {
        const std::optional<Vec3d> point = point_at(moment, hit);
        if (!point) return std::nullopt;
        offset = *point - view->origin;
    }
    const Vec3d seen = view->project(offset);
    return seen.z > 0 && is_finite(seen.as<float>()) ? std::optional(seen) : std::nullopt;
}

std::array<Vec3d, 2> FeatureMotion::of(const Label& hit) {
    std::array<Vec3d, 2> motions{};
    const std::optional<Vec3d> now = seen_at(0, hit);
    for (std::size_t side = 0; now && side < motions.size(); ++side) {
        const std::optional<Vec3d> then = seen_at(1 + side, hit);
        if (!then) continue;
        motions[side] = (*then - *now) * (image_height_ / 2.0);
        motions[side].z = hit.object == no_index ? hit.z() : then->z;
    }
    return motions;
}

}  // namespace smear
