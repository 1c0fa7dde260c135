#pragma once

#include "loader/read_keys.hpp"
#include "scene/rig.hpp"

namespace smear {

/// The fields of `json` over `defaults`, and whatever motion it gives them. The caller checks its keys.
Drive read_drive(const JsonCursor& json, const Subject& subject, const Channels& defaults, const Reading& reading);

/// Whether `json` sets that field anywhere: itself, on a key or on a gate.
bool sets_field(const JsonCursor& json, std::string_view field);

/// A preset's name, or an object whose keys the caller checks.
SpringSettings read_spring(const JsonCursor& json, const NumberRange& tension, const NumberRange& friction);

}  // namespace smear
