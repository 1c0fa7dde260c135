#include "integrator/first_hits.hpp"

namespace smear {
namespace {

SMEAR_INLINE float depth_of(const Frame& frame, const Vec3f& point, float time) {
    const Transform1 camera = transform_of(frame.camera().at(time));
    const Vec3f offset = point - camera.translation;
    return frame.prepared().scene().rig->camera_setup().optics.panorama ? length(offset)
                                                                        : dot(offset, camera.axes.normal);
}

}  // namespace

float depth_along(const Wavefront& wavefront, std::size_t ray, float distance) {
    const RayBatch& rays = wavefront.paths.rays;
    return depth_of(wavefront.frame, mul_add(rays.direction[ray], distance, rays.origin[ray]), rays.time[ray]);
}

void note_first_hits(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active) {
    const Frame& frame = wavefront.frame;
    for_each_lane(active, [&](int lane) {
        const Vec3f position = lane_of(surface.position, lane);
        FirstHit& hit = wavefront.first_hits[wavefront.paths.slot[first + lane]];
        hit.object = frame.prepared().geometries()[surface.geometry[lane]].object;
        hit.depth = depth_of(frame, position, wavefront.paths.rays.time[first + lane]);
        hit.position = position.as<double>() + frame.prepared().origin().point;
        hit.triangle = surface.triangle[lane];
        hit.local = lane_of(surface.local, lane);
        hit.normal = lane_of(surface.facing.shading_normal, lane);
        hit.material = surface.material[lane];
        hit.albedo = lane_of(surface.params.albedo, lane);
    });
}

}  // namespace smear
