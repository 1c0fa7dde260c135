#pragma once

#include <vector>

#include "sampling/warps.hpp"

namespace smear {

struct EnvironmentTiles;

/// Finds the tile at a position on an environment map, in a table that is small enough to stay in cache.
///
/// Each entry of a coarse grid is a tile index, or refers to a block of 4x4 finer entries.
class TileIndex {
public:
    TileIndex() = default;
    explicit TileIndex(const EnvironmentTiles& sky);

    /// `share` holds the map coordinates in [0, 1), from the top left.
    SMEAR_INLINE Uint8 at(Point8 share) const {
        const auto entry_at = [this](Uint8 index) { return gather_words<2>(entries_.data(), index) & 0xFFFFU; };
        const Uint8 x = to_whole(share.x * (2 * rows << most_shift)), y = to_whole(share.y * (rows << most_shift));
        Uint8 entry = entry_at((y >> most_shift) * (2 * rows) + (x >> most_shift));
        for (unsigned shift = most_shift; any(has_bits(entry, is_block));) {
            shift -= 2;
            const Mask8 descends = has_bits(entry, is_block);
            const Uint8 index = ((entry ^ is_block) << 4) + ((y >> shift & 3U) << 2) + (x >> shift & 3U);
            entry = select(descends, entry_at(index & bits_of(descends)), entry);
        }
        return entry;
    }

private:
    /// The rows of the coarse grid, and how many levels finer than its cells a tile may be.
    static constexpr std::uint32_t rows = 64, most_shift = 6;
    static constexpr std::uint32_t is_block = 0x8000;

    /// It has one entry of padding, since gathers read two entries at a time.
    std::vector<std::uint16_t> entries_;
};

}  // namespace smear
