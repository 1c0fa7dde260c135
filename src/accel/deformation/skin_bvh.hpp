#pragma once

#include <memory>
#include <span>
#include <vector>

#include "accel/deformation/skin_block.hpp"
#include "accel/nodes.hpp"
#include "geometry/mesh.hpp"

namespace smear {

/// The part of a deforming mesh's BVH that lasts from frame to frame: its topology and its rest-pose leaves. A
/// `MotionBvh` refits it. A mesh with no skin is bound to a single joint with weight 1.
class SkinBvh {
public:
    /// Builds the topology by the SAH for the mesh with its vertices at `positions`.
    SkinBvh(std::shared_ptr<const Mesh> mesh, bool has_skin, std::span<const Vec3f> positions);

    [[nodiscard]] const std::shared_ptr<const Mesh>& mesh() const { return mesh_; }
    [[nodiscard]] bool has_skin() const { return has_skin_; }

    /// A joint that influences some vertex, and the rest-pose bounds of those vertices. Blocks index into this list.
    struct UsedJoint {
        std::uint32_t number = 0;
        Box3f box;
    };
    [[nodiscard]] std::span<const UsedJoint> joints() const { return joints_; }
    /// The length of each morph target's longest offset.
    [[nodiscard]] std::span<const float> morph_reach() const { return morph_reach_; }

    /// The children of each node. Parents precede their children. Here a ref's payload is a node index or a block
    /// index.
    [[nodiscard]] std::span<const std::array<Ref, node_width>> nodes() const { return nodes_; }
    [[nodiscard]] Ref root() const { return root_; }
    /// Where each block starts, in cache lines.
    [[nodiscard]] std::span<const std::uint32_t> blocks() const { return blocks_; }
    [[nodiscard]] const std::byte* memory() const { return reinterpret_cast<const std::byte*>(lines_.data()); }
    SMEAR_INLINE const SkinBlock& block_at(std::uint32_t line) const {
        return *reinterpret_cast<const SkinBlock*>(&lines_[line]);
    }
    /// The block that holds a triangle, and the triangle's lane in it.
    SMEAR_INLINE std::pair<const SkinBlock&, int> find(std::uint32_t triangle) const {
        return {block_at(places_[triangle] / SkinBlock::width), static_cast<int>(places_[triangle] % SkinBlock::width)};
    }
    SMEAR_INLINE void prefetch_place(std::uint32_t triangle) const { prefetch_line(&places_[triangle]); }

    /// The mean diagonal of a block at rest.
    [[nodiscard]] float block_size() const { return block_size_; }
    /// The summed surface area of the BVH's boxes divided by that of its triangles' boxes, in the pose that it was
    /// built for. It is a normalised SAH cost.
    [[nodiscard]] float normalized_sah_cost() const { return normalized_sah_cost_; }

private:
    struct alignas(cache_line_bytes) Line {
        std::array<std::byte, cache_line_bytes> bytes;
    };
    class BlockWriter;

    std::shared_ptr<const Mesh> mesh_;
    bool has_skin_;
    std::vector<UsedJoint> joints_;
    std::vector<float> morph_reach_;
    std::vector<std::array<Ref, node_width>> nodes_;
    Ref root_ = no_ref;
    std::vector<std::uint32_t> blocks_;
    std::vector<Line> lines_;
    std::vector<std::uint32_t> places_;
    float block_size_ = 0;
    float normalized_sah_cost_ = 0;
};

}  // namespace smear
