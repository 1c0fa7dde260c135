#pragma once

#include "accel/box_hull.hpp"
#include "accel/curves/curve_block.hpp"

namespace smear {

/// The BLAS of curves or points over one shutter, in object space. It has one topology, which is refitted for each
/// interval between two poses.
class CurveBvh {
public:
    /// From the shutter time `first` to `last`, the curves go from one share of the way between two poses to another.
    struct Leg {
        float first = 0;
        float last = 1;
        std::shared_ptr<const CurvePose> from;
        std::shared_ptr<const CurvePose> to;
        float first_share = 0;
        float last_share = 0;
    };

    struct Slice {
        NodeTimes times;
        /// At the slice's start. Its share grows by `growth` until the end.
        PosedCurves curves;
        float growth = 0;
        /// `no_ref` while the curves are absent.
        Ref root = no_ref;
        const std::byte* nodes = nullptr;
        const CurveIndices* leaves = nullptr;
        /// By leaf, at the two ends of the slice. They are the same if nothing moves.
        std::array<const CapsuleBlock*, 2> blocks{};

        SMEAR_INLINE PosedCurves posed(float share) const {
            PosedCurves own = curves;
            own.share += growth * share;
            return own;
        }
    };

    /// Each leg starts in the time and the pose that the one before ends in. There may be none.
    CurveBvh(std::shared_ptr<const Curves> curves, std::vector<Leg> legs);

    [[nodiscard]] const Curves& curves() const { return *curves_; }
    [[nodiscard]] const BoxHull& hull() const { return hull_; }
    [[nodiscard]] bool moves() const { return !moving_nodes_.empty(); }

    /// A slice with no root if the curves are absent then.
    SMEAR_INLINE const Slice& slice_at(float time) const {
        if (slices_.empty() || time < slices_.front().times.first || time > slices_.back().times.last) return absent_;
        return *std::ranges::lower_bound(slices_, time, {}, [](const Slice& slice) { return slice.times.last; });
    }
    /// The curves must be present then.
    SMEAR_INLINE PosedCurves posed_at(float time) const {
        const Slice& slice = slice_at(time);
        return slice.posed(slice.times.share_at(time));
    }

private:
    /// Fits a block for each leaf, and returns their bounds.
    std::vector<Box3f> add_blocks(std::span<const SegmentParts> parts, const PosedCurves& posed);

    std::shared_ptr<const Curves> curves_;
    std::vector<Leg> legs_;
    std::vector<CurveIndices> leaves_;
    std::vector<std::unique_ptr<CapsuleBlock[]>> blocks_;
    std::vector<Node> still_nodes_;
    std::vector<std::vector<MotionNode>> moving_nodes_;
    std::vector<Slice> slices_;
    Slice absent_;
    BoxHull hull_{std::span<const Box3f>()};
};

}  // namespace smear
