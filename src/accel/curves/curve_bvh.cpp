#include "accel/curves/curve_bvh.hpp"

#include <tbb/parallel_for.h>

#include "accel/curves/curve_leaves.hpp"
#include "accel/sah_builder.hpp"
#include "base/cancel.hpp"

namespace smear {
namespace {

/// The nodes over the leaves. A parent comes before its children.
std::vector<Node> nodes_over(std::span<const Box3f> leaves) {
    std::vector<BuildItem> items(leaves.size());
    for (std::uint32_t i = 0; i < items.size(); ++i) items[i] = {leaves[i], i};
    const Topology topology = build_topology(items, 1);
    std::vector<Node> nodes(topology.nodes.begin(), topology.nodes.end());
    if (nodes.empty()) {
        nodes.emplace_back().children.fill(no_ref);
        nodes[0].children[0] = topology.root;
    }
    for (Node& node : nodes) {
        for (Ref& child : node.children) {
            if (kind_of(child) == RefKind::triangles)
                child =
                    make_ref(RefKind::curve_block, Level::mesh, items[topology.leaves[payload_of(child)].first].id());
            if (kind_of(child) == RefKind::node) child = make_ref(RefKind::node, Level::mesh, payload_of(child));
        }
    }
    return nodes;
}

void refit(std::span<Node> nodes, std::span<const Box3f> leaves) {
    std::vector<Box3f> boxes(nodes.size());
    for (std::size_t i = nodes.size(); i-- > 0;) {
        for (int k = 0; k < node_width; ++k) {
            const Ref child = nodes[i].children[k];
            const Box3f box = child == no_ref                   ? Box3f{}
                              : kind_of(child) == RefKind::node ? boxes[payload_of(child)]
                                                                : with_slack(leaves[payload_of(child)]);
            nodes[i].set_box(k, box);
            boxes[i].grow(box);
        }
        nodes[i].order_children();
    }
}

/// Takes `nodes` from where they are to the bounds `leaves`, and returns that motion.
std::vector<MotionNode> move_nodes(std::span<Node> nodes, std::span<const Box3f> leaves) {
    std::vector<MotionNode> moving(nodes.size());
    for (std::size_t i = 0; i < nodes.size(); ++i) moving[i].at_start = nodes[i];
    refit(nodes, leaves);
    for (std::size_t i = 0; i < nodes.size(); ++i) {
        for (std::size_t plane = 0; plane < nodes[i].planes.size(); ++plane) {
            const Float8 start = Float8::load(&moving[i].at_start.planes[plane]);
            select(is_finite(start), Float8::load(&nodes[i].planes[plane]) - start, 0.0F)
                .store(&moving[i].shifts[plane]);
        }
        for (Ref& child : moving[i].at_start.children) {
            if (kind_of(child) == RefKind::node) child = make_ref(RefKind::motion_node, Level::mesh, payload_of(child));
        }
    }
    return moving;
}

}  // namespace

std::vector<Box3f> CurveBvh::add_blocks(std::span<const SegmentParts> parts, const PosedCurves& posed) {
    throw_if_cancelled();
    std::vector<Box3f> boxes(leaves_.size());
    CapsuleBlock* blocks = blocks_.emplace_back(std::make_unique_for_overwrite<CapsuleBlock[]>(boxes.size())).get();
    tbb::parallel_for(std::size_t{0}, boxes.size(), [&](std::size_t i) {
        leaves_[min(i + 1, leaves_.size() - 1)].prefetch_points(posed);
        boxes[i] = blocks[i].fit(leaves_[i], parts[i], posed);
    });
    return boxes;
}

CurveBvh::CurveBvh(std::shared_ptr<const Curves> curves, std::vector<Leg> legs)
    : curves_(std::move(curves)), legs_(std::move(legs)) {
    if (legs_.empty() || curves_->primitive_count() == 0) return;
    const auto posed = [this](const Leg& leg, float share) { return curves_->between(*leg.from, *leg.to, share); };
    const Leg& middle = *std::ranges::lower_bound(legs_, (legs_.front().first + legs_.back().last) / 2, {}, &Leg::last);
    const bool is_still = legs_.size() == 1 && (middle.from == middle.to || middle.first_share == middle.last_share);
    const PosedCurves midway = posed(middle, (middle.first_share + middle.last_share) / 2);
    // A part of a deforming segment takes memory for each pose, so there are fewer of those.
    constexpr std::size_t always_allowed = 1 << 18, never_exceeded = 1 << 24;
    const std::size_t count = curves_->primitive_count();
    CurveLeaves grouped = group_into_leaves(
        *curves_, midway, std::clamp(is_still ? 3 * count : count / 3, always_allowed, never_exceeded));
    leaves_ = std::move(grouped.indices);
    std::vector<Box3f> boxes = add_blocks(grouped.parts, midway);
    if (!is_still) blocks_.clear();
    std::vector<Node> nodes = nodes_over(boxes);
    if (!is_still) boxes = add_blocks(grouped.parts, posed(legs_.front(), legs_.front().first_share));
    refit(nodes, boxes);

    std::array<Box3f, node_width> hull;
    const auto grow_hull = [&] {
        for (int k = 0; k < node_width; ++k) hull[k].grow(nodes[0].box(k));
    };
    grow_hull();
    for (const Leg& leg : legs_) {
        Slice& slice =
            slices_.emplace_back(Slice{{leg.first, leg.last},
                                       posed(leg, leg.first_share),
                                       leg.last_share - leg.first_share,
                                       make_ref(is_still ? RefKind::node : RefKind::motion_node, Level::mesh),
                                       reinterpret_cast<const std::byte*>(nodes.data()),
                                       leaves_.data(),
                                       {blocks_.back().get(), blocks_.back().get()}});
        if (is_still) continue;
        moving_nodes_.push_back(move_nodes(nodes, add_blocks(grouped.parts, posed(leg, leg.last_share))));
        slice.nodes = reinterpret_cast<const std::byte*>(moving_nodes_.back().data());
        slice.blocks[1] = blocks_.back().get();
        grow_hull();
    }
    hull_ = BoxHull(std::span(hull.begin(), std::remove_if(hull.begin(), hull.end(), std::mem_fn(&Box3f::empty))));
    if (is_still) still_nodes_ = std::move(nodes);
}

}  // namespace smear
