#pragma once

#include <functional>
#include <string>
#include <vector>

#include "render/renderer.hpp"
#include "support/temp_folder.hpp"

namespace smear {

/// The least seconds that each action takes, with their runs interleaved so that all meet the same machine.
std::vector<double> best_seconds(const std::vector<std::function<void()>>& actions, int runs = 3);

/// Prints a figure beside its target. A miss is marked, and is no error.
void report(const std::string& what, double figure, const std::string& detail, double least, double most = infinity);
/// Throws unless two sides gave the same answers.
void require(bool holds, const std::string& what);

/// Where the generated scenes and their meshes are.
const TempFolder& workshop();

struct ProgramRun {
    double seconds = 0;
    double peak_bytes = 0;
    /// From `--stats`, for each frame.
    std::vector<double> setup_seconds;
    std::vector<double> trace_seconds;
    std::vector<double> denoise_seconds;
    std::vector<double> steady_seconds;
    std::vector<double> frame_peak_bytes;
};

/// Runs `smear render` on a scene's text, to out.exr in the workshop unless `options` name another output.
ProgramRun run_render(const std::string& scene, std::vector<std::string> options = {});
/// The same for a scene file and an output that `options` name.
ProgramRun run_render_of(std::vector<std::string> options);

/// The mean over R, G and B of (a - b)^2 / (scale^2 + 0.01), less the worst 0.1% of the pixels.
double relative_error(const Image& a, const Image& b, const Image& scale);
double mean_color(const Image& image);

// The benchmarks.
void bench_rays();
void bench_build();
void bench_cycles();
void bench_threads();
void bench_motion();
void bench_deformation();
void bench_denoising();
void bench_light_passes();
void bench_features();
void bench_adaptive();
void bench_sequence();
void bench_growth();
void bench_structure();
void bench_study();

}  // namespace smear
