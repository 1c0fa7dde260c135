#pragma once

#include "loader/read_context.hpp"

namespace smear {

Medium read_medium(const JsonCursor& json, const ReadContext& reading);

/// A member that names a medium. Skewer writes null or "" for none.
std::optional<JsonCursor> find_medium_name(const JsonCursor& object, std::string_view key);

/// The ball that holds a medium's grid where its fixed pose puts it.
Sphere ball_around_grid(const Medium& medium);

}  // namespace smear
