#pragma once

#include "loader/read_context.hpp"

namespace smear {

/// For a node of the type `curves` or `points`, which lists that many `materials`.
CurveShape read_curves_node(const JsonCursor& node, bool are_points, std::size_t materials, const ReadContext& reading);

}  // namespace smear
