#pragma once

// The JSON that the page and the program exchange.

#include "viewer/mailbox.hpp"

namespace smear {

/// Throws `InputError`.
ViewRequest parse_view_request(std::string_view json);

std::string news_json(const Mailbox::News& news, const std::string& title);

/// Returns the object id at those fractions of the picture's width and height, and the id of every name.
std::string picked_json(const Shown& shown, double across, double down);

}  // namespace smear
