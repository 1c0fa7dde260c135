// What skins cost: in tracing, in set-up and in memory.

#include <fmt/core.h>

#include <numeric>

#include "../assets/character.hpp"
#include "harness.hpp"
#include "scenes.hpp"

namespace smear {
namespace {

/// A row of running foxes, each of about 700 * `detail`^2 triangles, for 1,000 frames.
std::string runners_scene(int count, int detail, double shutter_angle) {
    const std::string file = fmt::format("fox-{}.glb", detail);
    workshop().write(file, make_character(detail));
    return outdoor_scene(
        fmt::format(R"("look_from": [1, 1.4, {}], "look_at": [0, 0.6, 0])", 2 + count * 0.4),
        fmt::format(R"(, {{"type": "gltf", "file": "{}", "loop": "repeat", "transform": {{"translate": [{}, 0, 0]}},
                           "repeat": {{"count": {}, "translate": [0.55, 0, 0], "delay": 0.13}}}})",
                    file, -0.275 * (count - 1), count),
        fmt::format(R"("animation": {{"end": 40, "fps": 25, "shutter_angle": {}}},)", shutter_angle));
}

}  // namespace

void bench_deformation() {
    const std::string open = runners_scene(12, 4, 180), closed = runners_scene(12, 4, 0);
    const std::vector<std::string> one_frame{"--frame", "12"};
    const std::vector<double> seconds =
        best_seconds({[&] { run_render(open, one_frame); }, [&] { run_render(closed, one_frame); }}, 5);
    report("12 skins: time over that with a closed shutter", seconds[0] / seconds[1],
           fmt::format("{:.2f} against {:.2f} s", seconds[0], seconds[1]), 0, 1.4);

    const ProgramRun fine = run_render(runners_scene(1, 12, 180), {"--frames", "0-9", "-o", "fine/####.exr"});
    // The first frame also builds the tree, which later ones refit.
    const double setup = std::reduce(fine.setup_seconds.begin() + 1, fine.setup_seconds.end()) / 9,
                 trace = std::reduce(fine.trace_seconds.begin() + 1, fine.trace_seconds.end()) / 9;
    report("100,000 skinned triangles: set-up over the frame", setup / (setup + trace),
           fmt::format("{:.0f} ms, and {:.0f} ms for the first frame", 1000 * setup, 1000 * fine.setup_seconds[0]), 0,
           0.1);

    const ProgramRun film =
        run_render(runners_scene(1, 12, 180), {"--spp", "1", "--size", "32x18", "-o", "long/####.exr"});
    report("their memory at frame 1,000 over that at frame 100", film.peak_bytes / film.frame_peak_bytes[99],
           fmt::format("{:.1f} MB", film.peak_bytes / 1e6), 0, 1.05);
}

}  // namespace smear
