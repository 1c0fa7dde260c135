// Instance entry and hit recording. Stream and packet traversal share this code, so their hits are bit-identical.

#pragma once

#include <bit>

#include "accel/cutouts.hpp"
#include "accel/rays.hpp"
#include "geometry/vast_sphere.hpp"

namespace smear {

/// The primitive to skip against self-intersection: the one that the ray leaves if it is in `instance`, or `no_index`.
SMEAR_INLINE Uint8 skipped_on(Uint8 instance, Uint8 from_instance, Uint8 from_primitive) {
    return select(equal(from_instance, instance), from_primitive, no_index);
}

/// Eight rays, each transformed into the object space of an instance.
struct EnteredRays {
    Uint8 instance;
    Vec3x8 origin;
    Vec3x8 direction;
    Uint8 skipped;
    /// Read only where the instance is a sphere.
    SphereLevels levels;

    SMEAR_INLINE static EnteredRays enter(Uint8 instance, const Transform8& placed, const Vec3x8& origin,
                                          const Vec3x8& direction, Uint8 from_instance, Uint8 from_primitive) {
        const InverseTransform<Float8> inverse = placed.inverse();
        return {instance, inverse.object_point(origin), inverse.object_vector(direction),
                skipped_on(instance, from_instance, from_primitive),
                SphereLevels(placed.origin_level, inverse, origin)};
    }
};

/// The two intersections of eight rays with the unit sphere. Self-intersections get a negative distance.
struct SphereIntersections {
    HitKey8 entry;
    HitKey8 exit;

    SMEAR_INLINE explicit SphereIntersections(const EnteredRays& rays) {
        const auto [near, far] = rays.levels.intersect(rays.origin, rays.direction);
        // A ray that starts on the surface can only hit the far side, and only if it points inward.
        const Mask8 has_left = equal(rays.skipped, sphere_exit) |
                               (equal(rays.skipped, on_sphere) & (dot(rays.origin, rays.direction) >= 0.0F));
        entry = {select(equal(rays.skipped, no_index), near, -1.0F), rays.instance, sphere_entry};
        exit = {select(has_left, -1.0F, far), rays.instance, sphere_exit};
    }

    /// It is a hit only if its distance is above `ray_t_min`.
    SMEAR_INLINE HitKey8 nearest() const {
        const Mask8 enters = entry.distance > ray_t_min;
        return {select(enters, entry.distance, exit.distance), entry.instance,
                select(enters, entry.primitive, exit.primitive)};
    }
};

/// Whether a candidate lies within the ray's interval: after `start`, which only `Query::next` reads, and before the
/// closest hit so far.
template <Query query, class Places>
SMEAR_INLINE auto is_ahead(const Places& place, const Places& start, const Places& hit) {
    const auto beyond_start = query == Query::next ? precedes(start, place) : place.distance > ray_t_min;
    const auto before_hit = query == Query::any ? place.distance < hit.distance : precedes(place, hit);
    return beyond_start & before_hit;
}

SMEAR_INLINE HitKey key_of(const Hit& hit) { return {hit.distance, hit.instance, hit.primitive}; }

/// Eight ray-primitive intersections, with their barycentric coordinates.
struct Hit8 {
    HitKey8 place;
    Vec2<Float8> weights{0.0F, 0.0F};

    SMEAR_INLINE Hit operator[](int lane) const {
        return {place.distance[lane], place.instance[lane], place.primitive[lane], weights.x[lane], weights.y[lane]};
    }

    /// The watertight ray-triangle test. The distance is NaN for a miss. The triangles' axes are permuted as the rays'
    /// are.
    SMEAR_INLINE static Hit8 on(const ShearedRay& rays, const Triangle8& triangles, Uint8 instance, Uint8 primitive) {
        const EdgeFunctions8 areas = EdgeFunctions8::of(rays, triangles);
        const Uint8 distance = bits_of(triangle_distances(rays, triangles)) | bits_of(~areas.crossed());
        const auto [u, v] = areas.barycentrics();
        return {{float_from_bits(distance), instance, primitive}, {with_winding(u, areas.winding(rays.shear.z)), v}};
    }
};

inline bool is_cut_away(const Cutouts& cutouts, const Hit& hit) {
    return cutouts.at(hit.instance, hit.primitive, hit.u, hit.v) == Coverage::none;
}

/// `a` if `first`, else `b`. Compilers turn a plain conditional store back into a branch.
template <class T>
SMEAR_INLINE T without_branch(bool first, T a, T b) {
    const auto x = std::bit_cast<std::uintptr_t>(a), y = std::bit_cast<std::uintptr_t>(b);
    return std::bit_cast<T>(y ^ ((x ^ y) & -std::uintptr_t{first}));
}

/// Stores `offered` as the ray's hit if `found`. An occluded shadow ray gets a negative distance, so it hits no more.
template <Query query>
SMEAR_INLINE void record_hit(bool found, const Hit& offered, Hit& hit) {
    Hit spare;
    Hit* target = without_branch(found, &hit, &spare);
    *target = offered;
    if constexpr (query == Query::any) target->distance = -1.0F;
}

}  // namespace smear
