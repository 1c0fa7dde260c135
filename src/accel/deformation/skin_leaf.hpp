#pragma once

#include "accel/triangle_leaf.hpp"

namespace smear {

/// A `SkinBlock` of a deforming mesh, which each ray poses at its own time.
struct SkinLeaf {
    static constexpr RefKind kind = RefKind::skin_block;

    template <Query query>
    [[gnu::noinline]] static void intersect(const StreamContext& context, StepList& steps) {
        const std::size_t size = steps.size;
        std::array<const SkinBlock*, rays_in_flight> blocks;
        for (std::size_t i = 0; i < size; ++i) {
            blocks[i] = &context.lists.state(steps, i).skin_block(steps.refs[i]);
            blocks[i]->prefetch();
        }
        auto& posed = context.scratch.posed;
        for (std::size_t i = 0; i < size; ++i) {
            const TraversalState& state = context.lists.state(steps, i);
            posed.add(i, *state.shape, *blocks[i], state.time);
        }
        posed.finish();
        intersect_blocks<query>(context, steps, blocks, [&](std::size_t i) { return &posed[i]; });
    }

    /// `space` holds the rays in world space.
    template <Query query>
    [[gnu::noinline]] static void intersect(const PacketContext& context, Ref ref, const PacketSpace& space,
                                            RayBits rays) {
        const DeformingShape& shape = *context.shape;
        const SkinBlock& block = shape.tree().block_at(payload_of(ref));
        LeafScratch& scratch = context.scratch;
        for (RayBits rest = rays; rest != 0; rest &= rest - 1) {
            const unsigned ray = std::countr_zero(rest);
            scratch.posed.add(ray, shape, block, context.rays.time[context.first + ray]);
        }
        scratch.posed.finish();
        const auto line = [&](unsigned ray, int k) {
            return reinterpret_cast<const float*>(&scratch.posed[ray]) + space.axes[k] * SkinBlock::width;
        };
        std::array<unsigned, packet_size> candidates;
        RayBits waiting = 0;
        for (RayBits rest = rays; rest != 0; rest &= rest - 1) {
            const unsigned ray = std::countr_zero(rest);
            const std::size_t i = context.first + ray;
            const Vec3x16 points{Float16::load(line(ray, 0)), Float16::load(line(ray, 1)), Float16::load(line(ray, 2))};
            candidates[ray] = space.candidates(
                ray, block, points,
                context.rays.from_instance[i] == shape.instance() ? context.rays.from_primitive[i] : no_index);
            waiting |= RayBits{candidates[ray] != 0} << ray;
        }
        // Each round takes one candidate of every ray that has any left.
        while (waiting != 0) {
            const RayBits round = std::exchange(waiting, 0);
            for (RayBits rest = round; rest != 0; rest &= rest - 1) {
                const unsigned ray = std::countr_zero(rest);
                const int triangle = std::countr_zero(candidates[ray]);
                const auto corners = block.triangle(triangle, [&](int k) { return line(ray, k); });
                for (int k = 0; k < 3; ++k) scratch.corners[k].set(ray, corners[k]);
                scratch.primitives[ray] = block.primitives[triangle];
                candidates[ray] &= candidates[ray] - 1;
                waiting |= RayBits{candidates[ray] != 0} << ray;
            }
            filter_groups(round, [&](std::size_t g) {
                const std::size_t i = g * lane_count;
                const auto& [a, b, c] = scratch.corners;
                context.report_hit<query>(Hit8::on(space.groups[g].sheared, {a.load(i), b.load(i), c.load(i)},
                                                   shape.instance(), scratch.primitives.load(i)),
                                          lanes_in(round, g), g);
                return Mask8{};
            });
        }
    }
};

}  // namespace smear
