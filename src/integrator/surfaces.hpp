#pragma once

#include "accel/rays.hpp"
#include "compile/frame.hpp"
#include "materials/bsdf_params.hpp"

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
    /// From the second set where that is asked for, and the `flags` of the hits say that they have one.
    SMEAR_INLINE std::array<Vec2<Float8>, 3> uvs_of(std::size_t first, Uint8 flags, bool second) const {
        const auto corner = [&](int k) __attribute__((always_inline)) {
            const Vec2<Float8> uv{uvs[k].x.load(first), uvs[k].y.load(first)};
            if (!second) return uv;
            const Mask8 has = has_bits(flags, InstanceGeometry::has_second_uvs);
            return Vec2<Float8>{select(has, second_uvs[k].x.load(first), uv.x),
                                select(has, second_uvs[k].y.load(first), uv.y)};
        };
        return {corner(0), corner(1), corner(2)};
    }
    /// Likewise. `weights` are those of the second and third corners.
    SMEAR_INLINE Vec2<Float8> uv_at(std::size_t first, Uint8 flags, bool second, const Vec2<Float8>& weights) const {
        const auto [a, b, c] = uvs_of(first, flags, second);
        const Float8 rest = 1.0F - weights.x - weights.y;
        return {a.x * rest + b.x * weights.x + c.x * weights.y, a.y * rest + b.y * weights.x + c.y * weights.y};
    }
};

/// Eight hits, worked out in full.
struct SurfaceInteraction8 {
    Vec3x8 position;
    /// How far along the normal a ray must start from `position` to be clear of the surface, by the error bounds.
    Float8 clearance;
    ShadingFrame8 facing;
    /// As for `InstanceGeometry::coordinates_at`.
    Vec3x8 local;
    BsdfParams8 params;
    /// Of `MaterialRow` and `InstanceGeometry`.
    Uint8 flags;
    Uint8 geometry;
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
    /// Of the ray's cone, or 0 if that is not tracked.
    Float8 cone_width = 0.0F;

    /// Where a ray in that direction starts, if it is not lifted.
    SMEAR_INLINE Vec3x8 offset_origin(const Vec3x8& direction) const {
        return mul_add(facing.geometric_normal, flip_sign(clearance, dot(facing.geometric_normal, direction)),
                       position);
    }
    /// No light that an opaque surface takes comes from behind the plane with this normal.
    SMEAR_INLINE const Vec3x8& horizon() const { return facing.horizon; }
};

/// Of the body and the material at a hit, and none for a miss.
inline std::uint32_t flags_at(const Frame& frame, const HitBatch& hits, std::size_t i) {
    if (hits.instance[i] == no_index) return 0;
    const PreparedScene& prepared = frame.prepared();
    const InstanceGeometry& geometry = prepared.geometries()[prepared.geometry_of(hits.instance[i], hits.primitive[i])];
    return geometry.flags | frame.materials().flags(geometry.material_of(hits.primitive[i] - geometry.first_primitive));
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
    [[nodiscard]] Uint8 materials(std::size_t first) const { return material_.load(first); }
    /// Of the hits that are on triangles.
    SMEAR_INLINE Vec2<Float8> uv(std::size_t first, bool second) const {
        return corners_.uv_at(first, flags(first), second, {hits.u.load(first), hits.v.load(first)});
    }
    /// Entries `first` and on, met by those of `rays`. It applies neither textures nor vertex normals.
    [[nodiscard]] SurfaceInteraction8 locate(const Frame& frame, const RayBatch& rays, std::size_t first) const;

    HitBatch hits;

private:
    void identify(const Frame& frame, std::size_t count);
    /// These two start to fetch what the eight hits from `first` on need: their triangles, and then their corners.
    void prefetch_triangles(const Frame& frame, std::size_t first) const;
    void prefetch_corners(const Frame& frame, std::size_t first) const;
    /// Calls `visit(i, geometry, triangle)` for those of them.
    template <class Visit>
    void for_each_in(const Frame& frame, std::size_t first, Mask8 lanes, const Visit& visit) const;
    /// `put(column, i, value)` takes each number of each hit.
    template <class Put>
    void copy_corners(const Frame& frame, std::size_t first, Mask8 lanes, const Put& put);
    void fetch_corners(const Frame& frame, std::size_t first);
    void deform(const Frame& frame, const RayBatch& rays, std::size_t first, Mask8 lanes);

    CornerColumns corners_;
    UintColumn geometry_, triangle_, material_, flags_;
    /// By lane and then by corner. A lane that does not deform keeps an earlier pose.
    std::array<std::array<VertexPose, 3>, lane_count> poses_{};
};

}  // namespace smear
