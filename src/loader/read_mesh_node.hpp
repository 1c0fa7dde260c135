#pragma once

#include "loader/read_context.hpp"

namespace smear {

/// Sets the shape and the deformation of a node of the type `mesh`. `materials` is how many it lists, or 0.
void read_mesh_node(const JsonCursor& node, std::size_t materials, const ReadContext& reading, Object& object);

}  // namespace smear
