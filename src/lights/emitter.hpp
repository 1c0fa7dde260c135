#pragma once

#include "geometry/placement.hpp"
#include "sampling/warps.hpp"

namespace smear {

enum class EmitterShape : std::uint32_t { triangle, parallelogram, sphere };

/// A glowing piece of a surface. Two SIMD rows.
struct alignas(32) Emitter {
    /// Of a flat one, in the space of `placed_by`. A sphere is the unit sphere there.
    Vec3f corner;
    Vec3f first_edge;
    Vec3f second_edge;
    /// With the material's opacity, and without its textures.
    Rgb radiance;
    EmitterShape shape = EmitterShape::triangle;
    /// The instance whose pose it takes.
    std::uint32_t placed_by = 0;
    /// If textures change its radiance, the instance and triangle to look them up on; else `no_index`.
    std::uint32_t textured_body = 0;
    std::uint32_t triangle = 0;
};

/// Eight emitters.
struct Emitter8 {
    Vec3x8 corner;
    Vec3x8 first_edge;
    Vec3x8 second_edge;
    Rgb8 radiance;
    Uint8 shape;
    Uint8 placed_by;
    Uint8 textured_body;
    Uint8 triangle;

    /// `at(i)` is the emitter of lane i.
    template <class At>
    SMEAR_INLINE static Emitter8 gather(At at) {
        const auto a = gather_columns([&](int i) { return &at(i).corner.x; });
        const auto b = gather_columns([&](int i) { return &at(i).second_edge.z; });
        return {{a[0], a[1], a[2]}, {a[3], a[4], a[5]}, {a[6], a[7], b[0]}, {b[1], b[2], b[3]},
                bits_of(b[4]),      bits_of(b[5]),      bits_of(b[6]),      bits_of(b[7])};
    }
    SMEAR_INLINE Mask8 is(EmitterShape wanted) const { return equal(shape, static_cast<std::uint32_t>(wanted)); }
};

struct EmitterPoint {
    Vec3x8 position;
    /// Of unit length, on either side.
    Vec3x8 normal;
    /// On a flat emitter, x and y are the weights of its edges. On a sphere, this is the point in its own space.
    Vec3x8 local;
    /// For each unit of solid angle at the point that it was sampled from.
    Float8 pdf;
};

/// Near rectangles are sampled by solid angle, other flat emitters by area, and spheres within the cone that they fill
/// in their own space. `pose` is null if all are flat and in world space.
EmitterPoint sample_emitters(const Emitter8& emitters, const Transform8* pose, const Vec3x8& from, Point8 u);

/// The density with which `sample_emitters` finds the point at that distance along a unit direction.
float emitter_pdf(const Emitter& emitter, const Transform1& pose, const Vec3f& from, const Vec3f& direction,
                  float distance);

}  // namespace smear
