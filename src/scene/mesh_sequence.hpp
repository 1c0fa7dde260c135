#pragma once

#include <deque>
#include <functional>
#include <mutex>
#include <vector>

#include "scene/scene.hpp"

namespace smear {

/// A mesh for each of a list of times, loaded when it is needed. Safe to share among threads.
///
/// Neighbours with the same topology form a run. Within a run vertices move in straight lines, and its last shape holds
/// until the next run starts.
class MeshSequence {
public:
    /// The meshes of a run have the same triangles, and the same `normal_corners`.
    using Load = std::function<Mesh(std::size_t number)>;

    /// `times` ascend. `run_starts` has, for each of them, the number of the first mesh of its run.
    MeshSequence(std::vector<double> times, std::vector<std::size_t> run_starts, Load load)
        : times_(std::move(times)), run_starts_(std::move(run_starts)), load_(std::move(load)) {}

    /// A run, and the times at which it shows.
    struct Run {
        std::size_t first = 0;
        std::size_t last = 0;
        TimeSpan during = all_time;
    };
    /// Those that show within `span`, in order.
    [[nodiscard]] std::vector<Run> runs_within(TimeSpan span) const;
    [[nodiscard]] MeshPointer mesh(std::size_t number) const;

    /// A mesh with morphs, and their weights.
    struct Blend {
        MeshPointer mesh;
        std::vector<Drive> weights;
    };
    /// What equals the run throughout `span`, from only the meshes that this takes.
    [[nodiscard]] Blend blend(const Run& run, TimeSpan span) const;

private:
    std::vector<double> times_;
    std::vector<std::size_t> run_starts_;
    Load load_;
    mutable std::mutex mutex_;
    /// The last few that were asked for, since the next frame shares some.
    mutable std::deque<std::pair<std::size_t, MeshPointer>> recent_;
};

}  // namespace smear
