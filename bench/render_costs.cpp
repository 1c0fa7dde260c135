// What threads, motion, unused features and adaptive sampling do to the time of a frame.

#include <fmt/core.h>

#include <future>

#include "base/process.hpp"
#include "harness.hpp"
#include "scenes.hpp"
#include "support/random.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

/// The time of the first scene over that of the second, for the whole process.
void report_ratio(const std::string& what, const std::string& first, const std::string& second, double most) {
    const std::vector<double> seconds = best_seconds({[&] { run_render(first); }, [&] { run_render(second); }}, 5);
    report(what, seconds[0] / seconds[1], fmt::format("{:.2f} against {:.2f} s", seconds[0], seconds[1]), 0, most);
}

/// Both kinds go from one point to another during the shutter.
std::string travelling_scene(bool sprung) {
    // A wobbly spring gets this far in the shutter's 0.1 s.
    constexpr double share_covered = 0.628;
    Random random(5);
    std::string nodes;
    for (int i = 0; i < 1000; ++i) {
        const Vec3d from = random.point(1) * Vec3d{18, 1, 18} + Vec3d{0, 2, 0}, way = random.direction();
        nodes += fmt::format(
            R"(, {{"type": "obj", "file": "coarse.obj", "material": "m{}", "transform": {{"scale": 0.4, {} "keyframes": [{{"time": 0, "translate": {}}}, {{"time": 0.1, "translate": {}}}]}}}})",
            i % 4, sprung ? R"("spring": "wobbly",)" : "", json_of(from),
            json_of(from + way * (sprung ? 1 : share_covered)));
    }
    return outdoor_scene(R"("look_from": [0, 7, 24], "look_at": [0, 0, 6], "shutter_close": 0.1)", nodes);
}

/// 5,000 parts and the camera on one parent, which goes that far and turns that many degrees in the shutter.
std::string convoy_scene(double travel) {
    Random random(6);
    std::string parts = "{}";
    for (int i = 0; i < 5000; ++i) {
        parts += fmt::format(
            R"(, {{"type": "box", "size": 0.4, "material": "m{}", "transform": {{"translate": {}, "rotate": {}}}}})",
            i % 4, json_of(random.point(1) * Vec3d{14, 2, 10} + Vec3d{0, 2.5, 0}), json_of(random.point(180)));
    }
    const std::string keys = fmt::format(
        R"({{"keyframes": [{{"time": 0}}, {{"time": 1, "translate": [{0}, 0, 0], "rotate": [0, {0}, 0]}}]}})", travel);
    return outdoor_scene(
        R"("parent": "carrier", "look_from": [0, 7, 24], "look_at": [0, 0, 0], "shutter_close": 1)",
        fmt::format(R"(, {{"name": "carrier", "transform": {}, "children": [{}]}})", travel > 0 ? keys : "{}", parts));
}

std::string ball_scene(const std::string& maps, const std::string& environment) {
    return fmt::format(R"({{"camera": {{"look_from": [0, 0, 3], "look_at": [0, 0, 0], "vfov": 40}},
        "render": {{"max_samples": 256, "max_depth": 6, "image": {{"width": 320, "height": 180}}}}, "environment": {{{}}},
        "materials": {{"m": {{"type": "principled"{}}}}}, "graph": [{{"type": "sphere", "material": "m"}}]}})",
                       environment, maps);
}

