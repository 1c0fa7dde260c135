#pragma once

#include <memory>
#include <vector>

#include "image/bitmap.hpp"
#include "lights/environment_sample.hpp"
#include "lights/tile_index.hpp"
#include "materials/bilinear.hpp"
#include "sampling/warps.hpp"

namespace smear {

/// How far a sky map is turned about +Y.
struct EnvironmentRotation {
    Float8 turns{};
    SineCosine angle{0.0F, 1.0F};

    static EnvironmentRotation of(Float8 turns) { return {turns, sine_cosine_of_turns(turns)}; }
};

/// Where eight directions lie on a sky map.
struct EnvironmentLookup {
    BilinearTaps8 taps;
    /// From 0 to 1, across the map and down it.
    Point8 share;
    /// Of the angle from the zenith.
    Float8 sine;
};

/// A map that shows a sun is sampled in two parts, which share no direction. Any other is all dome.
enum class EnvironmentPart { dome, sun };

/// An environment's map, ready to be sampled by the light that it gives a surface.
///
/// The map is cut into tiles. For each of a few dozen ways that a surface can face, a table has slots that name tiles,
/// and a tile has as many as its light is worth. So a choice takes no search, and keeps random numbers stratified.
class EnvironmentMap {
public:
    /// If `bounces_help`, it leaves the even part of the sky to them (MIS compensation, Karlík et al. 2019).
    explicit EnvironmentMap(std::shared_ptr<const Bitmap> bitmap, bool bounces_help = true);

    [[nodiscard]] bool shows_sun() const { return shows_sun_; }
    /// Whether the dome has parts that are far brighter than the rest, and that count beside the sun.
    [[nodiscard]] bool is_patchy() const { return is_patchy_; }

    /// It starts to fetch the texels of the `wanted` lanes, which the first two below read.
    [[nodiscard]] EnvironmentLookup find(const Vec3x8& direction, const EnvironmentRotation& turn, Mask8 wanted) const;
    [[nodiscard]] Rgb8 radiance(const EnvironmentLookup& place) const;
    /// That of the part that holds the place. `normal` is the side that takes light, or zero if both do.
    [[nodiscard]] Float8 pdf(const EnvironmentLookup& place, const Vec3x8& normal,
                             const EnvironmentRotation& turn) const;
    /// Its radiance is 1, and is still to be multiplied by that of the map.
    [[nodiscard]] EnvironmentSample sample(EnvironmentPart part, Point8 u, const Vec3x8& normal,
                                           const EnvironmentRotation& turn) const;

    /// Starts to fetch what a sample of the dome reads for that `u.x`, or for any whole quarters from it.
    void prefetch_sample(Float8 u, const Vec3x8& normal, const EnvironmentRotation& turn) const;

private:
    /// Its left, top and side in cells, and the root mean square of its radiance.
    using Tile = std::array<float, 4>;

    void fill_table(std::uint32_t table, const EnvironmentTiles& sky, bool bounces_help);
    [[nodiscard]] Float8 density(Float8 slots, Float8 side, Float8 sine) const;

    std::shared_ptr<const Bitmap> bitmap_;
    /// Of the grid that tiles are measured on.
    int grid_height_ = 0;
    bool shows_sun_ = false;
    bool is_patchy_ = false;
    std::vector<Tile> tiles_;
    /// By table: each slot's tile, its place among that tile's slots, and their number less one.
    std::vector<std::uint32_t> slots_;
    /// By table, and then by tile. It ends in a spare entry, since it is read two entries at a time.
    std::vector<std::uint16_t> slot_counts_;
    TileIndex index_;
};

}  // namespace smear
