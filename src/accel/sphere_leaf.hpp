#pragma once

#include "accel/leaf.hpp"

namespace smear {

/// The intersector for the unit sphere, in the object space of the instance that its ref names.
struct SphereLeaf {
    static constexpr RefKind kind = RefKind::sphere;

    template <Query query>
    static void meet(const StreamContext& walk, StepList& steps) {
        const auto offer =
            [](std::size_t, std::span<Walker* const> walkers, const EnteredRays& rays) __attribute__((always_inline)) {
            const auto offer_places = [walkers](const Place8& places) {
                for (int i = 0; i < std::ssize(walkers); ++i) walkers[i]->offer<query>(Hit8{places}[i], nullptr);
            };
            const SpherePlaces sphere(rays);
            if constexpr (query == Query::next) offer_places(sphere.exit);
            offer_places(query == Query::next ? sphere.entry : sphere.nearest());
        };
        walk.lists.advance(steps, walk.enter_instances(steps, offer));
    }

    template <Query query>
    static void meet(const PacketContext& walk, Ref ref, const PacketSpace& space, RayBits rays) {
        const std::uint32_t id = payload_of(ref);
        rays = walk.meeting_in_time(id, space, rays);
        filter_groups(rays, [&](std::size_t g) {
            offer_group<query>({SpherePlaces(walk.enter_instance(id, g)).nearest()}, lanes_in(rays, g), nullptr,
                               walk.at(g), walk.hits);
            return Mask8{};
        });
    }
};

}  // namespace smear
