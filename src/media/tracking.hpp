#pragma once

#include <span>

#include "media/density_grid.hpp"

#include "media/slabs.hpp"

namespace smear {

/// A part of one ray that lies within one medium. Distances are in scene units from the ray's origin.
struct MediumSegment {
    MediumSegment(float from, float to, std::uint32_t volume_number, std::uint32_t own_seed)
        : start(from), end(to), volume(volume_number), seed(own_seed) {}

    float start;
    float end;
    std::uint32_t volume;
    /// Seeds all the segment's random numbers, so that tracking along it can be replayed.
    std::uint32_t seed;
    /// The coefficients at a grid density of 1.
    Rgb sigma_t;
    Rgb sigma_s;
    Rgb emission;
    float g = 0;

    /// Null if the density is 1 everywhere.
    const DensityGrid* grid = nullptr;
    const Cells<ValueRange>* ranges = nullptr;
    /// The ray from `start` on, in the grid's index space, and the `lag` for `DensityGrid::at`.
    Vec3f origin;
    Vec3f direction;
    float lag = 0;

    /// For a medium with a graph. The coefficients above are then their means.
    MediumSlabs slabs;

    [[nodiscard]] bool is_grey() const { return sigma_t.x == sigma_t.y && sigma_t.x == sigma_t.z && slabs.empty(); }
    /// A grid's density is left out.
    [[nodiscard]] MediumPoint at(float distance) const {
        return slabs.empty() ? MediumPoint{sigma_t, sigma_s, g} : slabs.at(distance - start);
    }
    [[nodiscard]] float density_at(float distance) const {
        return grid != nullptr ? grid->at(mul_add(direction, distance - start, origin), lag) : 1;
    }
};

/// Clips a segment to a box by the slab test. Returns false if nothing is left.
SMEAR_INLINE bool clip(const Box3f& box, const Vec3f& origin, const Vec3f& direction, MediumSegment& segment) {
    float start = segment.start, end = segment.end;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
        // A ray in the plane of a face gives NaN, which the min and max below ignore.
        const float inverse = 1 / direction[axis], one = (box.low[axis] - origin[axis]) * inverse,
                    other = (box.high[axis] - origin[axis]) * inverse;
        start = std::max(start, std::min(one, other));
        end = std::min(end, std::max(one, other));
    }
    segment.start = start;
    segment.end = end;
    return segment.start < segment.end;
}

/// A free-flight sample: the first real collision along a ray.
struct FreeFlight {
    /// Null if there is no collision.
    const MediumSegment* segment = nullptr;
    float distance = infinity_f;
    /// The factor on the path's throughput. For a collision it includes the single-scattering albedo.
    Rgb weight = Rgb::all(1);
};

/// Samples a free flight through all the segments of a ray, by delta tracking (Woodcock et al. 1965) in grids. A hero
/// channel is chosen in proportion to `throughput`, and the channels are combined by MIS with the balance heuristic.
/// Both components of `u` are in [0, 1).
FreeFlight sample_free_flight(std::span<const MediumSegment> segments, const Rgb& throughput, Vec2f u);

inline Rgb each_decay(const Rgb& depth) { return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)}; }

/// A transmittance, stored as `share` * exp(-`depth`), where `depth` is an optical depth.
struct Transmittance {
    Rgb share = Rgb::all(1);
    Rgb depth;

    [[nodiscard]] Rgb value() const {
        return share * (depth.x == depth.y && depth.x == depth.z ? Rgb::all(std::exp(-depth.x)) : each_decay(depth));
    }
};

/// Multiplies `through` by the segment's transmittance up to `limit`. In a grid this is an estimate, by residual ratio
/// tracking (Novák et al. 2014).
void apply_transmittance(const MediumSegment& segment, float limit, Transmittance& through);

}  // namespace smear
