// How a ray enters an instance and takes a hit. Both ways of walking a tree use this, and so find the very same hits.

#pragma once

#include <bit>

#include "accel/cutouts.hpp"
#include "accel/rays.hpp"
#include "geometry/vast_sphere.hpp"

namespace smear {

/// The primitive of `instance` that each ray leaves, or `no_index`.
SMEAR_INLINE Uint8 skipped_on(Uint8 instance, Uint8 from_instance, Uint8 from_primitive) {
    return select(equal(from_instance, instance), from_primitive, no_index);
}

/// Eight rays, each taken into the space of an instance.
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

/// Where eight rays meet the unit sphere, less what those that leave it cannot meet.
struct SpherePlaces {
    Place8 entry;
    Place8 exit;

    SMEAR_INLINE explicit SpherePlaces(const EnteredRays& rays) {
        const auto [near, far] = rays.levels.intersect(rays.origin, rays.direction);
        // From the surface itself, a ray can only meet the other side, and only if it heads inward.
        const Mask8 has_left = equal(rays.skipped, sphere_exit) |
                               (equal(rays.skipped, on_sphere) & (dot(rays.origin, rays.direction) >= 0.0F));
        entry = {select(equal(rays.skipped, no_index), near, -1.0F), rays.instance, sphere_entry};
        exit = {select(has_left, -1.0F, far), rays.instance, sphere_exit};
    }

    /// It is a hit only if its distance is above `least_distance`.
    SMEAR_INLINE Place8 nearest() const {
        const Mask8 enters = entry.distance > least_distance;
        return {select(enters, entry.distance, exit.distance), entry.instance,
                select(enters, entry.primitive, exit.primitive)};
    }
};

/// Whether a place lies between where a ray has got to, which only `Query::next` reads, and its hit so far.
template <Query query>
SMEAR_INLINE Mask8 is_ahead(const Place8& place, const Place8& start, const Place8& hit) {
    const Mask8 beyond_start = query == Query::next ? precedes(start, place) : place.distance > least_distance;
    return beyond_start & (query == Query::any ? place.distance < hit.distance : precedes(place, hit));
}

SMEAR_INLINE Place8 place_of(const Hit& hit) { return {hit.distance, hit.instance, hit.primitive}; }

/// `a` if `first`, else `b`. Compilers turn a plain conditional store back into a branch.
template <class T>
SMEAR_INLINE T without_branch(bool first, T a, T b) {
    using Bits = std::conditional_t<sizeof(T) == 4, std::uint32_t, std::uint64_t>;
    const Bits x = std::bit_cast<Bits>(a), y = std::bit_cast<Bits>(b);
    return std::bit_cast<T>(static_cast<Bits>(y ^ ((x ^ y) & (Bits{0} - Bits{first}))));
}

/// Makes one lane of `places` the ray's hit, if `found`. A blocked shadow ray gets a negative length, and so meets
/// nothing more.
template <Query query>
SMEAR_INLINE void record_hit(bool found, const Place8& places, const Vec2<Float8>& weights, int lane, Hit& hit) {
    hit.distance = without_branch(found, query == Query::any ? -1.0F : places.distance[lane], hit.distance);
    hit.instance = without_branch(found, places.instance[lane], hit.instance);
    hit.primitive = without_branch(found, places.primitive[lane], hit.primitive);
    if constexpr (query != Query::any) {
        hit.u = without_branch(found, weights.x[lane], hit.u);
        hit.v = without_branch(found, weights.y[lane], hit.v);
    }
}

/// Makes the nearest of the `ahead` places that is not cut away the ray's hit, and says whether there is one.
template <Query query>
[[gnu::noinline]] bool record_uncut(const Cutouts& cutouts, const Place8& places, const Vec2<Float8>& weights,
                                    Mask8 ahead, Hit& hit) {
    while (any(ahead)) {
        const Mask8 nearest = ahead & equal(places.distance, least_lane(select(ahead, places.distance, infinity_f)));
        const int lane = std::countr_zero(lanes_of(nearest));
        if (cutouts.at(places.instance[lane], places.primitive[lane], weights.x[lane], weights.y[lane]) !=
            Cover::none) {
            hit = {query == Query::any ? -1.0F : places.distance[lane], places.instance[lane], places.primitive[lane],
                   weights.x[lane], weights.y[lane]};
            return true;
        }
        ahead = ahead & ~equal(places.primitive, places.primitive[lane]);
    }
    return false;
}

/// Improves one ray's hit by the nearest of the `crossed` triangles, and says whether it did. `cutouts` may be null.
template <Query query>
SMEAR_INLINE bool record_triangles(const Cutouts* cutouts, const ShearedRay& ray, const Triangle8& triangles,
                                   Mask8 crossed, std::uint32_t instance, Uint8 primitives, const Place8& start,
                                   Hit& hit) {
    const Place8 places{triangle_distances(ray, triangles), instance, primitives};
    Mask8 best = crossed & is_ahead<query>(places, start, place_of(hit));
    if (cutouts != nullptr) [[unlikely]] {
        return any(best) &&
               record_uncut<query>(*cutouts, Place8(places), EdgeAreas::of(ray, triangles).barycentrics(), best, hit);
    }
    if constexpr (query != Query::any)
        best = best & equal(places.distance, least_lane(select(best, places.distance, infinity_f)));
    record_hit<query>(any(best), places, EdgeAreas::of(ray, triangles).barycentrics(),
                      std::countr_zero(lanes_of(best) | 1U << lane_count) % lane_count, hit);
    return any(best);
}

/// The same for a block, of which at least one is `crossed`. The axes of `points` are rotated as the ray's are.
template <Query query>
SMEAR_INLINE bool record_block(const Cutouts* cutouts, const ShearedRay& ray, const SharedCorners& block,
                               const Vec3x16& points, unsigned crossed, std::uint32_t instance, const Place8& start,
                               Hit& hit) {
    for (bool found = false;;) {
        const Uint8 chosen = wide_packing_order(crossed);
        const auto count = static_cast<std::size_t>(std::popcount(crossed));
        found |= record_triangles<query>(cutouts, ray, block.triangles(points, chosen), first_lanes(count), instance,
                                         block.primitives_in(chosen), start, hit);
        if (count <= lane_count) [[likely]]
            return found;
        crossed &= ~1U << chosen[lane_count - 1];
    }
}

}  // namespace smear
