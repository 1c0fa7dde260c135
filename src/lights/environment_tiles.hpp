#pragma once

#include <vector>

#include "image/bitmap.hpp"

namespace smear {

/// A quadtree subdivision of a latitude-longitude map into square tiles, which are small where it is bright or varies.
struct EnvironmentTiles {
    /// That of the widest spot that counts as a sun.
    static constexpr double sun_radius = radians(2.5);

    struct Tile {
        /// In cells, from the top left.
        int x = 0;
        int y = 0;
        int side = 0;
        /// The direction of its centre, and the angle from there to a corner.
        Vec3f direction;
        float radius = 0;
        float solid_angle = 0;
        /// The mean and RMS of its radiance.
        double mean = 0;
        double root_mean_square = 0;
        /// Whether it is part of a sun: a region only a few degrees wide that gives much of the map's power.
        bool of_sun = false;
    };

    /// The height of the grid of cells, which is twice as wide. It is a power of two, and cells are smaller than most
    /// maps' texels.
    int height = 0;
    /// In Hilbert-curve order, so that neighbours in the list are mostly neighbours on the map.
    std::vector<Tile> tiles;

    EnvironmentTiles(const Bitmap& bitmap, std::size_t tile_limit);
};

}  // namespace smear
