#include "integrator/interaction.hpp"

#include "integrator/hit_sorter.hpp"
#include "integrator/shading.hpp"
#include "integrator/sky_graph.hpp"
#include "integrator/visibility.hpp"
#include "materials/spectrum.hpp"

namespace smear {
namespace {

/// Gives glass that disperses the index at its path's wavelength, which is the same at every vertex.
void disperse(PathBatch& paths, std::size_t first, Mask8 active, BsdfParams8& params) {
    const Mask8 lanes = active & params.has(MaterialRow::extended) & params.has(MaterialRow::solid) &
                        (params.extended->dispersion > 0.0F) &
                        (params.is(MaterialKind::dielectric) | (params.layers.transmission > 0.0F));
    if (!any(lanes)) return;
    const auto [wavenumber, weight] =
        sample_wavelength(paths.sampler(first).single(dimension_index(SampleDimension::wavelength, 0)));
    params.ior = select(lanes, dispersed_ior(params.ior, params.extended->dispersion, wavenumber), params.ior);
    const Mask8 is_first = lanes & ~paths.state(first).has(PathFlags::dispersed);
    paths.throughput.store(first, paths.throughput.load(first) * select(is_first, weight, Rgb8::all(1.0F)));
    paths.flags.store(first, paths.flags.load(first) | (bits_of(lanes) & PathFlags::dispersed));
}

}  // namespace

void fetch_surfaces(Wavefront& wavefront, SurfaceBatch& surfaces, std::size_t count, std::uint32_t wanted) {
    surfaces.identify(wavefront.frame, count);
    if (!wavefront.paths.rays.is_coherent && wavefront.depth < wavefront.settings.max_depth)
        sort_by_shading(wavefront, surfaces, count);
    surfaces.fetch_identified(wavefront.frame, wavefront.paths.rays, count);
    if (wavefront.graphs == nullptr) return;
    wavefront.graphs->evaluate_surfaces(wavefront.frame,
                                        {wavefront.paths.rays, surfaces, count, &wavefront.paths, nullptr,
                                         wavefront.depth, 0, wavefront.depth == 0 ? wavefront.passes : nullptr},
                                        wanted);
}

SurfaceInteraction8 interact(Wavefront& wavefront, const SurfaceBatch& surfaces, std::size_t first, Mask8 active,
                             bool is_indirect) {
    SurfaceInteraction8 surface = surfaces.locate(wavefront.frame, wavefront.paths.rays, first);
    if (wavefront.tracks_cones()) surface.cone_width = wavefront.paths.cone(first).at(surfaces.distance(first)).width;
    surface.is_indirect = is_indirect;
    surface.is_diffused = wavefront.paths.least_pdf.load(first) < least_sharp_pdf;
    evaluate_surface(wavefront.frame, wavefront.graphs, wavefront.paths.rays.time.load(first), active, surface);
    if (surface.params.extended != nullptr) disperse(wavefront.paths, first, active, surface.params);
    wavefront.visibility.adjust_solids(wavefront.frame, wavefront.paths.slot.load(first), active, surface);
    return surface;
}

Rgb8 part_weight(const Wavefront& wavefront, const SurfaceInteraction8& surface, Mask8 active) {
    if (wavefront.graphs == nullptr) return Rgb8::all(1.0F);
    return wavefront.graphs->read(wavefront.frame, surface, active, SurfaceChannel::weight, Rgb8::all(1.0F));
}

Rgb8 deferred_radiance(const EnvironmentLight& sky, LightSource source, const Vec3x8& direction, Float8 time,
                       Mask8 active) {
    if (source != LightSource::sun_in_map) return Rgb8::all(1.0F);
    if (sky.has_graph()) return evaluate_color(sky.graph(), sky.graph_scene(), sky_points(direction, time));
    return sky.map().radiance(sky.map().find(direction, sky.turn_at(time), active));
}

}  // namespace smear
