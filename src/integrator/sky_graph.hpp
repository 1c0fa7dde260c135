#pragma once

#include "integrator/paths.hpp"
#include "lights/environment_light.hpp"

namespace smear {

/// Evaluates an environment's graph along the rays of some groups of eight among `count`. `wanted(first)` says whether
/// a group is one of them, `points(first)` gives its `sky_points`, and `take(first, radiance)` gets the results, in
/// order.
template <class Wanted, class Points, class Take>
void evaluate_sky_graph(const EnvironmentLight& sky, std::size_t count, const Wanted& wanted, const Points& points,
                        const Take& take) {
    GraphRun run(sky.graph(), sky.graph_scene(), min(count, column_length));
    std::array<std::size_t, column_length / lane_count> firsts{};
    for (std::size_t first = 0; first < count; first += lane_count) {
        if (wanted(first)) {
            firsts[run.size() / lane_count] = first;
            run.add(points(first));
        }
        const std::size_t size = run.size();
        if (size == 0 || (size < column_length && first + lane_count < count)) continue;
        run.run();
        for (std::size_t i = 0; i < size; i += lane_count) take(firsts[i / lane_count], run.triple(0, i));
    }
}

/// For the eight paths from `first` on.
SMEAR_INLINE GraphPoints8 sky_points(const PathBatch& paths, std::size_t first, int depth) {
    GraphPoints8 points = sky_points(paths.rays.direction.load(first), paths.rays.time.load(first));
    points.ray = (paths.flags.load(first) & (RayKind::shadow - 1)) | min(static_cast<std::uint32_t>(depth), 0xFFFFU)
                                                                         << RayKind::depth_shift;
    points.position = paths.rays.origin.load(first);
    points.bounces = paths.bounces.load(first);
    return points;
}

}  // namespace smear
