// What steadying gains over denoising each frame alone, and what it costs.

#include <fmt/core.h>

#include <numeric>

#include "denoise/frame_filter.hpp"
#include "harness.hpp"
#include "scenes.hpp"
#include "smear/image_file.hpp"

namespace smear {
namespace {

using Words = std::vector<std::string>;
using Picture = std::vector<double>;

struct DenoisingShot {
    std::string name;
    Words scene;
    /// Steadying must leave no more than this share of the flicker.
    double most_flicker;
};

constexpr int first_frame = 8, frame_count = 3, judged_frame = 9;

/// Its colours after x / (1 + x) and a square root.
Picture read_picture(int frame) {
    const Image image = read_image(workshop() / fmt::format("shot/{:02}.exr", frame));
    Picture values;
    for (const char* name : {"R", "G", "B"}) {
        for (const double value : image.find(name)->values) values.push_back(sqrt(value / (1 + value)));
    }
    return values;
}

Picture operator-(Picture a, const Picture& b) {
    std::ranges::transform(a, b, a.begin(), std::minus());
    return a;
}

double mean_square(const Picture& values) {
    return std::inner_product(values.begin(), values.end(), values.begin(), 0.0) / static_cast<double>(values.size());
}

ProgramRun render_shot(const DenoisingShot& shot, const Words& options) {
    Words words = shot.scene;
    words.insert(words.end(), {"--size", "320x180", "--set", "/render/noise_threshold=0", "-o", "shot/##.exr"});
    words.insert(words.end(), options.begin(), options.end());
    return run_render_of(words);
}

struct Quality {
    double flicker = 0;
    double error = 0;
    /// The time across frames, over that of cleaning each.
    double cost = 0;
};

Quality quality_of(const DenoisingShot& shot, const std::string& mode, const Picture& converged) {
    Quality quality;
    std::array<std::vector<Picture>, 2> films;
    for (std::size_t seed = 0; seed < films.size(); ++seed) {
        const ProgramRun run = render_shot(shot, {mode, "--spp", "16", "--seed", std::to_string(seed + 1), "--frames",
                                                  fmt::format("{}-{}", first_frame, first_frame + frame_count - 1)});
        for (int i = 0; i < frame_count; ++i) films[seed].push_back(read_picture(first_frame + i));
        quality.error += mean_square(films[seed][judged_frame - first_frame] - converged) / 2;
        quality.cost += std::ranges::min(run.steady_seconds) / std::ranges::min(run.denoise_seconds) / 2;
    }
    for (int i = 1; i < frame_count; ++i)
        quality.flicker += mean_square(films[0][i] - films[1][i] - (films[0][i - 1] - films[1][i - 1]));
    return {sqrt(quality.flicker / (frame_count - 1)), sqrt(quality.error), quality.cost};
}

}  // namespace

void bench_denoising() {
    require_denoiser();
    const std::string source = SMEAR_SOURCE_DIR, courtyard = source + "/scenes/courtyard.json";
    const std::string dolly =
        R"(/camera/keyframes=[{"time": 0, "look_from": [3, 2, 7]}, {"time": 1, "look_from": [2.4, 2, 6.6]}])";
    const std::vector<DenoisingShot> shots{
        {"still camera", {courtyard}, 0.5},
        {"slow dolly", {courtyard, "--set", dolly}, 0.5},
        {"fast crowd", {workshop().write("herd.json", herd_scene(1000, 0, 24)).string()}, 0.85},
        {"running character", {source + "/assets/character.glb"}, 0.85},
        {"turning glass", {source + "/scenes/product.json", "--set", "/animation/fps=96"}, 0.5},
        {"fast turning glass", {source + "/scenes/product.json"}, 0.85}};
    double cost = 0;
    for (const DenoisingShot& shot : shots) {
        render_shot(shot, {"--denoise=off", "--spp", "1024", "--frame", std::to_string(judged_frame)});
        const Picture converged = read_picture(judged_frame);
        const Quality alone = quality_of(shot, "--denoise=frame", converged),
                      steady = quality_of(shot, "--denoise", converged);
        report(shot.name + ": flicker over per-frame denoising's", steady.flicker / alone.flicker,
               fmt::format("{:.4f} against {:.4f}", steady.flicker, alone.flicker), 0, shot.most_flicker);
        report(shot.name + ": error, likewise", steady.error / alone.error,
               fmt::format("{:.4f} against {:.4f}", steady.error, alone.error), 0, 1.02);
        cost = max(cost, steady.cost);
    }
    report("time across frames over cleaning each, at worst", cost, "", 0, 0.25);

    const ProgramRun large = run_render_of(
        {courtyard, "--denoise", "--size", "3840x2160", "--spp", "1", "--frames", "8-9", "-o", "large/##.png"});
    report("GB at the peak of a steadied 4K film", large.peak_bytes / 1e9, "", 0, 2);
}

}  // namespace smear
