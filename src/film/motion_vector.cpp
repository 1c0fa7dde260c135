#include "film/motion_vector.hpp"

#include "scene/view.hpp"

namespace smear {

std::array<double, 2> motion_vector(const Scene& scene, int image_height, const FirstHit& hit) {
    const Rig& rig = *scene.rig;
    const double next_time = hit.time + 1 / scene.timeline.fps;
    const View now = make_view(rig.camera(hit.time)), next = make_view(rig.camera(next_time));
    // The sky is a direction, and does not shift as the camera travels.
    Vec3d seen = hit.position, seen_next = hit.position;
    if (hit.object != no_index) {
        if (const NodeId node = scene.objects[hit.object].node; rig.is_animated(node))
            seen_next = rig.world_matrix(node, next_time).apply(rig.world_matrix(node, hit.time).unapply(seen));
        seen -= now.origin;
        seen_next -= next.origin;
    }
    const Vec3d from = now.project(seen), to = next.project(seen_next);
    const Vec3d shift = (to - from) * (image_height / 2.0);
    if (!(from.z > 0 && to.z > 0 && is_finite(shift.as<float>()))) return {};
    return {shift.x, shift.y};
}

}  // namespace smear
