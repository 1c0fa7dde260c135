#pragma once

#include <vector>

#include "materials/instance_geometry.hpp"
#include "math/affine.hpp"

namespace smear {

/// Meshes that are copied into one space, where their triangles share one numbering and one tree.
class Baking {
public:
    struct Part {
        std::uint32_t geometry = 0;
        /// From its mesh's space.
        Affine matrix;
    };

    Baking() = default;
    /// Points each part's body, and its entry in `tangents` if it has any, to copies that last as long as this does.
    Baking(std::span<const Part> parts, std::span<InstanceGeometry> geometries, std::span<const Tangent*> tangents);
    Baking(Baking&&) = default;
    Baking& operator=(Baking&&) = default;

    [[nodiscard]] std::size_t triangle_count() const { return owners_.size() - 1; }
    /// The body of a triangle. Any baking has an answer for the first.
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
