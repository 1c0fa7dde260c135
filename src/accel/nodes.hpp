#pragma once

#include <cstddef>
#include <cstdint>

#include "accel/triangle_block.hpp"
#include "geometry/mesh.hpp"
#include "math/box.hpp"
#include "math/wide.hpp"

namespace smear {

/// What a child of a node is. A ray that reaches `done` has finished. Each type in accel/leaves.hpp has a kind, and
/// there is room for sixteen kinds in all.
enum class RefKind : std::uint32_t { node, triangles, instance, sphere, done, deforming, motion_node, skin_block };
inline constexpr std::uint32_t ref_kind_count = 8, ref_kind_bits = 15;
constexpr std::uint32_t bit_of(RefKind kind) { return 1U << static_cast<std::uint32_t>(kind); }

/// The trees that a ray walks. Those of meshes are in object space, and the rest in world space.
enum class Level : std::uint32_t { baked, still, moving, mesh };

/// A child: its kind, its level, and its place in that level's memory or, for a whole shape, its number.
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

/// A place in memory counts in the size of what is there, so that 26 bits reach 16 GiB of nodes.
template <class Target>
SMEAR_INLINE const Target& target_in(const std::byte* memory, Ref ref) {
    return *reinterpret_cast<const Target*>(memory + payload_of(ref) * sizeof(Target));
}

/// A box is widened by this share of its coordinates, and a ray's origin likewise, so that rounding in the box test
/// never hides what the triangle test would find.
inline constexpr float box_slack = 8 * float_rounding;

inline Box3f with_slack(const Box3f& box) { return box.empty() ? box : box.padded(box_slack * box.magnitude()); }

/// No tree has more levels, which bounds a ray's stack.
inline constexpr int max_bvh_depth = 32;

/// The children of a node, all of which one ray meets in one SIMD step.
inline constexpr int node_width = lane_count;

/// An unused child has an empty box.
struct alignas(64) Node {
    /// Low and high for X, then for Y and Z.
    std::array<std::array<float, node_width>, 6> planes;
    std::array<Ref, node_width> children;
    /// For rays of octant k (a bit for each axis on which they run backwards), bits 3k to 3k + 2 of these are the
    /// children from farthest to nearest, as in Bikker's tinybvh.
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

/// A node whose planes move evenly through a slice of the shutter.
struct alignas(64) MotionNode {
    Node at_start;
    /// How far each plane has gone by the end.
    std::array<std::array<float, node_width>, 6> shifts;
};

SMEAR_INLINE const Node& at_start(const Node& node) { return node; }
SMEAR_INLINE const Node& at_start(const MotionNode& node) { return node.at_start; }

}  // namespace smear
