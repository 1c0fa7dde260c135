#include "integrator/path_tracer.hpp"

#include "integrator/camera_rays.hpp"
#include "integrator/catcher.hpp"
#include "integrator/features.hpp"
#include "integrator/first_hits.hpp"
#include "integrator/graph_stage.hpp"
#include "integrator/kernels.hpp"
#include "integrator/media/media_stage.hpp"
#include "integrator/path_limits.hpp"
#include "integrator/shading.hpp"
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
};

namespace {

/// Samples are clamped to this, so that sums of 2^24 of them stay finite.
constexpr float brightest_sample = 1e30F;

/// The `normals` integrator, in place of emission and scattering.
void show_normals(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active) {
    const Rgb8 color = mul_add(surface.facing.shading_normal, 0.5F, Rgb8::all(0.5F));
    for_each_lane(
        active, [&](int lane) { wavefront.add_found_light(first + lane, lane_of(color, lane), EmitterId::unsampled); });
}

/// Applies the settings of path_limits.hpp, and returns the lanes that must not scatter again.
Mask8 limit_paths(const Wavefront& wavefront, std::size_t first, BsdfParams8& params) {
    const RenderSettings& settings = wavefront.settings;
    const PathState8 path = wavefront.paths.state(first);
    if (settings.filter_glossy > 0) filter_glossy(settings, path, params);
    if (!settings.reflective_caustics || !settings.refractive_caustics) drop_caustics(settings, path, params);
    return is_at_depth_of_kind(settings, path);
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

    SurfaceInteraction8 surface = surfaces.locate(wavefront.frame, wavefront.paths.rays, first);
    if (wavefront.tracks_cones()) surface.cone_width = wavefront.paths.cone(first).at(surfaces.distance(first)).width;
    evaluate_surface(wavefront.frame, wavefront.graphs, wavefront.paths.rays.time.load(first), active, surface);
    scratch.visibility.adjust_solids(wavefront.frame, wavefront.paths.slot.load(first), active, surface);
    const bool is_lit = wavefront.settings.integrator != Integrator::normals;
    const Mask8 caught = wavefront.depth == 0 && is_lit && wavefront.catches_shadows()
                             ? start_catching(wavefront, surface, first, active)
                             : Mask8{};
    if (wavefront.depth == 0 && !wavefront.first_hits.empty()) note_first_hits(wavefront, surface, first, active);
    if (wavefront.records_features()) features_at_surfaces(wavefront, surface, first, active, caught);
    if (!is_lit) return show_normals(wavefront, surface, first, active);
    if (any(glowing)) add_emission(wavefront, surface, surfaces.distance(first), first, glowing);
    if (any(unlit)) add_unlit(wavefront, surface, first, unlit);
    if (is_last) return;
    const Mask8 ends = wavefront.depth > 0 ? unlit | limit_paths(wavefront, first, surface.params) : unlit;
    if (wavefront.graphs != nullptr) {
        const Rgb8 weight =
            wavefront.graphs->read(wavefront.frame, surface, active, SurfaceChannel::weight, Rgb8::all(1.0F));
        wavefront.paths.throughput.store(first, wavefront.paths.throughput.load(first) * weight);
    }
    if (any(active & ~ends)) scatter(wavefront, surface, first, active & ~ends, caught);
}

RayCounts run_stages(Wavefront wavefront, PathTracer::Scratch& scratch) {
    RayBatch& rays = wavefront.paths.rays;
    HitBatch& hits = scratch.surfaces.hits;
    for (; rays.size > 0; ++wavefront.depth) {
        wavefront.counts.closest += rays.size;
        wavefront.visibility.find_hits(wavefront.frame, wavefront.depth, wavefront.paths, hits);
        if (wavefront.depth == 0 && wavefront.frame.clips_camera_rays()) clip_camera_rays(wavefront.paths, hits);
        if (wavefront.media != nullptr) wavefront.media->find_segments(wavefront, hits);
        if (wavefront.depth > 0 && wavefront.frame.lights().can_be_crossed())
            add_crossed_light_emission(wavefront, hits);
        if (wavefront.media != nullptr) wavefront.media->sample_free_flights(wavefront, hits);
        end_misses(wavefront, hits);
        wavefront.deliver_light(wavefront.light, wavefront.depth);

        const std::size_t count = std::exchange(rays.size, 0);
        scratch.surfaces.fetch(wavefront.frame, rays, count);
        if (wavefront.graphs != nullptr) {
            const bool is_last = wavefront.depth > 0 && wavefront.depth >= wavefront.settings.max_depth;
            wavefront.graphs->evaluate_surfaces(
                wavefront.frame, {rays, scratch.surfaces, count, &wavefront.paths, nullptr, wavefront.depth},
                is_last ? MaterialRow::emits : MaterialRow::has_graph);
        }
        const bool reads_maps =
            wavefront.depth < wavefront.settings.max_depth && (wavefront.frame.flags() & MaterialRow::textured) != 0;
        for (std::size_t first = 0; first < count; first += lane_count) {
            if (const std::size_t next = first + lane_count; reads_maps && next < count)
                prefetch_maps(wavefront.frame, scratch.surfaces, next, first_lanes(count - next));
            shade(wavefront, scratch, first, first_lanes(count - first));
        }
        if (wavefront.media != nullptr) wavefront.media->scatter_collided(wavefront);

        for (std::size_t source = 0; source < wavefront.shadows.size(); ++source) trace_shadow_rays(wavefront, source);
        rays.is_coherent = false;
    }
    if (wavefront.catches_shadows()) finish_catching(wavefront);
    return wavefront.counts;
}

/// Returns null if media are absent or ignored, as they are for first hits alone and by the `normals` integrator.
MediaStage* media_for(const TraceJob& job, PathTracer::Scratch& scratch) {
    if (job.frame.volumes() == nullptr || job.colors.empty() || job.settings.integrator == Integrator::normals)
        return nullptr;
    if (!scratch.media) scratch.media = std::make_unique<MediaStage>();
    return scratch.media.get();
}

}  // namespace

PathTracer::PathTracer() : scratch_(std::make_unique<Scratch>()) {}
PathTracer::~PathTracer() = default;

RayCounts PathTracer::trace(const Frame& frame, const RenderSettings& settings, int frame_number,
                            std::span<const PixelSamples> pixels, std::span<SampleColor> colors,
                            std::span<FirstHit> first_hits, std::vector<Contribution>* contributions) {
    return chosen_kernel().trace(*scratch_,
                                 {frame, settings, frame_number, pixels, colors, first_hits, {}, contributions});
}

RayCounts PathTracer::look(const Frame& frame, const RenderSettings& settings, std::span<const PinholeRay> pinhole_rays,
                           std::span<FirstHit> hits) {
    return chosen_kernel().trace(*scratch_, {frame, settings, 0, {}, {}, hits, pinhole_rays});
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
    RayCounts counts = run_stages(
        {job.frame, job.settings, MisWeights(job.settings.light_strategy), scratch.paths, scratch.light,
         std::span(scratch.shadows).first(job.frame.lights().sources().size()), colors, job.first_hits,
         scratch.visibility, media_for(job, scratch), job.contributions, scratch.visibility.graphs_for(job.frame)},
        scratch);
    const auto finite = [](float value) { return value > 0 ? min(value, brightest_sample) : 0; };
    for (SampleColor& sample : colors) {
        counts.scrubbed += sample.color.x >= 0 && sample.color.y >= 0 && sample.color.z >= 0 ? 0 : 1;
        sample.color = {finite(sample.color.x), finite(sample.color.y), finite(sample.color.z)};
    }
    return counts;
}

}  // namespace smear
