#include "integrator/wavefront.hpp"

#include "integrator/features.hpp"
#include "integrator/graph_stage.hpp"
#include "integrator/media/media_stage.hpp"
#include "integrator/shading.hpp"
#include "integrator/visibility.hpp"

namespace smear {
namespace {

/// A ray whose bright lamps are left to photons had no light sample of the dim ones, so it shares them with none.
SMEAR_INLINE BsdfMisState8 share_of_lamps(const PathState8& path) {
    BsdfMisState8 share = path.share();
    share.is_shared = share.is_shared & ~path.has(PathFlags::left_to_photons);
    return share;
}

/// Photons take a shadowless light for a point, and so carry it however dim it is.
bool is_carried_by_photons(const Wavefront& wavefront, std::size_t path, std::uint32_t emitter, const Rgb& radiance) {
    if ((wavefront.paths.flags[path] & PathFlags::left_to_photons) == 0) return false;
    const Lights& lights = wavefront.frame.lights();
    return mean_of(radiance) >= wavefront.guidance.dimmest_lamp ||
           (lights.have_rules() && (lights.unlit_kinds(emitter, 0U, first_lanes(1))[0] & RayKind::shadow) != 0);
}

}  // namespace

void add_crossed_light_emission(Wavefront& wavefront, const HitBatch& hits) {
    const PathBatch& paths = wavefront.paths;
    for (std::size_t first = 0; first < paths.rays.size; first += lane_count) {
        const auto add = [&wavefront, first](int lane, std::uint32_t emitter, float distance, const Rgb& radiance) {
            if (is_carried_by_photons(wavefront, first + lane, emitter, radiance)) return;
            Rgb throughput = wavefront.visibility.log().throughput_at(wavefront.paths, first + lane, distance);
            if (wavefront.media != nullptr)
                throughput = throughput * wavefront.media->segments().through(first + lane, distance).value();
            if (max_of(radiance * throughput) > 0)
                wavefront.add_found_light(first + lane, radiance * throughput, emitter);
        };
        wavefront.frame.lights().for_each_crossed(wavefront.last_light_context(first), paths.rays.origin.load(first),
                                                  paths.rays.direction.load(first), hits.distance.load(first),
                                                  paths.state(first).ray_kind(), share_of_lamps(paths.state(first)),
                                                  wavefront.weights, first_lanes(paths.rays.size - first), add);
    }
}

void add_unlit(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 unlit) {
    const Rgb8 light = surface.params.albedo * wavefront.paths.throughput.load(first);
    for_each_lane(unlit, [&](int lane) {
        if (wavefront.records_features())
            features_at_glow(wavefront, wavefront.paths.slot[first + lane], lane_of(light, lane));
        wavefront.add_found_light(first + lane, lane_of(light, lane), EmitterId::surface,
                                  wavefront.object_at(surface, lane));
    });
}

void add_emission(Wavefront& wavefront, const SurfaceInteraction8& surface, Float8 distance, std::size_t first,
                  Mask8 glowing) {
    const Frame& frame = wavefront.frame;
    const LightSampleContext8 from = wavefront.last_light_context(first);
    const BsdfMisState8 share = share_of_lamps(wavefront.paths.state(first));
    const Mask8 is_lamp = glowing & ~has_bits(surface.flags, MaterialRow::outline) &
                          ~InstanceGeometry::are_curves(surface.flags),
                shared = is_lamp & share.is_shared;
    const Uint8 emitters = frame.lights().emitters_at(surface.geometry, surface.triangle, surface.local,
                                                      frame.lights().have_rules() ? is_lamp : shared);
    if (frame.lights().have_rules())
        glowing = glowing & equal(frame.lights().unlit_kinds(emitters, from.receiver, is_lamp) &
                                      wavefront.paths.state(first).ray_kind(),
                                  0U);
    Float8 weight = 1.0F;
    if (any(shared)) {
        Vec3x8 direction = -surface.facing.view;
        if (wavefront.has_clear_glass())
            aim_from(from.point, wavefront.paths.rays.origin.load(first), direction, distance);
        weight = wavefront.weights.of_bsdf_sample(
            share, frame.lights().surface_pdf(from, direction, distance, emitters, shared));
    }

    Rgb8 emission = evaluate_materials(frame, ShaderOutput::emission, surface, from.time, glowing);
    if (wavefront.graphs != nullptr)
        emission =
            emission * wavefront.graphs->read(frame, surface, glowing, SurfaceChannel::emission, Rgb8::all(1.0F));
    for_each_lane(glowing, [&](int lane) {
        if (frame.materials()[surface.material[lane]].one_sided && (lanes_of(surface.facing.outside) >> lane & 1) == 0)
            return;
        const Rgb radiance = lane_of(emission, lane);
        if ((lanes_of(is_lamp) >> lane & 1) != 0 &&
            is_carried_by_photons(wavefront, first + lane, emitters[lane], radiance))
            return;
        const Rgb light = radiance * weight[lane] * wavefront.paths.throughput[first + lane];
        if (wavefront.records_features())
            features_at_emitter(wavefront, wavefront.paths.slot[first + lane], radiance, light);
        wavefront.add_found_light(first + lane, light, EmitterId::surface, wavefront.object_at(surface, lane));
    });
}

}  // namespace smear
