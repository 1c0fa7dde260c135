#pragma once

#include "loader/read_context.hpp"

namespace smear {

MeshPointer read_text_node(const JsonCursor& node, Assets& assets);

}  // namespace smear
