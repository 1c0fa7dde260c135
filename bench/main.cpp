#include <fmt/core.h>

#include "harness.hpp"

int main(int count, char** arguments) try {
    using namespace smear;
    const std::vector<std::pair<std::string, void (*)()>> benchmarks{
        {"rays", bench_rays},           {"build", bench_build},         {"cycles", bench_cycles},
        {"threads", bench_threads},     {"motion", bench_motion},       {"deformation", bench_deformation},
        {"denoising", bench_denoising}, {"passes", bench_light_passes}, {"features", bench_features},
        {"adaptive", bench_adaptive},   {"sequence", bench_sequence},   {"growth", bench_growth},
        {"structure", bench_structure}, {"study", bench_study}};
    const std::vector<std::string> chosen(arguments + 1, arguments + count);
    for (const std::string& name : chosen) {
        if (std::ranges::count(benchmarks, name, &std::pair<std::string, void (*)()>::first) == 0)
            throw std::runtime_error("there is no benchmark named " + name);
    }
    for (const auto& [name, run] : benchmarks) {
        if (!chosen.empty() && std::ranges::count(chosen, name) == 0) continue;
        fmt::print("== {}\n", name);
        run();
    }
} catch (const std::exception& error) {
    std::fprintf(stderr, "error: %s\n", error.what());
    return 1;
}
