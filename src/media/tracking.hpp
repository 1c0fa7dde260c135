#pragma once

#include <span>

#include "media/density_grid.hpp"

namespace smear {

/// A part of one ray that lies within one medium. Distances are in scene units from the ray's origin.
struct MediumSegment {
    MediumSegment(float from, float to, std::uint32_t volume_number, std::uint32_t own_seed)
        : start(from), end(to), volume(volume_number), seed(own_seed) {}

    float start;
    float end;
    std::uint32_t volume;
    /// Its random numbers come from this alone, so that a walk along it can be repeated.
    std::uint32_t seed;
    /// At a density of 1.
    Rgb sigma_t;
    Rgb sigma_s;
    Rgb emission;
    float g = 0;

    /// Null if the density is 1 everywhere.
    const DensityGrid* grid = nullptr;
    const Cells<ValueRange>* ranges = nullptr;
    /// The ray from `start` on, in voxels, and the time as `DensityGrid::at` takes it.
    Vec3f origin;
    Vec3f direction;
    float lag = 0;

    [[nodiscard]] bool is_grey() const { return sigma_t.x == sigma_t.y && sigma_t.x == sigma_t.z; }
    [[nodiscard]] float density_at(float distance) const {
        return grid != nullptr ? grid->at(mul_add(direction, distance - start, origin), lag) : 1;
    }
};

/// Narrows a stretch to where its ray is within a box. False if nothing is left.
SMEAR_INLINE bool clip(const Box3f& box, const Vec3f& origin, const Vec3f& direction, MediumSegment& segment) {
    float start = segment.start, end = segment.end;
#pragma GCC unroll 3
    for (int axis = 0; axis < 3; ++axis) {
        // A ray that runs within a face gives NaN, which these ignore.
        const float inverse = 1 / direction[axis], one = (box.low[axis] - origin[axis]) * inverse,
                    other = (box.high[axis] - origin[axis]) * inverse;
        start = std::max(start, std::min(one, other));
        end = std::min(end, std::max(one, other));
    }
    segment.start = start;
    segment.end = end;
    return segment.start < segment.end;
}

/// Where light that flies along a ray first collides.
struct Flight {
    /// Null if it gets through.
    const MediumSegment* segment = nullptr;
    float distance = infinity_f;
    /// For its throughput, with the albedo of a collision.
    Rgb weight = Rgb::all(1);
};

/// Flies through all the stretches of a ray by delta tracking (Woodcock et al. 1965). One channel leads, which is
/// chosen by `throughput`, and the balance heuristic weights them all. Both of `u` are in [0, 1).
Flight fly(std::span<const MediumSegment> segments, const Rgb& throughput, Vec2f u);

inline Rgb each_decay(const Rgb& depth) { return {std::exp(-depth.x), std::exp(-depth.y), std::exp(-depth.z)}; }

/// The share of light that gets through is `share` times e to the power of minus `depth`.
struct Transmittance {
    Rgb share = Rgb::all(1);
    Rgb depth;

    [[nodiscard]] Rgb value() const {
        return share * (depth.x == depth.y && depth.x == depth.z ? Rgb::all(std::exp(-depth.x)) : each_decay(depth));
    }
};

/// Dims it by a stretch up to `limit`. For a grid it is an estimate, by residual ratio tracking (Novák et al. 2014).
void dim(const MediumSegment& segment, float limit, Transmittance& through);

}  // namespace smear
