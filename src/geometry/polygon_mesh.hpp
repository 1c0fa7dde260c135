#pragma once

#include <map>
#include <string>
#include <variant>

#include "geometry/mesh.hpp"

namespace smear {

/// What an attribute has one value for. USD calls this a primvar's interpolation.
enum class Domain { point, corner, face, mesh };

struct Attribute {
    Domain domain = Domain::point;
    std::variant<std::vector<float>, std::vector<Vec2f>, std::vector<Vec3f>> values;
    /// Empty if `values` has one for each element of the domain. Otherwise each element's place in `values`, or
    /// `no_index` where it has none.
    std::vector<std::uint32_t> indices{};
    /// Where `values` are plain floats, how many make one value.
    std::uint32_t width = 1;

    /// The place in `values` for one corner of a face, which stands on `point`.
    [[nodiscard]] std::uint32_t index_at(std::size_t face, std::size_t corner, std::uint32_t point) const {
        const std::size_t element = std::array<std::size_t, 4>{point, corner, face, 0}[static_cast<int>(domain)];
        return indices.empty() ? static_cast<std::uint32_t>(element) : indices[element];
    }
};

/// `tessellate` makes a `MeshAttribute` of each attribute of plain floats, and knows three others by name. These are
/// `Vec2f`, in any domain.
inline constexpr const char* uv_attribute = "uv";
/// `Vec3f`, in any domain.
inline constexpr const char* normal_attribute = "normal";
/// Linear `Rgb`, one for each point.
inline constexpr const char* color_attribute = "color";

/// A mesh as it was modelled, before tessellation: faces of any size, and attributes by name. Every index is in range
/// and every number is finite.
struct PolygonMesh {
    std::vector<Vec3d> points;
    /// The point of each corner. Face i has the corners from `face_starts[i]` up to `face_starts[i + 1]`,
    /// counter-clockwise as seen from outside.
    std::vector<std::uint32_t> corners;
    std::vector<std::size_t> face_starts{0};

    /// Each of these is empty for all zeros, or has one entry for each face.
    std::vector<std::uint32_t> material_slots;
    /// See `smooth_by_groups`.
    std::vector<std::uint32_t> smoothing_groups;

    std::map<std::string, Attribute> attributes;
    std::vector<Crease> creases;

    [[nodiscard]] std::size_t face_count() const { return face_starts.size() - 1; }
};

}  // namespace smear
