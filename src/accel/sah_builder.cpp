// A binary BVH is built first. Dynamic programming then collapses it into the eight-wide BVH whose nodes have the least
// total surface area (Ylitie, Karras and Laine 2017), which is proportional to the expected number of node visits.

#include "accel/sah_builder.hpp"

#include <tbb/parallel_for.h>
#include <tbb/parallel_invoke.h>

#include <algorithm>

#include "base/cancel.hpp"

namespace smear {
namespace {

/// Fewer items than these are not worth a task.
constexpr std::size_t parallel_subtree_items = 1024;
/// Below this binary depth, splits halve the count, so no binary tree is deeper than 36 + 27.
constexpr int deepest_heuristic_split = 36;
/// Below this depth, each wide node takes three whole binary levels, so no wide tree is deeper than 15 + 48 / 3.
constexpr int deepest_free_collapse = 15;
static_assert(deepest_free_collapse + 16 <= max_bvh_depth);

struct BinaryNode {
    Box3f box;
    std::uint32_t first = 0;
    std::uint32_t count = 0;
    /// Null for a leaf.
    std::array<const BinaryNode*, 2> children{};
    /// At index k - 1: how many of k slots in a wide node go to the first child, or 0 if this node is best kept in one
    /// slot.
    std::array<std::uint8_t, node_width> first_share{};
};

/// At index k - 1: the least total surface area of a subtree's wide nodes, if it may fill k slots of its parent.
using SlotCosts = std::array<float, node_width>;

class TopologyBuilder {
public:
    TopologyBuilder(Topology& topology, const BuildItem* first, std::uint32_t leaf_size, const FitsLeaf& fits_leaf)
        : topology_(topology), first_(first), leaf_size_(leaf_size), fits_leaf_(fits_leaf) {}

    SlotCosts grow(BinaryNode& node, const Cluster& cluster, int depth) {
        node = {cluster.bounds.box(), static_cast<std::uint32_t>(cluster.items.data() - first_),
                static_cast<std::uint32_t>(cluster.items.size())};
        if (fits_leaf_ ? fits_leaf_(cluster.items) : node.count <= leaf_size_) return {};
        const std::pair<Cluster, Cluster> parts =
            depth < deepest_heuristic_split ? divide(cluster, leaf_size_) : halve(cluster);
        std::array<BinaryNode, 2>& children = *pairs_.grow_by(1);
        node.children = {children.data(), &children[1]};
        SlotCosts first, second;
        const auto grow_first = [&] { first = grow(children[0], parts.first, depth + 1); };
        const auto grow_second = [&] { second = grow(children[1], parts.second, depth + 1); };
        if (node.count >= parallel_subtree_items) {
            throw_if_cancelled();
            tbb::parallel_invoke(grow_first, grow_second);
        } else {
            grow_first();
            grow_second();
        }
        return share_slots(node, first, second);
    }

    Ref collapse(const BinaryNode& source, int depth) {
        if (source.children[0] == nullptr) {
            const auto leaf = topology_.leaves.emplace_back(source.first, source.count);
            return make_ref(RefKind::triangles, {}, static_cast<std::size_t>(leaf - topology_.leaves.begin()));
        }
        Slots slots;
        spread_over(source, node_width, depth > deepest_free_collapse, slots);
        Node node;
        node.children.fill(no_ref);
        for (int i = 0; i < node_width; ++i)
            node.set_box(i, i < slots.count ? with_slack(slots.nodes[i]->box) : Box3f{});
        node.order_children();
        // A parent lies ahead of its children in memory.
        const auto place = topology_.nodes.grow_by(1);
        const auto collapse_child = [&](int i) { node.children[i] = collapse(*slots.nodes[i], depth + 1); };
        if (source.count >= 8 * parallel_subtree_items) {
            tbb::parallel_for(0, slots.count, collapse_child);
        } else {
            for (int i = 0; i < slots.count; ++i) collapse_child(i);
        }
        *place = node;
        return make_ref(RefKind::node, {}, static_cast<std::size_t>(place - topology_.nodes.begin()));
    }

private:
    struct Slots {
        std::array<const BinaryNode*, node_width> nodes{};
        int count = 0;
    };

    static SlotCosts share_slots(BinaryNode& node, const SlotCosts& first, const SlotCosts& second) {
        SlotCosts costs{};
        for (int slots = 2; slots <= node_width; ++slots) {
            float least = first[0] + second[slots - 2];
            int best = 1;
            for (int share = 2; share < slots; ++share) {
                const float cost = first[share - 1] + second[slots - share - 1];
                best = cost < least ? share : best;
                least = min(least, cost);
            }
            costs[slots - 1] = least;
            node.first_share[slots - 1] = static_cast<std::uint8_t>(best);
        }
        const float as_one_node = node.box.half_area() + costs.back();
        for (int slots = 1; slots < node_width; ++slots) {
            if (slots > 1 && costs[slots - 1] <= as_one_node) continue;
            costs[slots - 1] = as_one_node;
            node.first_share[slots - 1] = 0;
        }
        return costs;
    }

    static void spread_over(const BinaryNode& node, int slots, bool evenly, Slots& filled) {
        const int share = evenly && node.children[0] != nullptr ? slots / 2 : node.first_share[slots - 1];
        if (share == 0) {
            filled.nodes[filled.count++] = &node;
            return;
        }
        spread_over(*node.children[0], share, evenly, filled);
        spread_over(*node.children[1], slots - share, evenly, filled);
    }

    Topology& topology_;
    const BuildItem* first_;
    std::uint32_t leaf_size_;
    const FitsLeaf& fits_leaf_;
    tbb::concurrent_vector<std::array<BinaryNode, 2>> pairs_;
};

}  // namespace

Topology build_topology(std::span<BuildItem> items, std::uint32_t leaf_size, const FitsLeaf& fits_leaf) {
    Topology topology;
    if (items.empty()) return topology;
    TopologyBuilder builder(topology, items.data(), leaf_size, fits_leaf);
    BinaryNode root;
    builder.grow(root, Cluster::of(items), 1);
    topology.bounds = with_slack(root.box);
    topology.root = builder.collapse(root, 1);
    return topology;
}

}  // namespace smear
