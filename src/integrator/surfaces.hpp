#pragma once

#include "accel/rays.hpp"
#include "compile/frame.hpp"
#include "materials/finish.hpp"

namespace smear {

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
    /// Eight, of which those lanes are set whose body deforms.
    const DeformedTriangle* deformed;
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

/// Whether that is a hit on a surface with any of `flags`.
inline bool hit_has(const Frame& frame, const HitBatch& hits, std::size_t i, std::uint32_t flags) {
    if (hits.instance[i] == no_index) return false;
    const Stage& stage = frame.stage();
    const Body& body = stage.bodies()[stage.body_of(hits.instance[i], hits.primitive[i])];
    return ((body.flags | frame.materials().flags(body.material_of(hits.primitive[i] - body.first_primitive))) &
            flags) != 0;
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
    void deform(const Frame& frame, const RayBatch& rays, std::size_t count);

    std::array<VectorColumn, 3> corners_;

    UintColumn body_, triangle_, material_, flags_;
    std::array<DeformedTriangle, batch_capacity> deformed_;
};

}  // namespace smear
