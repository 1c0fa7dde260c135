#pragma once

#include <span>
#include <string>
#include <string_view>

namespace smear {

/// Whether two keys or enumerated values are the same but for letter case, and `-` for `_`.
bool same_word(std::string_view a, std::string_view b);

/// `did you mean "x"?` if one of `known` is close to `word`, else `expected one of ...`; empty if nothing is known.
std::string suggest(std::string_view word, std::span<const std::string_view> known);

}  // namespace smear
