#pragma once

#include <string_view>

namespace smear {

/// Feeds bytes to the reader of that name, which is that of a folder in `inputs`. Returns whether it took them.
/// It may refuse them with an `InputError`, which is caught; anything else that it throws is a finding.
bool fuzz_target(std::string_view name, std::string_view bytes);

}  // namespace smear
