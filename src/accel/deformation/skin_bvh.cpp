#include "accel/deformation/skin_bvh.hpp"

#include <algorithm>
#include <new>
#include <numeric>
#include <tuple>

#include "accel/sah_builder.hpp"
#include "base/cancel.hpp"

namespace smear {
namespace {

Vec3f offset_in(const MorphTarget& morph, std::uint32_t vertex) {
    return morph.positions.empty() ? Vec3f{} : morph.positions[vertex];
}

bool move_alike(const Mesh& mesh, std::uint32_t a, std::uint32_t b) {
    const auto same = [](const Influence& x, const Influence& y) { return x.joint == y.joint && x.weight == y.weight; };
    return mesh.positions[a] == mesh.positions[b] &&
           std::ranges::equal(mesh.influences_on(a), mesh.influences_on(b), same) &&
           std::ranges::all_of(mesh.morphs,
                               [&](const MorphTarget& morph) { return offset_in(morph, a) == offset_in(morph, b); });
}

/// Maps each vertex to a representative with the same position, skin weights and morph offsets. Files duplicate
/// vertices at every UV seam and hard edge.
std::vector<std::uint32_t> weld(const Mesh& mesh) {
    std::vector<std::uint32_t> order(mesh.positions.size()), welded(order.size());
    std::iota(order.begin(), order.end(), 0U);
    std::ranges::sort(order, {}, [&](std::uint32_t i) {
        const Vec3f& p = mesh.positions[i];
        return std::tuple(p.x, p.y, p.z, i);
    });
    for (std::size_t i = 0; i < order.size(); ++i)
        welded[order[i]] = i > 0 && move_alike(mesh, order[i - 1], order[i]) ? welded[order[i - 1]] : order[i];
    return welded;
}

/// The distinct vertices of a few triangles.
struct BlockVertices {
    std::array<std::uint32_t, 3 * SkinBlock::width> numbers{};
    std::uint32_t count = 0;

    std::uint32_t lane_of(std::uint32_t vertex) {
        numbers[count] = vertex;
        const auto lane = static_cast<std::uint32_t>(std::ranges::find(numbers, vertex) - numbers.begin());
        count = max(count, lane + 1);
        return lane;
    }
    std::uint32_t operator[](int lane) const { return numbers[min<std::uint32_t>(lane, count - 1)]; }
};

}  // namespace

/// Appends blocks to a tree.
class SkinBvh::BlockWriter {
public:
    explicit BlockWriter(SkinBvh& tree) : tree_(tree), mesh_(*tree.mesh_), welded_(weld(mesh_)) {
        std::vector<Box3f> boxes;
        for (std::uint32_t vertex = 0; vertex < mesh_.positions.size(); ++vertex) {
            for (const auto& [joint, weight] : influences_on(vertex)) {
                if (weight == 0) continue;
                boxes.resize(max<std::size_t>(boxes.size(), joint + 1));
                boxes[joint].grow(mesh_.positions[vertex]);
            }
        }
        for (std::uint32_t joint = 0; joint < boxes.size(); ++joint) {
            used_number_.push_back(static_cast<std::uint32_t>(tree.joints_.size()));
            if (!boxes[joint].empty()) tree.joints_.push_back({joint, boxes[joint]});
        }
    }

    [[nodiscard]] bool fits(std::span<const BuildItem> items) const {
        if (items.size() > SkinBlock::width) return false;
        BlockVertices vertices;
        for (const BuildItem& item : items) {
            for (const std::uint32_t corner : mesh_.triangles[item.id()]) vertices.lane_of(welded_[corner]);
        }
        return vertices.count <= SkinBlock::width;
    }

    /// Returns the block's box at rest.
    Box3f add(std::span<BuildItem> items) {
        std::ranges::sort(items, {}, &BuildItem::id);
        const auto line = static_cast<std::uint32_t>(tree_.lines_.size());
        if (line > max_ref_payload) throw std::bad_alloc();
        tree_.blocks_.push_back(line);
        SkinBlock block{};
        BlockVertices vertices;
        for (const BuildItem& item : items) {
            const auto lane_of = [&](int k) { return vertices.lane_of(welded_[mesh_.triangles[item.id()][k]]); };
            tree_.places_[item.id()] = line * SkinBlock::width + block.triangle_count;
            block.add_triangle(item.id(), {lane_of(0), lane_of(1), lane_of(2)});
        }
        Box3f box;
        for (int lane = 0; lane < SkinBlock::width; ++lane) {
            for (int axis = 0; axis < 3; ++axis) block.vertices[axis][lane] = mesh_.positions[vertices[lane]][axis];
            box.grow(mesh_.positions[vertices[lane]]);
        }
        gather_joints(vertices);
        block.joint_count = static_cast<std::uint32_t>(numbers_.size());
        gather_morphs(vertices);
        block.morph_count = static_cast<std::uint32_t>(numbers_.size()) - block.joint_count;

        const std::size_t head_lines = SkinBlock::head_lines(numbers_.size());
        tree_.lines_.resize(line + head_lines + rows_.size());
        auto* bytes = reinterpret_cast<std::byte*>(&tree_.lines_[line]);
        new (bytes) SkinBlock(block);
        std::ranges::copy(std::as_bytes(std::span(numbers_)), bytes + SkinBlock::numbers_at * sizeof(std::uint32_t));
        std::ranges::copy(std::as_bytes(std::span(rows_)), bytes + head_lines * sizeof(Line));
        return box;
    }

private:
    [[nodiscard]] std::span<const Influence> influences_on(std::uint32_t vertex) const {
        static constexpr Influence whole{0, 1};
        return tree_.has_skin_ ? mesh_.influences_on(vertex) : std::span(&whole, 1);
    }

