#include "integrator/subsurface.hpp"

#include "integrator/graph_stage.hpp"
#include "integrator/shading.hpp"
#include "integrator/visibility.hpp"
#include "math/exponential.hpp"

namespace smear {
namespace {

/// A mean free path is at least this many times the rounding error of a point, so that few walks slip out unnoticed.
constexpr float least_path_in_clearances = 64;

/// The albedo of one scattering that gives a thick slab that albedo under even light: d'Eon's inversion of van de
/// Hulst's formula ("A Hitchhiker's Guide to Multiple Scattering", equation 53.7).
SMEAR_INLINE Float8 single_scattering_albedo(Float8 albedo, Float8 g) {
    const Float8 s = square(mul_add(albedo, 4.20863F, 4.09712F) -
                            sqrt(mul_add(albedo, mul_add(albedo, 17.7126F, 41.6808F), 9.59217F)));
    return min(max((1.0F - s) / (1.0F - g * s), 0.0F), 1.0F);
}

/// The reduced mean free path over the diffusion length, by the dipole's total reflectance (Jensen and Buhler 2002).
Float8 path_per_diffusion_length(Float8 albedo, Float8 eta) {
    const Float8 inner = (0.710F - 1.440F / eta) / eta + mul_add(eta, 0.0636F, 0.668F),
                 depth = (1.0F + inner) / (1.0F - inner) * (4.0F / 3);
    float step = std::numbers::sqrt3_v<float> / 2;
    Float8 s = step;
    for (int i = 0; i < 10; ++i) {
        step /= 2;
        const Float8 reflectance = (1.0F - s * s * (1.0F / 3)) * (1.0F + decay(depth * s)) * decay(s) * 0.5F;
        s = s + select(reflectance > albedo, Float8(step), -step);
    }
    return s;
}

WalkMedium8 medium_below(const SurfaceInteraction8& surface, Mask8 lanes) {
    const ExtendedParams8& own = *surface.params.extended;
    const Mask8 skin = lanes & has_bits(own.model, SurfaceModel::skin);
    WalkMedium8 medium{.g = own.subsurface_anisotropy};
    for (int c = 0; c < 3; ++c) {
        const Float8 albedo = min(surface.params.albedo[c], 1.0F);
        Float8 path = own.subsurface_radius[c] * own.subsurface_scale;
        if (any(skin))
            path = select(skin, path * path_per_diffusion_length(albedo, own.subsurface_ior) * (1.0F - medium.g), path);
        medium.extinction[c] = 1.0F / min(max(path, max(surface.clearance * least_path_in_clearances, 1e-12F)), 1e12F);
        medium.albedo[c] = single_scattering_albedo(albedo, medium.g);
    }
    return medium;
}

}  // namespace

void SubsurfaceStage::enter(const Wavefront& wavefront, const Vertex8& vertex, const BsdfSample& bounce, Mask8 lanes) {
    const SurfaceInteraction8& surface = vertex.surface;
    const PathBatch& from = wavefront.paths;
    const Rgb8 carried = from.throughput.load(vertex.first) * bounce.weight;
    const Vec3x8& normal = surface.facing.geometric_normal;
    lanes = lanes & (max_of(carried) > 0.0F);

    const Packing pack(lanes, paths_.rays.size);
    pack_spawned(pack, surface, {surface.position, surface.from_instance}, vertex.time, paths_.rays);
    pack(paths_.rays.direction, -normal);
    pack(paths_.throughput, Rgb8{});
    paths_.put_state(pack, from.state(vertex.first));
    paths_.put_cone(pack, {surface.cone_width, from.cone(vertex.first).spread});
    paths_.pack_identity(pack, from, vertex.first);
    pack(hits_.distance, Float8(0.0F));
    pack(hits_.instance, surface.from_instance);
    pack(hits_.primitive,
         select(has_bits(surface.flags, InstanceGeometry::is_sphere), sphere_entry, surface.from_primitive));
    pack(hits_.u, surface.local.x);
    pack(hits_.v, surface.local.y);

    // A tilted shading normal may send a sample back out. It is mirrored into the surface.
    const Vec3x8 direction = mul_add(normal, max(dot(bounce.direction, normal), 0.0F) * -2.0F, bounce.direction);
    walks_.start({.origin = surface.offset_origin(-normal),
                  .direction = direction,
                  .normal = normal,
                  .time = vertex.time,
                  .from_instance = surface.from_instance,
                  .from_primitive = surface.from_primitive,
                  .geometry = surface.geometry,
                  .throughput = carried,
                  .color = surface.params.albedo,
                  .medium = medium_below(surface, lanes),
                  .u = from.sampler(vertex.first).pair(dimension_index(SampleDimension::walk, wavefront.depth))},
                 lanes);
}

void SubsurfaceStage::shade_exits(Wavefront& exits, SurfaceBatch& surfaces) {
    const Frame& frame = exits.frame;
    const std::size_t count = std::exchange(paths_.rays.size, 0);
    surfaces.fetch(frame, paths_.rays, count);
    // Of a graph only the normal matters here.
    bool has_bumps = false;
    for (std::size_t first = 0; exits.graphs != nullptr && first < count; first += lane_count)
        has_bumps |=
            any(has_bits(frame.materials().driven(surfaces.materials(first)), channel_bit(SurfaceChannel::normal)));
    if (has_bumps)
        exits.graphs->evaluate_surfaces(frame, {paths_.rays, surfaces, count, &paths_, nullptr, exits.depth},
                                        MaterialRow::has_graph);

    for (std::size_t first = 0; first < count; first += lane_count) {
        const Mask8 active = first_lanes(count - first);
        SurfaceInteraction8 surface = surfaces.locate(frame, paths_.rays, first);
        surface.cone_width = paths_.cone(first).width;
        surface.flags = surface.flags & ~(MaterialRow::extended | MaterialRow::clear | MaterialRow::thin |
                                          (has_bumps ? 0 : MaterialRow::has_graph));
        evaluate_surface(frame, exits.graphs, paths_.rays.time.load(first), active, surface);
        surface.params = {Rgb8::all(1.0F), 0.0F, 0.0F, 1.0F, static_cast<std::uint32_t>(MaterialKind::lambertian)};
        exits.visibility.forget_interfaces(frame, paths_.slot.load(first), active);
        scatter(exits, surface, first, active, {});
    }
}

void SubsurfaceStage::finish(Wavefront& wavefront, SurfaceBatch& surfaces) {
    wavefront.counts.closest += walks_.run(wavefront.frame, {paths_.rays, hits_, paths_.throughput});

    Wavefront exits{wavefront.frame,
                    wavefront.settings,
                    wavefront.weights,
                    paths_,
                    wavefront.light,
                    wavefront.shadows,
                    wavefront.colors,
                    wavefront.first_hits,
                    wavefront.visibility,
                    wavefront.media,
                    wavefront.passes,
                    wavefront.graphs,
                    nullptr,
                    wavefront.clamp_scales,
                    wavefront.depth,
                    wavefront.counts,
                    1,
                    wavefront.guidance,
                    wavefront.guide};
    const std::size_t count = std::exchange(paths_.rays.size, 0);
    for (std::size_t first = 0; first < count; first += lane_count) {
        const Mask8 left = first_lanes(count - first) & (max_of(paths_.throughput.load(first)) > 0.0F);
        exits.keep_paths(hits_, first, left);
    }
    for (std::size_t i = 0; i < paths_.rays.size; ++i) surfaces.hits.set(i, hits_[i]);
    shade_exits(exits, surfaces);
    for (std::size_t source = 0; source < exits.shadows.size(); ++source) trace_shadow_rays(exits, source);
    wavefront.counts = exits.counts;

    wavefront.append_paths(paths_);
}

}  // namespace smear
