#pragma once

#include <vector>

#include "compile/frame.hpp"

namespace smear {

/// Light that has come by sharp scatterings alone, where it meets a surface that spreads it. It is one SIMD row.
struct Photon {
    Rgb flux;
    /// The mean of its channels' radiance along its ray, which is what clamps go by.
    float radiance = 0;
    /// Toward where it came from.
    Vec3f direction;
    /// As `EmitterId`.
    std::uint32_t emitter = 0;
};

/// A point at the middle of one of a `PhotonMap`'s slices of time.
struct SlicePoint {
    Vec3f position;
    /// The geometric normal, on the side that light or the eye comes from.
    Vec3f normal;
    std::uint32_t slice = 0;
};

struct SlicePoints8 {
    Vec3x8 position;
    Vec3x8 normal;
    Uint8 slice;

    [[nodiscard]] SlicePoint operator[](int lane) const {
        return {lane_of(position, lane), lane_of(normal, lane), slice[lane]};
    }
};

struct LandedPhoton {
    SlicePoint place;
    /// As `PathState8::bounces`, but for the scattering nearest the light. The highest byte counts all of them.
    std::uint32_t bounces = 0;
    Photon photon;
};

/// The eight from `first` on, with the last in place of those past the end.
SlicePoints8 places_of(std::span<const LandedPhoton> photons, std::size_t first);

/// The width of a pixel at any place, for each slice of the shutter.
class PixelFootprint {
public:
    PixelFootprint(const Frame& frame, int height, std::uint32_t slices);

    [[nodiscard]] float at(const Vec3f& position) const { return at(broadcast(position), 0U)[0]; }
    SMEAR_INLINE Float8 at(const Vec3x8& position, Uint8 slice) const {
        const auto [x, y, z, unused] = gather_fours(cameras_[0].data(), slice << 2);
        return mul_add(length(position - Vec3x8{x, y, z}), spread_, width_);
    }
    [[nodiscard]] std::uint32_t slice_count() const { return static_cast<std::uint32_t>(cameras_.size()); }

private:
    std::vector<std::array<float, 4>> cameras_;
    float width_ = 0;
    float spread_ = 0;
};

/// A hash grid of photons for each slice of the shutter (Jensen 1996; Cammarano and Jensen 2002). Each slice alone
/// holds all the flux. The radius of a search is about a fixed number of pixels, wherever it is.
class PhotonMap {
public:
    PhotonMap(std::span<const std::vector<LandedPhoton>> lists, PixelFootprint footprint, float radius_in_pixels);

    [[nodiscard]] std::uint32_t slice_count() const { return footprint_.slice_count(); }
    /// Only points within these can have photons near them.
    [[nodiscard]] const Box3f& reach() const { return reach_; }
    [[nodiscard]] const Photon& operator[](std::uint32_t index) const { return photons_[index]; }

    /// The photons in the eight cells around each of eight points.
    struct Search {
        const SlicePoints8& points;
        Float8 radius;
        std::array<Uint8, 8> firsts, ends;
    };
    SMEAR_INLINE Search search(const SlicePoints8& points, Mask8 active) const {
        const Grid grid = grid_at(points);
        const Vec3<Uint8> low = grid.cell_of(points.position - Vec3x8::all(grid.radius));
        Search found{points, grid.radius};
        for (std::uint32_t k = 0; k < found.firsts.size(); ++k) {
            const Uint8 bucket =
                bucket_of(grid, {low.x + (k & 1), low.y + (k >> 1 & 1), low.z + (k >> 2)}) & bits_of(active);
            found.firsts[k] = gather_words<4>(starts_.data(), bucket);
            found.ends[k] = gather_words<4>(starts_.data() + 1, bucket);
        }
        for (std::uint32_t k = 0; k < found.firsts.size(); ++k) {
            for (const Uint8 index : {found.firsts[k], (found.firsts[k] + found.ends[k]) >> 1}) {
                for (int lane = 0; lane < lane_count; ++lane) prefetch_line(spots_.data() + index[lane]);
            }
        }
        return found;
    }

