#pragma once

// The one place that evaluates materials at points: for hits, for light samples, and for alpha tests in the BVH.

#include "materials/material_table.hpp"
#include "materials/texture_reader.hpp"

namespace smear {

/// The inputs of material evaluation at eight surface points.
struct ShadingPoints8 : TexturePoints8 {
    /// The interpolated vertex colour and alpha.
    Rgb8 color = Rgb8::all(1.0F);
    Float8 alpha = 1.0F;

    SMEAR_INLINE static ShadingPoints8 all(const SurfaceCoordinates& at) {
        return {{{at.uv.x, at.uv.y}, {at.second_uv.x, at.second_uv.y}}, Rgb8::all(1.0F), at.alpha};
    }
    /// `at(lane)` gives the `SurfaceCoordinates` of each of `lanes`.
    template <class At>
    SMEAR_INLINE static ShadingPoints8 gather(Mask8 lanes, const At& at) {
        ShadingPoints8 points = all({});
        for_each_lane(lanes, [&](int lane) {
            const SurfaceCoordinates own = at(lane);
            points.uv.x.set(lane, own.uv.x);
            points.uv.y.set(lane, own.uv.y);
            points.second_uv.x.set(lane, own.second_uv.x);
            points.second_uv.y.set(lane, own.second_uv.y);
            points.alpha.set(lane, own.alpha);
        });
        return points;
    }
};

/// Evaluates one material in some of eight lanes. Each function takes the untextured values at the points' times, and
/// applies textures and vertex attributes to them in those lanes only.
class Shader {
public:
    /// `material` and `points` must outlive the shader.
    SMEAR_INLINE Shader(const Material& material, const ShadingPoints8& points, Mask8 lanes)
        : material_(material), points_(points), lanes_(lanes), textures_(points, lanes) {}

    /// Textures the BSDF parameters, from which `add_closures` makes the closures.
    void scattering(BsdfParams8& params);
    [[nodiscard]] Rgb8 emission(const Rgb8& value);
    [[nodiscard]] Rgb8 opacity(const Rgb8& value);
    /// For normal and bump maps, which need the surface's tangents.
    [[nodiscard]] TextureReader& textures() { return textures_; }

private:
    void map_extended(ExtendedParams8& params);
    /// Applies a scalar texture. It reads the channel that the texture names, or else `usual` if the bitmap has it.
    void map_scalar(const Texture& texture, TextureChannel usual, Float8& values);
    void map_color(const Texture& texture, float most, Rgb8& values);

    const Material& material_;
    const ShadingPoints8& points_;
    Mask8 lanes_;
    TextureReader textures_;
};

/// Applies the material's alpha test (`alpha_cutoff`) to an opacity.
template <class Float>
SMEAR_INLINE Vec3<Float> alpha_test(const Material& material, const Vec3<Float>& opacity) {
    if (!(material.alpha_cutoff > 0)) return opacity;
    return Vec3<Float>::all(select(min_of(opacity) >= material.alpha_cutoff, Float(1.0F), Float(0.0F)));
}

enum class ShaderOutput { emission, opacity, emission_times_opacity };

/// Evaluates `output` in the `active` lanes, which may have different materials. `points_of(lanes)` gives their
/// `ShadingPoints8`, and is called only if the output varies over some lane's surface.
template <class Points>
SMEAR_INLINE Rgb8 evaluate_materials(const MaterialTable& table, ShaderOutput output, Uint8 materials, Float8 time,
                                     Mask8 active, const Points& points_of) {
    const bool wants_emission = output != ShaderOutput::opacity, wants_opacity = output != ShaderOutput::emission;
    Rgb8 emission = Rgb8::all(1.0F), opacity = Rgb8::all(1.0F);
    unsigned mapped = 0;
    for_each_lane(active, [&](int lane) {
        const MaterialRow row = table.at(materials[lane], time[lane]);
        if (wants_emission) set_lane(emission, lane, row.emission);
        if (wants_opacity) set_lane(opacity, lane, row.opacity);
        const Material& material = table[materials[lane]];
        if ((wants_emission && material.emission_texture) || (wants_opacity && material.has_cutouts()))
            mapped |= 1U << lane;
    });
    if (mapped == 0) return emission * opacity;
    const ShadingPoints8 points = points_of(mask_of(mapped));
    for_each_distinct(materials, mask_of(mapped), [&](std::uint32_t material, Mask8 lanes) {
        Shader shader(table[material], points, lanes);
        if (wants_emission) emission = shader.emission(emission);
        if (wants_opacity) opacity = shader.opacity(opacity);
    });
    return emission * opacity;
}

}  // namespace smear
