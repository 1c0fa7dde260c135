#pragma once

#include "accel/rays.hpp"
#include "compile/frame.hpp"
#include "integrator/permutation.hpp"
#include "materials/bsdf_params.hpp"

namespace smear {

/// The vertex attributes of the triangles that a batch of rays hit, in the spaces that they were intersected in. All
/// but the positions are set only where the hit's flags call for them.
struct CornerColumns {
    std::array<VectorColumn, 3> positions;
    /// Zero where a triangle has none.
    std::array<VectorColumn, 3> normals;
    std::array<VectorColumn, 3> tangents;
    FloatColumn tangent_sign;
    std::array<Vec2<FloatColumn>, 3> uvs;
    std::array<Vec2<FloatColumn>, 3> second_uvs;
    /// For a hit on a curve, its diameter in world space.
    FloatColumn strand_width;

    SMEAR_INLINE Triangle8 triangles(std::size_t first) const {
        return {positions[0].load(first), positions[1].load(first), positions[2].load(first)};
    }
    /// Returns the three vertices' UVs. They are from the second set if `second` is true and `flags` say that there is
    /// one.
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
    /// Interpolates those UVs. `weights` are the barycentric coordinates of the second and third vertices.
    SMEAR_INLINE Vec2<Float8> uv_at(std::size_t first, Uint8 flags, bool second, const Vec2<Float8>& weights) const {
        const auto [a, b, c] = uvs_of(first, flags, second);
        const Float8 rest = 1.0F - weights.x - weights.y;
        return {a.x * rest + b.x * weights.x + c.x * weights.y, a.y * rest + b.y * weights.x + c.y * weights.y};
    }
};

/// The geometry and material parameters at eight hits.
struct SurfaceInteraction8 {
    Vec3x8 position;
    /// The offset along the normal that a spawned ray needs to avoid self-intersection, from the error bounds.
    Float8 clearance;
    ShadingFrame8 facing;
    /// Barycentric coordinates, or the point on the unit sphere, as for `InstanceGeometry::coordinates_at`.
    Vec3x8 local;
    BsdfParams8 params;
    /// The flag bits of both `MaterialRow` and `InstanceGeometry`.
    Uint8 flags;
    Uint8 geometry;
    Uint8 triangle;
    Uint8 material;
    /// The instance and primitive that rays spawned here use to avoid self-intersection.
    Uint8 from_instance;
    Uint8 from_primitive;
    /// The hits' triangles are the entries of `corners` from `first` on.
    const CornerColumns* corners;
    std::size_t first;
    /// The lanes where the curved surface that vertex normals imply bulges toward the viewer, and the offset from
    /// `position` to that surface.
    Mask8 lifted{};
    Vec3x8 lift{};
    /// The ray cone's width at the hit, or 0 if cones are not tracked.
    Float8 cone_width = 0.0F;
    /// The rays are not the camera's.
    bool is_indirect = false;
    /// As in `TexturePoints8`.
    Mask8 is_diffused{};

    /// Returns the origin of a ray spawned in that direction, without any lift.
    SMEAR_INLINE Vec3x8 offset_origin(const Vec3x8& direction) const {
        return mul_add(facing.geometric_normal, flip_sign(clearance, dot(facing.geometric_normal, direction)),
                       position);
    }
    /// An opaque surface receives no light from behind the plane with this normal.
    SMEAR_INLINE const Vec3x8& horizon() const { return facing.horizon; }
};

/// Returns the flags of the geometry and the material at a hit, or 0 for a miss.
inline std::uint32_t flags_at(const Frame& frame, const HitBatch& hits, std::size_t i) {
    if (hits.instance[i] == no_index) return 0;
    const PreparedScene& prepared = frame.prepared();
    const InstanceGeometry& geometry = prepared.geometries()[prepared.geometry_of(hits.instance[i], hits.primitive[i])];
    const std::uint32_t flags =
        geometry.flags | frame.materials().flags(geometry.material_of(hits.primitive[i] - geometry.first_primitive));
    return !geometry.is_mesh() && (flags & InstanceGeometry::has_no_inside) != 0 ? flags & ~MaterialRow::solid : flags;
}

inline bool hit_has(const Frame& frame, const HitBatch& hits, std::size_t i, std::uint32_t flags) {
    return (flags_at(frame, hits, i) & flags) != 0;
}

/// The geometry and material data of a batch of hits. It is gathered in tight loops, so that cache misses overlap and
/// shading then reads only contiguous arrays.
class SurfaceBatch {
public:
    /// Gathers the data of the first `count` of `hits`, which belong to `rays`.
    void fetch(const Frame& frame, const RayBatch& rays, std::size_t count) {
        identify(frame, count);
        fetch_identified(frame, rays, count);
    }
    /// The same in two steps. The first finds their geometries, materials and flags, after which they may be reordered.
    void identify(const Frame& frame, std::size_t count);
    void reorder(const Permutation& order);
    void fetch_identified(const Frame& frame, const RayBatch& rays, std::size_t count);

    [[nodiscard]] Uint8 flags(std::size_t first) const { return flags_.load(first); }
    [[nodiscard]] Float8 distance(std::size_t first) const { return hits.distance.load(first); }
    [[nodiscard]] Uint8 materials(std::size_t first) const { return material_.load(first); }
    [[nodiscard]] Uint8 geometries(std::size_t first) const { return geometry_.load(first); }
    /// Valid only for hits on triangles.
    SMEAR_INLINE Vec2<Float8> uv(std::size_t first, bool second) const {
        return corners_.uv_at(first, flags(first), second, {hits.u.load(first), hits.v.load(first)});
    }
    /// Computes the interactions of the eight hits from `first` on. It applies neither textures nor vertex normals.
    [[nodiscard]] SurfaceInteraction8 locate(const Frame& frame, const RayBatch& rays, std::size_t first) const;

    HitBatch hits;

private:
    /// These prefetch for the eight hits from `first` on: first their triangles' indices, and then their vertices.
    void prefetch_triangles(const Frame& frame, std::size_t first) const;
    void prefetch_corners(const Frame& frame, std::size_t first) const;
    /// Calls `visit(i, geometry, triangle)` for each of `lanes`.
    template <class Visit>
    void for_each_in(const Frame& frame, std::size_t first, Mask8 lanes, const Visit& visit) const;
    /// Calls `put(column, i, value)` for each component of each hit's vertex attributes.
    template <class Put>
    void copy_corners(const Frame& frame, std::size_t first, Mask8 lanes, const Put& put);
    void fetch_corners(const Frame& frame, std::size_t first, Mask8 lanes);
    void deform(const Frame& frame, const RayBatch& rays, std::size_t first, Mask8 lanes);
    /// Gives each hit on curves or points a triangle that is tangent there, and whose first edge is along the curve.
    void touch_curves(const Frame& frame, const RayBatch& rays, std::size_t first, Mask8 lanes);

    CornerColumns corners_;
    UintColumn geometry_, triangle_, material_, flags_;
    /// By lane and then by corner. A lane that does not deform keeps an earlier pose.
    std::array<std::array<VertexPose, 3>, lane_count> poses_{};
};

}  // namespace smear