    struct Found {
        /// The mean of its flux's channels for each unit of area, by Epanechnikov's kernel.
        float brightness;
        std::uint32_t index;
    };
    /// The photons near one point whose surfaces lie as that does, or back to back with it if it is `two_sided`. It
    /// leaves out those in whose `bounces` a byte's top bit is set by adding `spent`. The result lies in `scratch`.
    SMEAR_INLINE std::span<Found> find(const Search& search, int lane, bool two_sided, std::uint32_t spent,
                                       std::vector<Found>& scratch) const {
        constexpr float least_cosine = 0.5F * normal_scale;
        const SlicePoint point = search.points[lane];
        const float per_square = 1 / square(search.radius[lane]);
        std::size_t near = 0, count = 0;
        for (std::size_t k = 0; k < search.firsts.size(); ++k) {
            const std::uint32_t first = search.firsts[k][lane], end = search.ends[k][lane];
            if (scratch.size() < near + (end - first)) scratch.resize(2 * (near + (end - first)));
            Found* const found = scratch.data();
            for (std::uint32_t i = first; i < end; ++i) {
                const Vec3f gap = spots_[i].position - point.position;
                found[near] = {1 - dot(gap, gap) * per_square, i};
                near += found[near].brightness > 0 ? 1 : 0;
            }
        }
        for (const auto [within, index] : std::span(scratch).first(near)) {
            const Spot& spot = spots_[index];
            const float cosine = dot(spot.normal.as<float>(), point.normal);
            scratch[count] = {within * spot.brightness * per_square * (2 / pi_f), index};
            count += spot.slice == point.slice && (two_sided ? abs(cosine) : cosine) > least_cosine &&
                             ((spot.bounces + spent) & 0x80808080U) == 0
                         ? 1
                         : 0;
        }
        return std::span(scratch).first(count);
    }

private:
    static constexpr float normal_scale = 127;

    struct Spot {
        Vec3f position;
        Vec3<std::int8_t> normal;
        std::uint8_t slice;
        std::uint32_t bounces;
        float brightness;
    };

    /// Its cells are twice the radius wide.
    struct Grid {
        Float8 radius;
        Uint8 key;

        SMEAR_INLINE Vec3<Uint8> cell_of(const Vec3x8& position) const {
            // Adding this puts a whole number in the low bits of a float.
            constexpr float offset = 0x1.8p23F;
            const Vec3x8 place = position * (0.5F / radius);
            return {bits_of(floor(place.x) + offset), bits_of(floor(place.y) + offset),
                    bits_of(floor(place.z) + offset)};
        }
    };

    /// Radii go in steps of 2, which lie at other distances in each slice, so that no seam shows.
    SMEAR_INLINE Grid grid_at(const SlicePoints8& points) const {
        const Float8 scale = gather(scales_.data(), points.slice),
                     wanted = max(footprint_.at(points.position, points.slice) * radius_in_pixels_, 1e-15F);
        const Uint8 exponent = bits_of(wanted * scale) & 0x7F800000U;
        return {float_from_bits(exponent) * std::numbers::sqrt2_v<float> / scale, exponent >> 16 | points.slice};
    }
    /// The eight cells of a search never share a bucket, and neighbours lie together in memory.
    SMEAR_INLINE Uint8 bucket_of(const Grid& grid, const Vec3<Uint8>& cell) const {
        const Uint8 block = (cell.x >> 1) * 0x9E3779B1U + (cell.y >> 1) * 0x85EBCA77U + (cell.z >> 1) * 0xC2B2AE3DU +
                            grid.key * 0x27D4EB2FU;
        return ((block ^ block >> 15) * 0x2C1B3C6DU >> block_shift_) << 3 | (cell.x & 1U) | (cell.y & 1U) << 1 |
               (cell.z & 1U) << 2;
    }

    PixelFootprint footprint_;
    float radius_in_pixels_;
    std::vector<float> scales_;
    unsigned block_shift_ = 0;
    Box3f reach_;
    /// By bucket, and then one more.
    std::vector<std::uint32_t> starts_;
    std::vector<Spot> spots_;
    std::vector<Photon> photons_;
};

}  // namespace smear
