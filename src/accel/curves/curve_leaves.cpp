#include "accel/curves/curve_leaves.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <numeric>

#include "base/cancel.hpp"
#include "sampling/sampler.hpp"

namespace smear {
namespace {

struct CurveCenter {
    Vec3f place;
    /// Its top bit is set once it is known to start a leaf.
    std::uint32_t primitive;
    SegmentPart part;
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

Vec3f middle_of(const Curves& curves, const PosedCurves& posed, std::uint32_t primitive) {
    return position_of(posed.point(primitive) + posed.point(primitive + curves.stride())) * 0.5F;
}

/// The median width of the centres in a leaf of whole segments, as a sample of them shows it.
float leaf_spacing(const Curves& curves, const PosedCurves& posed) {
    const auto stride = static_cast<std::uint32_t>(std::clamp<std::size_t>(curves.primitive_count() / 4096, 1, 16));
    std::vector<CurveCenter> centers;
    curves.for_each_primitive([&](std::uint32_t i) {
        if (mix_bits(i) % stride == 0) centers.push_back({middle_of(curves, posed, i), i});
    });
    if (centers.size() <= wide_lane_count) return infinity_f;
    split_centers(centers, 0);
    std::vector<Box3f> boxes;
    for (const CurveCenter& center : centers)
        (center.primitive >= starts_leaf ? boxes.emplace_back() : boxes.back()).grow(center.place);
    const auto width = [](const Box3f& box) { return mean_of(box.size()); };
    const auto median = boxes.begin() + std::ssize(boxes) / 2;
    std::ranges::nth_element(boxes, median, {}, width);
    return width(*median) / std::cbrt(static_cast<float>(stride));
}

/// Parts should be about as long as leaves are wide, and so straight that their capsules are nearly as thin as they.
float parts_wanted(const CurveSegment& segment, float spacing) {
    const auto& [a, b, c, d] = segment.points;
    const Vec3f chord = position_of(d - a);
    const float span = length(chord), radius = max(a[3], d[3]),
                bulge = max(length(cross(position_of(b - a), chord)), length(cross(position_of(c - a), chord))) / span;
    return max(span / (spacing + 2 * radius) / 1.5F, 1.5F * sqrt(bulge / (radius + spacing / 200)));
}

/// How many parts each primitive enters in, in the order of `for_each_primitive`.
std::vector<std::uint8_t> count_parts(const Curves& curves, const PosedCurves& posed, std::size_t most_added) {
    std::vector<std::uint8_t> counts(curves.primitive_count(), 1);
    const float spacing = curves.form == CurveForm::points ? infinity_f : leaf_spacing(curves, posed);
    if (spacing == infinity_f) return counts;
    std::vector<float> wanted;
    wanted.reserve(counts.size());
    curves.for_each_primitive([&](std::uint32_t i) { wanted.push_back(parts_wanted(posed.segment(i), spacing)); });
    for (float granted = 1;; granted *= 0.8F) {
        std::ranges::transform(wanted, counts.begin(), [&](float own) -> std::uint8_t {
            own = own < infinity_f ? own * granted : 0;
            return own >= 2 ? std::bit_floor(static_cast<std::uint8_t>(min<float>(own, CurveSegment::pieces))) : 1;
        });
        if (std::accumulate(counts.begin(), counts.end(), std::size_t{0}) <= counts.size() + most_added) return counts;
    }
}

}  // namespace

CurveLeaves group_into_leaves(const Curves& curves, const PosedCurves& posed, std::size_t most_added) {
    const std::vector<std::uint8_t> counts = count_parts(curves, posed, most_added);
    std::vector<CurveCenter> centers;
    centers.reserve(std::accumulate(counts.begin(), counts.end(), std::size_t{0}));
    auto count = counts.begin();
    curves.for_each_primitive([&](std::uint32_t i) {
        const std::uint8_t parts = *count++;
        if (parts == 1) return centers.push_back({middle_of(curves, posed, i), i});
        const CurveSegment segment = posed.segment(i);
        for (SegmentPart part{parts}; part.number < 2 * parts; ++part.number)
            centers.push_back({position_of(segment.at(part.start() + part.length() / 2)), i, part});
    });
    split_centers(centers, 0);
    CurveLeaves leaves;
    leaves.indices.reserve(
        std::ranges::count_if(centers, [](const CurveCenter& own) { return own.primitive >= starts_leaf; }));
    leaves.parts.reserve(leaves.indices.capacity());
    std::size_t lane = 0;
    for (const CurveCenter& center : centers) {
        if (center.primitive >= starts_leaf) {
            leaves.indices.emplace_back().primitives.fill(no_index);
            leaves.parts.emplace_back();
            lane = 0;
        }
        leaves.parts.back()[lane] = center.part;
        leaves.indices.back().primitives[lane++] = center.primitive & ~starts_leaf;
    }
    tbb::parallel_for(std::size_t{0}, curves.form == CurveForm::points ? 0 : leaves.parts.size(), [&](std::size_t i) {
        leaves.indices[min(i + 1, leaves.indices.size() - 1)].prefetch_points(posed);
        const auto& primitives = leaves.indices[i].primitives;
        for (std::size_t k = 0; k < primitives.size() && primitives[k] != no_index; ++k)
            leaves.parts[i][k].drop_feet(posed.segment(primitives[k]));
    });
    return leaves;
}

}  // namespace smear
