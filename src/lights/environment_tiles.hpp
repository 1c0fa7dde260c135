#pragma once

#include <vector>

#include "image/bitmap.hpp"

namespace smear {

/// A latitude-longitude map cut into squares, which are small where it is bright or uneven.
struct EnvironmentTiles {
    struct Tile {
        /// In cells, from the top left.
        int x = 0;
        int y = 0;
        int side = 0;
        /// Toward its middle, and the angle from there to a corner.
        Vec3f direction;
        float radius = 0;
        float solid_angle = 0;
        /// Of its radiance.
        double mean = 0;
        double root_mean_square = 0;
        /// Whether it is part of a spot that is only a few degrees wide, and yet gives much of all the light.
        bool of_sun = false;
    };

    /// Of the grid of cells, which is twice as wide. It is a power of two, and cells are smaller than most maps'
    /// texels.
    int height = 0;
    /// Neighbours in the list are mostly neighbours in the sky.
    std::vector<Tile> tiles;

    EnvironmentTiles(const Bitmap& bitmap, std::size_t tile_limit);
};

}  // namespace smear
