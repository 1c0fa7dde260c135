#pragma once

#include <vector>

#include "accel/rays.hpp"
#include "guiding/pilot_paths.hpp"

namespace smear {

struct SampleColor;

/// Records the vertices of one wavefront's paths.
class PathLog {
public:
    /// They replace `vertices`.
    void start(std::vector<PathVertex>& vertices);

    void add(const PathVertex& vertex);
    /// Called with the hits of the rays that the last vertices sent, whose samples are `slots`.
    void note_distances(const UintColumn& slots, const HitBatch& hits, std::size_t count);
    /// Called after the shadow rays of the last vertices, whose `direct` was their samples' light before them.
    void close_direct(std::span<const SampleColor> colors);
    void finish(std::span<const SampleColor> colors);

private:
    std::vector<PathVertex>* vertices_ = nullptr;
    /// The first vertex whose shadow rays have not been traced.
    std::size_t unlit_ = 0;
    /// Each sample's last vertex, or `no_index`.
    std::array<std::uint32_t, batch_capacity> last_{};
};

}  // namespace smear
