// How time and memory grow with the length of a sequence and the size of a scene.

#include <fmt/core.h>

#include <numeric>

#include "harness.hpp"
#include "image/png.hpp"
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

/// A ball that swings, and a tail of balls that each have these links to the one before, named by {0}.
std::string scene_of_chain(int count, const std::string& links) {
    std::string nodes = R"(, {"name": "0", "type": "sphere", "radius": 0.05, "transform": {"keyframes": [
        {"time": 0, "translate": [-2, 1, 0], "curve": "ease"}, {"time": 1, "translate": [-2, 1.2, 0]}]}})";
    for (int i = 1; i < count; ++i) {
        nodes += fmt::format(R"(, {{"name": "{}", "type": "sphere", "radius": 0.05, "transform": {{{}}}}})", i,
                             fmt::format(fmt::runtime(links), i - 1));
    }
    return outdoor_scene(
        R"("look_from": [0, 1, 4], "look_at": [0, 0.5, 0], "shutter_open": 0.5, "shutter_close": 0.52)", nodes);
}

/// Arms that curl, with a ball at each joint. A scene file cannot nest much deeper than 250 joints.
std::string scene_of_depth(int depth) {
    std::string nodes;
    for (int arm = 0; arm < 20; ++arm) {
        nodes += fmt::format(R"(, {{"transform": {{"translate": [-2, 0.2, {}]}}, "children": [)", -0.2 * arm);
        for (int i = 0; i < depth; ++i) {
            nodes += R"({"type": "sphere", "radius": 0.05, "transform": {"translate": [0.1, 0, 0],
                "keyframes": [{"time": 0}, {"time": 1, "rotate": [0, 0, 0.002]}]}, "children": [)";
        }
        for (int i = 0; i <= depth; ++i) nodes += "]}";
    }
    return outdoor_scene(near_camera, nodes);
}

/// Each material names its own texture, in capitals that the file's name does not have.
std::string scene_of_miscased_textures(int count) {
    const std::string png = encode_png({1, 1, {{"R", {0.5F}}, {"G", {0.5F}}, {"B", {0.5F}}}});
    std::string obj = "mtllib many.mtl\n", mtl;
    for (int i = 0; i < count; ++i) {
        workshop().write(fmt::format("textures/t{}.png", i), png);
        mtl += fmt::format("newmtl m{0}\nmap_Kd T{0}.PNG\n", i);
        obj += fmt::format("usemtl m{0}\nv {0} 0 0\nv {1} 0 0\nv {0} {2} 0\nf -3 -2 -1\n", i, i + 1, count / 100);
    }
    workshop().write("textures/many.mtl", mtl);
    workshop().write("textures/many.obj", obj);
    return outdoor_scene(near_camera, R"(, {"type": "obj", "file": "textures/many.obj"})");
}

/// One face in the shape of a gear, of which every other corner is concave.
std::string scene_of_corners(int count) {
    std::string obj, face = "f";
    for (int i = 0; i < count; ++i) {
        const double angle = 2 * pi * i / count, radius = 1 + i % 2 * 20.0 / count;
        obj += fmt::format("v {} {} 0\n", radius * std::cos(angle), radius * std::sin(angle));
        face += fmt::format(" {}", i + 1);
    }
    workshop().write("gear.obj", obj + face + "\n");
    return outdoor_scene(near_camera, R"(, {"type": "obj", "file": "gear.obj"})");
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

    const std::string boxes = R"(, {"repeat": {"count": 1000, "rotate": [0, 0.36, 0]}, "children": [
        {"name": "box", "type": "box", "size": 0.01, "repeat": {"count": 1000, "translate": [0.02, 0.001, 0]}}]})";
    const ProgramRun million = run_render(outdoor_scene(near_camera, boxes), {"--spp", "4", "--size", "160x90"});
    report("a million repeated boxes and a small frame, seconds", million.seconds, "", 0, 5);
    report("a million repeated boxes and a small frame, MB", million.peak_bytes / 1e6, "", 0, 1000);
}

void bench_structure() {
    const std::string follow = R"("follow": {{"target": "{0}", "offset": [0.1, 0, 0])", lag = R"(, "half_life": 0.01)",
                      aim = R"(}}, "aim": {{"target": "{0}"}})";
    report_growth("nodes that follow and aim", 100, [&](int count) { return scene_of_chain(count, follow + aim); });
    report_growth("nodes that lag and aim", 100, [&](int count) { return scene_of_chain(count, follow + lag + aim); });
    report_growth("levels of a hierarchy", 24, scene_of_depth);
    report_growth("textures in another case", 500, scene_of_miscased_textures);
    report_growth("corners of a concave face", 10'000, scene_of_corners);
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
