#pragma once

#include "loader/read_context.hpp"

namespace smear {

/// Sets the shape and the deformation of a node of the type `mesh`. `materials` is how many it lists, or 0.
void read_mesh_node(const JsonCursor& node, std::size_t materials, const ReadContext& reading, Object& object);

/// The keys of a node's `file` and `keyframes`, in order of time.
std::vector<ArrayKey> read_array_keys(const JsonCursor& node, const ReadContext& reading, const CheckShapes& check);

/// Null if the node has none. `welds` is for a format that splits its points at seams.
std::shared_ptr<const Subdivision> read_subdivision(const JsonCursor& node, bool welds);

}  // namespace smear
