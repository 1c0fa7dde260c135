#pragma once

#include <vector>

#include "integrator/graph_rays.hpp"
#include "integrator/pass_recorder.hpp"
#include "integrator/paths.hpp"
#include "integrator/surfaces.hpp"

namespace smear {

/// Runs the shader graphs of a batch of hits. It sorts them by material, so that each program runs over long columns.
class GraphStage {
public:
    /// The rays whose hits are shaded.
    struct Rays {
        const RayBatch& rays;
        const SurfaceBatch& surfaces;
        std::size_t count;
        /// Null for shadow rays.
        const PathBatch* paths;
        /// Each ray's index in `paths`, or null if that is its own.
        const UintColumn* sources;
        int depth;
        /// How many surfaces they have passed through.
        std::uint32_t layer = 0;
        /// If not null, it gets the AOVs of these first hits.
        const PassRecorder* passes = nullptr;
    };

    /// These evaluate `MaterialGraph::surface` or `MaterialGraph::opacity`, at the hits whose flags have one of
    /// `wanted`. The results last until the next call of the same function.
    void evaluate_surfaces(const Frame& frame, const Rays& rays, std::uint32_t wanted);
    void evaluate_opacity(const Frame& frame, const Rays& rays);

    /// Returns a channel where the graph of an `active` hit gives it, and `otherwise` elsewhere.
    [[nodiscard]] Vec3x8 read(const Frame& frame, const SurfaceInteraction8& surface, Mask8 active,
                              SurfaceChannel channel, const Vec3x8& otherwise) const;
    /// Sets the BSDF parameters that graphs give.
    void apply(const Frame& frame, Mask8 active, SurfaceInteraction8& surface) const;

private:
    static constexpr std::size_t group_count = batch_capacity / lane_count, run_groups = column_length / lane_count;

    void evaluate(const Frame& frame, const Rays& rays, std::uint32_t wanted, bool of_opacity);
    void apply_extended(const MaterialGraph& graph, std::size_t first, Mask8 lanes, ExtendedParams8& params) const;
    void describe(const Frame& frame, const Rays& rays, std::size_t first, Mask8 lanes);
    /// Fills `order_` with the listed hits, by material. Whole groups of one material come first among its hits.
    void sort_hits(const Frame& frame, const Rays& rays);
    void run(const Frame& frame, const Rays& rays, std::span<const std::uint32_t> hits, bool of_opacity);
    void run_over(const Frame& frame, const Rays& rays, std::span<const std::uint32_t> hits, GraphRun& run);
    void record_aovs(const Frame& frame, const Rays& rays, std::span<const std::uint32_t> hits, std::uint32_t material);
    [[nodiscard]] const GraphHits8& gather_hits(std::span<const std::uint32_t> hits, GraphHits8& spare) const;

    SMEAR_INLINE Vec3x8 triple(SurfaceChannel channel, std::size_t first) const {
        return results_[static_cast<std::size_t>(channel)].load(first);
    }

    std::array<GraphHits8, group_count> groups_;
    /// A bit for each hit of a group that is to be evaluated.
    std::array<unsigned, group_count> listed_{};
    std::array<GraphHits8, run_groups> gathered_;
    std::array<std::uint32_t, batch_capacity> order_{};
    /// For each material, the end of its hits in `order_`. It is 0 but for those in `met_`.
    std::vector<std::uint32_t> ends_;
    std::vector<std::uint32_t> met_;
    std::array<VectorColumn, surface_channel_count> results_;
    GraphRays::Scratch ray_scratch_;
};

}  // namespace smear
