#include "accel/curves/curve_leaves.hpp"

#include <tbb/parallel_invoke.h>

#include "base/cancel.hpp"

namespace smear {
namespace {

struct CurveCenter {
    Vec3f place;
    /// Its top bit is set once it is known to start a leaf.
    std::uint32_t primitive;
};

constexpr std::uint32_t starts_leaf = 1U << 31;

void split_centers(std::span<CurveCenter> centers, int depth) {
    // Large sets are cut in the middle of their bounds, which finds the gaps between clumps, and small ones by count.
    constexpr std::size_t leaf_size = wide_lane_count, most_cut_by_count = 8 * leaf_size, least_for_a_task = 4096;
    constexpr int deepest_spatial_cut = 64;
    if (centers.size() <= leaf_size) {
        std::ranges::sort(centers, {}, &CurveCenter::primitive);
        centers.front().primitive |= starts_leaf;
        return;
    }
    Box3f box;
    for (const CurveCenter& center : centers) box.grow(center.place);
    const Vec3f size = box.size();
    const int axis = size.x == max_of(size) ? 0 : size.y == max_of(size) ? 1 : 2;
    const auto along = [axis](const CurveCenter& center) { return center.place[axis]; };
    std::size_t count = 0;
    if (centers.size() > most_cut_by_count && depth < deepest_spatial_cut) {
        const float middle = box.center()[axis];
        count = std::partition(centers.begin(), centers.end(),
                               [&](const CurveCenter& center) { return along(center) < middle; }) -
                centers.begin();
    }
    if (count == 0 || count == centers.size()) {
        count = (centers.size() + leaf_size - 1) / leaf_size / 2 * leaf_size;
        std::ranges::nth_element(centers, centers.begin() + static_cast<std::ptrdiff_t>(count), {}, along);
    }
    const auto first = [&] { split_centers(centers.first(count), depth + 1); };
    const auto second = [&] { split_centers(centers.subspan(count), depth + 1); };
    if (centers.size() >= least_for_a_task) {
        throw_if_cancelled();
        return tbb::parallel_invoke(first, second);
    }
    first();
    second();
}

}  // namespace

std::vector<CurveIndices> group_into_leaves(const Curves& curves, const PosedCurves& posed) {
    std::vector<CurveCenter> centers;
    centers.reserve(curves.primitive_count());
    curves.for_each_primitive([&](std::uint32_t i) {
        centers.push_back({position_of(posed.point(i) + posed.point(i + curves.stride())), i});
    });
    split_centers(centers, 0);
    std::vector<CurveIndices> leaves;
    leaves.reserve(std::ranges::count_if(centers, [](const CurveCenter& own) { return own.primitive >= starts_leaf; }));
    std::size_t lane = 0;
    for (const CurveCenter& center : centers) {
        if (center.primitive >= starts_leaf) {
            leaves.emplace_back().primitives.fill(no_index);
            lane = 0;
        }
        leaves.back().primitives[lane++] = center.primitive & ~starts_leaf;
    }
    return leaves;
}

}  // namespace smear
