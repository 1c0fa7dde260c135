#pragma once

#include <vector>

#include "materials/instance_geometry.hpp"
#include "math/affine.hpp"

namespace smear {

/// Meshes that are flattened into one coordinate space, where their triangles share one index range and one BVH.
class Baking {
public:
    struct Part {
        std::uint32_t geometry = 0;
        /// From its mesh's space.
        Affine matrix;
    };

    Baking() = default;
    /// Redirects each part's `InstanceGeometry`, and its entry in `tangents` if it has any, to transformed copies that
    /// this object owns.
    Baking(std::span<const Part> parts, std::span<InstanceGeometry> geometries, std::span<const Tangent*> tangents);
    Baking(Baking&&) = default;
    Baking& operator=(Baking&&) = default;

    [[nodiscard]] std::size_t triangle_count() const { return owners_.size() - 1; }
    /// The index of a triangle's `InstanceGeometry`. Primitive 0 is valid even if nothing was baked.
    [[nodiscard]] std::uint32_t owner(std::uint32_t primitive) const { return owners_[primitive]; }
    [[nodiscard]] std::array<Vec3f, 3> corners_of(std::uint32_t primitive,
                                                  std::span<const InstanceGeometry> geometries) const {
        const InstanceGeometry& geometry = geometries[owners_[primitive]];
        return geometry.corners_of(primitive - geometry.first_primitive);
    }

private:
    std::vector<std::uint32_t> owners_{0};
    std::vector<Vec3f> positions_;
    std::vector<Vec3f> normals_;
    std::vector<Tangent> tangents_;
};

}  // namespace smear
