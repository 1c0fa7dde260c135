#include "integrator/wave.hpp"

namespace smear {

void add_emission(Wave& wave, const Surface8& surface, Float8 distance, std::size_t first, Mask8 glowing) {
    const Frame& frame = wave.frame;
    const Receiver8 from = wave.last_receiver(first);
    const Float8 pdf = wave.paths.pdf.load(first);
    Float8 weight = 1.0F;
    if (const Mask8 shared = glowing & is_finite(pdf); any(shared))
        weight = wave.weights.by_chance(
            pdf, frame.lights().lamp_pdf(from, -surface.facing.view, distance, surface.body, surface.triangle, shared));

    for_each_lane(glowing, [&](int lane) {
        const Material& material = frame.materials()[surface.material[lane]];
        Rgb radiance = frame.materials().at(surface.material[lane], from.time[lane]).emission;
        if (material.emission_texture) {
            const Body& body = frame.stage().bodies()[surface.body[lane]];
            radiance =
                radiance * material.emission_factor(body.uv_at(surface.triangle[lane], lane_of(surface.local, lane)));
        }
        wave.add_light(wave.paths.slot[first + lane], radiance * weight[lane] * wave.paths.throughput[first + lane],
                       wave.depth);
    });
}

}  // namespace smear
