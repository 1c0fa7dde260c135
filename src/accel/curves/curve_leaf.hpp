#pragma once

#include "accel/leaf.hpp"

namespace smear {

/// One ray at one leaf of a `CurveBvh`.
struct CurveVisit {
    const CurveBvh::Slice* slice;
    std::uint32_t leaf;
    /// The ray's time within the slice.
    float share;
    RayFrame<float> ray;
    std::uint32_t instance;
    std::uint32_t skipped;

    SMEAR_INLINE void prefetch_blocks() const {
        prefetch(slice->blocks[0][leaf]);
        prefetch(slice->blocks[1][leaf]);
    }

    /// A bit for each lane whose capsule it may hit before the ray parameter `farthest`.
    SMEAR_INLINE unsigned candidates(float farthest) const {
        const CapsuleBlock &from = slice->blocks[0][leaf], &to = slice->blocks[1][leaf];
        const float reach = farthest / ray.t_per_length;
        return slice->curves.form == CurveForm::points ? capsules_met<true, true>(from, to, share, ray, reach)
               : &from == &to                          ? capsules_met<false, false>(from, to, share, ray, reach)
                                                       : capsules_met<true, false>(from, to, share, ray, reach);
    }

    /// Those of the lanes `met` that hold a primitive, other than the flat ribbon that the ray leaves.
    SMEAR_INLINE unsigned worth_testing(unsigned met) const {
        const CurveIndices* indices = &slice->leaves[leaf];
        return met & ~places_of(no_index, indices) &
               ~places_of(slice->curves.form == CurveForm::ribbons ? skipped : no_index, indices);
    }

    [[nodiscard]] std::uint32_t primitive(int lane) const { return slice->leaves[leaf].primitives[lane]; }

    SMEAR_INLINE void prefetch_points(int lane) const {
        for (const Float4* points : {slice->curves.from, slice->curves.to}) {
            prefetch_line(points + max(primitive(lane), 1U) - 1);
            prefetch_line(points + primitive(lane) + 1);
        }
    }

    /// Calls `report` with each of its hits on that primitive.
    template <class Report>
    SMEAR_INLINE void intersect(int lane, const Report& report) const {
        const std::uint32_t number = primitive(lane);
        const PosedCurves curves = slice->posed(share);
        if (curves.form == CurveForm::points) {
            const auto [entry, exit] = intersect_sphere(curves.point(number), ray);
            // A ray that starts on the sphere can only hit its far side, and only if it points inward.
            const bool starts_on_it = number == skipped;
            if (!starts_on_it && entry > 0) report(Hit{entry * ray.t_per_length, instance, number, 0, 0});
            if (starts_on_it ? entry + exit > 0 : entry <= 0 && exit > 0)
                report(Hit{exit * ray.t_per_length, instance, number, std::bit_cast<float>(0x3F000001U), 0});
            return;
        }
        // The control points of the stretch of a curve that a ray leaves.
        constexpr std::uint32_t own_stretch = 12;
        const CurveSegment segment = curves.segment(number);
        const CurvePieces pieces(segment, ray,
                                 skipped != no_index && number + own_stretch - skipped <= 2 * own_stretch);
        const CurveHit hit = curves.form == CurveForm::ribbons ? pieces.ribbon() : pieces.tube();
        if (hit.distance == infinity_f) return;
        // The lowest bit of u says that this is the outer side, as `with_winding` does.
        const auto u = std::bit_cast<float>(std::bit_cast<std::uint32_t>(hit.u) & ~1U);
        report(Hit{hit.distance * ray.t_per_length, instance, number, u, hit.v});
    }
};

/// The intersector for sixteen curve segments or spheres. One SIMD test against their capsules picks the few that get
/// the exact test, for which each ray poses them at its own time.
struct CurveLeaf {
    static constexpr RefKind kind = RefKind::curve_block;

