#pragma once

#include "accel/leaf.hpp"

namespace smear {

/// The intersector for sixteen curve segments or spheres, which each ray poses at its own time.
struct CurveLeaf {
    static constexpr RefKind kind = RefKind::curve_block;

    template <Query query>
    [[gnu::noinline]] static void intersect(const StreamContext& context, StepList& steps) {
        StepLists& all = context.lists;
        const std::size_t size = steps.size;
        auto& search = context.scratch.curves;
        for (std::size_t i = 0; i < size; ++i) {
            search.visits[i].slice = all.state(steps, i).curve_slice;
            search.visits[i].leaf = payload_of(steps.refs[i]);
            search.visits[i].prefetch_blocks();
        }
        for (std::size_t first = 0; first < size; first += lane_count) {
            const auto state_in = [&](int lane) { return &all.state(steps, min(first + lane, size - 1)); };
            const auto rays = gather_columns([&](int lane) { return &state_in(lane)->in_mesh.origin; });
            const Uint8 first_axis = lane_by_lane<Uint8>(
                [&](int lane) -> std::uint32_t { return state_in(lane)->in_mesh.axis[0] / sizeof(Float16); });
            CurveVisit::start(frames_of({{rays[0], rays[1], rays[2]}, {rays[3], rays[4], rays[5]}}, first_axis),
                              lane_by_lane<Float8>([&](int lane) { return state_in(lane)->slice_share; }),
                              bits_of(rays[6]), bits_of(rays[7]),
                              [&](int lane) { return &search.visits[first + lane]; });
        }
        search.run(
            size, [&](std::size_t i) { return all.state(steps, i).hit.distance; },
            [&](std::size_t i, const Hit& hit) {
                TraversalState& state = all.state(steps, i);
                state.report_hit<query>(hit, nullptr);
                if constexpr (query != Query::any) state.cull();
            });
        all.advance(steps);
    }

    template <Query query>
    [[gnu::noinline]] static void intersect(const PacketContext& context, Ref ref, const PacketSpace& space,
                                            RayBits rays) {
        auto& search = context.scratch.curves;
        std::array<std::size_t, packet_size> places;
        std::size_t count = 0;
        filter_groups(rays, [&](std::size_t g) {
            const PacketSpace::Group& group = space.groups[g];
            const Uint8 order = packing_order(lanes_of(lanes_in(rays, g)));
            CurveVisit::start(permute_each(frames_of(group.sheared, group.heading >> 3), order),
                              permute(context.times->share_at(context.rays.time.load(context.at(g))), order),
                              space.instance, permute(group.skipped, order),
                              [&](int lane) { return &search.visits[count + lane]; });
            for_each_lane(lanes_in(rays, g), [&](int lane) {
                search.visits[count].slice = context.curve_slice;
                search.visits[count].leaf = payload_of(ref);
                places[count++] = context.at(g) + lane;
            });
            return Mask8{};
        });
        search.run(
            count, [&](std::size_t i) { return context.hits.distance[places[i]]; },
            [&](std::size_t i, const Hit& offered) {
                Hit hit = context.hits[places[i]];
                record_hit<query>(is_ahead<query>(key_of(offered), HitKey{}, key_of(hit)), offered, hit);
                context.hits.set(places[i], hit);
            });
    }
};

}  // namespace smear
