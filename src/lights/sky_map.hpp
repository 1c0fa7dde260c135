#pragma once

#include <memory>
#include <vector>

#include "image/bitmap.hpp"
#include "lights/sky_light.hpp"
#include "sampling/warps.hpp"

namespace smear {

struct SkyTiles;

/// How far a sky map is turned about +Y.
struct SkyTurn {
    Float8 turns{};
    SineCosine angle{0.0F, 1.0F};

    static SkyTurn of(Float8 turns) { return {turns, sine_cosine_of_turns(turns)}; }
};

/// An environment's map, ready to be sampled by the light that it gives a surface.
///
/// The map is cut into tiles. For each of a few dozen ways that a surface can face, a table has slots that name tiles,
/// and a tile has as many as its light is worth. So a choice takes no search, and keeps random numbers stratified.
class SkyMap {
public:
    /// If `bounces_help`, it leaves the even part of the sky to them (MIS compensation, Karlík et al. 2019).
    explicit SkyMap(std::shared_ptr<const Bitmap> bitmap, bool bounces_help = true);

    /// `normal` is the side that takes light, or zero if both do.
    [[nodiscard]] SkyLight toward(const Vec3x8& direction, const Vec3x8& normal, const SkyTurn& turn) const;
    [[nodiscard]] SkyLight sample(Point8 u, const Vec3x8& normal, const SkyTurn& turn) const;

private:
    void fill_table(std::uint32_t table, const SkyTiles& sky, bool bounces_help);
    /// `place` runs from 0 to 1 across the map and down it.
    [[nodiscard]] SkyLight light_at(const Vec3x8& direction, Point8 place, Float8 sine, Float8 slots,
                                    Float8 side) const;

    std::shared_ptr<const Bitmap> bitmap_;
    /// Of the grid that tiles are measured on.
    int grid_height_ = 0;
    /// Each tile's x, y and the logarithm of its side, at 12, 12 and 8 bits.
    std::vector<std::uint32_t> tiles_;
    /// These lists end in a spare entry, since they are read two entries at a time.
    std::vector<std::uint16_t> tile_of_cell_;
    /// By table: the tile in each slot, and the first slot of each tile and the end of the last.
    std::vector<std::uint16_t> tile_of_slot_;
    std::vector<std::uint16_t> first_slots_;
};

}  // namespace smear
