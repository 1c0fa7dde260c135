// How often the image test fails an honest render, and how often it catches a small fault, beside a plain threshold.

#include <fmt/core.h>

#include "harness.hpp"
#include "regression/noisy_render.hpp"
#include "smear/compare.hpp"
#include "studio/load_scene.hpp"

namespace smear {
namespace {

/// False alarms need many runs, which are smaller to keep the study to minutes.
constexpr int honest_runs = 200, honest_size = 32, faulty_runs = 20, faulty_size = 96;

struct Setup {
    std::string ball = R"({"albedo": 0.7})";
    /// Of the ball's centre, over the shutter.
    double travel = 0;
    double brightness = 1;
    double shift_pixels = 0;
    double shutter = 1;
    int depth = 4;
};

/// A ball in a closed room of albedo 0.7. At the ball, the image's 96 pixels span 2 units.
std::string study_scene(const Setup& setup) {
    const double x = setup.shift_pixels * 2 / 96 - setup.travel / 2;
    return fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 2], "look_at": [0, 0, 0], "vfov": 53.13, "shutter_close": {}}},
        "render": {{"max_samples": 256, "max_depth": {}, "image": {{"width": 96, "height": 96}}}},
        "materials": {{"wall": {{"albedo": 0.7}}, "lamp": {{"albedo": 0, "emission": {}}}, "ball": {}}},
        "graph": [{{"type": "obj", "file": "{}/assets/box.obj", "material": "wall", "transform": {{"translate": [0, 0, 0.6], "scale": [1.1, 0.8, 1.6]}}}},
            {{"type": "quad", "material": "lamp", "vertices": [[-0.2, 0.79, 0.4], [0.2, 0.79, 0.4], [0.2, 0.79, 0], [-0.2, 0.79, 0]]}},
            {{"type": "sphere", "material": "ball", "radius": 0.35, "transform": {{"keyframes": [{{"time": 0, "translate": [{}, -0.35, 0]}}, {{"time": 1, "translate": [{}, -0.35, 0]}}]}}}}]}})",
        setup.shutter, setup.depth, 15 * setup.brightness, setup.ball, SMEAR_SOURCE_DIR, x, x + setup.travel);
}

std::vector<Image> study_renders(const Setup& setup, int size, int count, std::uint64_t first_stream) {
    LoadedScene loaded = load_scene(workshop().write("scene.json", study_scene(setup)));
    loaded.whole.settings.width = loaded.whole.settings.height = size;
    Renderer renderer(loaded.whole, 0);
    std::vector<Image> images(count);
    for (int i = 0; i < count; ++i) images[i] = render_with_noise(renderer, loaded.whole.settings, 0, first_stream + i);
    return images;
}

/// Reports how many of them fail, and returns a reference and the largest RMSE of any against it.
std::pair<Image, double> study_honest(const std::string& name, const Setup& honest, int size, int runs) {
    const Image reference = study_renders(honest, size, 1, 0)[0];
    int false_alarms = 0;
    double largest = 0;
    for (const Image& image : study_renders(honest, size, runs, 1)) {
        const Comparison result = compare_images(image, reference);
        false_alarms += result.passed ? 0 : 1;
        largest = max(largest, result.rmse);
    }
    report(fmt::format("{}: honest at {} pixels, failed of {}", name, size, runs), false_alarms, "", 0, 0);
    return {reference, largest};
}

void study(const std::string& name, const Setup& honest, const std::vector<std::pair<std::string, Setup>>& faults) {
    study_honest(name, honest, honest_size, honest_runs);
    if (faults.empty()) return;
    const auto [reference, threshold] = study_honest(name, honest, faulty_size, faulty_runs);
    for (const auto& [fault, setup] : faults) {
        int caught = 0, caught_plainly = 0;
        for (const Image& image : study_renders(setup, faulty_size, faulty_runs, 1000)) {
            const Comparison result = compare_images(image, reference);
            caught += result.passed ? 0 : 1;
            caught_plainly += result.rmse > threshold ? 1 : 0;
        }
        report(fmt::format("{}: {}, caught of 20", name, fault), caught,
               fmt::format("an RMSE threshold catches {}", caught_plainly), 19);
    }
}

}  // namespace

void bench_study() {
    study("diffuse", {},
          {{"2% brighter", {.brightness = 1.02}},
           {"moved one pixel", {.shift_pixels = 1}},
           {"max_depth 3", {.depth = 3}}});
    study("glossy", {R"({"type": "metal", "albedo": 0.9, "roughness": 0.25})"}, {});
    study("caustic", {R"({"type": "dielectric"})"}, {});
    study("blurred", {.travel = 0.8}, {{"shutter 20% shorter", {.travel = 0.8, .shutter = 0.8}}});
}

}  // namespace smear
