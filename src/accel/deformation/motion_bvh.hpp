#pragma once

#include <memory>

#include "accel/deformation/time_slices.hpp"

namespace smear {

/// A `SkinBvh` refitted to one time slice of the shutter, with node bounds that are interpolated linearly in time.
class MotionBvh {
public:
    MotionBvh() = default;
    MotionBvh(const SkinBvh& tree, const TimeSlice& slice);

    [[nodiscard]] const std::byte* memory() const { return reinterpret_cast<const std::byte*>(nodes_.get()); }
    /// `no_ref` while the mesh is scaled to nothing, or beyond what floats can trace.
    [[nodiscard]] Ref root() const { return root_; }
    /// The bounds over the whole slice.
    [[nodiscard]] const Box3f& bounds() const { return bounds_; }

private:
    std::unique_ptr<MotionNode[]> nodes_;
    Ref root_ = no_ref;
    Box3f bounds_;
};

/// As `SkinBvh::normalized_sah_cost`, in the pose at the start of a slice.
float sah_cost_at_start(const SkinBvh& tree, const TimeSlice& slice);

}  // namespace smear
