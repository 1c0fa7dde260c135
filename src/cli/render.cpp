#include <fmt/core.h>
#include <tbb/global_control.h>

#include "base/files.hpp"
#include "base/text.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "image/exr.hpp"
#include "render/arena.hpp"

namespace smear {
namespace {

std::string stats_json(const JobResult& result, double load_seconds, double total_seconds) {
    std::string frames;
    for (const FrameRecord& record : result.rendered) {
        const FrameStats& stats = record.stats;
        frames += fmt::format(
            R"({}  {{"frame": {}, "layer": {}, "setup_seconds": {}, "trace_seconds": {}, "write_seconds": {}, )"
            R"("rays": {}, "shadow_rays": {}, "samples": {}, "samples_per_pixel": {}, "peak_memory_bytes": {}, )"
            R"("denoise_seconds": {}, "steady_seconds": {}, "scrubbed_samples": {}}})",
            frames.empty() ? "\n" : ",\n", record.frame, record.layer.empty() ? "null" : json_quote(record.layer),
            stats.setup_seconds, stats.trace_seconds, record.write_seconds, stats.rays + stats.shadow_rays,
            stats.shadow_rays, stats.samples, stats.samples_per_pixel, record.peak_memory_bytes, stats.denoise_seconds,
            stats.steady_seconds, stats.scrubbed_samples);
    }
    return fmt::format(
        R"({{"load_seconds": {}, "encode_seconds": {}, "total_seconds": {}, "kept_frames": {}, "frames": [{}]}})"
        "\n",
        load_seconds, result.encode_seconds, total_seconds, result.kept_frames, frames);
}

}  // namespace

int run_render(const RenderOptions& options) {
    const Stopwatch clock;
    // This holds for parallel work outside the loader and the renderer too.
    std::optional<tbb::global_control> limit;
    if (const int threads = options.job.threads.value_or(0); threads > 0)
        limit.emplace(tbb::global_control::max_allowed_parallelism, threads);
    const LoadedScene loaded = open_scene(options.scene, &options.job);
    const double load_seconds = clock.seconds();
    if (!options.stats.empty()) check_writable(options.stats);
    constexpr int most_exr_threads = 8;
    set_exr_threads(min(usable_threads(options.job.threads.value_or(loaded.whole.settings.threads)), most_exr_threads));
    Console console(options.quiet);
    const JobResult result = run_job(loaded, options.job, console);
    if (!options.stats.empty()) write_file(options.stats, stats_json(result, load_seconds, clock.seconds()));
    console.note(fmt::format("rendered {} in {:.2f} s", count_of(result.rendered.size(), "frame"), clock.seconds()));
    return exit_done;
}

}  // namespace smear
