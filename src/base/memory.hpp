#pragma once

#include <string_view>

namespace smear {

/// The bytes that this process could ever have: the least of the machine's memory and of the limits that are set on it.
double usable_memory();

/// Throws `InputError` if `bytes` are more than that. `what` needs them, and is plural.
void require_memory(double bytes, std::string_view what);

}  // namespace smear