    template <Query query>
    [[gnu::noinline]] static void intersect(const StreamContext& context, StepList& steps) {
        StepLists& all = context.lists;
        const std::size_t size = steps.size;
        std::array<CurveVisit, rays_in_flight> visits;
        for (std::size_t first = 0; first < size; first += lane_count) {
            const auto ray_at = [&](int lane) { return &all.state(steps, min(first + lane, size - 1)).in_mesh; };
            const auto rays = gather_columns([&](int lane) { return &ray_at(lane)->origin; });
            const RayFrame<Float8> frames = frames_of({{rays[0], rays[1], rays[2]}, {rays[3], rays[4], rays[5]}},
                                                      lane_by_lane<Uint8>([&](int lane) -> std::uint32_t {
                                                          return ray_at(lane)->axis[0] / sizeof(Float16);
                                                      }));
            for (std::size_t i = first; i < min(first + lane_count, size); ++i) {
                const TraversalState& state = all.state(steps, i);
                visits[i] = {state.curve_slice,      payload_of(steps.refs[i]),
                             state.slice_share,      frame_in_lane(frames, static_cast<int>(i - first)),
                             state.in_mesh.instance, state.in_mesh.skipped_primitive};
                visits[i].prefetch_blocks();
            }
        }
        // A queue entry has the ray's index in `steps` in its high bits, and its remaining candidates in the low.
        constexpr unsigned width = wide_lane_count, set_bits = (1U << width) - 1;
        std::array<std::uint32_t, rays_in_flight + 1> queue;
        std::size_t count = 0;
        for (std::uint32_t i = 0; i < size; ++i) {
            queue[count] = i << width | visits[i].candidates(all.state(steps, i).hit.distance);
            count += (queue[count] & set_bits) != 0 ? 1 : 0;
        }
        for (std::size_t k = 0; k < count; ++k) {
            const CurveVisit& visit = visits[queue[k] >> width];
            prefetch(visit.slice->leaves[visit.leaf]);
        }
        for (std::size_t k = 0, round = std::exchange(count, 0); k < round; ++k) {
            const unsigned rest = visits[queue[k] >> width].worth_testing(queue[k] & set_bits);
            queue[count] = (queue[k] & ~set_bits) | rest;
            count += rest != 0 ? 1 : 0;
        }
        while (count > 0) {
            for (std::size_t k = 0; k < count; ++k)
                visits[queue[k] >> width].prefetch_points(std::countr_zero(queue[k]));
            for (std::size_t k = 0, round = std::exchange(count, 0); k < round; ++k) {
                std::uint32_t entry = queue[k];
                TraversalState& state = all.state(steps, entry >> width);
                visits[entry >> width].intersect(std::countr_zero(entry), [&](const Hit& hit) {
                    state.report_hit<query>(hit, nullptr);
                    if constexpr (query != Query::any) state.cull();
                });
                queue[count] = entry &= entry - 1;
                count += (entry & set_bits) != 0 && state.hit.distance >= 0 ? 1 : 0;
            }
        }
        all.advance(steps);
    }

    template <Query query>
    [[gnu::noinline]] static void intersect(const PacketContext& context, Ref ref, const PacketSpace& space,
                                            RayBits rays) {
        filter_groups(rays, [&](std::size_t g) {
            const PacketSpace::Group& group = space.groups[g];
            const RayFrame<Float8> frames = frames_of(group.sheared, group.heading >> 3);
            for_each_lane(lanes_in(rays, g), [&](int lane) {
                const std::size_t i = context.at(g) + lane;
                const CurveVisit visit{
                    context.curve_slice,         payload_of(ref), context.times->share_at(context.rays.time[i]),
                    frame_in_lane(frames, lane), space.instance,  group.skipped[lane]};
                Hit hit = context.hits[i];
                for (unsigned rest = visit.worth_testing(visit.candidates(hit.distance));
                     rest != 0 && hit.distance >= 0; rest &= rest - 1) {
                    visit.intersect(std::countr_zero(rest), [&](const Hit& offered) {
                        record_hit<query>(is_ahead<query>(key_of(offered), HitKey{}, key_of(hit)), offered, hit);
                        context.hits.set(i, hit);
                    });
                }
            });
            return Mask8{};
        });
    }
};

}  // namespace smear
