#pragma once

#include <array>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "formats/statements.hpp"
#include "math/vec.hpp"

namespace smear {

/// The kinds of element, in the order in which a face's corner lists them.
inline constexpr std::array<std::string_view, 3> obj_element_names{"vertex", "texture coordinate", "normal"};

/// A corner's indices as written, with 0 for one that is left out.
using ObjCorner = std::array<std::int32_t, 3>;

/// What holds for a face besides its corners.
struct ObjFace {
    std::uint32_t line = 0;
    std::uint32_t material = 0;
    std::uint32_t smoothing_group = 0;
    /// How many of each element came before it, which is what a negative index counts back from.
    std::array<std::uint32_t, 3> counts_before{};
};

/// The lists of an OBJ file. Indices are not yet checked, since a face may come before its vertices.
struct ObjElements {
    std::vector<Vec3d> positions;
    std::vector<Vec2f> uvs;
    std::vector<Vec3f> normals;
    /// The lengths of those three.
    std::array<std::uint32_t, 3> counts{};
    /// As written, up to the last vertex that has one.
    std::vector<std::optional<Rgb>> colors;

    std::vector<ObjFace> faces;
    /// Face i has those from `face_starts[i]` up to `face_starts[i + 1]`.
    std::vector<ObjCorner> corners;
    std::vector<std::size_t> face_starts{0};

    /// Their names. The first is empty, and is for faces without one.
    std::vector<std::string> materials{""};
    std::vector<std::string> libraries;
};

/// Throws an `InputError` that starts with `name` and the line.
ObjElements parse_obj_elements(std::string_view text, const std::string& name, const Warn& warn);

}  // namespace smear
