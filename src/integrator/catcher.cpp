#include "integrator/catcher.hpp"

#include <utility>

#include "image/color.hpp"

namespace smear {
namespace {

/// The radiance of a constant environment, or black if there is a map. It is the only light that a catcher's unoccluded
/// estimate gets by BSDF sampling.
Rgb8 plain_dome(const Wavefront& wavefront, std::size_t first) {
    const EnvironmentLight& sky = wavefront.frame.sky();
    return sky.has_map() ? Rgb8::all(0.0F) : sky.dome_radiance({}, wavefront.paths.rays.time.load(first));
}

}  // namespace

Mask8 start_catching(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active) {
    const Mask8 caught = active & has_bits(surface.flags, MaterialRow::catches_shadows);
    if (!any(caught)) return caught;
    const Rgb8 throughput = wavefront.paths.throughput.load(first);
    const Rgb8 behind = backdrop(wavefront, first, caught) * throughput,
               open = plain_dome(wavefront, first) * surface.params.albedo * throughput;
    for_each_lane(caught, [&](int lane) {
        wavefront.first_hits[wavefront.paths.slot[first + lane]].caught = {
            0, wavefront.settings.max_depth > 0 ? luminance(lane_of(open, lane)) : 0, lane_of(behind, lane)};
    });
    return caught;
}

void add_unoccluded_light(Wavefront& wavefront, const LightBatch& light) {
    for (std::size_t i = 0; i < light.size; ++i) {
        if (auto& caught = wavefront.first_hits[light.slot[i]].caught) caught->open += luminance(light.color[i]);
    }
}

void discount_catchers_shadows(Wavefront& wavefront, const LightBatch& light, const HitBatch& blockers) {
    for (std::size_t i = 0; i < light.size; ++i) {
        auto& caught = wavefront.first_hits[light.slot[i]].caught;
        if (caught && hit_has(wavefront.frame, blockers, i, MaterialRow::catches_shadows))
            caught->open -= luminance(light.color[i]);
    }
}

Mask8 end_between_catchers(Wavefront& wavefront, Uint8 flags, std::size_t first, Mask8 active) {
    Uint8 ended = 0U;
    for_each_lane(active & has_bits(flags, MaterialRow::catches_shadows), [&](int lane) {
        auto& caught = wavefront.first_hits[wavefront.paths.slot[first + lane]].caught;
        if (!caught) return;
        caught->open -=
            luminance(lane_of(plain_dome(wavefront, first), lane) * wavefront.paths.throughput[first + lane]);
        ended.set(lane, ~0U);
    });
    return mask_from_bits(ended);
}

void finish_catching(Wavefront& wavefront) {
    for (std::uint32_t slot = 0; slot < wavefront.colors.size(); ++slot) {
        const Rgb in_scatter = wavefront.first_hits[slot].in_scatter.color;
        auto& caught = wavefront.first_hits[slot].caught;
        if (!caught) continue;
        caught->reached =
            luminance(std::exchange(wavefront.colors[slot].color, caught->behind + in_scatter) - in_scatter);
        if (wavefront.tags_light())
            wavefront.passes->layout().add_backdrop(wavefront.passes->sample(slot), caught->behind);
    }
}

}  // namespace smear