/// A mesh fills a third of the picture. Adaptive sampling gets the loosest threshold that is as clean as 256 even
/// samples.
void report_adaptive(const std::string& what, const std::string& material, const std::string& nodes) {
    const LoadedScene loaded = load_scene(workshop().write("scene.json", fmt::format(R"({{
        "camera": {{"look_from": [0, 0, 4.25], "look_at": [0, 0, 0], "vfov": 30}},
        "render": {{"max_depth": 6, "image": {{"width": 320, "height": 180}}}},
        "environment": {{"color": 0.4, "sun": {{"direction": [-2, 2, 1], "irradiance": 3, "angle": 10}}}},
        "materials": {{"m": {}}}, "graph": [{{"type": "obj", "file": "fine.obj", "material": "m"}}{}]}})",
                                                                                     material, nodes)));
    Renderer renderer(loaded.whole, 0);
    const auto render = [&](double threshold, int samples, std::uint64_t seed) {
        RenderSettings settings = loaded.whole.settings;
        std::tie(settings.noise_threshold, settings.max_samples, settings.seed) = std::tuple{threshold, samples, seed};
        return renderer.render({settings}).image;
    };
    constexpr int even_samples = 256, most_samples = 1024;
    const Image reference = render(0, 4096, 99);
    const auto error = [&](double threshold, int samples) {
        return relative_error(render(threshold, samples, 1), reference, reference);
    };
    const double even_error = error(0, even_samples);
    double clean = 0.002, noisy = 0.2, adaptive_error = infinity;
    for (int halving = 0; halving < 8; ++halving) {
        const double threshold = sqrt(clean * noisy), found = error(threshold, most_samples);
        (found <= even_error ? clean : noisy) = threshold;
        if (found <= even_error) adaptive_error = found;
    }
    require(adaptive_error <= even_error, "adaptive sampling never reaches the error of even sampling");
    const std::vector<double> seconds =
        best_seconds({[&] { render(0, even_samples, 1); }, [&] { render(clean, most_samples, 1); }}, 7);
    report("adaptive, " + what + ": times sooner", seconds[0] / seconds[1],
           fmt::format("{:.2f} against {:.2f} s, error {:.3g} against {:.3g}, threshold {:.3f}", seconds[1], seconds[0],
                       adaptive_error, even_error, clean),
           1.5);
}

}  // namespace

void bench_threads() {
    workshop().write("threads.json", herd_scene());
    const auto render = [](const std::string& threads, const std::string& output) {
        const ProcessResult result =
            Process({SMEAR_PROGRAM, "render", "threads.json", "--spp", "128", "--threads", threads, "-o", output},
                    workshop().path())
                .wait();
        require(result.status == 0, result.err);
    };
    const std::vector<double> seconds = best_seconds({[&] { render("1", "a.exr"); }, [&] { render("2", "b.exr"); },
                                                      [&] {
                                                          const std::future<void> other =
                                                              std::async(std::launch::async, render, "1", "c.exr");
                                                          render("1", "a.exr");
                                                      }});
    require(workshop().read("a.exr") == workshop().read("b.exr"), "one thread and two give different files");
    report("two threads over one", seconds[0] / seconds[1],
           fmt::format("two separate processes give {:.2f}", 2 * seconds[0] / seconds[2]), 1.9);
}

void bench_motion() {
    report_ratio("herd: time over that with a closed shutter", herd_scene(), herd_scene(1000, 0), 1.3);
    report_ratio("1,000 springs: time over that on linear keys", travelling_scene(true), travelling_scene(false), 1.3);
    report_ratio("5,000 parts on a fast parent: time over that at rest", convoy_scene(20), convoy_scene(0), 1.5);
}

void bench_features() {
    // The one object that has them is under the floor, so both pictures are the same.
    const std::string plain = crowd_scene();
    std::string loaded = plain;
    loaded.insert(
        loaded.find(R"("m0": {)"),
        fmt::format(R"("all": {{"type": "principled", "roughness_texture": "{0}", "normal_texture": "{0}"}}, )",
                    SMEAR_SOURCE_DIR "/assets/tiles.png"));
    loaded.insert(loaded.find(R"({"type": "quad")"),
                  R"({"type": "sphere", "material": "all", "center": [0, -50, 0]}, )");
    report_ratio("time with unseen textures over that without", loaded, plain, 1.05);

    const std::string maps = fmt::format(
        R"(, "albedo_texture": "{0}/tiles.png", "roughness_texture": "{0}/lattice.png", "normal_texture": "{0}/tiles-normal.png")",
        SMEAR_SOURCE_DIR "/assets");
    report_ratio("mapped ball under a sky map, over plain under a sun",
                 ball_scene(maps, R"("file": ")" SMEAR_SOURCE_DIR R"(/assets/sky.exr")"),
                 ball_scene("", R"("color": 0.4, "sun": {"direction": [-2, 2, 1], "irradiance": 3})"), 2);
}

void bench_adaptive() {
    report_adaptive("matte before the sky", "{}", "");
    report_adaptive("metal before the sky", R"({"type": "metal", "roughness": 0.3})", "");
    report_adaptive(
        "matte before a lit backdrop", "{}",
        R"(, {"type": "quad", "vertices": [[-20, -20, -20], [20, -20, -20], [20, 20, -20], [-20, 20, -20]]})");
}

}  // namespace smear
