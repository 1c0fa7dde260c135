#pragma once

#include <array>
#include <cstdint>
#include <span>
#include <string>
#include <vector>

#include "math/box.hpp"
#include "math/vec.hpp"

namespace smear {

/// The indices of a triangle's three corners, counter-clockwise as seen from outside.
using Corners = std::array<std::uint32_t, 3>;

/// In the first corner of `normal_corners` or `uv_corners`: this triangle has none.
inline constexpr std::uint32_t no_index = ~std::uint32_t{0};

/// The skin weight of one joint on one vertex.
struct Influence {
    std::uint32_t joint = 0;
    float weight = 0;
};

/// A blend shape: the offsets that a weight of 1 adds. Each list is empty, or as long as the mesh's list of that name.
struct MorphTarget {
    std::vector<Vec3f> positions;
    std::vector<Vec3f> normals;
    std::vector<Vec3f> tangents;
};

/// The direction of dP/du, or zero for none. The bitangent is `sign` * cross(normal, direction).
struct Tangent {
    Vec3f direction;
    float sign = 1;
};

/// Named numbers on a mesh, for shader graphs.
struct MeshAttribute {
    std::string name;
    /// The numbers in a value: 1 to 4.
    std::uint32_t width = 1;
    std::vector<float> values;
    /// The indices of each triangle's values. If it is empty, there is a value for each position.
    std::vector<Corners> corners;
};

/// An edge that subdivision keeps sharp for `sharpness` levels, or a corner if its two positions are the same.
struct Crease {
    std::array<std::uint32_t, 2> ends;
    float sharpness = 0;
};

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
    /// Empty, or an alpha for each of `colors`, for the materials that have `vertex_alphas`.
    std::vector<float> alphas;
    /// Empty, or one for each of `uvs`, for the textures that ask for them.
    std::vector<Vec2f> second_uvs;
    /// Empty, or one for each position. Scene preparation generates those that normal maps need and are missing or
    /// zero.
    std::vector<Tangent> tangents;

    /// Empty, or the skin weights, with the same count for each position in turn. A position's weights sum to 1.
    std::vector<Influence> influences;
    std::vector<MorphTarget> morphs;

    /// Per-corner indices into `tangents`, which only `with_tangents` sets. If empty, tangents are indexed as
    /// positions.
    std::vector<Corners> tangent_corners;

    std::vector<MeshAttribute> attributes;

    /// Only subdivision reads these. The first says whether a triangle is part of the same polygon as the one before,
    /// and may end early.
    std::vector<bool> continues_polygon;
    std::vector<Crease> creases;

    /// Joins the last triangle to the polygon of the one before.
    void continue_polygon() {
        continues_polygon.resize(triangles.size());
        continues_polygon.back() = true;
    }

    [[nodiscard]] const Corners& tangent_corners_of(std::size_t triangle) const {
        return (tangent_corners.empty() ? triangles : tangent_corners)[triangle];
    }

    [[nodiscard]] std::span<const Influence> influences_on(std::size_t position) const {
        const std::size_t count = influences.size() / positions.size();
        return std::span(influences).subspan(position * count, count);
    }

    [[nodiscard]] std::array<Vec3f, 3> vertices(std::size_t triangle) const {
        const Corners& corners = triangles[triangle];
        return {positions[corners[0]], positions[corners[1]], positions[corners[2]]};
    }
};

/// The point to measure what is in that box from, so that floats lose the fewest digits.
Vec3d origin_within(const Box3d& box);

/// Rounds the positions of a mesh that has its triangles, and sets its `origin` so that they lose the fewest digits.
/// A position that no triangle uses may come out anywhere.
void set_positions(Mesh& mesh, std::span<const Vec3d> positions);

/// Triangles 0,1,2 and 0,2,3 with the UVs of the unit square, less one that a repeated vertex collapses.
Mesh make_quad(const std::array<Vec3d, 4>& vertices);

/// The bounds of the mesh's triangles, with its `origin` added.
Box3d bounds_of(const Mesh& mesh);

/// Centres the bounding box of the triangles, and makes its longest side 2.
void fit_to_unit_cube(Mesh& mesh);
/// Applies to the mesh the translation and scale that would centre `box` and make its longest side 2.
void fit_to_unit_cube(Mesh& mesh, const Box3d& box);

/// For each position, the first that is equal to it.
std::vector<std::uint32_t> first_equal_positions(const Mesh& mesh);

/// Gives each corner of each triangle a normal of its own, in order.
void separate_normals(Mesh& mesh);

/// Computes vertex normals by smoothing group, for the triangles that have none and whose group is not 0. It leaves all
/// normals of unit length or zero.
void smooth_by_groups(Mesh& mesh, std::span<const std::uint32_t> group_of_triangle);

}  // namespace smear
