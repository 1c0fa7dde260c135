#pragma once

#include "animation/animated_value.hpp"
#include "loader/read_context.hpp"

namespace smear {

/// A node's `present`, as 1 or 0.
AnimatedValue read_presence(const JsonCursor& json, const ReadContext& reading);

}  // namespace smear
