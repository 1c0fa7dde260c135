#include "integrator/wave.hpp"

namespace smear {

void note_first_hits(Wave& wave, const Surface8& surface, std::size_t first, Mask8 active) {
    const Frame& frame = wave.frame;
    for_each_lane(active, [&](int lane) {
        const Transform1 camera = transform_of(frame.camera().at(wave.paths.rays.time[first + lane]));
        const Vec3f position = lane_of(surface.position, lane);
        FirstHit& hit = wave.first_hits[wave.paths.slot[first + lane]];
        hit.object = frame.stage().bodies()[surface.body[lane]].object;
        hit.depth = dot(position - camera.translation, camera.axes.normal);
        hit.position = position.as<double>() + frame.stage().origin().point;
        hit.triangle = surface.triangle[lane];
        hit.local = lane_of(surface.local, lane);
        hit.normal = lane_of(surface.facing.shading_normal, lane);
        hit.albedo = lane_of(surface.finish.albedo, lane);
    });
}

}  // namespace smear
