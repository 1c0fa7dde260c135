#pragma once

#include <cstddef>
#include <cstdlib>
#include <functional>
#include <memory>
#include <span>
#include <vector>

#include "accel/nodes.hpp"
#include "geometry/placement.hpp"

namespace smear {

/// An immutable eight-wide BVH, with its nodes and leaves in one block of memory.
class Bvh {
public:
    using TriangleAt = std::function<std::array<Vec3f, 3>(std::uint32_t)>;
    struct Member {
        /// Of kind `instance`, `sphere` or `deforming`.
        Ref ref = no_ref;
        /// An empty box leaves the member out.
        Box3f box;
    };

    Bvh() = default;
    /// Builds over all triangles but those in `left_out`, which is sorted.
    static Bvh over_triangles(std::size_t count, const TriangleAt& triangle, Level level,
                              std::span<const std::uint32_t> left_out = {});
    static Bvh over_members(std::span<const Member> members, Level level);

    /// Never null for a tree that was built, even an empty one.
    [[nodiscard]] const std::byte* memory() const { return memory_.get(); }
    [[nodiscard]] Ref root() const { return root_; }
    [[nodiscard]] const Box3f& bounds() const { return bounds_; }
    [[nodiscard]] const Node& node(Ref ref) const { return target_in<Node>(memory(), ref); }

private:
    struct Free {
        void operator()(std::byte* bytes) const { std::free(bytes); }
    };

    template <class Shape, class LeafRef>
    Bvh(const Shape& topology, Level level, std::size_t leaf_bytes, LeafRef leaf_ref);

    std::unique_ptr<std::byte, Free> memory_;
    Ref root_ = no_ref;
    Box3f bounds_;
};

}  // namespace smear
