#pragma once

#include "loader/read_keys.hpp"
#include "scene/rig.hpp"

namespace smear {

/// Reads the fields of `json`, and whatever motion it gives them, over the defaults that `animated_values` hold.
/// Each field may be a track of its own. The caller checks its keys.
void read_animated_values(const JsonCursor& json, std::span<const Field> fields,
                          std::span<AnimatedValue* const> animated_values, const ReadContext& reading);

/// An object that stands in place of a field's value. `path` is for one that turns and has no `rotation_path`.
AnimatedValue read_track(const FieldMember& track, const Field& field, const ReadContext& reading,
                         const std::optional<JsonCursor>& path = std::nullopt);

/// Whether `json` sets that field anywhere: itself, on a key or on a gate.
bool sets_field(const JsonCursor& json, std::string_view field);

/// A preset's name, or an object whose keys and ranges the caller checks.
SpringSettings read_spring(const JsonCursor& json);

}  // namespace smear
