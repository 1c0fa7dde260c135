#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "formats/statements.hpp"
#include "materials/material.hpp"

namespace smear {

/// Gives the image that an MTL file names in that way, or null if it is missing.
using BitmapFinder = std::function<TexturePointer(const std::string&)>;

struct MtlMaterial {
    Material material;
    /// Whether the file gave its albedo, which is otherwise a stand-in.
    bool has_color = false;
};

/// The materials of an MTL file whose names `is_wanted`. Throws an `InputError` that starts with `name` and the line.
/// The same warning may come more than once.
std::map<std::string, MtlMaterial> parse_mtl(std::string_view text, const std::string& name,
                                             const std::function<bool(const std::string&)>& is_wanted,
                                             const BitmapFinder& find_bitmap, const Warn& warn);

}  // namespace smear
