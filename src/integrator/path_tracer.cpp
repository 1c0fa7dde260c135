#include "integrator/path_tracer.hpp"

#include "integrator/camera_rays.hpp"
#include "integrator/catcher.hpp"
#include "integrator/features.hpp"
#include "integrator/first_hits.hpp"
#include "integrator/graph_stage.hpp"
#include "integrator/interaction.hpp"
#include "integrator/kernels.hpp"
#include "integrator/media/media_stage.hpp"
#include "integrator/path_limits.hpp"
#include "integrator/photon_tracer.hpp"
#include "integrator/shading.hpp"
#include "integrator/subsurface.hpp"
#include "integrator/visibility.hpp"
#include "integrator/wavefront.hpp"

namespace smear {

static_assert(PathTracer::capacity == batch_capacity);

struct PathTracer::Scratch {
    PathBatch paths;
    SurfaceBatch surfaces;
    std::array<ShadowBatch, light_source_count> shadows;
    LightBatch light;
    std::array<SampleColor, capacity> unwanted_colors;
    Visibility visibility;
    /// Made when a frame first has media.
    std::unique_ptr<MediaStage> media;
    /// Made when a frame first has extended materials.
    std::unique_ptr<SubsurfaceStage> subsurface;
    /// Made when a frame first has such passes.
    std::unique_ptr<PassRecorder> passes;
    /// Made when a frame is first guided.
    std::unique_ptr<Branches> branches;
    PathGuide guide;
    ClampScales clamp_scales;
    PathLog log;
};

namespace {

/// Samples are clamped to this, so that sums of 2^24 of them stay finite.
constexpr float brightest_sample = 1e30F;

/// The `normals` integrator, in place of emission and scattering.
void show_normals(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active) {
    const Rgb8 color = mul_add(surface.facing.shading_normal, 0.5F, Rgb8::all(0.5F));
    for_each_lane(active,
                  [&](int lane) { wavefront.add_found_light(first + lane, lane_of(color, lane), EmitterId::surface); });
}

/// Applies the settings of path_limits.hpp, and returns the lanes that must not scatter again.
Mask8 limit_paths(const Wavefront& wavefront, std::size_t first, BsdfParams8& params) {
    const RenderSettings& settings = wavefront.settings;
    const PathState8 path = wavefront.paths.state(first);
    if (settings.filter_glossy > 0) filter_glossy(settings, path, params);
    if (!settings.reflective_caustics || !settings.refractive_caustics) drop_caustics(settings, path, params);
    return is_at_depth_of_kind(settings, path) | is_occlusion_ray(settings.fast_gi, path, wavefront.depth);
}

void clip_occlusion_rays(const Wavefront& wavefront, HitBatch& hits) {
    const FastGi& fast_gi = wavefront.settings.fast_gi;
    for (std::size_t first = 0; first < wavefront.paths.rays.size; first += lane_count) {
        const Mask8 lanes = is_occlusion_ray(fast_gi, wavefront.paths.state(first), wavefront.depth);
        hits.clip(first, select(lanes, Float8(static_cast<float>(fast_gi.distance)), infinity_f));
    }
}

/// The lanes on objects that are holdouts to the camera, whatever their materials.
Mask8 on_holdout_objects(const Wavefront& wavefront, const SurfaceInteraction8& surface, Mask8 active) {
    const PreparedScene& prepared = wavefront.frame.prepared();
    if (wavefront.depth > 0 || !prepared.rules().has_holdouts()) return {};
    unsigned lanes = 0;
    for_each_lane(active, [&](int lane) {
        lanes |= prepared.rules().of(prepared.geometries()[surface.geometry[lane]].object).is_holdout ? 1U << lane : 0;
    });
    return mask_of(lanes);
}

void shade(Wavefront& wavefront, const PathTracer::Scratch& scratch, std::size_t first, Mask8 active) {
    const SurfaceBatch& surfaces = scratch.surfaces;
    if (wavefront.depth == 1 && wavefront.catches_shadows())
        active = active & ~end_between_catchers(wavefront, surfaces.flags(first), first, active);
    const Mask8 glowing = active & has_bits(surfaces.flags(first), MaterialRow::emits);
    const bool is_last = wavefront.depth >= wavefront.settings.max_depth;
    const Mask8 unlit = active & has_bits(surfaces.flags(first), MaterialRow::unlit);
    if (is_last && wavefront.depth > 0) active = glowing | unlit;
    if (!any(active)) return;

    SurfaceInteraction8 surface = interact(wavefront, surfaces, first, active, wavefront.depth > 0);
    const bool is_lit = wavefront.settings.integrator != Integrator::normals;
    const Mask8 caught = wavefront.depth == 0 && is_lit && wavefront.catches_shadows()
                             ? start_catching(wavefront, surface, first, active)
                             : Mask8{};
    if (wavefront.depth == 0 && !wavefront.first_hits.empty()) note_first_hits(wavefront, surface, first, active);
    if (wavefront.depth == 0 && wavefront.tags_light())
        wavefront.passes->note_surfaces(wavefront, surface, first, active);
    if (wavefront.records_features()) features_at_surfaces(wavefront, surface, first, active, caught);
    if (!is_lit) return show_normals(wavefront, surface, first, active);
    const Mask8 shown = ~on_holdout_objects(wavefront, surface, active),
                held_out = active & (~shown | surface.params.is(MaterialKind::holdout));
    if (any(glowing & shown)) add_emission(wavefront, surface, surfaces.distance(first), first, glowing & shown);
    if (any(unlit & shown)) add_unlit(wavefront, surface, first, unlit & shown);
    if (wavefront.depth == 0)
        for_each_lane(held_out, [&](int lane) { wavefront.colors[wavefront.paths.slot[first + lane]].alpha = 0; });
    active =
        active & ~held_out & ~wavefront.visibility.path_layers().are_spent(wavefront.paths.slot.load(first), active);
    if (is_last) return;
    const Mask8 ends = wavefront.depth > 0 ? unlit | limit_paths(wavefront, first, surface.params) : unlit;
    if (wavefront.graphs != nullptr)
        wavefront.paths.throughput.store(
            first, wavefront.paths.throughput.load(first) * part_weight(wavefront, surface, active));
    if (any(active & ~ends)) scatter(wavefront, surface, first, active & ~ends, caught);
}

void enter_media(Wavefront& wavefront, HitBatch& hits) {
    const PathBatch& paths = wavefront.paths;
    for (std::size_t first = 0; wavefront.clamp_scales.are_tracked && first < paths.rays.size; first += lane_count)
        wavefront.clamp_scales.take_light_samples(paths.slot.load(first), 1.0F, first_lanes(paths.rays.size - first));
    wavefront.media->find_segments(wavefront, hits);
}

void run_stages(Wavefront& wavefront, PathTracer::Scratch& scratch) {
    RayBatch& rays = wavefront.paths.rays;
    HitBatch& hits = scratch.surfaces.hits;
    for (; rays.size > 0; ++wavefront.depth) {
        wavefront.counts.closest += rays.size;
        wavefront.visibility.find_hits(wavefront.frame, wavefront.depth, wavefront.paths, hits);
        if (wavefront.log != nullptr) wavefront.log->note_distances(wavefront.paths.slot, hits, rays.size);
        if (wavefront.depth == 0 && wavefront.frame.clips_camera_rays()) clip_camera_rays(wavefront.paths, hits);
        if (wavefront.settings.fast_gi.depth > 0) clip_occlusion_rays(wavefront, hits);
        if (wavefront.media != nullptr) enter_media(wavefront, hits);
        if (const Lights& lights = wavefront.frame.lights();
            lights.can_be_crossed() && (wavefront.depth > 0 || lights.have_rules()))
            add_crossed_light_emission(wavefront, hits);
        if (wavefront.media != nullptr) wavefront.media->sample_free_flights(wavefront, hits);
        end_misses(wavefront, hits);
        wavefront.deliver_light(wavefront.light, wavefront.depth);

        const std::size_t count = std::exchange(rays.size, 0);
        const bool is_last = wavefront.depth > 0 && wavefront.depth >= wavefront.settings.max_depth;
        fetch_surfaces(wavefront, scratch.surfaces, count, is_last ? MaterialRow::emits : MaterialRow::has_graph);
        const bool reads_maps = !rays.is_coherent && wavefront.depth < wavefront.settings.max_depth &&
                                (wavefront.frame.flags() & MaterialRow::textured) != 0;
        for (std::size_t first = 0; first < count; first += lane_count) {
            if (const std::size_t next = first + lane_count; reads_maps && next < count)
                prefetch_maps(wavefront.frame, scratch.surfaces, next, first_lanes(count - next));
            shade(wavefront, scratch, first, first_lanes(count - first));
        }
        if (wavefront.media != nullptr) wavefront.media->scatter_collided(wavefront);

        for (std::size_t source = 0; source < wavefront.shadows.size(); ++source) trace_shadow_rays(wavefront, source);
        if (wavefront.log != nullptr) wavefront.log->close_direct(wavefront.colors);
        if (wavefront.tags_light()) wavefront.passes->trace_occlusion(wavefront);
        rays.is_coherent = false;
        if (wavefront.subsurface != nullptr && !wavefront.subsurface->empty())
            wavefront.subsurface->finish(wavefront, scratch.surfaces);
    }
}

/// Those from the first hits come last, since they replace their parents' shares of the passes.
void run_branches(Wavefront& wavefront, PathTracer::Scratch& scratch) {
    Branches& branches = *std::exchange(wavefront.branches, nullptr);
    for (std::size_t depth = branches.size(); depth-- > 0;) {
        BranchBatch& batch = branches[depth];
        for (std::size_t i = 0; i < batch.paths.rays.size; ++i) {
            const std::uint32_t slot = batch.paths.slot[i];
            wavefront.clamp_scales.found[slot] = batch.clamp_scale[slot];
            wavefront.visibility.path_layers().passed[slot] = batch.layers[slot];
            if (wavefront.frame.tracks_nested_dielectrics())
                wavefront.visibility.start_within(slot, batch.solids[slot]);
        }
        if (depth == 0 && wavefront.tags_light()) wavefront.passes->follow_first_branches();
        wavefront.append_paths(batch.paths);
        wavefront.depth = static_cast<int>(depth) + 1;
        run_stages(wavefront, scratch);
    }
}

/// Returns null if media are absent or ignored, as they are for first hits alone and by the `normals` integrator.
MediaStage* media_for(const TraceJob& job, PathTracer::Scratch& scratch) {
    if (job.frame.volumes() == nullptr || job.colors.empty() || job.settings.integrator == Integrator::normals)
        return nullptr;
    if (!scratch.media) scratch.media = std::make_unique<MediaStage>();
    return scratch.media.get();
}

/// Where light samples and BSDF samples are stopped by different shapes, the heuristic shows in the picture. It is then
/// that of Cycles.
MisWeights weights_for(const TraceJob& job) {
    return MisWeights(job.settings.light_strategy, job.frame.prepared().rules().hidden_kinds() != 0);
}

SubsurfaceStage* subsurface_for(const Frame& frame, PathTracer::Scratch& scratch) {
    if ((frame.flags() & MaterialRow::extended) == 0) return nullptr;
    if (!scratch.subsurface) scratch.subsurface = std::make_unique<SubsurfaceStage>();
    return scratch.subsurface.get();
}

PassRecorder* recorder_for(const TraceJob& job, PathTracer::Scratch& scratch) {
    if (job.passes.layout == nullptr) return nullptr;
    if (!scratch.passes) scratch.passes = std::make_unique<PassRecorder>();
    scratch.passes->start(job.passes, scratch.paths.rays.size);
    return scratch.passes.get();
}

/// Decoding a texture may throw, which leaves the queues half full.
RayCounts trace_with(std::unique_ptr<PathTracer::Scratch>& scratch, const TraceJob& job) try {
    return chosen_kernel().trace(*scratch, job);
} catch (...) {
    scratch = std::make_unique<PathTracer::Scratch>();
    throw;
}

/// Whether all the numbers of the samples, taken in pairs, are from 0 to `brightest_sample`.
bool are_in_range(std::span<const SampleColor> colors) {
    static_assert(2 * sizeof(SampleColor) == row_bytes);
    Mask8 sound = ~Mask8{};
    for (std::size_t i = 0; i + 1 < colors.size(); i += 2) {
        const Float8 pair = Float8::load(&colors[i]);
        sound = sound & (pair >= 0.0F) & (pair <= brightest_sample);
    }
    return colors.size() % 2 == 0 && !any(~sound);
}

}  // namespace

PathTracer::PathTracer() : scratch_(std::make_unique<Scratch>()) {}
PathTracer::~PathTracer() = default;

RayCounts PathTracer::trace(const Frame& frame, const RenderSettings& settings, int frame_number,
                            std::span<const PixelSamples> pixels, std::span<SampleColor> colors,
                            std::span<FirstHit> first_hits, const PassSamples& passes, const Guidance& guidance) {
    return trace_with(scratch_, {frame, settings, frame_number, pixels, colors, first_hits, {}, passes, guidance});
}

RayCounts PathTracer::shoot(const Frame& frame, const RenderSettings& settings, const PhotonJob& photons) {
    return trace_with(scratch_, {.frame = frame, .settings = settings, .frame_number = 0, .photons = &photons});
}

RayCounts PathTracer::look(const Frame& frame, const RenderSettings& settings, std::span<const PinholeRay> pinhole_rays,
                           std::span<FirstHit> hits) {
    return trace_with(scratch_, {frame, settings, 0, {}, {}, hits, pinhole_rays});
}

RayCounts trace_paths(PathTracer::Scratch& scratch, const TraceJob& job) {
    [[maybe_unused]] const FlushDenormals flush;
    if (job.pinhole_rays.empty()) {
        start_paths(job.frame, job.settings, job.frame_number, job.pixels, scratch.paths, job.first_hits);
    } else {
        start_pinhole_rays(job.frame, job.settings, job.pinhole_rays, scratch.paths, job.first_hits);
    }
    const std::span<SampleColor> colors =
        (job.colors.empty() ? scratch.unwanted_colors : job.colors).first(scratch.paths.rays.size);
    std::ranges::fill(colors, SampleColor{{}, 1});
    scratch.clamp_scales.are_tracked = false;
    scratch.visibility.start_counting_layers(job.frame, job.settings);
    PassRecorder* const passes = recorder_for(job, scratch);
    Wavefront wavefront{job.frame,
                        job.settings,
                        weights_for(job),
                        scratch.paths,
                        scratch.light,
                        std::span(scratch.shadows).first(job.frame.lights().sources().size()),
                        colors,
                        job.first_hits,
                        scratch.visibility,
                        media_for(job, scratch),
                        passes,
                        scratch.visibility.graphs_for(job.frame),
                        subsurface_for(job.frame, scratch),
                        scratch.clamp_scales};
    if (job.photons != nullptr) {
        trace_photons(wavefront, scratch.surfaces, *job.photons);
        return wavefront.counts;
    }
    wavefront.guidance = job.guidance;
    if (job.guidance.field != nullptr) {
        (wavefront.guide = &scratch.guide)->start(*job.guidance.field, job.pixels);
        wavefront.track_clamp_scales();
    }
    if (job.guidance.log != nullptr) (wavefront.log = &scratch.log)->start(*job.guidance.log);
    if (wavefront.guide != nullptr && wavefront.guide->guides() && wavefront.log == nullptr) {
        if (!scratch.branches) scratch.branches = std::make_unique<Branches>();
        wavefront.branches = scratch.branches.get();
    }
    run_stages(wavefront, scratch);
    if (wavefront.branches != nullptr) run_branches(wavefront, scratch);
    if (wavefront.log != nullptr) wavefront.log->finish(wavefront.colors);
    if (wavefront.catches_shadows()) finish_catching(wavefront);
    RayCounts counts = wavefront.counts;
    if (are_in_range(colors)) return counts;
    const auto finite = [](float value) { return value > 0 ? min(value, brightest_sample) : 0; };
    for (std::uint32_t slot = 0; slot < colors.size(); ++slot) {
        Rgb& color = colors[slot].color;
        counts.scrubbed += color.x >= 0 && color.y >= 0 && color.z >= 0 ? 0 : 1;
        const Rgb traced = std::exchange(color, {finite(color.x), finite(color.y), finite(color.z)});
        if (passes != nullptr && traced != color) passes->replace_light(slot, color);
    }
    return counts;
}

}  // namespace smear
