#pragma once

// A packet is processed in groups of eight rays.

#include "accel/hit_search.hpp"
#include "accel/packet.hpp"
#include "accel/ray_tests.hpp"

namespace smear {

inline constexpr std::size_t group_count = packet_size / lane_count;

/// Calls `visit(group)` for each SIMD vector, of one group or two, that holds any of `rays`. Returns those of `rays`
/// whose lanes are true in its result.
template <class Float = Float8, class Visit>
SMEAR_INLINE RayBits filter_groups(RayBits rays, Visit visit) {
    constexpr unsigned width = sizeof(Float) / sizeof(float);
    RayBits kept = 0;
    for (RayBits rest = rays; rest != 0;) {
        const unsigned shift = static_cast<unsigned>(std::countr_zero(rest)) & ~(width - 1);
        kept |= RayBits{lanes_of(visit(shift / lane_count))} << shift;
        rest &= ~(RayBits{(1U << width) - 1} << shift);
    }
    return kept & rays;
}

/// A packet's rays in world space or one instance's object space, prepared for slab tests and triangle tests.
struct PacketSpace {
    struct Group {
        Vec3x8 origin;
        ShearedRay sheared;
        Uint8 skipped;
        /// The octant, plus 8 times the first axis of the permutation in `sheared`. Rays traverse together only if it
        /// is equal.
        Uint8 heading;
    };

    std::array<Group, group_count> groups;
    /// The members of each group's `Slabs8`, indexed by axis and then by group.
    alignas(Float16) std::array<std::array<Float8, group_count>, 3> inverse, near_bias, far_bias;
    const std::byte* memory;
    std::uint32_t instance;

    // `pick_heading` sets these for the rays that it picks.
    std::uint32_t octant;
    std::array<int, 3> axes;
    /// Intervals of the origins and inverse directions, mirrored so that every direction component is positive.
    Box3f origins;
    Box3f inverses;

    SMEAR_INLINE Mask8 prepare(std::size_t group, const Vec3x8& origin, const Vec3x8& direction, Uint8 skipped) {
        const AxisPermutation rotated(direction);
        const Uint8 first_axis = bits_of(rotated({float_from_bits(0U), float_from_bits(8U), float_from_bits(16U)}).x);
        const Uint8 signs =
            (bits_of(direction.x) >> 31) | (bits_of(direction.y) >> 31 << 1) | (bits_of(direction.z) >> 31 << 2);
        groups[group] = {origin, ShearedRay::of(rotated(origin), rotated(direction)), skipped, first_axis | signs};
        const Slabs8 slabs(origin, direction);
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            inverse[axis][group] = slabs.inverse[axis];
            near_bias[axis][group] = slabs.near_bias[axis];
            far_bias[axis][group] = slabs.far_bias[axis];
        }
        return is_traceable(origin, direction);
    }

    /// The slab test of one group (`Float8`) or of two consecutive groups (`Float16`).
    template <class Float>
    SMEAR_INLINE Slabs<Float> slabs(std::size_t group) const {
        const auto vector = [&](const auto& axes_of_groups) __attribute__((always_inline)) {
            return Vec3<Float>{Float::load(&axes_of_groups[0][group]), Float::load(&axes_of_groups[1][group]),
                               Float::load(&axes_of_groups[2][group])};
        };
        return {vector(inverse), vector(near_bias), vector(far_bias)};
    }

