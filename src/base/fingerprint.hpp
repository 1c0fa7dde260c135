#pragma once

#include <bit>
#include <cstdint>
#include <cstring>
#include <string_view>

namespace smear {

/// A 64-bit digest of a series of texts, to tell whether any has changed. It is the same in every build, which
/// `std::hash` need not be, and is no defence against forgery.
class Fingerprint {
public:
    void add(std::string_view bytes) {
        add_word(bytes.size());
        for (std::size_t first = 0; first < bytes.size(); first += sizeof(std::uint64_t)) {
            std::uint64_t word = 0;
            bytes.copy(reinterpret_cast<char*>(&word), sizeof word, first);
            add_word(word);
        }
    }
    void add_word(std::uint64_t word) {
        state_ = (state_ ^ word) * 0x9E3779B97F4A7C15U;
        state_ = (state_ ^ state_ >> 32) * 0xD6E8FEB86659FD93U;
        state_ ^= state_ >> 29;
    }
    [[nodiscard]] std::uint64_t value() const { return state_; }

private:
    std::uint64_t state_ = 1;
};

}  // namespace smear
