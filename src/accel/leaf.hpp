#pragma once

// The interface between leaf intersectors and the two traversals, stream and packet.

#include "accel/candidates.hpp"
#include "accel/curves/curve_search.hpp"
#include "accel/deformation/skin_poser.hpp"
#include "accel/packet_space.hpp"

namespace smear {

/// Scratch memory that a leaf intersector may use during one call.
struct LeafScratch {
    Candidates candidates;
    /// For each ray, a block's vertices at its time.
    SkinPoser<max(rays_in_flight, packet_size)> posed;
    /// For each ray of a packet, the triangle that it is to be tested against next.
    std::array<Vec3Column<packet_size>, 3> corners;
    Column<Uint8, packet_size> primitives;
    CurveSearch<max(rays_in_flight, packet_size)> curves;
};

/// The state of stream traversal, in which each ray has its own stack and rays are listed by their next step.
struct StreamContext {
    const Tlas& tlas;
    /// May be null.
    const Cutouts* cutouts;
    StepLists& lists;
    LeafScratch& scratch;

    /// Transforms the rays of `steps` into the instances that they have reached, each at its own time, and calls
    /// `visit(first, states, rays)` for each group of eight. If there are eight or more, a remainder that would not
    /// fill the SIMD lanes stays at the front of the list for a later call. Returns the size of that remainder.
    template <class Visit>
    SMEAR_INLINE std::size_t enter_instances(StepList& steps, const Visit& visit) const {
        const std::size_t size = steps.size, left = size < lane_count ? 0 : size % lane_count;
        steps.states.store(size, StepLists::spare_state);
        steps.refs.store(size, steps.refs[0]);
        const auto id_at = [&](std::size_t i) { return payload_of(steps.refs[i]); };
        tlas.prefetch_placements(
            size - left, [&](std::size_t i) { return id_at(left + i); },
            [&](std::size_t i) { return lists.state(steps, left + i).time; });
        for (std::size_t first = left; first < size; first += lane_count) {
            std::array<TraversalState*, lane_count> eight;
            for (int i = 0; i < lane_count; ++i) eight[i] = &lists.state(steps, first + i);
            const Transform8 placed =
                tlas.transforms([&](int i) { return id_at(first + i); }, [&](int i) { return eight[i]->time; });
            const auto ray = gather_columns([&](int i) { return &eight[i]->origin; });
            visit(first, std::span(eight).first(min<std::size_t>(lane_count, size - first)),
                  EnteredRays::enter(steps.refs.load(first) >> ref_payload_shift, placed, {ray[0], ray[1], ray[2]},
                                     {ray[3], ray[4], ray[5]}, bits_of(ray[6]), bits_of(ray[7])));
        }
        return left;
    }
};

/// The state of packet traversal, for the rays of a batch from `first` on.
struct PacketContext {
    const Tlas& tlas;
    const RayBatch& rays;
    std::size_t first;
    HitBatch& hits;
    LeafScratch& scratch;
    /// Within a BVH of `MotionNode`s: its memory, the part of the shutter that it is for, and what it bounds.
    const std::byte* motion_nodes = nullptr;
    const NodeTimes* times = nullptr;
    const DeformingShape* shape = nullptr;
    const CurveBvh::Slice* curve_slice = nullptr;

    /// Where a group of eight starts in the batch.
    [[nodiscard]] std::size_t at(std::size_t group) const { return first + group * lane_count; }

    template <Query query>
    SMEAR_INLINE void report_hit(const Hit8& offered, Mask8 active, std::size_t group) const {
        report_hits<query>(offered, active, tlas.still().cutouts, at(group), hits);
    }

    /// Of the `active` rays, those that hit the instance's bounds for their own time slice.
    [[nodiscard]] RayBits cull_by_time_slice(std::uint32_t id, const PacketSpace& outer, RayBits active) const {
        if (tlas.instance(id).mover == no_index || !tlas.instance(id).traced || tlas.slices().size() == 1)
            return active;
        const SliceBox* boxes = tlas.slice_boxes(id);
        return filter_groups(active, [&](std::size_t g) {
            const auto planes = gather_columns([&](int i) { return &boxes[tlas.slice_at(rays.time[at(g) + i])]; });
            const auto side = [&](int far) {
                const auto plane = [&](int axis) { return planes[axis + 3 * ((outer.near_row(axis) ^ far) & 1)]; };
                return Vec3x8{plane(0), plane(1), plane(2)};
            };
            return outer.slabs<Float8>(g).intersects(side(0), side(1), hits.distance.load(at(g)));
        });
    }

    /// A group's rays in the object space of an instance, transformed at each ray's time.
    SMEAR_INLINE EnteredRays enter_instance(std::uint32_t id, std::size_t group) const {
        const std::size_t i = at(group);
        return EnteredRays::enter(id, tlas.transforms(id, rays.time.load(i)), rays.origin.load(i),
                                  rays.direction.load(i), rays.from_instance.load(i), rays.from_primitive.load(i));
    }
};

/// The intersector for one kind of primitive. Its stream and packet forms must give bit-identical results, since a
/// ray's hit may not depend on the other rays of its batch.
template <class Type>
concept Leaf = requires(const StreamContext& stream, StepList& steps, const PacketContext& packet, Ref ref,
                        const PacketSpace& space, RayBits rays) {
    { Type::kind } -> std::convertible_to<RefKind>;
    // Stream form: each ray of `steps` is at its own leaf. It calls `StepLists::advance` for the rays that it has
    // tested.
    Type::template intersect<Query::closest>(stream, steps);
    // Packet form: all `rays` are at the leaf `ref`.
    Type::template intersect<Query::closest>(packet, ref, space, rays);
};

}  // namespace smear
