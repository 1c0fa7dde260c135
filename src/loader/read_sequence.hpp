#pragma once

#include <memory>

#include "loader/read_context.hpp"
#include "scene/deformation.hpp"

namespace smear {

/// For a node of type `obj`.
inline bool is_mesh_sequence(const JsonCursor& node) { return node.has("frames"); }

struct SequenceModel {
    /// The slots and libraries of all its files, and the first file's mesh in the place for that `auto_fit`.
    Assets::Model model;
    std::shared_ptr<const Deformation> deformation;
};

/// Reads and checks every file of the node's sequence, and keeps only the first.
SequenceModel read_mesh_sequence(const JsonCursor& node, bool auto_fit, const ReadContext& reading);

}  // namespace smear
