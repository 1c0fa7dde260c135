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
#include "integrator/subsurface.hpp"
#include "integrator/visibility.hpp"
#include "integrator/wavefront.hpp"
#include "materials/spectrum.hpp"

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

/// Gives glass that disperses the index at its path's wavelength, which is the same at every vertex.
void disperse(Wavefront& wavefront, std::size_t first, Mask8 active, BsdfParams8& params) {
    const Mask8 lanes = active & params.has(MaterialRow::extended) & params.has(MaterialRow::solid) &
                        (params.extended->dispersion > 0.0F) &
                        (params.is(MaterialKind::dielectric) | (params.layers.transmission > 0.0F));
    if (!any(lanes)) return;
    PathBatch& paths = wavefront.paths;
    const auto [wavenumber, weight] =
        sample_wavelength(paths.sampler(first).single(dimension_index(SampleDimension::wavelength, 0)));
    params.ior = select(lanes, dispersed_ior(params.ior, params.extended->dispersion, wavenumber), params.ior);
    const Mask8 is_first = lanes & ~paths.state(first).has(PathFlags::dispersed);
    paths.throughput.store(first, paths.throughput.load(first) * select(is_first, weight, Rgb8::all(1.0F)));
    paths.flags.store(first, paths.flags.load(first) | (bits_of(lanes) & PathFlags::dispersed));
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

    SurfaceInteraction8 surface = surfaces.locate(wavefront.frame, wavefront.paths.rays, first);
    if (wavefront.tracks_cones()) surface.cone_width = wavefront.paths.cone(first).at(surfaces.distance(first)).width;
    surface.is_indirect = wavefront.depth > 0;
    evaluate_surface(wavefront.frame, wavefront.graphs, wavefront.paths.rays.time.load(first), active, surface);
    if (surface.params.extended != nullptr) disperse(wavefront, first, active, surface.params);
    scratch.visibility.adjust_solids(wavefront.frame, wavefront.paths.slot.load(first), active, surface);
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
    active = active & ~held_out;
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
        if (wavefront.settings.fast_gi.depth > 0) clip_occlusion_rays(wavefront, hits);
        if (wavefront.media != nullptr) wavefront.media->find_segments(wavefront, hits);
        if (const Lights& lights = wavefront.frame.lights();
            lights.can_be_crossed() && (wavefront.depth > 0 || lights.have_rules()))
            add_crossed_light_emission(wavefront, hits);
        if (wavefront.media != nullptr) wavefront.media->sample_free_flights(wavefront, hits);
        end_misses(wavefront, hits);
        wavefront.deliver_light(wavefront.light, wavefront.depth);

        const std::size_t count = std::exchange(rays.size, 0);
        scratch.surfaces.fetch(wavefront.frame, rays, count);
        if (wavefront.graphs != nullptr) {
            const bool is_last = wavefront.depth > 0 && wavefront.depth >= wavefront.settings.max_depth;
            wavefront.graphs->evaluate_surfaces(wavefront.frame,
                                                {rays, scratch.surfaces, count, &wavefront.paths, nullptr,
                                                 wavefront.depth, 0, wavefront.depth == 0 ? wavefront.passes : nullptr},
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
        if (wavefront.tags_light()) wavefront.passes->trace_occlusion(wavefront);
        rays.is_coherent = false;
        if (wavefront.subsurface != nullptr && !wavefront.subsurface->empty())
            wavefront.subsurface->finish(wavefront, scratch.surfaces);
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
                            std::span<FirstHit> first_hits, const PassSamples& passes) {
    return trace_with(scratch_, {frame, settings, frame_number, pixels, colors, first_hits, {}, passes});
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
    PassRecorder* const passes = recorder_for(job, scratch);
    RayCounts counts = run_stages({job.frame, job.settings, weights_for(job), scratch.paths, scratch.light,
                                   std::span(scratch.shadows).first(job.frame.lights().sources().size()), colors,
                                   job.first_hits, scratch.visibility, media_for(job, scratch), passes,
                                   scratch.visibility.graphs_for(job.frame), subsurface_for(job.frame, scratch)},
                                  scratch);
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
