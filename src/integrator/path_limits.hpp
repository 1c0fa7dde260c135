#pragma once

// The settings that trade truth for less noise, by changing the materials that a path meets after its first bounce.

#include "integrator/paths.hpp"
#include "materials/bsdf_params.hpp"
#include "scene/settings.hpp"

namespace smear {

/// Path regularisation, by the formula of Cycles' Filter Glossy: after a bounce with a low pdf, roughness is raised to
/// a minimum, which blurs caustics and keeps their energy. Sheets are left alone, since a rough one transmits less.
SMEAR_INLINE void filter_glossy(const RenderSettings& settings, const PathState8& path, BsdfParams8& params) {
    const Float8 sharpness = path.least_pdf * static_cast<float>(1 / settings.filter_glossy);
    const std::uint32_t spared = MaterialRow::thin | (settings.filter_glass ? MaterialRow::clear : MaterialRow::solid);
    const Float8 alpha = 0.5F * safe_sqrt(1.0F - sharpness),
                 least = select(has_bits(params.flags, spared) | params.is(MaterialKind::hair), 0.0F, sqrt(alpha));
    if (params.extended != nullptr) params.extended->least_hair_spread = alpha;
    // As in Cycles, glass and Blender's models get back none of the light that the further roughness takes from them.
    const Mask8 blurred =
        has_bits(params.flags, MaterialRow::solid | MaterialRow::as_blender) & (least > params.roughness * 1.5F);
    params.flags = params.flags | (bits_of(blurred) & MaterialRow::single_scatter);
    params.roughness = max(params.roughness, least);
    params.layers.clearcoat_roughness = max(params.layers.clearcoat_roughness, least);
}

/// Takes out the lobes that would make the caustics which are switched off. An opaque base then gets the light that
/// its glossy layers would have reflected.
SMEAR_INLINE void drop_caustics(const RenderSettings& settings, const PathState8& path, BsdfParams8& params) {
    const Mask8 lanes = path.has(LobeKind::diffuse);
    if (!settings.refractive_caustics) params.flags = params.flags | (bits_of(lanes) & BsdfParams8::never_refracts);
    if (settings.reflective_caustics) return;
    const auto is = [&](MaterialKind kind) { return lanes & params.is(kind); };
    const Mask8 principled = is(MaterialKind::principled),
                opaque = principled & ~has_bits(params.flags, MaterialRow::solid | MaterialRow::thin);
    params.flags =
        params.flags | (bits_of(lanes) & BsdfParams8::never_reflects) | (bits_of(opaque) & MaterialRow::layered);
    params.albedo =
        params.albedo * select(is(MaterialKind::metal), 0.0F, select(principled, 1.0F - params.metallic, 1.0F));
    params.metallic = select(principled, 0.0F, params.metallic);
    params.layers.specular = select(opaque, 0.0F, params.layers.specular);
    params.layers.clearcoat = select(principled, 0.0F, params.layers.clearcoat);
}

/// The paths at `depth` whose rays only look for what occludes the environment. As in Cycles, refractions and one
/// glossy reflection do not count.
SMEAR_INLINE Mask8 is_occlusion_ray(const FastGi& fast_gi, const PathState8& path, int depth) {
    if (fast_gi.depth == 0) return {};
    const Uint8 spared =
        path.bounces_of(LobeKind::transmission) + select(path.bounces_of(LobeKind::glossy) < 1U, Uint8(0U), Uint8(1U));
    return ~(Uint8(static_cast<std::uint32_t>(depth)) < spared + static_cast<std::uint32_t>(fast_gi.depth));
}

/// The paths that have had all the scatterings of some kind that `max_depths` allows.
SMEAR_INLINE Mask8 is_at_depth_of_kind(const RenderSettings& settings, const PathState8& path) {
    Mask8 ends{};
    for (std::uint32_t i = 0; i < settings.max_depths.size(); ++i) {
        if (const auto limit = static_cast<std::uint32_t>(settings.max_depths[i]); limit > 0)
            ends = ends | ~(path.bounces_of(1U << i) < limit);
    }
    return ends;
}

}  // namespace smear
