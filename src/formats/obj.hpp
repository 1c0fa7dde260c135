#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/statements.hpp"
#include "geometry/mesh.hpp"

namespace smear {

/// What the faces of one material slot have in common.
struct ObjSlot {
    /// Empty for faces without one.
    std::string material;
    bool has_colors = false;
};

struct ObjFile {
    Mesh mesh;
    std::vector<ObjSlot> slots;
    /// What follows each `mtllib`: one name that may hold spaces, or several.
    std::vector<std::string> libraries;
};

/// Throws an `InputError` that starts with `name` and the line.
ObjFile parse_obj(std::string_view text, const std::string& name, const Warn& warn);

}  // namespace smear
