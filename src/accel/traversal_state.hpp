#pragma once

// The per-ray state of stream traversal, and the steps that are taken one ray at a time.

#include <cstddef>
#include <utility>

#include "accel/curves/curve_bvh.hpp"
#include "accel/deformation/deforming_shape.hpp"
#include "accel/hit_search.hpp"
#include "accel/ray_tests.hpp"

namespace smear {

/// A ray in world or object space, with the precomputed terms of the slab test and the triangle test. Three SIMD rows.
struct alignas(32) PreparedRay {
    /// The distance to a plane is plane * inverse + bias.
    std::array<float, 3> inverse;
    std::array<float, 3> near_bias;
    std::uint32_t order_shift;
    /// The byte offsets in a `Vec3x16` of the permuted axes of `ShearedRay`.
    std::array<std::uint32_t, 3> axis;
    std::array<float, 3> far_bias;
    /// The byte offsets in a `Node` of the ray's entry plane on each axis.
    std::array<std::uint32_t, 3> near_plane;

    /// The members of `Sheared`, in the permuted axes.
    Vec3f origin;
    Vec3f shear;
    std::uint32_t instance;
    /// `no_index`, unless the ray leaves this instance.
    std::uint32_t skipped_primitive;

    SMEAR_INLINE Sheared<Float16> sheared() const { return {origin.as<Float16>(), shear.as<Float16>()}; }
    /// Loads sixteen SoA points with their axes permuted as the ray's are.
    SMEAR_INLINE Vec3x16 rotated(const void* points) const {
        const auto* lines = static_cast<const std::byte*>(points);
        return {Float16::load(lines + axis[0]), Float16::load(lines + axis[1]), Float16::load(lines + axis[2])};
    }
};

static_assert(offsetof(PreparedRay, origin) == 2 * row_bytes && sizeof(PreparedRay) == 3 * row_bytes,
              "`prepare_rays` writes whole rows");

/// Fills the `PreparedRay` at `target(i)` for each of eight rays.
template <class Target>
SMEAR_INLINE void prepare_rays(const Vec3x8& origin, const Vec3x8& direction, Uint8 instance, Uint8 skipped_primitive,
                               Target target) {
    const auto write_row = [&](int row, const std::array<Float8, 8>& columns) __attribute__((always_inline)) {
        const std::array<Float8, 8> rays = transpose(columns);
#pragma GCC unroll 8
        for (int i = 0; i < lane_count; ++i) rays[i].store(reinterpret_cast<std::byte*>(target(i)) + row * row_bytes);
    };
    const Vec3<Uint8> backwards{bits_of(direction.x) >> 31, bits_of(direction.y) >> 31, bits_of(direction.z) >> 31};
    const auto near_plane = [&](int axis) {
        return float_from_bits((backwards[axis] + 2U * static_cast<unsigned>(axis)) * row_bytes);
    };
    const Uint8 octant = backwards.x + (backwards.y << 1) + (backwards.z << 2);

    const Slabs8 slabs(origin, direction);
    const AxisPermutation rotated(direction);
    const auto [o, shear] = ShearedRay::of(rotated(origin), rotated(direction));
    const Vec3x8 axes = rotated({float_from_bits(0U), float_from_bits(2 * row_bytes), float_from_bits(4 * row_bytes)});

    write_row(0, {slabs.inverse.x, slabs.inverse.y, slabs.inverse.z, slabs.near_bias.x, slabs.near_bias.y,
                  slabs.near_bias.z, float_from_bits(octant * 3U), axes.x});
    write_row(1, {axes.y, axes.z, slabs.far_bias.x, slabs.far_bias.y, slabs.far_bias.z, near_plane(0), near_plane(1),
                  near_plane(2)});
    write_row(
        2, {o.x, o.y, o.z, shear.x, shear.y, shear.z, float_from_bits(instance), float_from_bits(skipped_primitive)});
}

struct alignas(64) TraversalState {
    /// The stack starts on a row of `no_ref`, so that its top eight entries can always be read.
    static constexpr std::uint32_t stack_floor = lane_count;
    static constexpr std::size_t stack_capacity = stack_floor + 2 * (node_width - 1) * max_bvh_depth + 2 * lane_count;

    PreparedRay in_world;
    // The world-space ray. These four members are loaded as one SIMD row.
    Vec3f origin;
    Vec3f direction;
    std::uint32_t from_instance;
    std::uint32_t from_primitive;
    /// The ray in the space of the instance that it last entered. That BLAS's stack entries lie above all TLAS entries.
    PreparedRay in_mesh;

    float time;
    float least;
    std::uint32_t ray;
    /// If that instance deforms: the ray's time as a fraction of its time slice, the shape, and the memory of its
    /// leaves.
    float slice_share;
    union {
        const DeformingShape* shape;
        const CurveBvh::Slice* curve_slice;
    };
    const std::byte* skin_blocks;

    /// For each `Level`, the memory of its BVH and the ray in that BVH's space.
    alignas(64) std::array<const std::byte*, 4> memory;
    std::array<const PreparedRay*, 4> spaces{&in_world, &in_world, &in_world, &in_mesh};

    std::size_t top;
    Hit hit;
    std::array<Ref, stack_capacity> refs;
    /// The ray's entry distance for each box on the stack.
    std::array<float, stack_capacity> distances;

    TraversalState() { std::fill_n(refs.begin(), stack_floor, no_ref); }
    TraversalState(const TraversalState&) = delete;
    TraversalState& operator=(const TraversalState&) = delete;

    SMEAR_INLINE const PreparedRay& space_of(Ref ref) const { return *spaces[level_of(ref)]; }
    template <class T>
    SMEAR_INLINE const T& target_of(Ref ref) const {
        return target_in<T>(memory[level_of(ref)], ref);
    }

