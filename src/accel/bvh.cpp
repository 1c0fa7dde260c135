#include "accel/bvh.hpp"

#include <sys/mman.h>
#include <tbb/parallel_for.h>

#include <algorithm>
#include <new>

#include "accel/sah_builder.hpp"

namespace smear {
namespace {

/// Calls `visit` with 0 to `count` - 1, on several threads if there are many.
template <class Visit>
void for_each_index(std::size_t count, Visit visit) {
    constexpr std::size_t grain = 2048;
    const auto run = [&](const tbb::blocked_range<std::size_t>& range) {
        for (std::size_t i = range.begin(); i < range.end(); ++i) visit(i);
    };
    if (count <= grain) return run({0, count});
    tbb::parallel_for(tbb::blocked_range<std::size_t>(0, count, grain), run);
}

/// Traversal accesses a large BVH at random, so huge pages avoid most TLB misses. A small BVH does not repay the time
/// that it takes to clear them.
std::byte* allocate_bvh(std::size_t bytes) {
    constexpr std::size_t huge_page = std::size_t{2} << 20, least_huge_pages = 8;
    if (bytes / sizeof(Node) > max_ref_payload) throw std::bad_alloc();
    const std::size_t alignment = bytes >= least_huge_pages * huge_page ? huge_page : cache_line_bytes;
    bytes = (bytes / alignment + 1) * alignment;
    void* memory = std::aligned_alloc(alignment, bytes);
    if (memory == nullptr) throw std::bad_alloc();
#ifdef MADV_HUGEPAGE
    if (alignment == huge_page) ::madvise(memory, bytes, MADV_HUGEPAGE);
#endif
    return static_cast<std::byte*>(memory);
}

/// Packs triangles into a `TriangleBlock`, storing each shared vertex once.
class BlockMaker {
public:
    /// Adds up to `TriangleBlock::width` triangles, and returns whether their vertices fit.
    bool add(std::span<const BuildItem> items, const Bvh::TriangleAt& triangle) {
        for (const BuildItem& item : items) {
            const auto [a, b, c] = triangle(item.id());
            const std::array lanes{lane_for(a), lane_for(b), lane_for(c)};
            if (vertex_count_ > TriangleBlock::width) return false;
            block_.add_triangle(item.id(), lanes);
        }
        return true;
    }
    [[nodiscard]] const TriangleBlock& block() const { return block_; }

private:
    std::uint32_t lane_for(const Vec3f& vertex) {
        const std::uint32_t lane = min<std::uint32_t>(
            vertex_count_, std::countr_zero(places(vertex, 0) & places(vertex, 1) & places(vertex, 2)));
        if (lane < vertex_count_) return lane;
        for (int axis = 0; lane < TriangleBlock::width && axis < 3; ++axis) block_.vertices[axis][lane] = vertex[axis];
        return vertex_count_++;
    }
    SMEAR_INLINE unsigned places(const Vec3f& vertex, int axis) const {
        return places_of(std::bit_cast<std::uint32_t>(vertex[axis]), &block_.vertices[axis]);
    }

    TriangleBlock block_{};
    std::uint32_t vertex_count_ = 0;
};

}  // namespace

template <class Shape, class LeafRef>
Bvh::Bvh(const Shape& topology, Level level, std::size_t leaf_bytes, LeafRef leaf_ref)
    : memory_(allocate_bvh(topology.nodes.size() * sizeof(Node) + leaf_bytes)), bounds_(topology.bounds) {
    const auto final_ref = [&](Ref ref) {
        if (kind_of(ref) == RefKind::triangles) return leaf_ref(payload_of(ref));
        return ref == no_ref ? ref : make_ref(RefKind::node, level, payload_of(ref));
    };
    root_ = final_ref(topology.root);
    for_each_index(topology.nodes.size(), [&](std::size_t i) {
        Node* node = new (memory_.get() + i * sizeof(Node)) Node(topology.nodes[i]);
        std::ranges::transform(node->children, node->children.begin(), final_ref);
    });
}

Bvh Bvh::over_triangles(std::size_t count, const TriangleAt& triangle, Level level,
                        std::span<const std::uint32_t> left_out) {
    std::vector<BuildItem> items(count);
    for_each_index(count, [&](std::size_t i) {
        Box3f box;
        for (const Vec3f& corner : triangle(static_cast<std::uint32_t>(i))) box.grow(corner);
        items[i] = {box, static_cast<std::uint32_t>(i)};
    });
    for (std::size_t i = left_out.size(); i-- > 0; items.pop_back()) items[left_out[i]] = items.back();
    Topology topology = build_topology(items, TriangleBlock::usual_triangles, [&](std::span<const BuildItem> few) {
        return few.size() * 3 <= TriangleBlock::width ||
               (few.size() <= TriangleBlock::width && BlockMaker().add(few, triangle));
    });
    const std::size_t first_leaf = topology.nodes.size() * sizeof(Node) / sizeof(TriangleBlock) + 1;
    Bvh tree(topology, level, (topology.leaves.size() + 1) * sizeof(TriangleBlock),
             [&](std::size_t leaf) { return make_ref(RefKind::triangles, level, first_leaf + leaf); });
    topology.nodes = {};
    for_each_index(topology.leaves.size(), [&](std::size_t leaf) {
        const auto [first, size] = topology.leaves[leaf];
        const std::span<BuildItem> own = std::span(items).subspan(first, size);
        std::ranges::sort(own, {}, &BuildItem::id);
        BlockMaker maker;
        maker.add(own, triangle);
        new (tree.memory_.get() + (first_leaf + leaf) * sizeof(TriangleBlock)) TriangleBlock(maker.block());
    });
    return tree;
}

Bvh Bvh::over_members(std::span<const Member> members, Level level) {
    std::vector<BuildItem> items;
    items.reserve(members.size());
    for (const Member& member : members) {
        if (!member.box.empty()) items.emplace_back(member.box, member.ref);
    }
    const Topology topology = build_topology(items, 1);
    return {topology, level, 0, [&](std::size_t leaf) { return items[topology.leaves[leaf].first].id(); }};
}

}  // namespace smear