    /// Returns those of `rays` that have the first one's `heading`, and computes their intervals.
    RayBits pick_heading(RayBits rays) {
        const int leader = std::countr_zero(rays);
        const std::uint32_t heading = groups[leader / lane_count].heading[leader % lane_count];
        octant = heading & 7;
        for (int k = 0; k < 3; ++k) axes[k] = (static_cast<int>(heading >> 3) + k) % 3;
        const Vec3x8 mirror = broadcast(Vec3f{sign_of(0), sign_of(1), sign_of(2)}), none = Vec3x8::all(infinity_f);
        // Running minima of the origins, the inverse directions and their negations.
        std::array<Vec3x8, 4> least{none, none, none, none};
        const RayBits picked = filter_groups(rays, [&](std::size_t g) {
            const Mask8 alike = equal(groups[g].heading, heading) & lanes_in(rays, g);
            const Vec3x8 origin = groups[g].origin * mirror, forward = slabs<Float8>(g).inverse * mirror;
            const std::array<Vec3x8, 4> values{origin, -origin, forward, -forward};
            for (std::size_t k = 0; k < least.size(); ++k)
                least[k] = min_each(least[k], select(alike, values[k], none));
            return alike;
        });
        const auto bound = [&](int k) {
            return Vec3f{reduce_min(least[k].x)[0], reduce_min(least[k].y)[0], reduce_min(least[k].z)[0]};
        };
        origins = with_slack(with_slack({bound(0), -bound(1)}));
        inverses = {bound(2), -bound(3)};
        return picked;
    }

    [[nodiscard]] float sign_of(int axis) const { return (octant >> axis & 1) != 0 ? -1 : 1; }
    [[nodiscard]] int near_row(int axis) const { return 2 * axis + static_cast<int>(octant >> axis & 1); }

    /// Culls a node's children for the whole packet with a slab test in interval arithmetic. `planes(row)` is laid out
    /// as `Node::planes`.
    template <class Planes>
    SMEAR_INLINE Mask8 may_intersect(const Planes& planes) const {
        Float8 near = 0.0F, far = infinity_f;
#pragma GCC unroll 3
        for (int axis = 0; axis < 3; ++axis) {
            const Float8 to_near = mul_add(planes(near_row(axis)), sign_of(axis), -origins.high[axis]);
            const Float8 to_far = mul_add(planes(near_row(axis) ^ 1), sign_of(axis), -origins.low[axis]);
            near = max(near, to_near * inverses.low[axis]);
            far = min(far, to_far * inverses.high[axis]);
        }
        return near <= far;
    }

    /// Calls `visit` with the index of each child that survives `may_intersect`, front to back.
    template <class Planes, class Visit>
    SMEAR_INLINE void for_each_near(const Node& node, const Planes& planes, const Visit& visit) const {
        const Uint8 order = Uint8::load(&node.order) >> 3 * (7 - octant);
        for (unsigned rest = lanes_of(permute(may_intersect(planes), order)); rest != 0; rest &= rest - 1)
            visit(order[std::countr_zero(rest)] % lane_count);
    }

    /// A bit for each triangle of a block that one ray may hit. The axes of `points` are permuted as the ray's are.
    SMEAR_INLINE unsigned candidates(unsigned ray, const IndexedTriangles& block, const Vec3x16& points,
                                     std::uint32_t skipped) const {
        const ShearedRay& eight = groups[ray / lane_count].sheared;
        const Vec3f origin = lane_of(eight.origin, ray % lane_count), shear = lane_of(eight.shear, ray % lane_count);
        return block.candidates({origin.as<Float16>(), shear.as<Float16>()}, points, skipped);
    }
};

/// As `TraversalState::report_hit`, for the eight hits from `first` on.
template <Query query>
SMEAR_INLINE void report_hits(const Hit8& offered, Mask8 active, const Cutouts* cutouts, std::size_t first,
                              HitBatch& hits) {
    const HitKey8 so_far{hits.distance.load(first), hits.instance.load(first), hits.primitive.load(first)};
    Mask8 found = active & is_ahead<query>(offered.place, {}, so_far);
    if (cutouts != nullptr) [[unlikely]] {
        unsigned kept = 0;
        for_each_lane(found,
                      [&, copy = offered](int lane) { kept |= (is_cut_away(*cutouts, copy[lane]) ? 0U : 1U) << lane; });
        found = mask_of(kept);
    }
    const auto put = [&](auto& column, auto lanes) { column.store(first, select(found, lanes, column.load(first))); };
    put(hits.distance, query == Query::any ? Float8(-1.0F) : offered.place.distance);
    put(hits.instance, offered.place.instance);
    put(hits.primitive, offered.place.primitive);
    if (query == Query::any && cutouts == nullptr) return;
    put(hits.u, offered.weights.x);
    put(hits.v, offered.weights.y);
}

}  // namespace smear