    /// Pushes `ref` only if `wanted`, without a branch.
    SMEAR_INLINE void push(Ref ref, bool wanted) {
        refs[top] = ref;
        distances[top] = 0;
        top += wanted ? 1 : 0;
    }

    SMEAR_INLINE Ref pop() { return refs[--top]; }

    /// Slab-tests a node's children and pushes those that are hit, nearest on top. Any-hit queries leave them
    /// unordered.
    template <Query query, RefKind kind>
    SMEAR_INLINE void visit_node(Ref ref) {
        using Stored = std::conditional_t<kind == RefKind::node, Node, MotionNode>;
        const Node& node = at_start(target_of<Stored>(ref));
        const PreparedRay& r = space_of(ref);
        const auto planes_at = [&](std::size_t offset) __attribute__((always_inline)) {
            const std::byte* planes = reinterpret_cast<const std::byte*>(&node) + offset;
            if constexpr (kind == RefKind::node) return Float8::load(planes);
            return mul_add(Float8::load(planes + offsetof(MotionNode, shifts)), slice_share, Float8::load(planes));
        };
        const auto near_on = [&](int axis) __attribute__((always_inline)) {
            return mul_add(planes_at(r.near_plane[axis]), r.inverse[axis], r.near_bias[axis]);
        };
        const auto far_on = [&](int axis) __attribute__((always_inline)) {
            return mul_add(planes_at(r.near_plane[axis] ^ sizeof(Float8)), r.inverse[axis], r.far_bias[axis]);
        };
        // A ray that is continued skips the boxes that end well before its last hit, or many layers would cost their
        // square.
        constexpr float safe_share = 0.999F;
        const float start = query == Query::next ? least * safe_share : 0.0F;
        const Float8 near = max(max(near_on(1), near_on(2)), max(near_on(0), start)),
                     far = min(min(far_on(0), hit.distance), min(far_on(1), far_on(2)));
        const Uint8 children = Uint8::load(&node.children);
        if constexpr (query == Query::any) {
            const LaneCompactor met = LaneCompactor::at_most(near, far);
            met(children).store(&refs[std::exchange(top, top + met.count())]);
        } else {
            // No distance is negative, so its sign can say whether the child is hit, and one shuffle orders both.
            const Uint8 order = Uint8::load(&node.order) >> Uint8(r.order_shift);
            const Float8 marked = permute(float_from_bits(bits_of(near) | bits_of(near <= far) << 31), order);
            const LaneCompactor met = LaneCompactor::negative(marked);
            const std::size_t at = std::exchange(top, top + met.count());
            met(permute(children, order)).store(&refs[at]);
            met(abs(marked)).store(&distances[at]);
        }
    }

    /// A bit for each triangle of a block that the ray may hit. Its vertices are at `points`.
    SMEAR_INLINE unsigned candidates(Ref ref, const IndexedTriangles& block, const void* points) const {
        const PreparedRay& r = space_of(ref);
        return block.candidates(r.sheared(), r.rotated(points), r.skipped_primitive);
    }

    /// Records `offered` if it lies within the ray's interval and passes the alpha test. `cutouts` may be null.
    template <Query query>
    SMEAR_INLINE void report_hit(const Hit& offered, const Cutouts* cutouts) {
        bool found = is_ahead<query>(key_of(offered), HitKey{least, from_instance, from_primitive}, key_of(hit));
        if (cutouts != nullptr) [[unlikely]]
            found = found && !is_cut_away(*cutouts, offered);
        record_hit<query>(found, offered, hit);
        // A shadow ray's traversal ends at its first hit.
        if constexpr (query == Query::any) top = without_branch<std::size_t>(found, stack_floor, top);
    }

    /// Enters a deforming mesh's BVH for the ray's time slice. It is in world space, so the ray needs no transform.
    SMEAR_INLINE void enter(const DeformingShape& entered) {
        const DeformingShape::Slice& slice = entered.slice_at(time);
        shape = &entered;
        skin_blocks = entered.tree().memory();
        slice_share = slice.times.share_at(time);
        in_mesh = in_world;
        in_mesh.instance = entered.instance();
        in_mesh.skipped_primitive = from_instance == entered.instance() ? from_primitive : no_index;
        memory[static_cast<std::size_t>(Level::mesh)] = slice.tree.memory();
        push(slice.tree.root(), slice.tree.root() != no_ref);
    }

    /// `in_mesh` must be set already.
    SMEAR_INLINE void enter(const CurveBvh& entered) {
        curve_slice = &entered.slice_at(time);
        slice_share = curve_slice->times.share_at(time);
        memory[static_cast<std::size_t>(Level::mesh)] = curve_slice->nodes;
        push(curve_slice->root, curve_slice->root != no_ref);
    }

    SMEAR_INLINE const SkinBlock& skin_block(Ref ref) const {
        return *reinterpret_cast<const SkinBlock*>(skin_blocks + payload_of(ref) * cache_line_bytes);
    }

    /// Drops those of the top eight stack entries whose boxes start beyond the closest hit.
    SMEAR_INLINE void cull() {
        const std::size_t first = top - lane_count;
        const Float8 entries = Float8::load(&distances[first]);
        const LaneCompactor kept = LaneCompactor::at_most(entries, hit.distance);
        top = first + kept.count();
        kept(Uint8::load(&refs[first])).store(&refs[first]);
        kept(entries).store(&distances[first]);
    }
};

static_assert(offsetof(TraversalState, from_primitive) + sizeof(std::uint32_t) ==
              offsetof(TraversalState, origin) + row_bytes);
// An odd stride in cache lines keeps the same member of many states from mapping to a few cache sets and conflicting.
static_assert(sizeof(TraversalState) / 64 % 2 == 1);

}  // namespace smear
