#pragma once

#include <string>

#include "json/json_cursor.hpp"

namespace smear::gltf {

/// The JSON that tinygltf is given: the file's scenes, nodes, cameras, skins, meshes, accessors, buffer views and
/// animations. tinygltf checks no index, drops a value of the wrong type in silence and names no place, so each value
/// is checked here, and nothing else gets through.
/// It also insists on some keys that glTF does not. A missing index becomes -1, except that an accessor without a
/// buffer view gets an empty one that follows the file's own.
std::string checked_json(const JsonCursor& root);

/// Whether it is a whole number from 0 to below `count`.
bool is_index(const JsonCursor& value, std::size_t count);

}  // namespace smear::gltf
