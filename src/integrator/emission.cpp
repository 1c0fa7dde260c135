#include "integrator/wave.hpp"

#include "integrator/detail.hpp"
#include "integrator/guides.hpp"
#include "integrator/media_stage.hpp"
#include "integrator/visibility.hpp"

namespace smear {

void cross_lights(Wave& wave, const HitBatch& hits) {
    const PathBatch& paths = wave.paths;
    for (std::size_t first = 0; first < paths.rays.size; first += lane_count) {
        const auto throughput_at = [&wave, first](int lane, float distance) {
            const Rgb throughput = wave.visibility.log().throughput_at(wave.paths, first + lane, distance);
            return wave.media != nullptr ? throughput * wave.media->stretches().through(first + lane, distance).value()
                                         : throughput;
        };
        const Rgb8 light = wave.frame.lights().along(wave.last_receiver(first), paths.rays.origin.load(first),
                                                     paths.rays.direction.load(first), hits.distance.load(first),
                                                     paths.pdf.load(first), wave.weights,
                                                     first_lanes(paths.rays.size - first), throughput_at);
        for_each_lane(max_of(light) > 0.0F,
                      [&](int lane) { wave.add_light(paths.slot[first + lane], lane_of(light, lane), wave.depth); });
    }
}

void add_unlit(Wave& wave, const Surface8& surface, std::size_t first, Mask8 unlit) {
    const Rgb8 light = surface.finish.albedo * wave.paths.throughput.load(first);
    if (wave.follows_guides())
        for_each_lane(unlit,
                      [&](int lane) { guide_at_glow(wave, wave.paths.slot[first + lane], lane_of(light, lane)); });
    for_each_lane(unlit,
                  [&](int lane) { wave.add_light(wave.paths.slot[first + lane], lane_of(light, lane), wave.depth); });
}

void add_emission(Wave& wave, const Surface8& surface, Float8 distance, std::size_t first, Mask8 glowing) {
    const Frame& frame = wave.frame;
    const Receiver8 from = wave.last_receiver(first);
    const Float8 pdf = wave.paths.pdf.load(first);
    Float8 weight = 1.0F;
    if (const Mask8 shared = glowing & is_finite(pdf) & ~has_bits(surface.flags, MaterialRow::outline); any(shared)) {
        Vec3x8 direction = -surface.facing.view;
        if (wave.has_clear_glass()) aim_from(from.point, wave.paths.rays.origin.load(first), direction, distance);
        weight = wave.weights.by_chance(pdf, frame.lights().surface_pdf(from, direction, distance, surface.body,
                                                                        surface.triangle, surface.local, shared));
    }

    const Rgb8 emission = evaluate_materials(frame, ShaderOutput::emission, surface, from.time, glowing);
    for_each_lane(glowing, [&](int lane) {
        if (frame.materials()[surface.material[lane]].one_sided && (lanes_of(surface.facing.outside) >> lane & 1) == 0)
            return;
        const Rgb radiance = lane_of(emission, lane);
        const Rgb light = radiance * weight[lane] * wave.paths.throughput[first + lane];
        if (wave.follows_guides()) guide_at_lamp(wave, wave.paths.slot[first + lane], radiance, light);
        wave.add_light(wave.paths.slot[first + lane], light, wave.depth);
    });
}

}  // namespace smear
