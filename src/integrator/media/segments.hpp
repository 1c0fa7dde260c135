#pragma once

#include <span>
#include <vector>

#include "accel/traversal.hpp"
#include "compile/volumes.hpp"
#include "integrator/surfaces.hpp"

#include "integrator/media/marcher.hpp"

namespace smear {

/// Finds the segments of rays that lie within media.
///
/// A ray is intersected with every medium boundary out to infinity. It starts inside those media that it leaves more
/// often than it enters, so paths need no medium stack.
class MediumSegments {
public:
    using Rays = MediumRays;
    void find(const Volumes& volumes, const Rays& given);

    [[nodiscard]] bool empty() const { return segments_.empty(); }
    [[nodiscard]] std::span<const MediumSegment> operator[](std::size_t ray) const {
        return {segments_.data() + firsts_[ray], segments_.data() + firsts_[ray + 1]};
    }
    /// Returns the transmittance over the first `distance` of a ray.
    [[nodiscard]] Transmittance through(std::size_t ray, float distance) const {
        Transmittance result;
        for (const MediumSegment& segment : (*this)[ray]) apply_transmittance(segment, distance, result);
        return result;
    }

private:
    struct Crossing {
        std::uint32_t ray;
        std::uint32_t volume;
        float distance;
        /// 1 on the way in, and -1 on the way out.
        int step;
    };

    void cross_boundaries(const Volumes& volumes, const Rays& given);
    void cross_unbounded(const Volumes& volumes, const Rays& given);
    /// Fills `sorted_` by ray, and leaves in `firsts_` where each one's crossings end.
    void sort_crossings(std::size_t rays);
    /// Makes segments from all the crossings of one ray with one volume, which are sorted by distance.
    void add_segments(const Volumes& volumes, const Rays& given, std::span<const Crossing> crossings);

    std::vector<Crossing> crossings_;
    std::vector<Crossing> sorted_;
    std::vector<MediumSegment> segments_;
    std::array<std::uint32_t, batch_capacity + 1> firsts_;

    MediumMarcher marcher_;
    Traversal traversal_;
    RayBatch rays_;
    /// For each of `rays_`, its index in the caller's batch.
    UintColumn sources_;
    SurfaceBatch surfaces_;
};

}  // namespace smear
