#include "integrator/features.hpp"

#include "image/color.hpp"

namespace smear {
namespace {

/// Up to this roughness and diffuse weight a surface counts as specular, and features are taken from the next hit.
constexpr float roughest_followed = 0.1F, most_diffuse_followed = 0.25F;

/// An albedo is at most 1, so a brighter light keeps only its hue.
Rgb as_albedo(const Rgb& light) { return light / max(max_of(light), 1.0F); }

/// Converts radiance to an albedo after exposure, so that the result does not depend on the scene's scale of light.
Rgb light_as_albedo(const Wavefront& wavefront, const Rgb& light) {
    const double stops = wavefront.settings.display.exposure_stops;
    return as_albedo(stops == 0 ? light : light * std::exp2(std::clamp(static_cast<float>(stops), -60.0F, 60.0F)));
}

/// Whether the hit is on no mesh, between vertex normals that differ, or where a map perturbs the normal.
bool is_curved(const SurfaceInteraction8& surface, int lane) {
    // About a third of a degree, which is more than files lose by rounding a flat face's normals.
    constexpr float flat_cosine = 0.99998F;
    const auto differ = [](const Vec3f& a, const Vec3f& b) { return dot(a, b) < flat_cosine * length(a) * length(b); };
    const auto corner = [&](int k) { return surface.corners->normals[k][surface.first + lane]; };
    return (surface.flags[lane] & InstanceGeometry::has_triangles) == 0 ||
           differ(lane_of(surface.facing.shading_normal, lane), lane_of(surface.facing.geometric_normal, lane)) ||
           ((surface.flags[lane] & InstanceGeometry::has_normals) != 0 &&
            (differ(corner(0), corner(1)) || differ(corner(0), corner(2))));
}

/// Updates the counts of specular bounces at the next hit of a path that is specular so far. `hit.features` must still
/// hold the previous hit's normal.
void follow_glow(FirstHit& hit, const SurfaceInteraction8& surface, int lane, int depth, bool goes_on) {
    FirstHit::Glow& glow = hit.glow;
    if (glow.is_last_curved && dot(lane_of(surface.facing.view, lane), hit.features.normal) < 0) glow.is_glint = true;
    if (!goes_on) return;
    glow.is_last_curved = is_curved(surface, lane);
    if (!glow.is_last_curved && glow.flat_bounces == depth) ++glow.flat_bounces;
    ++glow.specular_bounces;
}

Mask8 is_near_specular(const BsdfParams8& params) {
    const Mask8 not_diffuse = (1.0F - params.metallic) * (1.0F - params.layers.transmission) <= most_diffuse_followed;
    return (params.roughness <= roughest_followed) &
           (params.is(MaterialKind::metal) | params.is(MaterialKind::dielectric) |
            (params.is(MaterialKind::principled) & not_diffuse));
}

/// A hair's normal changes from side to side of each fibre, and the denoiser would keep that noise as detail. The
/// fibre's direction stands in for it.
Vec3x8 feature_normals(const SurfaceInteraction8& surface, Mask8 active) {
    const Mask8 hair = active & surface.params.is(MaterialKind::hair);
    if (!any(hair) || surface.params.extended == nullptr) return surface.facing.shading_normal;
    return select(hair, safe_normalize(surface.params.extended->tangent), surface.facing.shading_normal);
}

}  // namespace

void features_at_surfaces(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active,
                          Mask8 caught) {
    const unsigned sharp = lanes_of(is_near_specular(surface.params));
    const Vec3x8 normals = feature_normals(surface, active);
    for_each_lane(active, [&](int lane) {
        FirstHit& hit = wavefront.first_hits[wavefront.paths.slot[first + lane]];
        if (!hit.features.goes_on) return;
        if ((lanes_of(caught) >> lane & 1) != 0) {
            hit.features = {light_as_albedo(wavefront, hit.caught->behind), {}, wavefront.depth, false};
        } else {
            const bool goes_on = (sharp >> lane & 1) != 0;
            follow_glow(hit, surface, lane, wavefront.depth, goes_on);
            hit.features = {hit.features.albedo * as_albedo(lane_of(surface.params.albedo, lane)),
                            lane_of(normals, lane), wavefront.depth, goes_on};
        }
    });
}

void features_at_environment(Wavefront& wavefront, const Rgb8& sky, std::size_t first, Mask8 missed) {
    for_each_lane(missed, [&](int lane) {
        FirstHit::Features& features = wavefront.first_hits[wavefront.paths.slot[first + lane]].features;
        // Keep the normal of the specular surface that shows the environment.
        if (features.goes_on)
            features = {features.albedo * light_as_albedo(wavefront, lane_of(sky, lane)), features.normal,
                        wavefront.depth, false};
    });
}

void features_in_medium(Wavefront& wavefront, std::uint32_t slot, const Rgb& albedo) {
    FirstHit::Features& features = wavefront.first_hits[slot].features;
    // Keep the normal of the glass in front of the medium.
    if (features.goes_on) features = {features.albedo * albedo, features.normal, wavefront.depth, false};
}

void features_at_emitter(Wavefront& wavefront, std::uint32_t slot, const Rgb& radiance, const Rgb& light) {
    FirstHit::Features& features = wavefront.first_hits[slot].features;
    if (features.depth == wavefront.depth)
        features.albedo = as_albedo(features.albedo + light_as_albedo(wavefront, radiance));
    features_at_glow(wavefront, slot, light);
}

void features_at_glow(Wavefront& wavefront, std::uint32_t slot, const Rgb& light) {
    FirstHit::Glow& glow = wavefront.first_hits[slot].glow;
    if (wavefront.depth <= glow.specular_bounces && !glow.is_glint) glow.color += light;
}

void features_at_light(FirstHit::Glow& glow, const Rgb& light, int scatterings) {
    if (scatterings <= glow.specular_bounces) glow.specular += luminance(light);
    if (scatterings <= glow.flat_bounces) glow.undistorted += luminance(light);
}

}  // namespace smear
