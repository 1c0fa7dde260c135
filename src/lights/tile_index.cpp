#include "lights/tile_index.hpp"

#include "lights/environment_tiles.hpp"

namespace smear {

TileIndex::TileIndex(const EnvironmentTiles& sky) : entries_(std::size_t{2} * rows * rows) {
    constexpr std::size_t block_side = 4, block_size = block_side * block_side;
    const std::size_t scale = (rows << most_shift) / sky.height;
    for (std::size_t number = 0; number < sky.tiles.size(); ++number) {
        const EnvironmentTiles::Tile& tile = sky.tiles[number];
        // The grid or block that it goes in, and its corner there.
        std::size_t start = 0, width = std::size_t{2} * rows, shift = most_shift, x = tile.x * scale,
                    y = tile.y * scale;
        const auto corner = [&] { return start + (y >> shift) * width + (x >> shift); };
        while (tile.side * scale >> shift == 0) {
            if ((entries_[corner()] & is_block) == 0) {
                entries_[corner()] = static_cast<std::uint16_t>(entries_.size() / block_size | is_block);
                entries_.resize(entries_.size() + block_size);
            }
            start = (entries_[corner()] ^ is_block) * block_size;
            width = block_side;
            x %= std::size_t{1} << shift;
            y %= std::size_t{1} << shift;
            shift -= 2;
        }
        const std::size_t side = tile.side * scale >> shift;
        for (std::size_t row = 0; row < side; ++row)
            std::fill_n(&entries_[corner() + row * width], side, static_cast<std::uint16_t>(number));
    }
    entries_.push_back(0);
}

}  // namespace smear
