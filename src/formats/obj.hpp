#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "formats/statements.hpp"
#include "geometry/tessellate.hpp"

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

/// One file of a mesh sequence. Its faces keep all their triangles, even those of no area, and each corner of those has
/// a normal of its own.
struct ObjShape {
    ObjFile file;
    /// A digest of which vertices the faces join, and of which faces are smooth.
    std::uint64_t topology = 0;
    Triangulation triangulation;
};

/// `reference`, unless it is empty, is the triangulation of a file with the same topology, and is reused for this one.
ObjShape parse_obj_shape(std::string_view text, const std::string& name, const Warn& warn,
                         const Triangulation& reference = {});

}  // namespace smear
