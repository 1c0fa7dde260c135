#pragma once

#include "integrator/surfaces.hpp"
#include "materials/texture_reader.hpp"

namespace smear {

/// Normal and bump mapping at eight hits. All normals are in world space, outward and of unit length. Where the UVs are
/// degenerate, a map leaves the normal unchanged.
struct NormalMapping8 {
    const SurfaceInteraction8& surface;
    /// The object-to-world transform, or null if all lanes are in world space.
    const Transform8* placement;
    /// The normal before any map.
    const Vec3x8& normal;
    TextureReader& reader;

    /// Returns the normal from a tangent-space normal map, with its tangential part scaled by `strength`.
    [[nodiscard]] Vec3x8 mapped(const Texture& normals, float strength) const;
    /// Perturbs `tilted` by the gradient of a bump map that rises by `height` from black to white (Blinn 1978).
    [[nodiscard]] Vec3x8 bumped(const Vec3x8& tilted, const Texture& heights, Float8 height) const;
};

/// The unit tangent along u, or zero, and the sign of the bitangent against the cross product of the outward `normal`
/// with it. The hits must be `textured`.
std::pair<Vec3x8, Float8> tangent_at(const SurfaceInteraction8& surface, const Transform8* placement,
                                     const Vec3x8& normal);

}  // namespace smear
