#pragma once

#include <cstddef>
#include <cstdint>
#include <optional>
#include <string_view>
#include <vector>

#include "json/json_cursor.hpp"

// The kinds of value that glTF's JSON is made of. Each of these fails at the value that is not as it should be.
namespace smear::gltf {

/// The items of a list that may be missing.
std::vector<JsonCursor> items_of(const JsonCursor& object, std::string_view key);

std::optional<JsonCursor> extension_of(const JsonCursor& object, std::string_view name);

/// An index into `list`, which has `count` items.
std::uint32_t index_in(const JsonCursor& value, std::size_t count, std::string_view list);

/// Whether it is a whole number from 0 to below `count`.
bool is_index(const JsonCursor& value, std::size_t count);

/// A count, length or offset, small enough that its product with any stride cannot overflow.
std::size_t size_in(const JsonCursor& value);

/// The size of a `componentType`.
std::size_t component_bytes(const JsonCursor& type);

}  // namespace smear::gltf
