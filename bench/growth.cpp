// How time and memory grow with the length of a sequence and the size of a scene.

#include <fmt/core.h>

#include <numeric>

#include "harness.hpp"
#include "scenes.hpp"
#include "support/shapes.hpp"

namespace smear {
namespace {

const std::string near_camera = R"("look_from": [0, 1, 4], "look_at": [0, 0.5, 0], "shutter_close": 1)";

std::string scene_of_triangles(int count) {
    workshop().write("sized.obj", obj_text(make_lump(static_cast<std::uint32_t>(sqrt(count / 4.0)) + 1)));
    return outdoor_scene(near_camera, R"(, {"type": "obj", "file": "sized.obj"})");
}

std::string scene_of_keys(int count) {
    std::string keys;
    for (int i = 0; i < count; ++i)
        keys += fmt::format(R"({}{{"time": {}, "translate": [{}, 1, 0]}})", i == 0 ? "" : ", ", i / 24.0, std::sin(i));
    return outdoor_scene(near_camera, R"(, {"type": "sphere", "transform": {"keyframes": [)" + keys + "]}}");
}

void report_growth(const std::string& what, int usual, const std::function<std::string(int)>& scene) {
    const std::vector<std::string> options{"--spp", "4", "--size", "160x90", "-o", "sized/####.exr"};
    const ProgramRun small = run_render(scene(usual), options), large = run_render(scene(10 * usual), options);
    const std::string sizes = fmt::format("{} to {} {}", usual, 10 * usual, what);
    report("time, " + sizes, large.seconds / small.seconds,
           fmt::format("{:.2f} to {:.2f} s", small.seconds, large.seconds), 0, 15);
    report("memory, " + sizes, large.peak_bytes / small.peak_bytes,
           fmt::format("{:.0f} to {:.0f} MB", small.peak_bytes / 1e6, large.peak_bytes / 1e6), 0, 15);
}

}  // namespace

void bench_growth() {
    report_growth("triangles", 500'000, scene_of_triangles);
    report_growth("instances", 10'000, [](int count) { return herd_scene(count); });
    report_growth("keys", 10'000, scene_of_keys);
    report_growth("lights", 1000, lamps_scene);
    report_growth("frames", 100, [](int count) { return herd_scene(10, 0, count); });
}

void bench_sequence() {
    const std::vector<std::string> tiny{"--spp", "1", "--size", "32x18", "-o", "sequence/####.exr"};
    const ProgramRun run = run_render(herd_scene(1000, 0, 1000), tiny);
    report("memory at frame 1,000 over that at frame 100", run.peak_bytes / run.frame_peak_bytes[99],
           fmt::format("{:.1f} MB", run.peak_bytes / 1e6), 0, 1.05);
    // All of them hop during these frames, and most keys fall within them.
    const double hopping = std::reduce(run.setup_seconds.begin() + 1, run.setup_seconds.begin() + 17) / 16;
    report("set-up with 1,000 animated instances, ms a frame", 1000 * hopping, "", 0, 5);
    const std::string one = herd_scene(1000, 0, 1);
    report("start-up and one tiny frame, seconds", run_render(one, tiny).seconds, "", 0);
}

}  // namespace smear
