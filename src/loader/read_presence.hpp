#pragma once

#include "animation/drive.hpp"
#include "loader/reading.hpp"

namespace smear {

/// A node's `present`, as 1 or 0.
Drive read_presence(const JsonCursor& json, const Reading& reading);

}  // namespace smear
