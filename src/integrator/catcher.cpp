#include "integrator/catcher.hpp"

#include <utility>

#include "image/color.hpp"

namespace smear {
namespace {

/// The radiance of a constant environment, or black if there is a map. It is the only light that a catcher's unoccluded
/// estimate gets by BSDF sampling.
Rgb8 plain_dome(const Wavefront& wave, std::size_t first) {
    const EnvironmentLight& sky = wave.frame.sky();
    return sky.has_map() ? Rgb8::all(0.0F) : sky.dome_radiance({}, wave.paths.rays.time.load(first));
}

}  // namespace

Mask8 start_catching(Wavefront& wave, const SurfaceInteraction8& surface, std::size_t first, Mask8 active) {
    const Mask8 caught = active & has_bits(surface.flags, MaterialRow::catches_shadows);
    if (!any(caught)) return caught;
    const Rgb8 throughput = wave.paths.throughput.load(first);
    const Rgb8 behind = backdrop(wave, first, caught) * throughput,
               open = plain_dome(wave, first) * surface.params.albedo * throughput;
    for_each_lane(caught, [&](int lane) {
        wave.first_hits[wave.paths.slot[first + lane]].caught = {
            0, wave.settings.max_depth > 0 ? luminance(lane_of(open, lane)) : 0, lane_of(behind, lane)};
    });
    return caught;
}

void count_open_light(Wavefront& wave, const LightBatch& light) {
    for (std::size_t i = 0; i < light.size; ++i) {
        if (auto& caught = wave.first_hits[light.slot[i]].caught) caught->open += luminance(light.color[i]);
    }
}

void discount_catchers_shadows(Wavefront& wave, const LightBatch& light, const HitBatch& blockers) {
    for (std::size_t i = 0; i < light.size; ++i) {
        auto& caught = wave.first_hits[light.slot[i]].caught;
        if (caught && hit_has(wave.frame, blockers, i, MaterialRow::catches_shadows))
            caught->open -= luminance(light.color[i]);
    }
}

Mask8 end_between_catchers(Wavefront& wave, Uint8 flags, std::size_t first, Mask8 active) {
    Uint8 ended = 0U;
    for_each_lane(active & has_bits(flags, MaterialRow::catches_shadows), [&](int lane) {
        auto& caught = wave.first_hits[wave.paths.slot[first + lane]].caught;
        if (!caught) return;
        caught->open -= luminance(lane_of(plain_dome(wave, first), lane) * wave.paths.throughput[first + lane]);
        ended.set(lane, ~0U);
    });
    return mask_from_bits(ended);
}

void finish_catching(Wavefront& wave) {
    for (std::size_t slot = 0; slot < wave.colors.size(); ++slot) {
        const Rgb in_scatter = wave.first_hits[slot].in_scatter.color;
        if (auto& caught = wave.first_hits[slot].caught)
            caught->reached =
                luminance(std::exchange(wave.colors[slot].color, caught->behind + in_scatter) - in_scatter);
    }
}

}  // namespace smear
