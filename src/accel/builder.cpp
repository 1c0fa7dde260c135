#include "accel/builder.hpp"

#include <tbb/blocked_range.h>
#include <tbb/parallel_for.h>
#include <tbb/parallel_reduce.h>

#include <algorithm>

#include "base/cancel.hpp"

namespace smear {
namespace {

constexpr int most_bins = 32;
/// Fewer items than these are not worth a task.
constexpr std::size_t parallel_subtree_items = 1024, parallel_binning_items = 32768;
/// Below this depth, splits halve the count. Ten such levels hold more items than a ref can number.
constexpr int deepest_heuristic_level = max_tree_depth - 10;

struct Extent {
    Float4 low = infinity_f - Float4{};
    Float4 high = -infinity_f - Float4{};

    void grow(Float4 other_low, Float4 other_high) {
        low = min(low, other_low);
        high = max(high, other_high);
    }
    void grow(const Extent& other) { grow(other.low, other.high); }
    [[nodiscard]] Box3f box() const { return {{low[0], low[1], low[2]}, {high[0], high[1], high[2]}}; }
    [[nodiscard]] float half_area() const {
        const Float4 d = high - low;
        return d[0] * (d[1] + d[2]) + d[1] * d[2];
    }
};

/// Twice the centre, which sorts the same.
Float4 center_of(const BuildItem& item) { return item.low + item.high; }

struct Cluster {
    std::span<BuildItem> items;
    Extent bounds;
    Extent centers;

    void include(const BuildItem& item) {
        bounds.grow(item.low, item.high);
        centers.grow(center_of(item), center_of(item));
    }
    static Cluster of(std::span<BuildItem> items) {
        Cluster cluster{items};
        for (const BuildItem& item : items) cluster.include(item);
        return cluster;
    }
};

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

/// A leaf costs the same however full it is, so items are counted in whole leaves.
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

void order_children(Node& node) {
    const auto centers = [&](int axis) {
        return Float8::load(&node.planes[2 * axis]) + Float8::load(&node.planes[2 * axis + 1]);
    };
    node.order = {};
    for (unsigned octant = 0; octant < 4; ++octant) {
        const Float8 along = centers(0) * ((octant & 1) != 0 ? -1.0F : 1.0F) +
                             centers(1) * ((octant & 2) != 0 ? -1.0F : 1.0F) + centers(2);
        // The centre of an unused child is NaN.
        const Float8 depth = max(along, -infinity_f);
        for (unsigned child = 0; child < lane_count; ++child) {
            const Float8 own = depth[static_cast<int>(child)];
            const int farther =
                std::popcount(lanes_of(depth > own) | (lanes_of(equal(depth, own)) & ((1U << child) - 1)));
            node.order[farther] |= child << 3 * octant;
            node.order[lane_count - 1 - farther] |= child << 3 * (7 - octant);
        }
    }
}

class TopologyBuilder {
public:
    TopologyBuilder(Topology& topology, const BuildItem* first, std::uint32_t leaf_size)
        : topology_(topology), first_(first), leaf_size_(leaf_size) {}

    Ref build(const Cluster& cluster, int depth) {
        if (cluster.items.size() <= leaf_size_) {
            const auto leaf = topology_.leaves.emplace_back(cluster.items.data() - first_, cluster.items.size());
            return make_ref(RefKind::triangles, {}, static_cast<std::size_t>(leaf - topology_.leaves.begin()));
        }
        std::array<Cluster, lane_count> children{cluster};
        const int count = spread_out(children, depth >= deepest_heuristic_level);

        Node node;
        node.children.fill(no_ref);
        for (int i = 0; i < lane_count; ++i) node.set_box(i, with_slack(children[i].bounds.box()));
        order_children(node);
        // A parent lies ahead of its children in memory.
        const auto place = topology_.nodes.grow_by(1);
        const auto build_child = [&](int i) { node.children[i] = build(children[i], depth + 1); };
        if (cluster.items.size() >= parallel_subtree_items) {
            throw_if_cancelled();
            tbb::parallel_for(0, count, build_child);
        } else {
            for (int i = 0; i < count; ++i) build_child(i);
        }
        *place = node;
        return make_ref(RefKind::node, {}, static_cast<std::size_t>(place - topology_.nodes.begin()));
    }

private:
    /// Splits the largest child until there are eight or all are leaves, and returns how many there are.
    int spread_out(std::array<Cluster, lane_count>& children, bool by_count) const {
        const auto size = [&](const Cluster& child) {
            if (child.items.size() <= leaf_size_) return -1.0F;
            return by_count ? static_cast<float>(child.items.size()) : child.bounds.half_area();
        };
        int count = 1;
        for (; count < lane_count; ++count) {
            Cluster& largest = *std::ranges::max_element(children.begin(), children.begin() + count, {}, size);
            if (largest.items.size() <= leaf_size_) break;
            std::tie(largest, children[count]) = by_count ? halve(largest) : divide(largest, leaf_size_);
        }
        return count;
    }

    Topology& topology_;
    const BuildItem* first_;
    std::uint32_t leaf_size_;
};

}  // namespace

Topology build_topology(std::span<BuildItem> items, std::uint32_t leaf_size) {
    Topology topology;
    if (items.empty()) return topology;
    const Cluster all = Cluster::of(items);
    topology.bounds = with_slack(all.bounds.box());
    topology.root = TopologyBuilder(topology, items.data(), leaf_size).build(all, 1);
    return topology;
}

}  // namespace smear
