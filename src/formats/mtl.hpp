#pragma once

#include <functional>
#include <map>
#include <string>
#include <string_view>

#include "materials/material.hpp"

namespace smear {

/// Gives the image that an MTL file names in that way, or null if it is missing.
using BitmapFinder = std::function<std::shared_ptr<const Bitmap>(const std::string&)>;

/// The materials of an MTL file whose names `is_wanted`. Throws an `InputError` that starts with `name` and the line.
std::map<std::string, Material> parse_mtl(std::string_view text, const std::string& name,
                                          const std::function<bool(const std::string&)>& is_wanted,
                                          const BitmapFinder& find_bitmap);

}  // namespace smear
