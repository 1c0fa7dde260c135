#pragma once

#include "loader/read_context.hpp"

namespace smear {

std::unique_ptr<Link> read_follow(const JsonCursor& json, bool has_own_start, const ReadContext& reading);
std::unique_ptr<Link> read_aim(const JsonCursor& json, bool has_own_start, const ReadContext& reading);

}  // namespace smear
