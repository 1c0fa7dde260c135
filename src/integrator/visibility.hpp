#pragma once

#include <memory>
#include <vector>

#include "integrator/coincident_faces.hpp"
#include "integrator/graph_stage.hpp"
#include "integrator/layer_counts.hpp"
#include "integrator/nested_dielectrics.hpp"
#include "integrator/paths.hpp"
#include "integrator/throughput_log.hpp"

namespace smear {

/// Traces rays through the surfaces that do not stop them: hidden and partly opaque surfaces, culled back faces, thin
/// and clear glass, and the false intersections of nested dielectrics. A ray is traced again from each surface that it
/// passes, so a scene without such surfaces pays nothing.
class Visibility {
public:
    /// Null unless a material of the frame has a graph. It must be called before any ray of that frame is traced. The
    /// stage serves shading too, between the calls below.
    GraphStage* graphs_for(const Frame& frame);

    /// Call this before a batch of paths starts.
    void start_counting_layers(const Frame& frame, const RenderSettings& settings);
    /// By slot. A path that has passed its last layer ends at its next hit, and its shadow rays share its count.
    [[nodiscard]] LayerCounts& path_layers() { return path_layers_; }

    /// Finds each path's next hit, with stochastic transparency, and weights its throughput for what it went through.
    /// That includes the opacity of a partly opaque hit, which also goes to the path's slot in `opacities`, if given.
    void find_hits(const Frame& frame, int depth, PathBatch& paths, HitBatch& hits, VectorColumn* opacities = nullptr);
    /// The log of the last `find_hits`. It is filled only if the frame has media or lights that rays can pass through.
    [[nodiscard]] const ThroughputLog& log() const { return log_; }
    /// Makes a path's next ray, and its shadow rays, start within those solids. The frame must track solids.
    void start_within(std::uint32_t slot, const DielectricStack& solids) { path_nestings_[slot].start(solids, 1); }

    /// The solids that a ray from a path's hit starts in. The frame must track solids.
    [[nodiscard]] const DielectricStack& solids_toward(std::uint32_t slot, const Vec3f& direction) const {
        return path_nestings_[slot].toward(direction);
    }

    /// Makes the next rays of eight paths start within the solids that their last rays ended in, whichever way they go.
    void forget_interfaces(const Frame& frame, Uint8 slot, Mask8 active) {
        if (frame.tracks_nested_dielectrics())
            for_each_lane(active, [&](int lane) { path_nestings_[slot[lane]].normal = {}; });
    }

    /// For those of eight hits that are on solids, makes the IOR relative and widens the ray offset past coincident
    /// faces.
    void adjust_solids(const Frame& frame, Uint8 slot, Mask8 active, SurfaceInteraction8& surface) const;

    /// Traces shadow rays up to t = 1, multiplies each light sample by the surfaces' transmittance, and returns the
    /// occluders. `starts` has each slot's dielectric stack, or is empty if the rays start at their paths' hits.
    const HitBatch& cast_shadows(const Frame& frame, int depth, ShadowBatch& shadows,
                                 std::span<const DielectricStack> starts);

private:
    /// Eight hits that their rays may pass through.
    struct Obstacle8 {
        const SurfaceInteraction8& surface;
        /// Their rays' indices in the caller's batch.
        Uint8 source;
        Mask8 active;
        Rgb8 opacity;
        /// The fraction of the light that the BSDF transmits without deflection.
        Rgb8 straight;
        /// The lanes on solids, if those are tracked, and the lanes that are false intersections.
        Mask8 solid{};
        Mask8 false_hit{};

        /// The lanes that count toward the limit on transparent surfaces, where rays do not see the `absent` ones.
        SMEAR_INLINE Mask8 layers(Mask8 absent) const {
            return active & ~absent & ~false_hit & has_bits(surface.flags, LayerCounts::counted);
        }
    };

    /// The rules for one kind of ray: path or shadow.
    struct PassRules {
        float farthest;
        /// The flags of surfaces that may let it through, and of those that `straight_transmittance` is asked about.
        std::uint32_t passable;
        std::uint32_t transmitting;
        /// For each ray of the caller's batch, its index in `nestings`.
        const UintColumn& nesting_numbers;
        std::span<NestedDielectrics> nestings;
        /// The scatterings before the rays start.
        int depth;
        /// Null for shadow rays.
        const PathBatch* paths = nullptr;
    };

    /// Traces the rays listed in `sources_` from hit to hit. `passes(obstacle, layer)` returns which of eight rays
    /// continue. Each ray's last hit or miss is left in `hits`.
    template <class Passes>
    void follow(const Frame& frame, const PassRules& rules, const RayBatch& rays, HitBatch& hits, Passes passes);
    /// Compacts `sources_` to the rays whose hits may be passable, copies them to `rays_`, and fetches their surfaces.
    void gather_hits(const Frame& frame, const PassRules& rules, const RayBatch& rays, const HitBatch& hits);
    /// Advances the `NestedDielectrics` of `rays_` to their hits on solids. A hit is replaced by a coincident face
    /// where that is the one to shade.
    void arrive_at_solids(const Frame& frame, const PassRules& rules, HitBatch& hits);
    /// Whether all of those hits are on plain solids that stop their rays, so that there is nothing to examine.
    [[nodiscard]] bool all_stop(const PassRules& rules, std::size_t first, Mask8 active) const;
    [[nodiscard]] Obstacle8 examine(const Frame& frame, const PassRules& rules, SurfaceInteraction8& surface,
                                    std::size_t first, Mask8 active) const;
    void log_arrival(const Frame& frame, const PathBatch& paths, std::uint32_t ray, float distance);

    ThroughputLog log_;
    LayerCounts path_layers_;
    /// By a shadow ray's index in its batch.
    LayerCounts shadow_layers_;
    Traversal traversal_;
    RayBatch rays_;
    HitBatch hits_;
    HitBatch shadow_hits_;
    SurfaceBatch surfaces_;
    /// For each of `rays_`, its index in the caller's batch.
    UintColumn sources_;
    /// Made when a frame first has graphs.
    std::unique_ptr<GraphStage> graphs_;
    /// These are allocated when a frame first tracks solids. Both vectors are indexed by a path's slot.
    std::unique_ptr<CoincidentFaces> coincident_;
    std::vector<NestedDielectrics> path_nestings_;
    std::vector<NestedDielectrics> shadow_nestings_;
};

}  // namespace smear
