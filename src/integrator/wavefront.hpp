#pragma once

#include <span>

#include "integrator/branches.hpp"
#include "integrator/clamp_scales.hpp"
#include "integrator/direct_light.hpp"
#include "integrator/pass_recorder.hpp"
#include "integrator/path_guide.hpp"
#include "integrator/path_log.hpp"
#include "integrator/path_tracer.hpp"
#include "integrator/paths.hpp"
#include "integrator/surfaces.hpp"

namespace smear {

class GraphStage;
class MediaStage;
class SubsurfaceStage;
class Visibility;

/// Records a contribution's luminance in `glow` if it came along a purely specular path.
void features_at_light(FirstHit::Glow& glow, const Rgb& light, int scatterings);

/// All the paths of one call. They advance together through the stages below, one bounce at a time.
struct Wavefront {
    const Frame& frame;
    const RenderSettings& settings;
    MisWeights weights;
    PathBatch& paths;
    /// Contributions that need no shadow ray, queued for `deliver_light`.
    LightBatch& light;
    /// One queue for each of the frame's light sources, since shadow rays toward one source are coherent.
    std::span<ShadowBatch> shadows;
    std::span<SampleColor> colors;
    /// May be empty.
    std::span<FirstHit> first_hits;
    Visibility& visibility;
    /// Null unless the paths can meet a medium.
    MediaStage* media;
    /// May be null.
    PassRecorder* passes;
    /// Null unless a material has a graph.
    GraphStage* graphs;
    /// Null unless a material is `extended`.
    SubsurfaceStage* subsurface;
    ClampScales& clamp_scales;
    /// The number of times that the paths have scattered.
    int depth = 0;
    RayCounts counts;
    /// As for `dimension_index`. It is 1 where paths leave the surfaces that they have scattered below.
    std::uint32_t layer = 0;

    Guidance guidance{};
    /// Null unless `guidance` has a field.
    PathGuide* guide = nullptr;
    /// Null unless these are pilot paths.
    PathLog* log = nullptr;
    /// Null unless the paths may split.
    Branches* branches = nullptr;

    [[nodiscard]] bool is_guided() const { return guide != nullptr || log != nullptr || guidance.photons != nullptr; }
    /// Call this before any path is guided or steered.
    void track_clamp_scales() {
        if (settings.clamp_indirect > 0 || settings.clamp_direct > 0) clamp_scales.track(colors.size());
    }
    /// All of `slot` must be in range.
    SMEAR_INLINE Float8 clamp_scale(Uint8 slot, bool of_light_samples) const {
        if (!clamp_scales.are_tracked) return 1.0F;
        return gather((of_light_samples ? clamp_scales.direct : clamp_scales.found).values.data(), slot);
    }
    /// What the clamps leave of a contribution.
    SMEAR_INLINE Float8 unclamped_share(const Rgb8& color, int scatterings) const {
        const auto limit = static_cast<float>(scatterings > 1 ? settings.clamp_indirect : settings.clamp_direct);
        if (limit == 0) return 1.0F;
        const Float8 measure = settings.clamp_by == ClampBy::mean ? mean_of(color) : max_of(color);
        return any(measure > limit) ? select(measure > limit, limit / measure, 1.0F) : 1.0F;
    }
    /// Applies the clamps and the gain.
    SMEAR_INLINE Rgb8 limited(const Rgb8& color, int scatterings, Float8 own_clamp_scale) const {
        return color * (unclamped_share(color * own_clamp_scale, scatterings) * static_cast<float>(settings.gain));
    }

    /// Every contribution reaches its sample through this or `deliver_light`.
    void add_light(std::uint32_t slot, const Rgb& color, const LightTag& tag) {
        add_limited_light(slot, lane_of(limited(broadcast(color), tag.scatterings, clamp_scale(slot, false)), 0), tag);
    }
    void add_limited_light(std::uint32_t slot, const Rgb& color, const LightTag& tag) {
        colors[slot].color += color;
        record_light(slot, color, tag);
    }

    void record_light(std::uint32_t slot, const Rgb& color, const LightTag& tag) {
        if (records_features()) features_at_light(first_hits[slot].glow, color, tag.scatterings);
        // What lights a shadow catcher is not in the picture.
        if (tags_light() && !(catches_shadows() && first_hits[slot].caught)) passes->add_light(frame, slot, color, tag);
    }

    /// Adds emission that a path's own ray found, as opposed to a light sample. The last two are as in `LightTag`.
    void add_found_light(std::size_t path, const Rgb& color, std::uint32_t emitter, std::uint32_t object = no_index) {
        add_light(paths.slot[path], color,
                  {emitter, paths.flags[path] >> PathFlags::first_lobe_shift & LobeKind::all, depth, object});
    }

    /// Queues contributions for `deliver_light`. `lobes` are their `LightTag::first_lobes` if this is the first vertex.
    SMEAR_INLINE void queue_light(const Packing& pack, LightBatch& batch, const Rgb8& color, Uint8 slot, Uint8 emitter,
                                  Uint8 path_flags, Uint8 lobes) const {
        pack(batch.color, color);
        pack(batch.slot, slot);
        if (!tags_light()) return;
        pack(batch.emitter, emitter);
        pack(batch.first_lobes, depth == 0 ? lobes : path_flags >> PathFlags::first_lobe_shift & LobeKind::all);
    }

