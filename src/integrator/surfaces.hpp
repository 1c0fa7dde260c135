#pragma once

#include "accel/rays.hpp"
#include "compile/frame.hpp"
#include "materials/finish.hpp"

namespace smear {

/// The corners of the triangles that a batch of rays has hit, in the spaces that the rays met them in. All but the
/// positions are set only for bodies whose flags call for them.
struct CornerColumns {
    std::array<VectorColumn, 3> positions;
    /// Zero where a triangle has none.
    std::array<VectorColumn, 3> normals;
    std::array<VectorColumn, 3> tangents;
    FloatColumn tangent_sign;
    std::array<Vec2<FloatColumn>, 3> uvs;
    std::array<Vec2<FloatColumn>, 3> second_uvs;

    SMEAR_INLINE Triangle8 triangles(std::size_t first) const {
        return {positions[0].load(first), positions[1].load(first), positions[2].load(first)};
    }
};

/// Eight hits, worked out in full.
struct Surface8 {
    Vec3x8 position;
    /// How far along the normal a ray must start from `position` to be clear of the surface, by the error bounds.
    Float8 clearance;
    Facing8 facing;
    /// As for `Body::coordinates_at`.
    Vec3x8 local;
    Finish8 finish;
    /// Of `MaterialRow` and `Body`.
    Uint8 flags;
    Uint8 body;
    Uint8 triangle;
    Uint8 material;
    /// What a ray that starts here is from.
    Uint8 from_instance;
    Uint8 from_primitive;
    /// Their triangles are those from `first` on.
    const CornerColumns* corners;
    std::size_t first;
    /// Where a smooth mesh stands for a surface that bulges toward the viewer, and the way from `position` up to it.
    Mask8 lifted{};
    Vec3x8 lift{};

    /// Where a ray in that direction starts, if it is not lifted.
    SMEAR_INLINE Vec3x8 departure(const Vec3x8& direction) const {
        return mul_add(facing.geometric_normal, flip_sign(clearance, dot(facing.geometric_normal, direction)),
                       position);
    }
    /// No light that an opaque surface takes comes from behind the plane with this normal.
    SMEAR_INLINE const Vec3x8& horizon() const { return facing.horizon; }
};

/// Of the body and the material at a hit, and none for a miss.
inline std::uint32_t flags_at(const Frame& frame, const HitBatch& hits, std::size_t i) {
    if (hits.instance[i] == no_index) return 0;
    const Stage& stage = frame.stage();
    const Body& body = stage.bodies()[stage.body_of(hits.instance[i], hits.primitive[i])];
    return body.flags | frame.materials().flags(body.material_of(hits.primitive[i] - body.first_primitive));
}

inline bool hit_has(const Frame& frame, const HitBatch& hits, std::size_t i, std::uint32_t flags) {
    return (flags_at(frame, hits, i) & flags) != 0;
}

/// What lies behind a batch of hits. Everything that is scattered through memory is fetched in tight loops, so that the
/// cache misses overlap and the shading that follows reads only columns.
class SurfaceBatch {
public:
    /// Fetches what lies behind the first `count` of `hits`, which `rays` have met.
    void fetch(const Frame& frame, const RayBatch& rays, std::size_t count);

    [[nodiscard]] Uint8 flags(std::size_t first) const { return flags_.load(first); }
    [[nodiscard]] Float8 distance(std::size_t first) const { return hits.distance.load(first); }
    /// Entries `first` and on, met by those of `rays`. It applies neither textures nor vertex normals.
    [[nodiscard]] Surface8 locate(const Frame& frame, const RayBatch& rays, std::size_t first) const;

    HitBatch hits;

private:
    /// Calls `visit(i, body)` for those of the first `count` hits that have any of `flags`.
    template <class Visit>
    void for_each_with(std::uint32_t flags, const Frame& frame, std::size_t count, const Visit& visit);
    void fetch_details(const Frame& frame, std::size_t count);
    void deform(const Frame& frame, const RayBatch& rays, std::size_t count);

    CornerColumns corners_;
    UintColumn body_, triangle_, material_, flags_;
};

}  // namespace smear
