#include "integrator/hit_sorter.hpp"

namespace smear {
namespace {

constexpr unsigned bucket_bits = 6;

using Histogram = std::array<std::uint32_t, 1U << bucket_bits>;

Histogram histogram(std::span<const std::uint32_t> buckets) {
    // Neighbours are counted apart, so that they need not wait for each other.
    std::array<Histogram, 4> parts{};
#pragma GCC unroll 4
    for (std::size_t i = 0; i < buckets.size(); ++i) ++parts[i % parts.size()][buckets[i]];
    for (std::size_t k = 0; k < parts[0].size(); ++k) parts[0][k] += parts[1][k] + parts[2][k] + parts[3][k];
    return parts[0];
}

/// Hits that are shaded alike get the same bucket, and most others do not.
SMEAR_INLINE Uint8 buckets_of(const Frame& frame, const SurfaceBatch& surfaces, std::size_t first) {
    const Uint8 flags = surfaces.flags(first), materials = surfaces.materials(first);
    const Uint8 kind = select(has_bits(flags, MaterialRow::textured | MaterialRow::has_graph), materials + 16U,
                              frame.materials().kinds(materials));
    const Uint8 is_placed = bits_of(~equal(surfaces.hits.instance.load(first), baked_instance));
    constexpr std::uint32_t irrelevant = InstanceGeometry::inside_out | InstanceGeometry::is_large;
    return mix_bits((flags & ~irrelevant) + (kind * 2U + is_placed) * 0x9E3779B9U) >> (32 - bucket_bits);
}

}  // namespace

void sort_by_shading(Wavefront& wavefront, SurfaceBatch& surfaces, std::size_t count) {
    std::array<std::uint32_t, batch_capacity + lane_count> buckets, wanted;
    std::size_t mixed = 0;
    for (std::size_t first = 0; first < count; first += lane_count) {
        const Uint8 own = buckets_of(wavefront.frame, surfaces, first);
        own.store(&buckets[first]);
        mixed += any(~equal(own, own[0])) ? lane_count : 0;
    }
    if (mixed * 4 <= count) return;

    // Each bucket gets a range of places, and only the hits outside their own range move.
    const Histogram sizes = histogram(std::span(buckets).first(count));
    for (std::uint32_t bucket = 0, start = 0; bucket < sizes.size(); start += sizes[bucket++]) {
        for (std::uint32_t i = 0; i < sizes[bucket]; i += lane_count) Uint8(bucket).store(&wanted[start + i]);
    }
    thread_local const auto order = std::make_unique<Permutation>();
    auto& [moves, from, to] = *order;
    moves = 0;
    for (std::uint32_t first = 0; first < count; first += lane_count) {
        const Mask8 astray = ~equal(Uint8::load(&buckets[first]), Uint8::load(&wanted[first]));
        Packing(astray & first_lanes(count - first), moves)(to, lane_numbers() + first);
    }
    Histogram starts{};
    for (std::uint32_t i = moves; i-- > 0;) starts[wanted[to[i]]] = i;
    for (std::size_t i = 0; i < moves; ++i) from[starts[buckets[to[i]]]++] = to[i];

    wavefront.for_each_carried(wavefront.paths, [&](auto& column, const auto&) { (*order)(column); });
    surfaces.reorder(*order);
}

}  // namespace smear
