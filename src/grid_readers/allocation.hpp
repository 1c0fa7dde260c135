#pragma once

// In a reader, `new` ends the program when the memory runs out, since OpenVDB needs memory to free a tree and so cannot
// be unwound from there.

#include <cstddef>

namespace smear {

/// From now on, a request for more than this at once shows that the file is damaged, and throws `std::bad_alloc`.
void set_largest_allocation(std::size_t bytes);

}  // namespace smear
