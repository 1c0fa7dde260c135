#include "integrator/guided_vertex.hpp"

#include "guiding/caster_boxes.hpp"

namespace smear {
namespace {

/// Plays the roulette for light samples. A vector is quicker only if all its lanes lose, so neighbouring samples share
/// their random number, and a probability that is a power of two gives each pixel its exact share of winners.
SMEAR_INLINE void choose_direct_light(const Wavefront& wavefront, const Advice8& advice, Vertex8& vertex) {
    const Float8 least =
        GuidingField::chance_for(max_of(wavefront.paths.throughput.load(vertex.first)), advice.direct_worth);
    if (!any(least <= 0.5F)) return;
    vertex.direct_chance = float_from_bits((bits_of(max(least, 1e-6F)) + 0x7FFFFFU) & 0x7F800000U);
    vertex.takes_direct =
        wavefront.paths.group_sampler(vertex.first)
            .single(dimension_index(SampleDimension::direct_roulette, wavefront.depth)) < vertex.direct_chance;
}

}  // namespace

GuidedVertex8 guide_vertices(Wavefront& wavefront, Vertex8& vertex, Mask8 active) {
    const Guidance& guidance = wavefront.guidance;
    GuidedVertex8 known;
    if (wavefront.guide != nullptr && wavefront.layer == 0) {
        const Uint8 slot = wavefront.paths.slot.load(vertex.first) & bits_of(active);
        choose_direct_light(wavefront, known.advice.emplace(wavefront.guide->advise(vertex.surface, slot, active)),
                            vertex);
    }
    if (guidance.photons == nullptr && wavefront.log == nullptr) return known;
    known.parts = {wavefront.settings, vertex.surface, vertex.bsdf, active};
    if (wavefront.log != nullptr) known.light_before = wavefront.light_so_far(vertex.first, active);
    if (guidance.photons == nullptr) return known;
    const Mask8 casts = known.parts.casts & vertex.bsdf.is_mixed() &
                        wavefront.paths.state(vertex.first).has(PathFlags::after_gathering) &
                        (known.parts.sharp | vertex.bsdf.has_delta_lobes());
    if (any(casts)) known.aimed_at = guidance.casters->contain(vertex.surface.position, casts);
    vertex.left_to_photons = known.aimed_at & known.parts.sharp;
    if (any(known.parts.receives & vertex.takes_direct))
        gather_photons(wavefront, vertex, known.parts,
                       wavefront.paths.sampler(vertex.first)
                           .single(dimension_index(SampleDimension::photon, wavefront.depth, wavefront.layer)));
    return known;
}

Float8 advised_worth(const Wavefront& wavefront, const Vertex8& vertex, const Advice8& advice,
                     const BsdfSample& bounce) {
    const Rgb8 arriving = wavefront.paths.throughput.load(vertex.first);
    const Float8 unguided = max_of(arriving * bounce.weight);
    return select(
        unguided > 0.0F,
        GuidingField::chance_for(wavefront.guide->guides() ? max_of(arriving) : unguided, advice.onward_worth), 0.0F);
}

void log_vertices(const Wavefront& wavefront, const Vertex8& vertex, const GuidedVertex8& known,
                  const GuidedSample& bounce, Float8 chance, Mask8 goes_on, Mask8 active) {
    const PathBatch& paths = wavefront.paths;
    const Rgb8 arriving = paths.throughput.load(vertex.first);
    const Float8 leaving = select(goes_on, max_of(arriving * bounce.weight) * bounce.correction / chance, 0.0F);
    const Mask8 is_broad = ~vertex.bsdf.transmits() & is_finite(bounce.pdf) &
                           (vertex.bsdf.broad_share(least_guided_alpha) > 0.25F),
                casts = known.parts.is_sharp(bounce) & paths.state(vertex.first).has(PathFlags::after_gathering);
    for_each_lane(active, [&](int lane) {
        const auto is = [lane](Mask8 mask) { return (lanes_of(mask) >> lane & 1) != 0; };
        wavefront.log->add(
            {{lane_of(vertex.surface.position, lane), lane_of(vertex.surface.facing.geometric_normal, lane)},
             paths.slot[vertex.first + lane],
             no_index,
             max_of(arriving)[lane],
             leaving[lane],
             vertex.direct_chance[lane],
             chance[lane],
             known.light_before[lane],
             0,
             lane_of(bounce.direction, lane),
             infinity_f,
             bounce.pdf[lane],
             bounce.correction[lane],
             is(is_broad),
             is(known.parts.receives),
             is(casts),
             is(InstanceGeometry::are_curves(vertex.surface.flags))});
    });
}

}  // namespace smear