    void deliver_light(LightBatch& found, int scatterings, std::size_t route = 0) {
        const std::size_t count = std::exchange(found.size, 0);
        for (std::size_t first = 0; first < count; first += lane_count)
            found.color.store(first,
                              limited(found.color.load(first), scatterings,
                                      clamp_scale(found.slot.load(first) & (batch_capacity - 1), scatterings > depth)));
        SampleColor* const samples = colors.data();
        for (std::size_t i = 0; i < count; ++i) samples[found.slot[i]].color += found.color[i];
        if (!records_features() && !tags_light()) return;
        for (std::size_t i = 0; i < count; ++i)
            record_light(found.slot[i], found.color[i],
                         {found.emitter[i], found.first_lobes[i], scatterings, no_index, route});
    }

    /// Calls `visit` with each column of `paths` that a path carries to its hit, and with the same column of `other`.
    template <class Visit>
    SMEAR_INLINE void for_each_carried(const PathBatch& other, const Visit& visit) {
        const auto each = [&](auto... members) __attribute__((always_inline)) {
            (visit(paths.*members, other.*members), ...);
        };
        visit(paths.rays.origin, other.rays.origin);
        visit(paths.rays.direction, other.rays.direction);
        visit(paths.rays.time, other.rays.time);
        each(&PathBatch::throughput, &PathBatch::flags, &PathBatch::bounces, &PathBatch::pdf, &PathBatch::least_pdf,
             &PathBatch::normal, &PathBatch::slot, &PathBatch::seed, &PathBatch::reversed_index);
        if (tracks_cones()) each(&PathBatch::cone_width, &PathBatch::cone_spread);
        if (has_clear_glass()) each(&PathBatch::lit_point);
    }

    /// Appends some of eight paths of any batch to `paths`.
    SMEAR_INLINE void take_paths(const Packing& pack, const PathBatch& from, std::size_t first) {
        for_each_carried(
            from, [&](auto& column, const auto& source)
                      __attribute__((always_inline)) { pack(column, source.load(first)); });
    }

    /// Moves all the paths of another batch, whose rays have yet to be traced, to the end of `paths`.
    void append_paths(PathBatch& from) {
        const std::size_t count = std::exchange(from.rays.size, 0);
        for (std::size_t first = 0; first < count; first += lane_count) {
            const Packing pack(first_lanes(count - first), paths.rays.size);
            take_paths(pack, from, first);
            pack(paths.rays.from_instance, from.rays.from_instance.load(first));
            pack(paths.rays.from_primitive, from.rays.from_primitive.load(first));
        }
    }

    /// Stream compaction: moves the `kept` lanes of the eight paths from `first` on, with their hits, to the end of the
    /// paths kept so far.
    SMEAR_INLINE void keep_paths(HitBatch& hits, std::size_t first, Mask8 kept) {
        const Packing pack(kept, paths.rays.size);
        hits.pack(pack, first);
        take_paths(pack, paths, first);
    }

    /// The mean of the channels of the light that eight paths have found so far.
    SMEAR_INLINE Float8 light_so_far(std::size_t first, Mask8 active) const {
        const Uint8 slot = paths.slot.load(first) & bits_of(active);
        return lane_by_lane<Float8>([&](int lane) { return mean_of(colors[slot[lane]].color); });
    }

    [[nodiscard]] std::uint32_t object_at(const SurfaceInteraction8& surface, int lane) const {
        return frame.prepared().geometries()[surface.geometry[lane]].object;
    }

    [[nodiscard]] bool catches_shadows() const {
        return (frame.flags() & MaterialRow::catches_shadows) != 0 && !first_hits.empty();
    }
    [[nodiscard]] bool records_features() const { return !first_hits.empty() && settings.passes.has(guides_row); }
    [[nodiscard]] bool tags_light() const { return passes != nullptr; }
    [[nodiscard]] bool tracks_cones() const {
        return (frame.flags() & (MaterialRow::textured | MaterialRow::has_graph)) != 0 || frame.tlas().has_curves();
    }
    [[nodiscard]] bool has_clear_glass() const { return (frame.flags() & MaterialRow::clear) != 0; }

    /// Returns the context of eight paths' last light samples, for the light pdf in MIS weights.
    SMEAR_INLINE LightSampleContext8 last_light_context(std::size_t first) const {
        return {(has_clear_glass() ? paths.lit_point : paths.rays.origin).load(first), paths.normal.load(first),
                paths.rays.time.load(first), paths.flags.load(first) >> PathFlags::receiver_shift};
    }
};

/// Adds the MIS-weighted emission of the lights that rays pass through before their `hits`.
void add_crossed_light_emission(Wavefront& wavefront, const HitBatch& hits);

/// Adds the environment or the background to the paths that missed, and removes them from `wavefront.paths` and `hits`.
void end_misses(Wavefront& wavefront, HitBatch& hits);

/// Traces the shadow rays queued for one source, and adds the unoccluded contributions. `starts` is as for
/// `Visibility::cast_shadows`.
void trace_shadow_rays(Wavefront& wavefront, std::size_t source, std::span<const DielectricStack> starts = {});

/// Returns what the `lanes` of the eight camera rays from `first` on would show if they missed, and sets their alpha to
/// match.
Rgb8 backdrop(Wavefront& wavefront, std::size_t first, Mask8 lanes);

// These stages take the eight paths from `first` on, at their hits.

/// Adds the emission of emissive surfaces, with the MIS weight of the BSDF sample that hit them.
void add_emission(Wavefront& wavefront, const SurfaceInteraction8& surface, Float8 distance, std::size_t first,
                  Mask8 glowing);
/// Adds the albedo of unlit surfaces as emission. Next-event estimation never samples them, so there is no MIS.
void add_unlit(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 unlit);
/// Does next-event estimation, samples the BSDF, and appends the paths that survive Russian roulette to
/// `wavefront.paths`. In the `caught` lanes, on shadow catchers, light samples have MIS weight 1.
void scatter(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active, Mask8 caught);

}  // namespace smear
