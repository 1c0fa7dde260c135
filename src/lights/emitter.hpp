#pragma once

#include <cstddef>
#include <optional>

#include "geometry/placement.hpp"
#include "sampling/spherical_rectangle.hpp"
#include "sampling/warps.hpp"

namespace smear {

enum class EmitterShape : std::uint16_t { triangle, parallelogram, sphere, sphere_patch };

/// An emissive primitive, a patch of one, or a light. It fills two 8-float SIMD rows.
struct alignas(32) Emitter {
    /// A one-sided emitter emits outward, or from its counter-clockwise side; `reversed` flips that.
    static constexpr std::uint16_t one_sided = 1, reversed = 2, is_light = 4, is_spot = 8;
    /// Its corner and edges are those of the rest pose. Its instance gives the deformed ones at any time.
    static constexpr std::uint16_t deforms = 16;
    /// As in `Light`.
    static constexpr std::uint16_t soft_falloff = 32, has_smooth_rim = 64;
    /// A shader graph multiplies its radiance.
    static constexpr std::uint16_t has_graph = 128;
    /// An area light that is the ellipse within its parallelogram, one whose spread may be below 180 degrees, and a
    /// sun.
    static constexpr std::uint16_t is_ellipse = 256, has_spread = 512, is_sun = 1024;

    /// A planar emitter's geometry, in the object space of `placed_by`. A sphere is the unit sphere in that space, and
    /// a sphere patch or a light keeps its `Patch`'s corner and size in `corner`.
    Vec3f corner;
    Vec3f first_edge;
    Vec3f second_edge;
    /// Includes the material's opacity. If `shaded_by` is set, or for a light, this is only the typical factor of its
    /// textures and graph.
    Rgb radiance;
    EmitterShape shape = EmitterShape::triangle;
    std::uint16_t flags = 0;
    /// The instance whose transform it uses.
    std::uint32_t placed_by = 0;
    /// If its radiance varies over its surface or in time, the `InstanceGeometry` whose material gives it; else
    /// `no_index`.
    std::uint32_t shaded_by = 0;
    /// For a light, this is its index among the lights, whose `LightRow` gives its size and radiance.
    std::uint32_t triangle = 0;
};

static_assert(std::endian::native == std::endian::little && sizeof(Emitter) == 2 * row_bytes &&
              offsetof(Emitter, second_edge) + 2 * sizeof(float) == row_bytes);

/// A point within this squared distance of the unit sphere's centre may be on or inside it, so all directions are
/// sampled.
inline constexpr float clear_of_sphere = 1.0001F;

/// Maps patch coordinates to the unit sphere, by the cylindrical equal-area projection.
SMEAR_INLINE Vec3x8 on_unit_sphere(Point8 place) {
    const auto [sine, cosine] = sine_cosine((place.x - 0.5F) * (pi_f / 2)).doubled().doubled();
    const Float8 y = mul_add(place.y, 2.0F, -1.0F), level = safe_sqrt((1.0F - y) * (1.0F + y));
    return {level * cosine, y, -level * sine};
}

/// Eight emitters.
struct Emitter8 {
    Vec3x8 corner;
    Vec3x8 first_edge;
    Vec3x8 second_edge;
    Rgb8 radiance;
    /// The `EmitterShape` in the low 16 bits, and the flags in the high 16.
    Uint8 shape;
    Uint8 placed_by;
    Uint8 shaded_by;
    Uint8 triangle;

    SMEAR_INLINE static Emitter8 all(const Emitter& one) {
        return {broadcast(one.corner),
                broadcast(one.first_edge),
                broadcast(one.second_edge),
                broadcast(one.radiance),
                static_cast<std::uint32_t>(one.shape) | std::uint32_t{one.flags} << 16,
                one.placed_by,
                one.shaded_by,
                one.triangle};
    }
    /// `at(i)` is the emitter of lane i.
    template <class At>
    SMEAR_INLINE static Emitter8 gather(At at) {
        const auto a = gather_columns([&](int i) { return &at(i).corner.x; });
        const auto b = gather_columns([&](int i) { return &at(i).second_edge.z; });
        return {{a[0], a[1], a[2]}, {a[3], a[4], a[5]}, {a[6], a[7], b[0]}, {b[1], b[2], b[3]},
                bits_of(b[4]),      bits_of(b[5]),      bits_of(b[6]),      bits_of(b[7])};
    }
    SMEAR_INLINE Mask8 is(EmitterShape wanted) const {
        return equal(shape & 0xFFFFU, static_cast<std::uint32_t>(wanted));
    }
    SMEAR_INLINE Mask8 has(std::uint32_t flag) const { return has_bits(shape, flag << 16); }
};

struct EmitterPoint {
    Vec3x8 position;
    /// Normalised. It may face either way.
    Vec3x8 normal;
    /// On a planar emitter, x and y are the coordinates along its edges. On a sphere, this is the point in object
    /// space.
    Vec3x8 local;
    /// With respect to solid angle at the reference point.
    Float8 pdf;
};

/// Samples eight emitters, each from its own reference point. Nearby rectangles are sampled by solid angle, other
/// planar emitters by area, spheres by the cone that they subtend in object space, and sphere patches by object-space
/// area.
class EmitterSampler {
public:
    /// `pose` may be null if all emitters are planar and in world space. Otherwise it must outlive the view.
    EmitterSampler(const Emitter8& emitters, const Transform8* pose, const Vec3x8& from);

    [[nodiscard]] EmitterPoint sample(Point8 u) const;
    /// The solid-angle pdf of `sample` for the point at that distance along a unit direction.
    [[nodiscard]] Float8 pdf(const Vec3x8& direction, Float8 distance) const;

    /// The distance to a parallelogram or a sphere along a unit direction. It is above 0 only if the ray hits.
    [[nodiscard]] Float8 distance_along(const Vec3x8& direction) const;
    /// Whether the reference point is outside a sphere, or on the counter-clockwise side of a planar emitter. A
    /// mirroring transform flips that side.
    [[nodiscard]] Mask8 sees_front() const;
    /// `emitters` are those that it was made from.
    SMEAR_INLINE Mask8 sees_dark_side(const Emitter8& emitters) const {
        const Mask8 one_sided = emitters.has(Emitter::one_sided);
        return any(one_sided) ? one_sided & ~(sees_front() ^ emitters.has(Emitter::reversed)) : one_sided;
    }

private:
    /// The reference point in the unit sphere's object space, and the cone that the sphere subtends there.
    struct Cone {
        InverseTransform<Float8> inverse;
        Vec3x8 origin;
        Mask8 outside;
        /// 1 - cos(theta_max).
        Float8 height;
    };

    [[nodiscard]] Float8 flat_pdf(const Vec3x8& gap) const;
    [[nodiscard]] Float8 cone_pdf(const Vec3x8& direction) const;
    /// `own` is the sampled point on the unit sphere.
    [[nodiscard]] Float8 patch_pdf(const Vec3x8& own) const;
    [[nodiscard]] EmitterPoint sample_spheres(Point8 u) const;

    Vec3x8 from_, corner_, first_, second_;
    /// `sphere_` is set for sphere patches too.
    Mask8 triangle_, ellipse_, sphere_, patch_, by_angle_;
    Vec3x8 patches_;
    std::optional<SphericalRectangle> rectangle_;
    std::optional<Cone> cone_;
    const Transform8* pose_;
};

}  // namespace smear
