#include "integrator/spawn_ray.hpp"

#include <memory>

#include "accel/traversal.hpp"

namespace smear {
namespace {

/// The lift fades from full, for a ray in or below the triangle's plane, to none at this cosine with its normal.
constexpr float steepest_lifted = 0.1F;
/// The probe ray is this many times as long as the lift, so that no origin is within rounding of another surface.
constexpr float lift_headroom = 1.1F;

/// Returns the `lanes` whose lift would cross a surface, such as the floor under a ball that rests on it.
Mask8 obstructed(const Frame& frame, const SurfaceInteraction8& surface, const Vec3x8& origin, const Vec3x8& lift,
                 Float8 time, Mask8 lanes) {
    struct Probe {
        Traversal traversal;
        RayBatch rays;
        HitBatch hits;
    };
    thread_local const auto probe = std::make_unique<Probe>();
    RayBatch& rays = probe->rays;
    rays.size = 0;
    const Packing pack(lanes, rays.size);
    pack(rays.origin, origin);
    pack(rays.direction, lift);
    pack(rays.time, time);
    pack(rays.from_instance, surface.from_instance);
    pack(rays.from_primitive, surface.from_primitive);
    probe->traversal.trace(frame.tlas(), Query::any, rays, lift_headroom, probe->hits);

    Uint8 met = 0U;
    std::size_t ray = 0;
    for_each_lane(lanes, [&](int lane) { met.set(lane, probe->hits.instance[ray++] == no_index ? 0U : ~0U); });
    return mask_from_bits(met);
}

}  // namespace

SpawnedRay8 spawn_from_curve(const Frame& frame, const SurfaceInteraction8& surface, const Vec3x8& direction,
                             Float8 time, Mask8 lifted) {
    const Vec3x8& normal = surface.facing.geometric_normal;
    const Float8 cosine = dot(direction, normal);
    const Mask8 grazes = lifted & (cosine < steepest_lifted);
    const Vec3x8 origin = surface.offset_origin(select(grazes, normal, direction));
    if (!any(grazes)) return {origin, surface.from_instance};

    const Vec3x8 lift = surface.lift * min(1.0F - cosine * (1 / steepest_lifted), 1.0F);
    const Mask8 held = obstructed(frame, surface, origin, lift, time, grazes);
    // A ray that cannot be lifted and points into its own triangle must be allowed to hit it.
    return {select(grazes & ~held, origin + lift, origin),
            select(held & (cosine < 0.0F), no_index, surface.from_instance)};
}

}  // namespace smear
