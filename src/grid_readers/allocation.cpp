#include "grid_readers/allocation.hpp"

#include <cstdint>
#include <cstdlib>
#include <new>

#include "formats/grid_protocol.hpp"

namespace smear {
namespace {

std::size_t largest_allocation = SIZE_MAX;

}  // namespace

void set_largest_allocation(std::size_t bytes) { largest_allocation = bytes; }

}  // namespace smear

void* operator new(std::size_t bytes) {
    if (bytes > smear::largest_allocation) throw std::bad_alloc();
    void* memory = std::malloc(bytes > 0 ? bytes : 1);
    if (memory == nullptr) std::_Exit(smear::grid_reader_out_of_memory);
    return memory;
}
void operator delete(void* memory) noexcept { std::free(memory); }

// The standard library would define these by the two above, but AddressSanitizer has its own.
void* operator new[](std::size_t bytes) { return operator new(bytes); }
void* operator new(std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(bytes); }
void* operator new[](std::size_t bytes, const std::nothrow_t& /*tag*/) noexcept { return std::malloc(bytes); }
void operator delete[](void* memory) noexcept { std::free(memory); }
void operator delete(void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
void operator delete[](void* memory, std::size_t /*bytes*/) noexcept { std::free(memory); }
