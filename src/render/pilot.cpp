#include "render/pilot.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include "base/cancel.hpp"
#include "sampling/sampler.hpp"

namespace smear {
namespace {

/// Each pixel is rendered twice, with other seeds, since that shows its noise with all the gain of stratification.
constexpr std::uint32_t half_count = PilotPaths::samples_per_pixel / 2,
                        pixels_per_batch = PathTracer::capacity / half_count;

PixelWeights grid_for(const RenderSettings& settings, double paths) {
    const double scale = sqrt(paths / PilotPaths::samples_per_pixel / settings.width / settings.height);
    PixelWeights grid{static_cast<int>(std::ceil(settings.width * scale)),
                      static_cast<int>(std::ceil(settings.height * scale))};
    grid.scale = {static_cast<float>(grid.columns) / static_cast<float>(settings.width),
                  static_cast<float>(grid.rows) / static_cast<float>(settings.height)};
    grid.weights.resize(std::size_t{1} * grid.columns * grid.rows);
    return grid;
}

/// A random pixel of a cell. Cells may be smaller than pixels, so each has samples of its own.
PixelSamples samples_of(const PixelWeights& grid, const RenderSettings& settings, std::uint32_t cell,
                        std::uint32_t pass) {
    const std::uint32_t jitter = mix_bits(cell + (pass << 24)), column = cell % grid.columns, row = cell / grid.columns;
    const auto pixel = [](std::uint32_t index, std::uint32_t random, float scale, int count) {
        const float place = (static_cast<float>(index) + static_cast<float>(random & 0xFFFFU) / 0x10000) / scale;
        return static_cast<std::uint32_t>(min(static_cast<int>(place), count - 1));
    };
    return {pixel(column, jitter, grid.scale.x, settings.width),
            pixel(row, jitter >> 16, grid.scale.y, settings.height), cell * half_count, half_count};
}

/// The grey below which errors no longer count for more.
float dark_grey(const RenderSettings& settings) {
    return static_cast<float>(0.1 * std::exp2(std::clamp(-settings.display.exposure_stops, -40.0, 40.0)));
}

/// Calls `visit` with each cell within `reach` of one. Beyond the grid, the nearest stands in.
template <class Visit>
void for_each_around(const PixelWeights& grid, int cell, int reach, const Visit& visit) {
    for (int y = cell / grid.columns - reach; y <= cell / grid.columns + reach; ++y) {
        for (int x = cell % grid.columns - reach; x <= cell % grid.columns + reach; ++x)
            visit(std::clamp(y, 0, grid.rows - 1) * grid.columns + std::clamp(x, 0, grid.columns - 1));
    }
}

/// The sum of all but the `dropped` greatest, since a few fireflies would make it jump from frame to frame.
double trimmed_sum(std::vector<double> values, std::size_t dropped) {
    const auto end = values.end() - static_cast<std::ptrdiff_t>(min(dropped, values.size()));
    std::ranges::nth_element(values, end);
    return std::accumulate(values.begin(), end, 0.0);
}

double onward_moment_of(const PilotPaths& pilot, std::span<const float> brightness, const RenderSettings& settings) {
    constexpr int reach = 2, dropped = 6;
    // A dim picture may be brightened later.
    const double dark = std::clamp<double>(
        std::accumulate(brightness.begin(), brightness.end(), 0.0) / static_cast<double>(brightness.size()),
        1e-6 * dark_grey(settings), dark_grey(settings));
    std::vector<double> squares(brightness.size());
    std::vector<bool> has_scattered(pilot.vertices.size());
    for (std::size_t i = 0; i < pilot.vertices.size(); ++i) {
        const PathVertex& vertex = pilot.vertices[i];
        if (vertex.next != no_index) has_scattered[vertex.next] = has_scattered[i] || vertex.is_broad;
        if (vertex.is_broad && !has_scattered[i]) squares[vertex.pixel] += square<double>(vertex.onward);
    }
    for (std::size_t cell = 0; cell < squares.size(); ++cell) {
        float around = 0;
        for_each_around(pilot.weights, static_cast<int>(cell), reach,
                        [&](int other) { around += brightness[other] / square(2 * reach + 1); });
        squares[cell] /= square<double>(around) + square(dark);
    }
    return trimmed_sum(std::move(squares), dropped) / pilot.path_count();
}

/// A cell's weight is that of the darkest around it, so that no dark pixel is neglected for a bright neighbour.
void judge_pixels(std::span<const std::array<Rgb, 2>> means, const RenderSettings& settings, PilotPaths& pilot) {
    std::vector<float> brightness(means.size());
    for (std::size_t cell = 0; cell < means.size(); ++cell)
        brightness[cell] = mean_of(means[cell][0] + means[cell][1]) / 2;
    PixelWeights& grid = pilot.weights;
    std::vector<double> variances(means.size());
    for (int cell = 0; cell < grid.columns * grid.rows; ++cell) {
        float darkest = infinity_f;
        for_each_around(grid, cell, 1, [&](int other) { darkest = min(darkest, brightness[other]); });
        grid.weights[cell] = 1 / std::hypot(darkest, dark_grey(settings));
        variances[cell] =
            mean_of(square((means[cell][0] - means[cell][1]) / std::hypot(brightness[cell], dark_grey(settings)))) / 2;
    }
    constexpr std::size_t pixels_per_outlier = 200;
    const double gain_from_strata = std::pow(max(static_cast<double>(settings.max_samples) / half_count, 1.0), 0.25);
    pilot.variance = trimmed_sum(std::move(variances), means.size() / pixels_per_outlier) /
                     static_cast<double>(means.size()) * half_count / gain_from_strata;
    pilot.onward_moment = onward_moment_of(pilot, brightness, settings);
}

}  // namespace

PilotPaths trace_pilot(const TracedFrame& traced, double paths, std::uint32_t pass, const Guidance& guidance) {
    PilotPaths pilot{{}, grid_for(traced.settings, paths)};
    const auto cells = static_cast<std::uint32_t>(pilot.weights.weights.size());
    std::vector<std::array<Rgb, 2>> means(cells);
    std::vector<std::vector<PathVertex>> logs(std::size_t{2} * ((cells + pixels_per_batch - 1) / pixels_per_batch));
    tbb::parallel_for(std::size_t{0}, logs.size(), [&](std::size_t batch) {
        throw_if_cancelled();
        const auto first = static_cast<std::uint32_t>(batch / 2 * pixels_per_batch);
        RenderSettings settings = traced.settings;
        settings.seed ^= (2 * pass + batch % 2 + 1) << 56;
        std::vector<PixelSamples> pixels;
        for (std::uint32_t cell = first; cell < min(first + pixels_per_batch, cells); ++cell)
            pixels.push_back(samples_of(pilot.weights, settings, cell, pass));
        Guidance logged = guidance;
        logged.log = &logs[batch];
        Worker& worker = traced.workers.local();
        worker.tracer.trace(traced.frame, settings, traced.number, pixels, worker.colors, {}, {}, logged);
        for (std::size_t i = 0; i < pixels.size() * half_count; ++i)
            means[first + i / half_count][batch % 2] += worker.colors[i].color / half_count;
        for (PathVertex& vertex : logs[batch]) vertex.pixel = first + vertex.pixel / half_count;
    });
    pilot.vertices.reserve(std::transform_reduce(logs.begin(), logs.end(), std::size_t{0}, std::plus(),
                                                 [](const auto& log) { return log.size(); }));
    const bool samples_lights = !traced.frame.lights().sources().empty();
    for (std::vector<PathVertex>& log : logs) {
        const auto offset = static_cast<std::uint32_t>(pilot.vertices.size());
        for (PathVertex vertex : std::exchange(log, {})) {
            if (vertex.next != no_index) vertex.next += offset;
            if (!samples_lights) vertex.direct_chance = 0;
            pilot.vertices.push_back(vertex);
        }
    }
    judge_pixels(means, traced.settings, pilot);
    return pilot;
}

}  // namespace smear
