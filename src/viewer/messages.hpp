#pragma once

// The JSON that the page and the program exchange.

#include "viewer/board.hpp"

namespace smear {

/// Throws `InputError`.
Wish parse_wish(std::string_view json);

std::string news_json(const Board::News& news, const std::string& title);

/// The id at those shares of the picture's width and height, and the id of every name.
std::string picked_json(const Shown& shown, double across, double down);

}  // namespace smear
