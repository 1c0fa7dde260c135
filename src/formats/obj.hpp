#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "geometry/mesh.hpp"

namespace smear {

struct ObjFile {
    Mesh mesh;
    /// The name of the material in each slot. Faces without one have the empty name.
    std::vector<std::string> material_names;
    /// What follows each `mtllib`: one name that may hold spaces, or several.
    std::vector<std::string> libraries;
};

/// Throws an `InputError` that starts with `name` and the line.
ObjFile parse_obj(std::string_view text, const std::string& name);

}  // namespace smear
