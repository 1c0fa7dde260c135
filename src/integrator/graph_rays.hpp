#pragma once

#include <memory>

#include "accel/traversal.hpp"
#include "integrator/surfaces.hpp"
#include "materials/graph/evaluator.hpp"

namespace smear {

/// Eight hits as a graph sees them, with what it takes to trace rays from them. It holds nothing but vectors of eight.
struct GraphHits8 {
    GraphPoints8 points{};
    /// As in `SurfaceInteraction8`.
    Float8 clearance = 0.0F;
    Uint8 from_instance = 0U;
    Uint8 from_primitive = 0U;
    /// As in `PathBatch`.
    Float8 least_pdf = 0.0F;
    Uint8 seed = 0U;
    Uint8 reversed_index = 0U;
};

/// Traces the rays of the ambient occlusion and bevel nodes.
class GraphRays final : public RayQueries {
public:
    struct Batch {
        Traversal traversal;
        RayBatch rays;
        SurfaceBatch surfaces;
        /// Each ray's point, and a number that its caller keeps with it.
        UintColumn points;
        FloatColumn notes;
    };
    /// Made when it is first needed.
    using Scratch = std::unique_ptr<Batch>;

    /// The first `count` lanes of `hits` are the points of the run. The references must outlive this.
    GraphRays(const Frame& frame, std::span<const GraphHits8* const> hits, std::size_t count, int depth,
              Scratch& scratch)
        : frame_(frame), hits_(hits), count_(count), depth_(depth), scratch_(scratch) {}

    void occlusion(const Columns& columns) override;
    void bevel(const Columns& columns) override;

private:
    /// Calls `emit(hits, first, u)` for each sample of each group of points, and `trace()` whenever the batch is full.
    template <class Emit, class Trace>
    void for_each_sample(std::uint32_t samples, const Emit& emit, const Trace& trace);
    /// Follows the batch's rays up to t = 1. `visit(first, lanes)` gets the hits that are on the shape of their own
    /// point, and returns those whose rays stop there.
    template <class Visit>
    void walk_own_shapes(const Visit& visit);

    const Frame& frame_;
    std::span<const GraphHits8* const> hits_;
    std::size_t count_;
    int depth_;
    Scratch& scratch_;
};

}  // namespace smear
