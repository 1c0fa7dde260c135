#include "accel/deformation/time_slices.hpp"

#include <algorithm>
#include <cmath>

#include "base/cancel.hpp"
#include "geometry/placement.hpp"
#include "math/affine_parts.hpp"

namespace smear {
namespace {

/// Slices are added until no vertex deviates from linear motion by more than this fraction of a block's diagonal.
constexpr float wanted_stray = 0.05F;
/// The relative rounding error allowed between a vertex as traversal poses it and as the refit poses it.
constexpr float pose_roundings = 32 * float_rounding;

Vec3f column_of(const Rows16& matrix, int column) { return Placement16{matrix}.vector(3 * column); }

float stretch_of(const Rows16& matrix) {
    return static_cast<float>(spectral_norm_bound(
        {{column_of(matrix, 0).as<double>(), column_of(matrix, 1).as<double>(), column_of(matrix, 2).as<double>()}}));
}

/// A norm on 3x4 matrices: the greatest length of M p over all points p of the box.
ChordPath::Norm norm_over(const Box3f& box) {
    Vec3x8 corners{};
    for (int i = 0; i < lane_count; ++i) set_lane(corners, i, box.corner(i));
    return [corners](const Rows16& matrix) {
        const Basis8 axes{broadcast(column_of(matrix, 0)), broadcast(column_of(matrix, 1)),
                          broadcast(column_of(matrix, 2))};
        return -reduce_min(-length(axes.to_world(corners) + broadcast(column_of(matrix, 3))))[0];
    };
}

class Slicer {
public:
    Slicer(const SkinBvh& tree, std::span<const ChordPath> joints, std::span<const ChordPath> weights)
        : tree_(tree), joints_(joints), weights_(weights) {}

    struct Measured {
        TimeSlice slice;
        /// The deviation beyond the target, times the slice's duration. The slice with the most is split next.
        float excess = 0;
        /// The path that deviates most from linear motion.
        const ChordPath* worst = nullptr;
    };

    [[nodiscard]] Measured measure(float first, float last) const {
        Measured measured{{first, last}};
        TimeSlice& slice = measured.slice;
        float morph_reach = 0, morph_stray = 0, morph_change = 0, joint_stray = 0, worst_morph = 0;
        for (std::size_t i = 0; i < weights_.size(); ++i) {
            const float start = weights_[i].at(first)[0][0], end = weights_[i].at(last)[0][0],
                        reach = tree_.morph_reach()[i];
            const float stray = weights_[i].stray(first, last, [](const Rows16& gap) { return abs(gap[0][0]); });
            const float most = max(abs(start), abs(end)) + stray;
            slice.weights[0].push_back(start);
            slice.weights[1].push_back(end);
            slice.weight_strays.push_back(stray + pose_roundings * most);
            morph_reach += most * reach;
            morph_stray += stray * reach;
            morph_change += abs(end - start) * reach;
            if (stray * reach > worst_morph) measured.worst = &weights_[i];
            worst_morph = max(worst_morph, stray * reach);
        }
        const ChordPath* worst_joint = nullptr;
        for (std::size_t i = 0; i < joints_.size(); ++i) {
            const Box3f box = tree_.joints()[i].box.padded(morph_reach);
            const Rows16 start = joints_[i].at(first), end = joints_[i].at(last);
            const float stray = joints_[i].stray(first, last, norm_over(box)),
                        stretch = max(stretch_of(start), stretch_of(end));
            const float magnitude =
                2 * stretch * box.magnitude() + max(length(column_of(start, 3)), length(column_of(end, 3)));
            slice.joints[0].push_back(start);
            slice.joints[1].push_back(end);
            slice.joint_strays.push_back(stray + pose_roundings * (magnitude + stray));
            slice.stretch = max(slice.stretch, stretch);
            slice.stretch_of_change = max(slice.stretch_of_change, stretch_of({end[0] - start[0], end[1] - start[1]}));
            if (stray > joint_stray) worst_joint = &joints_[i];
            joint_stray = max(joint_stray, stray);
        }
        if (joint_stray >= slice.stretch * worst_morph) measured.worst = worst_joint;
        const float stray = joint_stray + slice.stretch * morph_stray + slice.stretch_of_change * morph_change / 4;
        measured.excess = (stray - wanted_stray * tree_.block_size() * slice.stretch) * (last - first);
        return measured;
    }

private:
    const SkinBvh& tree_;
    std::span<const ChordPath> joints_;
    std::span<const ChordPath> weights_;
};

}  // namespace

// Write a joint matrix as M = L + D and a morphed point as q = l + d, where L and l are linear in time and D and d are
// the deviations. Then M q = D q + L d + L l. The last term is quadratic in time, and leaves its chord by at most |L1 -
// L0| |l1 - l0| / 4.
Rows16 TimeSlice::strays(const SkinBlock& block) const {
    const auto of_half = [&](int half) {
        Float8 by_morphs = 0.0F, sum = 0.0F;
        for (std::size_t i = 0; i < block.morph_count; ++i) {
            const std::uint32_t morph = block.morphs()[i];
            const float amount =
                stretch * weight_strays[morph] + stretch_of_change * abs(weights[1][morph] - weights[0][morph]) / 4;
            if (amount > 0) by_morphs = mul_add(length(half_of(block.offsets(i), half)), amount, by_morphs);
        }
        for (std::size_t i = 0; i < block.joint_count; ++i)
            sum = mul_add(abs(Float16::load(&block.weights()[i]).half(half)),
                          by_morphs + joint_strays[block.joints()[i]], sum);
        return sum;
    };
    return {of_half(0), of_half(1)};
}

std::vector<TimeSlice> slice_shutter(const SkinBvh& tree, std::span<const ChordPath> joints,
                                     std::span<const ChordPath> weights, std::size_t most) {
    const Slicer slicer(tree, joints, weights);
    std::vector<Slicer::Measured> parts{slicer.measure(0, 1)};
    while (parts.size() < most) {
        throw_if_cancelled();
        const auto part = std::ranges::max_element(parts, {}, &Slicer::Measured::excess);
        if (!(part->excess > 0)) break;
        const float first = part->slice.first, last = part->slice.last,
                    middle = max((first + last) / 2, std::nextafter(first, last));
        // Split at a piece boundary if there is one, since only a split exactly at a jump or kink removes its error.
        const float cut = part->worst != nullptr ? part->worst->middle_start(first, last).value_or(middle) : middle;
        *part = slicer.measure(first, std::nextafter(cut, first));
        parts.insert(part + 1, slicer.measure(cut, last));
    }
    std::vector<TimeSlice> slices;
    slices.reserve(parts.size());
    for (Slicer::Measured& part : parts) slices.push_back(std::move(part.slice));
    return slices;
}

}  // namespace smear
