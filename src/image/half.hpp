#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>

namespace smear {

/// A 16-bit float that is finite and not negative.
struct Half {
    std::uint16_t bits;

    static constexpr float most = 65504, least_normal = 0x1p-14F;
    /// What turns a half's exponent into a float's, once it is shifted up by `shift` bits.
    static constexpr std::uint32_t exponent_offset = 112U << 23, shift = 13;

    /// The nearest to a value that is not negative. Neither way meets a denormal float, which tracing flushes to zero.
    static Half from(float value) {
        const float held = std::min(value, most), normal = std::max(held, (held + least_normal) / 2);
        return {static_cast<std::uint16_t>(
            (std::bit_cast<std::uint32_t>(normal) - exponent_offset + (1U << shift) / 2) >> shift)};
    }
    explicit operator float() const {
        const auto normal = std::bit_cast<float>((std::uint32_t{bits} << shift) + exponent_offset);
        return std::min(normal, 2 * normal - least_normal);
    }
    friend bool operator==(Half, Half) = default;
};

}  // namespace smear
