#include "lights/environment_graph.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include "base/cancel.hpp"
#include "sampling/sampler.hpp"

namespace smear {
namespace {

/// It is fine enough for the sun in a photograph.
int survey_width(const Program& dome) {
    if (!dome.reads(SourceKind::incoming)) return column_length;
    int width = 256;
    for (const GraphImage& image : dome.images) width = max(width, min(image.texture.bitmap->width, 2048));
    return static_cast<int>(std::bit_ceil(static_cast<unsigned>(width)));
}

}  // namespace

Bitmap survey_environment(const BoundProgram& dome, const GraphScene& scene) {
    // Samples lie on the corners of texels, so that a bright spot counts in all texels that it may reach into.
    const int width = survey_width(dome.program()), height = width / 2;
    std::vector<float> corners(static_cast<std::size_t>(width) * (height + 1));
    tbb::parallel_for(0, height + 1, [&](int row) {
        throw_if_cancelled();
        const SineCosine descent = sine_cosine_of_turns(static_cast<float>(row) / static_cast<float>(width));
        GraphRun run(dome, scene);
        for (std::size_t left = 0; left < static_cast<std::size_t>(width); left += column_length) {
            for (std::size_t i = 0; i < column_length; i += lane_count) {
                const SineCosine heading = sine_cosine_of_turns(
                    (to_float(lane_numbers()) + static_cast<float>(left + i)) / static_cast<float>(width) - 0.5F);
                run.add(
                    sky_points({descent.sine * heading.sine, descent.cosine, -descent.sine * heading.cosine}, 0.5F));
            }
            run.run();
            for (std::size_t i = 0; i < column_length; i += lane_count)
                mean_of(run.triple(0, i)).store(&corners[row * static_cast<std::size_t>(width) + left + i]);
        }
    });
    const double mean = std::accumulate(corners.begin(), corners.end(), 0.0) / static_cast<double>(corners.size());
    const float least = mean > 0 ? static_cast<float>(mean * 1e-3) : 1;
    std::vector<float> texels(corners.size() - width);
    for (std::size_t i = 0; i < texels.size(); ++i) {
        const std::size_t right = (i + 1) % width == 0 ? i + 1 - width : i + 1;
        texels[i] = (corners[i] + corners[right] + corners[i + width] + corners[right + width]) / 4 + least;
    }
    return {width, height, 1, std::move(texels), true};
}

SunDisc survey_sun(const EnvironmentGraph::Sun& sun, const GraphScene& scene, TimeSpan shutter) {
    const Float8 angle = sun.size * (180 / pi_f);
    const SunDisc cone(broadcast(sun.direction), Rgb8::all(1.0F), angle);
    const BoundProgram radiance(sun.radiance, shutter);
    GraphRun run(radiance, scene);
    for (std::uint32_t first = 0; first < column_length; first += lane_count)
        run.add(sky_points(cone.sample(Sampler(1U, reverse_bits(lane_numbers() + first)).pair(0U)).direction, 0.5F));
    run.run();
    Rgb sum;
    for (std::size_t i = 0; i < column_length; ++i) sum += lane_of(run.triple(0, i - i % lane_count), i % lane_count);
    return {broadcast(sun.direction), broadcast(sum * (pi_f * square(std::sin(sun.size / 2)) / column_length)), angle};
}

}  // namespace smear
