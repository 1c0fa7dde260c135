#pragma once

#include "accel/leaf.hpp"

namespace smear {

/// Intersects each ray of `steps` with its block. Most rays miss all of a block's triangles, so only candidates from
/// the conservative test go on to the exact one. The vertices of `blocks[i]` are at `points(i)`.
template <Query query, class Blocks, class Points>
SMEAR_INLINE void intersect_blocks(const StreamContext& context, StepList& steps, const Blocks& blocks,
                                   const Points& points) {
    StepLists& all = context.lists;
    // A queue entry has the ray's index in `steps` in its high bits, and a mask of its remaining candidates in the low.
    constexpr unsigned width = IndexedTriangles::width, set_bits = (1U << width) - 1;
    std::array<std::uint32_t, Candidates::capacity + 1> queue;
    std::size_t count = 0;
    const auto enqueue = [&](std::uint32_t entry) {
        queue[count] = entry;
        count += (entry & set_bits) != 0 ? 1 : 0;
    };
    const std::size_t size = steps.size;
    for (std::uint32_t i = 0; i < size; ++i)
        queue[i] = i << width | all.state(steps, i).candidates(steps.refs[i], *blocks[i], points(i));
    for (std::size_t i = 0; i < size; ++i) enqueue(queue[i]);
    for (std::size_t k = 0; k < count; ++k) {
        const std::uint32_t entry = queue[k], i = entry >> width;
        enqueue(entry & (entry - 1));
        context.scratch.candidates.set(k, all.state(steps, i), steps.refs[i], *blocks[i], points(i),
                                       std::countr_zero(entry));
    }
    context.scratch.candidates.template intersect<query>(count, context.cutouts);
    all.advance(steps);
}

/// The intersector for a `TriangleBlock` of a rigid mesh.
struct TriangleLeaf {
    static constexpr RefKind kind = RefKind::triangles;

    template <Query query>
    static void intersect(const StreamContext& context, StepList& steps) {
        std::array<const TriangleBlock*, rays_in_flight> blocks;
        // Leaves are many and each is seldom visited, so they are the part of a large BVH that misses the cache.
        for (std::size_t i = 0, size = steps.size; i < size; ++i) {
            blocks[i] = &context.lists.state(steps, i).template target_of<TriangleBlock>(steps.refs[i]);
            prefetch(*blocks[i]);
        }
        intersect_blocks<query>(context, steps, blocks, [&](std::size_t i) { return &blocks[i]->vertices; });
    }

    template <Query query>
    static void intersect(const PacketContext& context, Ref ref, const PacketSpace& space, RayBits rays) {
        const auto& block = target_in<TriangleBlock>(space.memory, ref);
        const auto line = [&](int k) { return Float16::load(&block.vertices[space.axes[k]]); };
        const Vec3x16 points{line(0), line(1), line(2)};
        std::array<unsigned, group_count> candidates{};
        for (RayBits rest = rays; rest != 0; rest &= rest - 1) {
            const unsigned ray = std::countr_zero(rest), g = ray / lane_count;
            candidates[g] |= space.candidates(ray, block, points, space.groups[g].skipped[ray % lane_count]);
        }
        // Coherent rays share most of their candidates, so each candidate is tested against a whole group of eight.
        for (unsigned half = 0; half < group_count; half += 4) {
            std::uint64_t pairs = 0;
            for (unsigned g = 0; g < 4; ++g) pairs |= std::uint64_t{candidates[half + g]} << g * block.width;
            for (; pairs != 0; pairs &= pairs - 1) {
                const unsigned g = half + std::countr_zero(pairs) / block.width,
                               triangle = std::countr_zero(pairs) % block.width;
                const PacketSpace::Group& group = space.groups[g];
                const auto [a, b, c] =
                    block.triangle(triangle, [&](int k) { return block.vertices[space.axes[k]].data(); });
                const Uint8 primitive = block.primitives[triangle];
                context.report_hit<query>(
                    Hit8::on(group.sheared, {broadcast(a), broadcast(b), broadcast(c)}, space.instance, primitive),
                    lanes_in(rays, g) & ~equal(group.skipped, primitive), g);
            }
        }
    }
};

}  // namespace smear
