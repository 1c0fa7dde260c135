#pragma once

#include "assets/assets.hpp"
#include "json/json_cursor.hpp"
#include "scene/pattern.hpp"

namespace smear {

Repeat read_repeat(const JsonCursor& json);

/// How many nodes a list of them will make, with all their copies and children. One that makes too many by itself is
/// refused. It reads the glTF files that they name.
std::size_t count_nodes(const JsonCursor& list, Assets& assets);

}  // namespace smear
