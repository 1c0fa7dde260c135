#pragma once

#include <bit>
#include <cstdint>
#include <utility>

#include "accel/nodes.hpp"

namespace smear {

/// The most rays that are traced in one call.
inline constexpr std::size_t batch_capacity = 1024;

using FloatColumn = Column<Float8, batch_capacity>;
using UintColumn = Column<Uint8, batch_capacity>;
using VectorColumn = Vec3Column<batch_capacity>;

/// A sphere's primitive ids tell its near intersection from its far one. `on_sphere` marks a ray that starts on it.
inline constexpr std::uint32_t sphere_entry = 0, sphere_exit = 1, on_sphere = 2;

/// The rays' t_min. It is just above zero, so that a surface exactly through the origin is not hit.
inline constexpr float ray_t_min = 1e-30F;

struct RayBatch {
    std::size_t size = 0;
    /// A hint that consecutive rays are coherent, as a pixel's samples are. It enables packets, and changes no result.
    bool is_coherent = false;
    VectorColumn origin;
    /// Not necessarily normalised. Distances are ray parameters t, in multiples of it.
    VectorColumn direction;
    /// A fraction of the shutter, within [0, 1].
    FloatColumn time;
    /// The primitive that the ray leaves, which is skipped to avoid self-intersection. The instance is `no_index` for
    /// none.
    UintColumn from_instance;
    UintColumn from_primitive;
    /// The distance of the previous hit. Only `Query::next` reads it.
    FloatColumn least;
};

/// Copies origin, direction and time of the active lanes of eight rays to the end of another batch, or to earlier in
/// the same one.
SMEAR_INLINE void pack_rays(const Packing& pack, const RayBatch& from, std::size_t first, RayBatch& to) {
    pack(to.origin, from.origin.load(first));
    pack(to.direction, from.direction.load(first));
    pack(to.time, from.time.load(first));
}

/// A ray's intersection. It holds no surface geometry: shading computes that from the shape at the ray's time.
struct Hit {
    float distance;
    /// `no_index` for a miss.
    std::uint32_t instance;
    std::uint32_t primitive;
    /// On a triangle, the barycentric coordinates of its second and third corners.
    float u;
    float v;
};

/// The lowest bit of a hit's `u` records which side of the triangle was hit, in the space of the intersection test. So
/// back faces are known without fetching vertices, and traversal carries no extra word.
SMEAR_INLINE Float8 with_winding(Float8 u, Float8 winding) {
    return float_from_bits((bits_of(u) & ~1U) | bits_of(winding) >> 31);
}
inline bool is_clockwise(float u) { return (std::bit_cast<std::uint32_t>(u) & 1) != 0; }

struct HitBatch {
    FloatColumn distance;
    UintColumn instance;
    UintColumn primitive;
    FloatColumn u;
    FloatColumn v;

    SMEAR_INLINE Hit operator[](std::size_t i) const { return {distance[i], instance[i], primitive[i], u[i], v[i]}; }
    /// Compacts the active lanes of eight hits toward the front of the batch.
    SMEAR_INLINE void pack(const Packing& packing, std::size_t first) {
        for (FloatColumn* column : {&distance, &u, &v}) packing(*column, column->load(first));
        for (UintColumn* column : {&instance, &primitive}) packing(*column, column->load(first));
    }

    /// Turns those of eight hits that lie beyond `far` into misses that end there.
    SMEAR_INLINE void clip(std::size_t first, Float8 far) {
        const Mask8 beyond = distance.load(first) > far;
        instance.store(first, select(beyond, Uint8(no_index), instance.load(first)));
        distance.store(first, select(beyond, far, distance.load(first)));
    }

    SMEAR_INLINE void set(std::size_t i, const Hit& hit) {
        distance[i] = hit.distance;
        instance[i] = hit.instance;
        primitive[i] = hit.primitive;
        u[i] = hit.u;
        v[i] = hit.v;
    }
};

/// In a hit, the instance of a triangle that is baked into world space.
inline constexpr std::uint32_t baked_instance = 0;

/// The sort key of a hit along a ray. Instance and primitive break ties, so coincident surfaces have a fixed order.
struct HitKey {
    float distance;
    std::uint32_t instance;
    std::uint32_t primitive;
};

SMEAR_INLINE bool precedes(const HitKey& a, const HitKey& b) {
    if (a.distance == b.distance) [[unlikely]]
        return a.distance < infinity_f && std::pair(a.instance, a.primitive) < std::pair(b.instance, b.primitive);
    return a.distance < b.distance;
}

struct HitKey8 {
    Float8 distance;
    Uint8 instance;
    Uint8 primitive;
};

SMEAR_INLINE Mask8 precedes(const HitKey8& a, const HitKey8& b) {
    const Mask8 by_number = (a.instance < b.instance) | (equal(a.instance, b.instance) & (a.primitive < b.primitive));
    return (a.distance < b.distance) | (equal(a.distance, b.distance) & by_number & is_finite(a.distance));
}

enum class Query {
    /// The nearest hit.
    closest,
    /// The first hit after (`least`, `from_instance`, `from_primitive`), by `precedes`. A ray can be continued from hit
    /// to hit, and finds each surface once even where several coincide.
    next,
    /// Any hit, for shadow rays. Only its instance and primitive are valid, and its barycentrics if there are
    /// `Cutouts`.
    any
};

}  // namespace smear
