#include "harness.hpp"

#include <fmt/core.h>

#include <numeric>

#include "base/process.hpp"
#include "base/stopwatch.hpp"
#include "json/json_cursor.hpp"
#include "support/shapes.hpp"

namespace smear {

std::vector<double> best_seconds(const std::vector<std::function<void()>>& actions, int runs) {
    std::vector<double> best(actions.size(), infinity);
    for (int run = 0; run < runs; ++run) {
        for (std::size_t i = 0; i < actions.size(); ++i) {
            const Stopwatch clock;
            actions[i]();
            best[i] = min(best[i], clock.seconds());
        }
    }
    return best;
}

void report(const std::string& what, double figure, const std::string& detail, double least, double most) {
    const std::string target = most < infinity ? fmt::format("<= {}", most)
                               : least > 0     ? fmt::format(">= {}", least)
                                               : "";
    fmt::print("{:<52} {:8.3f} {:<7} {:<4} {}\n", what, figure, target, figure >= least && figure <= most ? "" : "MISS",
               detail);
    std::fflush(stdout);
}

void require(bool holds, const std::string& what) {
    if (!holds) throw std::runtime_error("wrong answer: " + what);
}

const TempFolder& workshop() {
    static const TempFolder folder;
    if (!std::filesystem::exists(folder / "fine.obj")) {
        folder.write("fine.obj", obj_text(make_lump(130)));
        folder.write("coarse.obj", obj_text(make_lump(38)));
    }
    return folder;
}

ProgramRun run_render(const std::string& scene, std::vector<std::string> options) {
    workshop().write("scene.json", scene);
    if (std::ranges::count(options, "-o") == 0) options.insert(options.end(), {"-o", "out.exr"});
    options.insert(options.begin(), "scene.json");
    return run_render_of(std::move(options));
}

ProgramRun run_render_of(std::vector<std::string> options) {
    options.insert(options.begin(), {SMEAR_PROGRAM, "render", "--quiet", "--stats", "stats.json"});
    const Stopwatch clock;
    const ProcessResult result = Process(options, workshop().path()).wait();
    ProgramRun run{clock.seconds()};
    require(result.status == 0, result.err);
    std::vector<std::string> warnings;
    const JsonDocument stats("stats.json", workshop().read("stats.json"), warnings);
    for (const JsonCursor& frame : stats.root().at("frames").items()) {
        run.setup_seconds.push_back(frame.at("setup_seconds").number());
        run.trace_seconds.push_back(frame.at("trace_seconds").number());
        run.denoise_seconds.push_back(frame.at("denoise_seconds").number());
        run.steady_seconds.push_back(frame.at("steady_seconds").number());
        run.peak_bytes = run.frame_peak_bytes.emplace_back(frame.at("peak_memory_bytes").number());
    }
    return run;
}

double relative_error(const Image& a, const Image& b, const Image& scale) {
    std::vector<double> errors(a.pixel_count());
    for (const char* name : {"R", "G", "B"}) {
        const std::vector<float>&x = a.find(name)->values, &y = b.find(name)->values, &s = scale.find(name)->values;
        for (std::size_t i = 0; i < errors.size(); ++i) errors[i] += square(x[i] - y[i]) / (square(s[i]) + 0.01) / 3;
    }
    std::ranges::sort(errors);
    errors.resize(errors.size() - errors.size() / 1000);
    return std::reduce(errors.begin(), errors.end()) / static_cast<double>(errors.size());
}

double mean_color(const Image& image) {
    double sum = 0;
    for (const char* name : {"R", "G", "B"})
        sum = std::accumulate(image.find(name)->values.begin(), image.find(name)->values.end(), sum);
    return sum / static_cast<double>(3 * image.pixel_count());
}

}  // namespace smear
