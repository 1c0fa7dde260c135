#pragma once

#include "loader/read_keys.hpp"
#include "scene/rig.hpp"

namespace smear {

/// Reads the fields of `json`, and whatever motion it gives them, over the defaults that `drives` hold.
/// The caller checks its keys.
void read_drives(const JsonCursor& json, std::span<const Field> fields, std::span<Drive* const> drives,
                 const Reading& reading);

/// Whether `json` sets that field anywhere: itself, on a key or on a gate.
bool sets_field(const JsonCursor& json, std::string_view field);

/// A preset's name, or an object whose keys and ranges the caller checks.
SpringSettings read_spring(const JsonCursor& json);

}  // namespace smear
