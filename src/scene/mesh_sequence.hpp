#pragma once

#include <vector>

#include "base/recent_files.hpp"
#include "scene/key_times.hpp"
#include "scene/scene.hpp"

namespace smear {

/// A mesh for each of a list of times, loaded when it is needed. Safe to share among threads.
class MeshSequence : public KeyTimes {
public:
    /// The meshes of a run have the same triangles, and the same `normal_corners`.
    using Load = RecentFiles<Mesh>::Load;

    MeshSequence(std::vector<double> times, std::vector<std::size_t> run_starts, Load load)
        : KeyTimes(std::move(times), std::move(run_starts)), meshes_(std::move(load), most_kept) {}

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

    RecentFiles<Mesh> meshes_;
};

}  // namespace smear
