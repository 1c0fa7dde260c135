// What the passes of light cost, and how steady they are once denoised.

#include <fmt/core.h>

#include <map>

#include "denoise/frame_filter.hpp"
#include "harness.hpp"
#include "smear/image_file.hpp"

namespace smear {
namespace {

constexpr int layer_count = 10 + 5;

ProgramRun render_studio(std::vector<std::string> options) {
    options.insert(options.begin(), {SMEAR_SOURCE_DIR "/scenes/relight.json", "--size=480x270", "-o", "light/##.exr"});
    return run_render_of(options);
}

/// By layer, the RMS change from frame to frame of the difference between two seeds' films, after x / (1 + x) and a
/// square root. The colour's name is empty.
std::map<std::string, double> flicker_by_layer() {
    std::map<std::string, std::vector<double>> changes;
    for (const int seed : {1, 2}) {
        render_studio(
            {"--passes=light,light_groups", "--denoise", "--spp=16", "--frames=8-9", fmt::format("--seed={}", seed)});
        for (const int frame : {8, 9}) {
            for (const Channel& channel : read_image(workshop() / fmt::format("light/{:02}.exr", frame)).channels) {
                if (channel.name.ends_with('A') || channel.name.starts_with("noisy")) continue;
                std::vector<double>& sums = changes[channel.name];
                sums.resize(channel.values.size());
                for (std::size_t i = 0; i < sums.size(); ++i)
                    sums[i] += sqrt(channel.values[i] / (1 + channel.values[i])) * ((seed + frame) % 2 == 0 ? 1 : -1);
            }
        }
    }
    std::map<std::string, double> flicker;
    for (const auto& [name, sums] : changes) {
        for (const double sum : sums)
            flicker[name.substr(0, name.size() - 1)] += square(sum) / 3 / static_cast<double>(sums.size());
    }
    for (auto& entry : flicker) entry.second = sqrt(entry.second);
    return flicker;
}

}  // namespace

void bench_light_passes() {
    require_denoiser();
    std::array<double, 2> tracing{infinity, infinity}, denoising = tracing;
    for (int round = 0; round < 5; ++round) {
        for (const std::size_t side : {0, 1}) {
            const std::string passes = side == 0 ? "--passes=albedo" : "--passes=light,light_groups";
            std::vector<std::string> options{"--frame=8", "--spp=64", "--denoise=off"};
            if (side == 1) options.push_back(passes);
            tracing[side] = min(tracing[side], render_studio(options).trace_seconds[0]);
            const ProgramRun run = render_studio({passes, "--frame=8", "--spp=2", "--denoise"});
            denoising[side] = min(denoising[side], run.denoise_seconds[0] + run.steady_seconds[0]);
        }
    }
    report("tracing with all light passes and four groups, over without", tracing[1] / tracing[0], "", 0, 1.15);
    report("denoising them, over denoising each alone", (denoising[1] - denoising[0]) / (layer_count * denoising[0]),
           "", 0, 0.5);
    std::map<std::string, double> flicker = flicker_by_layer();
    const double of_color = flicker.extract("").mapped();
    for (const auto& [name, own] : flicker) report(name + "RGB: flicker over the colour's", own / of_color, "", 0, 1);
}

}  // namespace smear
