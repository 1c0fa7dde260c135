#pragma once

#include <span>

#include "math/exponential.hpp"

namespace smear {

/// A medium's coefficients at one point.
struct MediumPoint {
    Rgb sigma_t;
    Rgb sigma_s;
    float g = 0;
};

/// Eight slabs in a row along one ray.
struct SlabGroup {
    Rgb8 sigma_t;
    Rgb8 sigma_s;
    Rgb8 emission;
    Float8 g;
    /// The optical depth from the first slab of all to each one's start.
    Rgb8 depth;
    /// The integral over each slab of the transmittance from there.
    Rgb8 reach;

    /// Sets `depth` and `reach` from `sigma_t`, and returns the optical depth at its end.
    Rgb integrate(const Rgb& depth_before, float thickness);
};

/// A medium along part of one ray, as slabs of one thickness that are each homogeneous. Offsets are from the first one.
struct MediumSlabs {
    std::span<const SlabGroup> groups;
    float thickness = 0;

    [[nodiscard]] bool empty() const { return groups.empty(); }
    [[nodiscard]] MediumPoint at(float offset) const;
    [[nodiscard]] Rgb depth_at(float offset) const;
    /// The offset at which a channel's optical depth is reached, or infinity.
    [[nodiscard]] float offset_of(float depth, int channel) const;

    /// The integral of a coefficient times the transmittance.
    [[nodiscard]] Rgb total(Rgb8 SlabGroup::*coefficient) const;

    struct Choice {
        float offset = 0;
        /// The slab's part of the `total`, and the probability of choosing it, which is 0 if the total is.
        Rgb part;
        float probability = 0;
    };
    /// Chooses a slab in proportion to its part of that total.
    [[nodiscard]] Choice choose(Rgb8 SlabGroup::*coefficient, const Rgb& total, float u) const;

private:
    [[nodiscard]] std::size_t slab_at(float offset) const {
        return min(static_cast<std::size_t>(max(offset / thickness, 0.0F)), groups.size() * lane_count - 1);
    }
};

}  // namespace smear
