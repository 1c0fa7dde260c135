#pragma once

#include "accel/curves/curve_bvh.hpp"
#include "accel/rays.hpp"

namespace smear {

/// One ray at one leaf of a `CurveBvh`. Its first sixteen words are two SIMD rows.
struct alignas(32) CurveVisit {
    RayFrame<float> ray;
    /// The ray's time within the slice.
    float share;
    std::uint32_t instance;
    std::uint32_t skipped;

    const CurveBvh::Slice* slice;
    std::uint32_t leaf;

    /// Sets the first sixteen words of the visits at `target(lane)`.
    template <class Target>
    SMEAR_INLINE static void start(const RayFrame<Float8>& rays, Float8 share, Uint8 instance, Uint8 skipped,
                                   const Target& target) {
        const auto& [x, y, z] = rays.axes;
        const auto low = transpose({rays.origin.x, rays.origin.y, rays.origin.z, x.x, x.y, x.z, y.x, y.y}),
                   high = transpose({y.z, z.x, z.y, z.z, rays.t_per_length, share, float_from_bits(instance),
                                     float_from_bits(skipped)});
#pragma GCC unroll 8
        for (int lane = 0; lane < lane_count; ++lane) {
            low[lane].store(target(lane));
            high[lane].store(reinterpret_cast<std::byte*>(target(lane)) + row_bytes);
        }
    }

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
};

static_assert(offsetof(CurveVisit, slice) == 2 * row_bytes);

/// Finds the hits of many rays at their leaves. One SIMD test against a leaf's capsules picks the few primitives that
/// get the exact test, which takes eight pairs of a ray and a segment at once.
template <std::size_t capacity>
class CurveSearch {
public:
    /// Padded for `CurveVisit::start`.
    std::array<CurveVisit, capacity + lane_count> visits;

    /// For each of the first `count` visits, `farthest(i)` is where its ray ends, and `report(i, hit)` gets its hits.
    template <class Farthest, class Report>
    SMEAR_INLINE void run(std::size_t count, const Farthest& farthest, const Report& report) {
        // An entry has the visit's index in its high bits, and its remaining candidates in the low.
        constexpr unsigned width = wide_lane_count, set_bits = (1U << width) - 1;
        std::array<std::uint32_t, capacity + 1> queue;
        std::size_t queued = 0;
        for (std::uint32_t i = 0; i < count; ++i) queue[i] = i << width | visits[i].candidates(farthest(i));
        for (std::size_t i = 0; i < count; ++i) {
            const std::uint32_t entry = queue[queued] = queue[i];
            queued += (entry & set_bits) != 0 ? 1 : 0;
        }
        for (std::size_t k = 0; k < queued; ++k) {
            const CurveVisit& visit = visits[queue[k] >> width];
            prefetch(visit.slice->leaves[visit.leaf]);
        }
        for (std::size_t k = 0, round = std::exchange(queued, 0); k < round; ++k) {
            const unsigned rest = visits[queue[k] >> width].worth_testing(queue[k] & set_bits);
            queue[queued] = (queue[k] & ~set_bits) | rest;
            queued += rest != 0 ? 1 : 0;
        }
        std::size_t listed = 0;
        while (queued > 0) {
            for (std::size_t k = 0, round = std::exchange(queued, 0); k < round; ++k) {
                const std::uint32_t entry = queue[k];
                const CurveVisit& visit = visits[entry >> width];
                const std::uint32_t primitive = visit.slice->leaves[visit.leaf].primitives[std::countr_zero(entry)];
                visit.slice->curves.prefetch(primitive);
                pairs_[listed++] = {entry >> width, primitive};
                queue[queued] = entry & (entry - 1);
                queued += (queue[queued] & set_bits) != 0 ? 1 : 0;
            }
        }

        std::size_t segments = 0;
        for (std::size_t k = 0; k < listed; ++k) {
            const Pair pair = pairs_[k];
            if (visits[pair.visit].slice->curves.form != CurveForm::points) {
                pairs_[segments++] = pair;
            } else {
                test_sphere(pair, report);
            }
        }
        for (std::size_t first = 0; first < segments; first += lane_count)
            test_segments(std::span(pairs_).subspan(first, min<std::size_t>(lane_count, segments - first)), report);
    }

private:
    struct Pair {
        std::uint32_t visit;
        std::uint32_t primitive;
    };

    template <class Report>
    SMEAR_INLINE void test_sphere(Pair pair, const Report& report) const {
        const CurveVisit& visit = visits[pair.visit];
        const auto [entry, exit] = intersect_sphere(visit.slice->posed(visit.share).point(pair.primitive), visit.ray);
        const auto report_at = [&](float distance, float u) {
            report(pair.visit, Hit{distance * visit.ray.t_per_length, visit.instance, pair.primitive, u, 0});
        };
        // A ray that starts on the sphere can only hit its far side, and only if it points inward.
        const bool starts_on_it = pair.primitive == visit.skipped;
        if (!starts_on_it && entry > 0) report_at(entry, 0);
        if (visit.slice->curves.has_inside && (starts_on_it ? entry + exit > 0 : entry <= 0 && exit > 0))
            report_at(exit, std::bit_cast<float>(0x3F000001U));
    }

    template <class Report>
    SMEAR_INLINE void test_segments(std::span<const Pair> pairs, const Report& report) const {
        const auto pair_in = [&](int lane) { return pairs[min<std::size_t>(lane, pairs.size() - 1)]; };
        CurveSegments8::Segments segments;
        std::array<std::uint32_t, lane_count> primitives;
        unsigned ribbons = 0;
        for (int lane = 0; lane < lane_count; ++lane) {
            const CurveVisit& visit = visits[pair_in(lane).visit];
            segments[lane] = visit.slice->posed(visit.share).segment(primitives[lane] = pair_in(lane).primitive);
            ribbons |= (visit.slice->curves.form == CurveForm::ribbons ? 1U : 0U) << lane;
        }
        const auto c = gather_wide_columns([&](int lane) { return &visits[pair_in(lane).visit]; });
        const RayFrame<Float8> rays{
            {c[0], c[1], c[2]}, {{c[3], c[4], c[5]}, {c[6], c[7], c[8]}, {c[9], c[10], c[11]}}, c[12]};
        // The control points of the stretch of a curve that a ray leaves.
        constexpr std::uint32_t own_stretch = 12;
        const Uint8 skipped = bits_of(c[15]);
        const Mask8 leaves =
            ~equal(skipped, no_index) & (Uint8::load(&primitives) + own_stretch - skipped < 2 * own_stretch + 1);
        const CurveHit8 hits =
            CurveSegments8(segments, rays).intersect(first_lanes(pairs.size()), mask_of(ribbons), leaves);
        // The lowest bit of u says that this is the outer side, as `with_winding` does.
        const Float8 distance = hits.distance * rays.t_per_length, u = float_from_bits(bits_of(hits.u) & ~1U);
        for_each_lane(hits.distance < infinity_f, [&](int lane) {
            const auto [visit, primitive] = pairs[lane];
            report(visit, Hit{distance[lane], visits[visit].instance, primitive, u[lane], hits.v[lane]});
        });
    }

    std::array<Pair, capacity * wide_lane_count> pairs_;
};

}  // namespace smear
