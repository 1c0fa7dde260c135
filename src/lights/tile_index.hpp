#pragma once

#include <vector>

#include "sampling/warps.hpp"

namespace smear {

struct EnvironmentTiles;

/// Finds the tile at a place on a sky map, from a table that is small enough to stay in cache.
///
/// Each entry of a coarse grid names a tile, or else a block of 4x4 such entries.
class TileIndex {
public:
    TileIndex() = default;
    explicit TileIndex(const EnvironmentTiles& sky);

    /// `share` is within [0, 1), across the map and down it.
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
    /// Of the coarse grid, and how often a tile of `EnvironmentTiles` may have been halved past that.
    static constexpr std::uint32_t rows = 64, most_shift = 6;
    static constexpr std::uint32_t is_block = 0x8000;

    /// It ends in a spare entry, since it is read two entries at a time.
    std::vector<std::uint16_t> entries_;
};

}  // namespace smear
