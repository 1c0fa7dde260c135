#pragma once

#include <memory>
#include <vector>

#include "image/bitmap.hpp"
#include "lights/environment_sample.hpp"
#include "lights/tile_index.hpp"
#include "materials/bilinear.hpp"
#include "sampling/warps.hpp"

namespace smear {

/// The rotation of an environment map about its pole.
struct EnvironmentRotation {
    Float8 turns{};
    SineCosine angle{0.0F, 1.0F};
    bool is_z_up = false;

    static EnvironmentRotation of(Float8 turns, bool is_z_up = false) {
        return {turns, sine_cosine_of_turns(turns), is_z_up};
    }

    /// From the world to a space in which the pole is +Y, and back.
    SMEAR_INLINE Vec3x8 to_y_up(const Vec3x8& v) const { return is_z_up ? Vec3x8{v.x, v.z, -v.y} : v; }
    SMEAR_INLINE Vec3x8 from_y_up(const Vec3x8& v) const { return is_z_up ? Vec3x8{v.x, -v.z, v.y} : v; }
};

/// The positions of eight directions on an environment map.
struct EnvironmentLookup {
    BilinearTaps8 taps;
    /// The map coordinates in [0, 1), from the top left.
    Point8 share;
    /// sin(theta), where theta is the angle from the zenith.
    Float8 sine;
};

/// A map that contains a sun is sampled as two lights with disjoint directions. Any other map is all dome.
enum class EnvironmentPart { dome, sun };

/// An environment map, importance sampled by radiance times the cosine to the surface normal.
///
/// The map is divided into tiles. Each of 81 quantised normals has a table of equally likely slots, and each tile gets
/// a number of slots in proportion to its contribution. This tabulated inverse CDF needs no search and, unlike an alias
/// table, preserves stratification.
class EnvironmentMap {
public:
    /// Set `mis_compensation` if BSDF samples find the map too. The mean radiance is then subtracted from the sampling
    /// distribution (MIS compensation, Karlík et al. 2019).
    explicit EnvironmentMap(std::shared_ptr<const Bitmap> bitmap, bool mis_compensation = true);

    [[nodiscard]] bool shows_sun() const { return shows_sun_; }
    /// Whether the dome has regions that are far brighter than the rest, and significant even beside the sun.
    [[nodiscard]] bool has_high_contrast() const { return is_patchy_; }

    /// Prefetches the texels of the `wanted` lanes. The result is the input of `radiance` and `pdf`.
    [[nodiscard]] EnvironmentLookup find(const Vec3x8& way, const EnvironmentRotation& turn, Mask8 wanted) const;
    [[nodiscard]] Rgb8 radiance(const EnvironmentLookup& place) const;
    /// Whether the directions belong to `EnvironmentPart::sun`.
    [[nodiscard]] Mask8 is_in_sun(const EnvironmentLookup& place) const;
    /// The solid-angle pdf, for the `EnvironmentPart` that contains the direction. `normal` faces the side that
    /// receives light, or is zero if both sides do.
    [[nodiscard]] Float8 pdf(const EnvironmentLookup& place, const Vec3x8& normal,
                             const EnvironmentRotation& turn) const;
    /// The sample's radiance is 1. The caller must multiply it by the map's.
    [[nodiscard]] EnvironmentSample sample(EnvironmentPart part, Point8 u, const Vec3x8& normal,
                                           const EnvironmentRotation& turn) const;

    /// Prefetches the slots that `sample` reads in the dome for that `u.x`, and for offsets from it by multiples of
    /// 1/4.
    void prefetch_sample(Float8 u, const Vec3x8& normal, const EnvironmentRotation& turn) const;

private:
    /// Its left, top and side in grid cells, and its RMS radiance.
    using Tile = std::array<float, 4>;

    void fill_table(std::uint32_t table, const EnvironmentTiles& sky, bool mis_compensation);
    [[nodiscard]] Float8 density(Float8 slots, Float8 side, Float8 sine) const;

    std::shared_ptr<const Bitmap> bitmap_;
    BitmapView texels_ = *bitmap_;
    /// The height, in cells, of the grid on which tiles are defined.
    int grid_height_ = 0;
    bool shows_sun_ = false;
    bool is_patchy_ = false;
    std::vector<Tile> tiles_;
    /// For each table, its slots. A slot packs its tile, its rank among that tile's slots, and their count minus one.
    std::vector<std::uint32_t> slots_;
    /// Indexed by table and then by tile. It has one entry of padding, since gathers read two entries at a time.
    std::vector<std::uint16_t> slot_counts_;
    TileIndex index_;
};

}  // namespace smear
