#pragma once

#include "assets/array_set.hpp"
#include "json/json_cursor.hpp"
#include "scene/pattern.hpp"

namespace smear {

/// A shape's `attributes`. Null if it has none.
std::shared_ptr<const ObjectAttributes> read_object_attributes(const JsonCursor& shape);

/// Gives the `instance/` arrays to the shapes that `count` instances copy, ahead of their own attributes. Throws
/// `InputError`.
void add_instance_attributes(const ArraySet& arrays, std::size_t count, std::span<Pattern> prototypes);

}  // namespace smear
