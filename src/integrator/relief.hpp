#pragma once

#include "integrator/surfaces.hpp"
#include "materials/texture_reader.hpp"

namespace smear {

/// Eight points, for the maps that tilt their normals. All normals are in world space, outward and of unit length.
/// Where the UVs give no directions, a map tilts nothing.
struct Relief8 {
    const Surface8& surface;
    /// Null if all are in world space.
    const Transform8* placement;
    /// Before any map.
    const Vec3x8& normal;
    TextureReader& reader;

    /// The normal that a map in tangent space gives, with its tilt scaled by `strength`.
    [[nodiscard]] Vec3x8 mapped(const Texture& normals, float strength) const;
    /// Adds to the slope of `tilted` that of a height map which rises by `height` from black to white (Blinn 1978).
    [[nodiscard]] Vec3x8 bumped(const Vec3x8& tilted, const Texture& heights, Float8 height) const;
};

/// The UVs of the corners of eight hits' triangles, from the second set where that is asked for and they have one.
SMEAR_INLINE std::array<Vec2<Float8>, 3> corner_uvs(const Surface8& surface, bool second) {
    const auto corner = [&](int k) __attribute__((always_inline)) {
        const Vec2<FloatColumn>&first_set = surface.corners->uvs[k], &second_set = surface.corners->second_uvs[k];
        const Vec2<Float8> uv{first_set.x.load(surface.first), first_set.y.load(surface.first)};
        if (!second) return uv;
        const Mask8 has = has_bits(surface.flags, Body::has_second_uvs);
        return Vec2<Float8>{select(has, second_set.x.load(surface.first), uv.x),
                            select(has, second_set.y.load(surface.first), uv.y)};
    };
    return {corner(0), corner(1), corner(2)};
}

}  // namespace smear
