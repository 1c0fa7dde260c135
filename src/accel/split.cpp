#include "accel/split.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>

#include "base/cancel.hpp"

namespace smear {
namespace {

constexpr int most_bins = 32;
/// Fewer items than these are not worth a task.
constexpr std::size_t parallel_binning_items = 32768;

class BinGrid {
public:
    using Indices = std::int32_t __attribute__((vector_size(16)));

    explicit BinGrid(const Cluster& cluster)
        : count(static_cast<int>(min<std::size_t>(most_bins, 4 + cluster.items.size() / 8))),
          low_(cluster.centers.low) {
        // Keeps the last centre inside the last bin, and the scale finite.
        constexpr float shrink = 0.999F, least_size = 1e-30F;
        const Float4 size = cluster.centers.high - low_;
        scale_ = size > least_size ? shrink * static_cast<float>(count) / size : Float4{};
    }
    [[nodiscard]] Indices bins_of(const BuildItem& item) const {
        return __builtin_convertvector((center_of(item) - low_) * scale_, Indices);
    }

    int count;

private:
    Float4 low_;
    Float4 scale_;
};

struct Bins {
    // A union leaves the bins past the grid's count unset: most clusters are small, and use few.
    union {
        std::array<std::array<Extent, 3>, most_bins> bounds;
    };
    std::array<std::array<std::uint32_t, 3>, most_bins> counts;

    explicit Bins(const BinGrid& grid) {
        std::fill_n(bounds.begin(), grid.count, std::array<Extent, 3>{});
        std::fill_n(counts.begin(), grid.count, std::array<std::uint32_t, 3>{});
    }
    void add(std::span<const BuildItem> items, const BinGrid& grid) {
        for (const BuildItem& item : items) {
            const BinGrid::Indices bins = grid.bins_of(item);
            for (int axis = 0; axis < 3; ++axis) {
                bounds[bins[axis]][axis].grow(item.low, item.high);
                ++counts[bins[axis]][axis];
            }
        }
    }
};

Bins fill_bins(std::span<const BuildItem> items, const BinGrid& grid) {
    Bins bins(grid);
    if (items.size() < parallel_binning_items) {
        bins.add(items, grid);
        return bins;
    }
    throw_if_cancelled();
    using Range = tbb::blocked_range<std::size_t>;
    return tbb::parallel_reduce(
        Range(0, items.size(), parallel_binning_items / 4), bins,
        [&](const Range& range, Bins part) {
            part.add(items.subspan(range.begin(), range.size()), grid);
            return part;
        },
        [&](Bins sum, const Bins& part) {
            for (int bin = 0; bin < grid.count; ++bin) {
                for (int axis = 0; axis < 3; ++axis) {
                    sum.bounds[bin][axis].grow(part.bounds[bin][axis]);
                    sum.counts[bin][axis] += part.counts[bin][axis];
                }
            }
            return sum;
        });
}

struct Split {
    int axis = -1;
    /// The first bin on the right.
    int bin = 0;
};

/// The SAH cost of a side is its area times ceil(count / leaf_size), since a SIMD leaf costs the same however full.
Split cheapest_split(const Bins& bins, int bin_count, std::size_t items, std::uint32_t leaf_size) {
    const int shift = std::countr_zero(leaf_size);
    const auto cost = [=](const Extent& side, std::uint32_t count) {
        return side.half_area() * static_cast<float>((count + leaf_size - 1) >> shift);
    };
    Split best;
    float least_cost = infinity_f;
    for (int axis = 0; axis < 3; ++axis) {
        std::array<float, most_bins> right_costs;
        Extent side;
        std::uint32_t count = 0;
        for (int bin = bin_count - 1; bin > 0; --bin) {
            side.grow(bins.bounds[bin][axis]);
            right_costs[bin] = cost(side, count += bins.counts[bin][axis]);
        }
        side = {};
        count = 0;
        for (int bin = 1; bin < bin_count; ++bin) {
            side.grow(bins.bounds[bin - 1][axis]);
            const float total = cost(side, count += bins.counts[bin - 1][axis]) + right_costs[bin];
            const bool better = (total < least_cost) & (count > 0) & (count < items);
            least_cost = better ? total : least_cost;
            best = better ? Split{axis, bin} : best;
        }
    }
    return best;
}

}  // namespace

std::pair<Cluster, Cluster> halve(const Cluster& cluster) {
    const std::size_t half = cluster.items.size() / 2;
    return {Cluster::of(cluster.items.first(half)), Cluster::of(cluster.items.subspan(half))};
}

std::pair<Cluster, Cluster> divide(const Cluster& cluster, std::uint32_t leaf_size) {
    const std::span<BuildItem> items = cluster.items;
    if (items.size() == 2) return halve(cluster);
    const BinGrid grid(cluster);
    const Split split = cheapest_split(fill_bins(items, grid), grid.count, items.size(), leaf_size);
    if (split.axis < 0) return halve(cluster);

    // Lomuto's partition, which swaps every item and so has no branch to mispredict.
    std::size_t left = 0;
    for (BuildItem& item : items) {
        const bool goes_left = grid.bins_of(item)[split.axis] < split.bin;
        std::swap(item, items[left]);
        left += goes_left ? 1 : 0;
    }
    return {Cluster::of(items.first(left)), Cluster::of(items.subspan(left))};
}

}  // namespace smear
