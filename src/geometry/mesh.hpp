#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <vector>

#include "math/vec.hpp"

namespace smear {

/// The indices of a triangle's three corners, counter-clockwise as seen from outside.
using Corners = std::array<std::uint32_t, 3>;

/// In the first corner of `normal_corners` or `uv_corners`: this triangle has none.
inline constexpr std::uint32_t no_index = ~std::uint32_t{0};

/// Triangles in object space. Every index is in range and every number is finite.
struct Mesh {
    std::vector<Vec3f> positions;
    std::vector<Corners> triangles;

    /// Of unit length, or zero. `normal_corners` is empty for a flat-shaded mesh, else has one entry for each triangle.
    std::vector<Vec3f> normals;
    std::vector<Corners> normal_corners;

    /// `uv_corners` is empty, or has one entry for each triangle.
    std::vector<Vec2f> uvs;
    std::vector<Corners> uv_corners;

    /// Which of the mesh's own materials each triangle has, counted from 0; empty if all have the first.
    std::vector<std::uint32_t> material_slots;

    /// The point of object space that `positions` are measured from, since floats are coarse far from it.
    Vec3d origin;

    /// Empty, or a linear colour for each position, for the materials that have `vertex_colors`.
    std::vector<Rgb> colors;

    [[nodiscard]] std::array<Vec3f, 3> vertices(std::size_t triangle) const {
        const Corners& corners = triangles[triangle];
        return {positions[corners[0]], positions[corners[1]], positions[corners[2]]};
    }
};

/// Rounds the positions of a mesh that has its triangles, and sets its `origin` so that they lose the fewest digits.
/// A position that no triangle uses may come out anywhere.
void set_positions(Mesh& mesh, std::span<const Vec3d> positions);

/// Triangles 0,1,2 and 0,2,3 with the UVs of the unit square, less one that a repeated vertex collapses.
Mesh make_quad(const std::array<Vec3d, 4>& vertices);

/// Centres the bounding box of the triangles, and makes its longest side 2.
void fit_to_unit_cube(Mesh& mesh);

/// Gives normals to the triangles that have none and whose group is not 0, shared within each group.
/// It leaves all normals of unit length or zero.
void smooth_by_groups(Mesh& mesh, std::span<const std::uint32_t> group_of_triangle);

}  // namespace smear
