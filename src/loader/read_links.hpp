#pragma once

#include "loader/reading.hpp"

namespace smear {

std::unique_ptr<Link> read_follow(const JsonCursor& json, bool has_own_start, const Reading& reading);
std::unique_ptr<Link> read_aim(const JsonCursor& json, bool has_own_start, const Reading& reading);

}  // namespace smear
