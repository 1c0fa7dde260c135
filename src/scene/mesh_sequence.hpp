#pragma once

#include <vector>

#include "base/recent_files.hpp"
#include "scene/scene.hpp"

namespace smear {

/// A mesh for each of a list of times, loaded when it is needed. Safe to share among threads.
///
/// Consecutive meshes with the same topology form a run. Within a run vertices are interpolated linearly, and its last
/// shape holds until the next run starts.
class MeshSequence {
public:
    /// The meshes of a run have the same triangles, and the same `normal_corners`.
    using Load = RecentFiles<Mesh>::Load;

    /// `times` ascend. `run_starts` has, for each of them, the number of the first mesh of its run.
    MeshSequence(std::vector<double> times, std::vector<std::size_t> run_starts, Load load)
        : times_(std::move(times)), run_starts_(std::move(run_starts)), meshes_(std::move(load), most_kept) {}

    /// A run, and the times at which it shows.
    struct Run {
        std::size_t first = 0;
        std::size_t last = 0;
        TimeSpan during = all_time;
    };
    /// The runs that are shown within `span`, in order.
    [[nodiscard]] std::vector<Run> runs_within(TimeSpan span) const;
    [[nodiscard]] MeshPointer mesh(std::size_t number) const { return meshes_[number]; }

    /// A mesh with morphs, and their weights.
    struct Blend {
        MeshPointer mesh;
        std::vector<AnimatedValue> weights;
    };
    /// Expresses the run over `span` as a base mesh with morph targets, loading only the meshes that this needs.
    [[nodiscard]] Blend blend(const Run& run, TimeSpan span) const;

private:
    /// A shutter around a frame's time takes three meshes, and the motion vectors one more.
    static constexpr std::size_t most_kept = 4;

    std::vector<double> times_;
    std::vector<std::size_t> run_starts_;
    RecentFiles<Mesh> meshes_;
};

}  // namespace smear
