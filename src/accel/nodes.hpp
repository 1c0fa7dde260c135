#pragma once

#include <cstddef>
#include <cstdint>

#include "accel/triangle_block.hpp"
#include "geometry/mesh.hpp"
#include "math/box.hpp"
#include "math/wide.hpp"

namespace smear {

/// The kind of a node's child. A ray that pops `done` has finished. Each intersector in accel/leaves.hpp has a kind,
/// and there is room for sixteen kinds in all.
enum class RefKind : std::uint32_t {
    node,
    triangles,
    instance,
    sphere,
    done,
    deforming,
    motion_node,
    skin_block,
    curve_block
};
inline constexpr std::uint32_t ref_kind_count = 9, ref_kind_bits = 15;
constexpr std::uint32_t bit_of(RefKind kind) { return 1U << static_cast<std::uint32_t>(kind); }

/// Which BVH a ref is in: that of the baked triangles, the static TLAS, the moving TLAS or a mesh's BLAS. A rigid
/// mesh's BLAS is in object space, and the rest are in world space.
enum class Level : std::uint32_t { baked, still, moving, mesh };

/// A packed child reference: its kind, its level and a payload. The payload is an offset into that level's memory, or
/// the index of an instance or a deforming shape.
using Ref = std::uint32_t;
inline constexpr unsigned ref_level_shift = 4, ref_payload_shift = 6;
inline constexpr std::size_t max_ref_payload = (std::size_t{1} << (32 - ref_payload_shift)) - 1;

constexpr Ref make_ref(RefKind kind, Level level = Level::baked, std::size_t payload = 0) {
    return static_cast<Ref>(kind) | static_cast<Ref>(level) << ref_level_shift |
           static_cast<Ref>(payload) << ref_payload_shift;
}
constexpr RefKind kind_of(Ref ref) { return static_cast<RefKind>(ref & ref_kind_bits); }
constexpr std::uint32_t level_of(Ref ref) { return ref >> ref_level_shift & 3; }
constexpr std::uint32_t payload_of(Ref ref) { return ref >> ref_payload_shift; }
inline constexpr Ref no_ref = make_ref(RefKind::done);

/// An offset is in units of `sizeof(Target)`, so that 26 bits address 16 GiB of nodes.
template <class Target>
SMEAR_INLINE const Target& target_in(const std::byte* memory, Ref ref) {
    return *reinterpret_cast<const Target*>(memory + payload_of(ref) * sizeof(Target));
}

/// Boxes and ray origins are padded by this fraction of their coordinates. That makes the slab test conservative: its
/// rounding never culls a hit that the triangle test would find.
inline constexpr float box_slack = 8 * float_rounding;

inline Box3f with_slack(const Box3f& box) { return box.empty() ? box : box.padded(box_slack * box.magnitude()); }

/// The greatest depth of any BVH, which bounds the traversal stack.
inline constexpr int max_bvh_depth = 32;

/// The branching factor. One SIMD slab test checks a ray against all the children of a node.
inline constexpr int node_width = lane_count;

/// An unused child has an empty box.
struct alignas(64) Node {
    /// The children's bounds in SoA form: low and high for X, then for Y and Z.
    std::array<std::array<float, node_width>, 6> planes;
    std::array<Ref, node_width> children;
    /// The precomputed traversal order, as in Bikker's tinybvh. For rays of octant k (a bit for each negative direction
    /// component), bits 3k to 3k + 2 of these words list the children from farthest to nearest.
    std::array<std::uint32_t, node_width> order;

    [[nodiscard]] Box3f box(int child) const {
        return {{planes[0][child], planes[2][child], planes[4][child]},
                {planes[1][child], planes[3][child], planes[5][child]}};
    }
    void set_box(int child, const Box3f& box) {
        for (int axis = 0; axis < 3; ++axis) {
            planes[2 * axis][child] = box.low[axis];
            planes[2 * axis + 1][child] = box.high[axis];
        }
    }
    /// Sets `order` from the boxes.
    void order_children();
};

static_assert(offsetof(Node, planes) == 0, "a ray finds its planes by their offsets in bytes");

/// A motion-blur node, whose bounds are interpolated linearly over one time slice of the shutter.
struct alignas(64) MotionNode {
    Node at_start;
    /// Each plane's displacement from the start of the slice to its end.
    std::array<std::array<float, node_width>, 6> shifts;
};

/// A part of a shutter, over which the planes of `MotionNode`s move linearly.
struct NodeTimes {
    /// Both inclusive.
    float first = 0;
    float last = 1;
    float share_per_time = 0;

    NodeTimes() = default;
    NodeTimes(float start, float end)
        : first(start),
          last(end),
          share_per_time(end - start >= std::numeric_limits<float>::min() ? 1 / (end - start) : 0) {}

    /// Maps a shutter time to [0, 1] across the part.
    template <class Float>
    SMEAR_INLINE Float share_at(const Float& time) const {
        return (time - Float(first)) * Float(share_per_time);
    }
};

SMEAR_INLINE const Node& at_start(const Node& node) { return node; }
SMEAR_INLINE const Node& at_start(const MotionNode& node) { return node.at_start; }

}  // namespace smear
