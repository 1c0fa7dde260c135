#pragma once

#include "accel/leaf.hpp"

namespace smear {

/// The intersector for the unit sphere, in the object space of the instance that its ref names.
struct SphereLeaf {
    static constexpr RefKind kind = RefKind::sphere;

    template <Query query>
    static void intersect(const StreamContext& context, StepList& steps) {
        const auto report_hit = [](std::size_t, std::span<TraversalState* const> states, const EnteredRays& rays)
            __attribute__((always_inline)) {
            const auto offer_places = [states](const HitKey8& places) {
                for (int i = 0; i < std::ssize(states); ++i) states[i]->report_hit<query>(Hit8{places}[i], nullptr);
            };
            const SphereIntersections sphere(rays);
            if constexpr (query == Query::next) offer_places(sphere.exit);
            offer_places(query == Query::next ? sphere.entry : sphere.nearest());
        };
        context.lists.advance(steps, context.enter_instances(steps, report_hit));
    }

    template <Query query>
    static void intersect(const PacketContext& context, Ref ref, const PacketSpace& space, RayBits rays) {
        const std::uint32_t id = payload_of(ref);
        rays = context.cull_by_time_slice(id, space, rays);
        filter_groups(rays, [&](std::size_t g) {
            report_hits<query>({SphereIntersections(context.enter_instance(id, g)).nearest()}, lanes_in(rays, g),
                               nullptr, context.at(g), context.hits);
            return Mask8{};
        });
    }
};

}  // namespace smear
