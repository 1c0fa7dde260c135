#pragma once

#include <memory>
#include <vector>

#include "integrator/coincident_faces.hpp"
#include "integrator/nested_dielectrics.hpp"
#include "integrator/paths.hpp"
#include "integrator/throughput_log.hpp"

namespace smear {

/// Traces rays through what does not stop them: hidden and partly opaque surfaces, culled back faces, thin and clear
/// glass, and faces that lie within other solids. A ray that passes a surface is sent on from there, so a scene without
/// such surfaces pays nothing.
class Visibility {
public:
    /// Finds where each path's ray stops, and weights its throughput for what it went through.
    void find_hits(const Frame& frame, int depth, PathBatch& paths, HitBatch& hits);
    /// Of the rays of that call, if the frame has media or lights that they can cross.
    [[nodiscard]] const ThroughputLog& log() const { return log_; }
    /// Makes the next rays of a path, and its shadow rays, start within those solids. The frame tracks solids.
    void start_within(std::uint32_t slot, const DielectricStack& solids) { path_nestings_[slot].start(solids, 1); }

    /// Gives those of eight such hits that are on solids the ratio of the indices that meet there, and room to leave.
    void adjust_solids(const Frame& frame, Uint8 slot, Mask8 active, SurfaceInteraction8& surface) const;

    /// Dims each light by what lies on its ray, up to distance 1. Returns what stops each ray, if anything.
    /// `starts` has the solids that each slot's ray starts within, or is empty if they start where their paths are.
    const HitBatch& cast_shadows(const Frame& frame, ShadowBatch& shadows, std::span<const DielectricStack> starts);

private:
    /// Eight hits on the way.
    struct Obstacle8 {
        const SurfaceInteraction8& surface;
        /// Their rays' places in the caller's batch.
        Uint8 source;
        Mask8 active;
        Rgb8 opacity;
        /// Of the light that meets the surface, the share that goes straight on.
        Rgb8 straight;
        /// Where they are on solids whose insides are tracked, and where such a face is no surface.
        Mask8 solid{};
        Mask8 seamless{};
    };

    /// What a kind of ray passes.
    struct Way {
        float farthest;
        /// The flags of surfaces that may let it through, and of those that `straight_transmittance` is asked about.
        std::uint32_t passable;
        std::uint32_t transmitting;
        /// For each ray of the caller's batch.
        const UintColumn& nesting_numbers;
        std::span<NestedDielectrics> nestings;
        /// Of paths, which pass back faces while they are sharp. Null for shadow rays.
        const FloatColumn* least_pdf = nullptr;
    };

    /// Sends the rays listed in `sources_` on from hit to hit. `passes` is given eight obstacles and their layer, and
    /// says which rays go on. Each ray's last hit or miss is left in `hits`.
    template <class Passes>
    void follow(const Frame& frame, const Way& way, const RayBatch& rays, HitBatch& hits, Passes passes);
    /// Makes `rays_` those of `sources_` that have hit something passable, and fetches their surfaces.
    void gather_hits(const Frame& frame, const Way& way, const RayBatch& rays, const HitBatch& hits);
    /// Brings the passages of `rays_` up to the solids that they have hit, and changes a hit to a face that touches it
    /// where that is the one to shade.
    void arrive_at_solids(const Frame& frame, const Way& way, HitBatch& hits);
    [[nodiscard]] Obstacle8 examine(const Frame& frame, const Way& way, SurfaceInteraction8& surface, std::size_t first,
                                    Mask8 active) const;
    void log_arrival(const Frame& frame, const PathBatch& paths, std::uint32_t ray, float distance);

    ThroughputLog log_;
    Traversal traversal_;
    RayBatch rays_;
    HitBatch hits_;
    HitBatch shadow_hits_;
    SurfaceBatch surfaces_;
    /// For each of `rays_`, its place in the caller's batch.
    UintColumn sources_;
    /// These are made when a frame first tracks solids. A path's passage is that of its slot, as is its shadow ray's.
    std::unique_ptr<CoincidentFaces> touching_;
    std::vector<NestedDielectrics> path_nestings_;
    std::vector<NestedDielectrics> shadow_nestings_;
};

}  // namespace smear
