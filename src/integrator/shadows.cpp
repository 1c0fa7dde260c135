#include "integrator/catcher.hpp"
#include "integrator/media/media_stage.hpp"
#include "integrator/sky_graph.hpp"
#include "integrator/visibility.hpp"

namespace smear {
namespace {

/// Multiplies light samples of the environment map by its radiance, whose look-up was deferred.
void read_environment_map(const EnvironmentLight& sky, ShadowBatch& shadows) {
    LightBatch& light = shadows.light;
    if (sky.has_graph()) {
        return evaluate_sky_graph(
            sky, light.size, [](std::size_t) { return true; },
            [&](std::size_t first) {
                return sky_points(safe_normalize(shadows.rays.direction.load(first)), shadows.rays.time.load(first));
            },
            [&](std::size_t first, const Rgb8& radiance) {
                light.color.store(first, light.color.load(first) * radiance);
            });
    }
    look_ahead(
        light.size,
        [&](std::size_t first) {
            return sky.map().find(safe_normalize(shadows.rays.direction.load(first)),
                                  sky.turn_at(shadows.rays.time.load(first)), first_lanes(light.size - first));
        },
        [&](std::size_t first, const EnvironmentLookup& place) {
            light.color.store(first, light.color.load(first) * sky.map().radiance(place));
        });
}

}  // namespace

void trace_shadow_rays(Wavefront& wavefront, std::size_t source, std::span<const DielectricStack> starts) {
    ShadowBatch& shadows = wavefront.shadows[source];
    LightBatch& light = shadows.light;
    if (light.size == 0) return;
    shadows.rays.is_coherent = wavefront.paths.rays.is_coherent;
    wavefront.counts.shadow += shadows.rays.size = light.size;
    const bool catches = wavefront.depth == 0 && wavefront.catches_shadows();
    const LightSource kind = wavefront.frame.lights().sources()[source];
    bool lacks_texels = kind == LightSource::environment_map || kind == LightSource::sun_in_map ||
                        (kind == LightSource::portals && wavefront.frame.sky().has_map());
    if (catches && std::exchange(lacks_texels, false)) read_environment_map(wavefront.frame.sky(), shadows);
    if (catches) add_unoccluded_light(wavefront, light);
    const std::size_t route = wavefront.depth == 0 ? PassRecorder::route_of_source(source) : 0;
    if (kind == LightSource::sun && !wavefront.frame.sky().sun_casts_shadows())
        return wavefront.deliver_light(light, wavefront.depth + 1, route);
    const HitBatch& blockers = wavefront.visibility.cast_shadows(wavefront.frame, wavefront.depth, shadows, starts);
    if (catches) discount_catchers_shadows(wavefront, light, blockers);

    const std::size_t count = std::exchange(light.size, 0);
    for (std::size_t first = 0; first < count; first += lane_count) {
        const Packing pack(first_lanes(count - first) & equal(blockers.instance.load(first), no_index), light.size);
        pack(light.color, light.color.load(first));
        pack(light.slot, light.slot.load(first));
        if (wavefront.tags_light()) {
            pack(light.emitter, light.emitter.load(first));
            pack(light.first_lobes, light.first_lobes.load(first));
        }
        if (wavefront.media != nullptr || lacks_texels) pack_rays(pack, shadows.rays, first, shadows.rays);
    }
    if (lacks_texels) read_environment_map(wavefront.frame.sky(), shadows);
    if (wavefront.media != nullptr) wavefront.media->apply_transmittance(wavefront, shadows);
    wavefront.deliver_light(light, wavefront.depth + 1, route);
}

}  // namespace smear
