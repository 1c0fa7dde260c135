#include "integrator/caustic_vertex.hpp"
#include "integrator/vertex.hpp"

namespace smear {
namespace {

/// A light sample with at least this fraction of the reference contribution always survives shadow-ray roulette.
constexpr float certain_share = 0.25F;

SMEAR_INLINE void queue_shadow(Wavefront& wavefront, std::size_t source, const Vertex8& vertex,
                               const DirectLight& light) {
    const SurfaceInteraction8& surface = vertex.surface;
    const Mask8 opaque = ~vertex.bsdf.transmits();
    const Rgb8 color = wavefront.paths.throughput.load(vertex.first) * light.color * (1.0F / vertex.direct_chance);
    Mask8 lit = color.x + color.y + color.z > 0.0F;
    const SpawnedRay8 start = spawn_ray(wavefront.frame, surface, light.direction, vertex.time, lit & opaque);
    Vec3x8 way = light.target - start.origin;
    if (const Mask8 lifted = opaque & surface.lifted; any(lifted)) {
        // The environment is infinitely far, so lifting the origin must not change the direction.
        if (wavefront.frame.lights().sources()[source] != LightSource::lamps)
            way = select(lifted, light.target - surface.offset_origin(surface.facing.geometric_normal), way);
        // Reject directions below a lifted ray's horizon, such as toward the next facet of an emissive mesh, because no
        // BSDF sample could take them.
        lit = lit & (~lifted | (dot(way, surface.horizon()) > 0.0F));
    }
    const Uint8 slot = wavefront.paths.slot.load(vertex.first);
    Uint8 lobes = 0U;
    if (wavefront.depth == 0 && wavefront.tags_light()) {
        const Lights& lights = wavefront.frame.lights();
        const Uint8 unlit = lights.have_rules() ? lights.unlit_kinds(light.emitter, vertex.receiver, lit) : 0U;
        lobes = wavefront.passes->classify(PassRecorder::route_of_source(source), slot, vertex.bsdf, light.direction,
                                           unlit ^ LobeKind::all, lit);
    }
    ShadowBatch& shadows = wavefront.shadows[source];
    const Packing pack(lit, shadows.light.size);
    pack_spawned(pack, surface, start, vertex.time, shadows.rays);
    pack(shadows.rays.direction, wavefront.frame.lights().shadow_way(light.emitter, way, lit));
    wavefront.queue_light(pack, shadows.light, color, slot, light.emitter, wavefront.paths.flags.load(vertex.first),
                          lobes);
}

}  // namespace

// After the first vertex, shadow rays play Russian roulette on their unshadowed contribution, so a faint source costs
// few rays. The brightest source may be occluded, as the sun is in a closed room, so the reference contribution is
// capped by the radiance that the path has really found.
void estimate_next_event(Wavefront& wavefront, const Vertex8& vertex, Float8 choice, Point8 point, Float8 pick) {
    const Vec3x8& normal = vertex.surface.facing.geometric_normal;
    const LightQuery query{{vertex.surface.offset_origin(normal), vertex.lit_side, vertex.time, vertex.receiver},
                           choice,
                           point,
                           vertex.caught,
                           vertex.covered_by_light_samples,
                           select(vertex.is_outside(), normal, Vec3x8::all(0.0F))};
    const Mask8 active = vertex.bsdf.has_non_delta_lobes() & vertex.takes_direct;
    const std::span<const LightSource> sources = wavefront.frame.lights().sources();
    const auto sample = [&](std::size_t i) {
        const Mask8 lanes = sends_photons(sources[i]) ? active & ~vertex.left_to_photons : active;
        return sample_direct_light(wavefront.frame.lights(), sources[i], wavefront.weights, vertex.bsdf, query, pick,
                                   lanes, vertex.glossy & lanes);
    };
    if (sources.size() == 1 || wavefront.depth == 0) {
        for (std::size_t i = 0; i < sources.size(); ++i) queue_shadow(wavefront, i, vertex, sample(i));
        return;
    }

    std::array<DirectLight, light_source_count> found;
    Float8 total = 0.0F;
    for (std::size_t i = 0; i < sources.size(); ++i) total = total + (found[i] = sample(i)).worth();
    const Float8 u = wavefront.paths.sampler(vertex.first)
                         .single(dimension_index(SampleDimension::shadow, wavefront.depth, wavefront.layer));
    const Float8 certain = min(total, 3.0F * wavefront.light_so_far(vertex.first, active) /
                                          max_of(wavefront.paths.throughput.load(vertex.first))) *
                           certain_share;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const Float8 chance = select(found[i].worth() < certain, found[i].worth() / certain, 1.0F);
        found[i].color = select(u < chance, found[i].color * (1.0F / chance), Rgb8::all(0.0F));
        queue_shadow(wavefront, i, vertex, found[i]);
    }
}

}  // namespace smear
