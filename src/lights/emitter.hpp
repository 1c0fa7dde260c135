#pragma once

#include <cstddef>
#include <optional>

#include "geometry/placement.hpp"
#include "sampling/spherical_rectangle.hpp"
#include "sampling/warps.hpp"

namespace smear {

enum class EmitterShape : std::uint16_t { triangle, parallelogram, sphere, sphere_patch };

/// A glowing piece of a surface, or a light. Two SIMD rows.
struct alignas(32) Emitter {
    /// A one-sided one shines outward, or to the side from which its edges run counter-clockwise unless it is reversed.
    static constexpr std::uint16_t one_sided = 1, reversed = 2, is_light = 4, is_spot = 8;
    /// Its corner and edges are those at rest. Its instance tells where they are at any time.
    static constexpr std::uint16_t deforms = 16;

    /// Of a flat one, in the space of `placed_by`. A sphere is the unit sphere there, and a patch of one has its
    /// `Patch`'s corner and size in `corner`.
    Vec3f corner;
    Vec3f first_edge;
    Vec3f second_edge;
    /// With the material's opacity. For one that has `shaded_by`, it is only the typical factor of its textures.
    Rgb radiance;
    EmitterShape shape = EmitterShape::triangle;
    std::uint16_t flags = 0;
    /// The instance whose pose it takes.
    std::uint32_t placed_by = 0;
    /// If its radiance varies over its surface or in time, the body whose material tells it; else `no_index`.
    std::uint32_t shaded_by = 0;
    /// For a light, its number among the lights, whose rows give its size and radiance.
    std::uint32_t triangle = 0;
};

static_assert(std::endian::native == std::endian::little && sizeof(Emitter) == 2 * row_bytes &&
              offsetof(Emitter, second_edge) + 2 * sizeof(float) == row_bytes);

/// The point of the unit sphere at a patch's place.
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
    /// With the flags in its upper half.
    Uint8 shape;
    Uint8 placed_by;
    Uint8 shaded_by;
    Uint8 triangle;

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
    /// Of unit length, on either side.
    Vec3x8 normal;
    /// On a flat emitter, x and y are the weights of its edges. On a sphere, this is the point in its own space.
    Vec3x8 local;
    /// For each unit of solid angle at the point that it was sampled from.
    Float8 pdf;
};

/// Eight emitters, each as a point sees it. Near rectangles are sampled by solid angle, other flat emitters by area,
/// spheres within the cone that they fill in their own space, and their patches by area there.
class EmitterView {
public:
    /// `pose` is null if all are flat and in world space, and must otherwise outlive the view.
    EmitterView(const Emitter8& emitters, const Transform8* pose, const Vec3x8& from);

    [[nodiscard]] EmitterPoint sample(Point8 u) const;
    /// The density with which `sample` finds the point at that distance along a unit direction.
    [[nodiscard]] Float8 pdf(const Vec3x8& direction, Float8 distance) const;

    /// How far along a unit direction a parallelogram or a sphere is. It is above 0 only if it is there at all.
    [[nodiscard]] Float8 distance_along(const Vec3x8& direction) const;
    /// Whether the point is outside a sphere, or where it sees a flat one's edges run counter-clockwise unless that is
    /// mirrored.
    [[nodiscard]] Mask8 sees_front() const;

private:
    /// The point, in the space of unit spheres.
    struct Cone {
        InverseTransform<Float8> inverse;
        Vec3x8 origin;
        Mask8 outside;
        /// One less the cosine of the cone's half angle.
        Float8 height;
    };

    [[nodiscard]] Float8 flat_pdf(const Vec3x8& gap) const;
    [[nodiscard]] Float8 cone_pdf(const Vec3x8& direction) const;
    /// For the point `own` of the unit sphere.
    [[nodiscard]] Float8 patch_pdf(const Vec3x8& own) const;
    [[nodiscard]] EmitterPoint sample_spheres(Point8 u) const;

    Vec3x8 from_, corner_, first_, second_;
    /// `sphere_` holds for patches of spheres too.
    Mask8 triangle_, sphere_, patch_, by_angle_;
    Vec3x8 patches_;
    std::optional<SphericalRectangle> rectangle_;
    std::optional<Cone> cone_;
    const Transform8* pose_;
};

}  // namespace smear