    void gather_joints(const BlockVertices& vertices) {
        numbers_.clear();
        rows_.clear();
        for (int lane = 0; lane < SkinBlock::width; ++lane) {
            for (const auto& [joint, weight] : influences_on(vertices[lane])) {
                if (weight == 0) continue;
                const auto term = std::ranges::lower_bound(numbers_, used_number_[joint]) - numbers_.begin();
                if (term == std::ssize(numbers_) || numbers_[term] != used_number_[joint]) {
                    numbers_.insert(numbers_.begin() + term, used_number_[joint]);
                    rows_.insert(rows_.begin() + term, SkinBlock::Line{});
                }
                rows_[term][lane] += weight;
            }
        }
    }

    void gather_morphs(const BlockVertices& vertices) {
        for (std::uint32_t morph = 0; morph < mesh_.morphs.size(); ++morph) {
            std::array<SkinBlock::Line, 3> offsets{};
            for (int lane = 0; lane < SkinBlock::width; ++lane) {
                const Vec3f offset = offset_in(mesh_.morphs[morph], vertices[lane]);
                for (int axis = 0; axis < 3; ++axis) offsets[axis][lane] = offset[axis];
            }
            if (offsets == decltype(offsets){}) continue;
            numbers_.push_back(morph);
            rows_.insert(rows_.end(), offsets.begin(), offsets.end());
        }
    }

    SkinBvh& tree_;
    const Mesh& mesh_;
    std::vector<std::uint32_t> welded_;
    /// Maps a joint's number in the mesh to its index in `SkinBvh::joints`.
    std::vector<std::uint32_t> used_number_;
    /// The indices and the rows of weights and offsets that follow the block being written.
    std::vector<std::uint32_t> numbers_;
    std::vector<SkinBlock::Line> rows_;
};

SkinBvh::SkinBvh(std::shared_ptr<const Mesh> mesh, bool has_skin, std::span<const Vec3f> positions)
    : mesh_(std::move(mesh)), has_skin_(has_skin), places_(mesh_->triangles.size()) {
    for (const MorphTarget& morph : mesh_->morphs) {
        float& reach = morph_reach_.emplace_back();
        for (const Vec3f& offset : morph.positions) reach = max(reach, length(offset));
    }
    std::vector<BuildItem> items(mesh_->triangles.size());
    double triangle_area = 0, box_area = 0, diagonals = 0;
    for (std::uint32_t i = 0; i < items.size(); ++i) {
        Box3f box;
        for (const std::uint32_t corner : mesh_->triangles[i]) box.grow(positions[corner]);
        items[i] = {box, i};
        triangle_area += box.half_area();
    }
    BlockWriter writer(*this);
    const Topology topology = build_topology(items, SkinBlock::usual_triangles,
                                             [&](std::span<const BuildItem> few) { return writer.fits(few); });

    // Blocks are written in node order, so that neighbours in space are neighbours in memory.
    const auto adopt = [&](Ref ref) {
        if (ref == no_ref) return ref;
        if (kind_of(ref) == RefKind::node) return make_ref(RefKind::motion_node, Level::mesh, payload_of(ref));
        const auto [first, count] = topology.leaves[payload_of(ref)];
        diagonals += length(writer.add(std::span(items).subspan(first, count)).size());
        return make_ref(RefKind::skin_block, Level::mesh, blocks_.size() - 1);
    };

    lines_.reserve(SkinBlock::usual_lines * topology.leaves.size());
    root_ = adopt(topology.root);
    for (const Node& node : topology.nodes) {
        throw_if_cancelled();
        std::array<Ref, node_width>& children = nodes_.emplace_back();
        for (int i = 0; i < node_width; ++i) {
            children[i] = adopt(node.children[i]);
            box_area += node.box(i).half_area();
        }
    }
    block_size_ = static_cast<float>(diagonals / static_cast<double>(blocks_.size()));
    normalized_sah_cost_ = triangle_area > 0 ? static_cast<float>(box_area / triangle_area) : 0;
}

}  // namespace smear
