#include "accel/deformation/motion_bvh.hpp"

#include <tbb/parallel_for.h>
#include <algorithm>

#include "accel/box_hull.hpp"

namespace smear {
namespace {

/// An AABB in one SIMD vector: low and negated high for X, then for Y and Z. The lane-wise minimum is the union.
using BoxRow = Float8;
/// At the start and at the end of a slice.
using BoxRows = std::array<BoxRow, 2>;

SMEAR_INLINE BoxRow least_row(const std::array<Float8, lane_count>& rows) {
    return min(min(min(rows[0], rows[1]), min(rows[2], rows[3])), min(min(rows[4], rows[5]), min(rows[6], rows[7])));
}

SMEAR_INLINE BoxRow row_around(const Vec3x16& points, const Rows16& pads) {
    const Vec3x16 pad = Vec3x16::all(Float16::load(&pads)), low = points - pad, high = points + pad;
    const Vec3x8 least = min_each(half_of(low, 0), half_of(low, 1)),
                 most = max_each(half_of(high, 0), half_of(high, 1));
    return least_row(transpose({least.x, -most.x, least.y, -most.y, least.z, -most.z, 0.0F, 0.0F}));
}

Box3f box_of_row(BoxRow row) { return {{row[0], row[2], row[4]}, {-row[1], -row[3], -row[5]}}; }

/// The refitted bounds of a BVH's leaves and nodes.
class FittedRows {
public:
    explicit FittedRows(const SkinBvh& tree) : blocks(tree.blocks().size()), nodes(tree.nodes().size()) {}

    [[nodiscard]] const BoxRows& of(Ref ref) const {
        static const BoxRows none{infinity_f, infinity_f};
        return ref == no_ref ? none : (kind_of(ref) == RefKind::skin_block ? blocks : nodes)[payload_of(ref)];
    }
    [[nodiscard]] std::array<Float8, lane_count> of(const std::array<Ref, node_width>& children, int end) const {
        std::array<Float8, lane_count> rows;
        for (int i = 0; i < node_width; ++i) rows[i] = of(children[i])[end];
        return rows;
    }

    std::vector<BoxRows> blocks;
    std::vector<BoxRows> nodes;
};

}  // namespace

MotionBvh::MotionBvh(const SkinBvh& tree, const TimeSlice& slice) {
    if (!(slice.stretch > 0) && std::ranges::all_of(slice.joint_strays, [](float stray) { return stray == 0; })) return;
    FittedRows rows(tree);
    constexpr std::size_t grain = 512;
    tbb::parallel_for(
        tbb::blocked_range<std::size_t>(0, rows.blocks.size(), grain),
        [&](const tbb::blocked_range<std::size_t>& range) {
            for (std::size_t i = range.begin(); i < range.end(); ++i) {
                const SkinBlock& block = tree.block_at(tree.blocks()[i]);
                const Rows16 pad = slice.strays(block);
                rows.blocks[i] = {row_around(slice.vertices(block, 0), pad), row_around(slice.vertices(block, 1), pad)};
            }
        });

    const auto in_memory = [&](Ref ref) {
        if (ref == no_ref) return ref;
        return make_ref(kind_of(ref), Level::mesh,
                        kind_of(ref) == RefKind::skin_block ? tree.blocks()[payload_of(ref)] : payload_of(ref));
    };
    nodes_ = std::make_unique_for_overwrite<MotionNode[]>(rows.nodes.size());
    for (std::size_t i = rows.nodes.size(); i-- > 0;) {
        const std::array<Float8, lane_count> first = rows.of(tree.nodes()[i], 0), last = rows.of(tree.nodes()[i], 1);
        rows.nodes[i] = {least_row(first), least_row(last)};
        MotionNode& node = nodes_[i];
        const std::array<Float8, lane_count> starts = transpose(first), ends = transpose(last);
        for (std::size_t plane = 0; plane < node.shifts.size(); ++plane) {
            const float sign = plane % 2 == 0 ? 1 : -1;
            (starts[plane] * sign).store(&node.at_start.planes[plane]);
            select(is_finite(starts[plane]), (ends[plane] - starts[plane]) * sign, 0.0F).store(&node.shifts[plane]);
        }
        std::ranges::transform(tree.nodes()[i], node.at_start.children.begin(), in_memory);
        node.at_start.order_children();
    }
    const Box3f bounds = box_of_row(min(rows.of(tree.root())[0], rows.of(tree.root())[1]));
    if (bounds.empty() || !(bounds.magnitude() < farthest_traced)) return;
    bounds_ = bounds;
    root_ = in_memory(tree.root());
}

float sah_cost_at_start(const SkinBvh& tree, const TimeSlice& slice) {
    FittedRows rows(tree);
    double triangle_area = 0, box_area = 0;
    for (std::size_t i = 0; i < rows.blocks.size(); ++i) {
        const SkinBlock& block = tree.block_at(tree.blocks()[i]);
        const Vec3x16 vertices = slice.vertices(block, 0);
        rows.blocks[i][0] = row_around(vertices, {0.0F, 0.0F});
        const auto lines = std::bit_cast<std::array<SkinBlock::Line, 3>>(vertices);
        for (int number = 0; number < static_cast<int>(block.triangle_count); ++number) {
            const auto [a, b, c] = block.triangle(number, [&](int k) { return lines[k].data(); });
            triangle_area += Box3f{min_each(a, min_each(b, c)), max_each(a, max_each(b, c))}.half_area();
        }
    }
    for (std::size_t i = rows.nodes.size(); i-- > 0;) {
        const std::array<Float8, lane_count> children = rows.of(tree.nodes()[i], 0);
        rows.nodes[i][0] = least_row(children);
        for (const BoxRow& child : children) box_area += box_of_row(child).half_area();
    }
    return triangle_area > 0 ? static_cast<float>(box_area / triangle_area) : 0;
}

}  // namespace smear
