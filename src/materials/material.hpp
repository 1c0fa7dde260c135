#pragma once

#include <array>
#include <cstddef>
#include <optional>

#include "animation/property.hpp"
#include "materials/graph/material_graph.hpp"
#include "materials/texture.hpp"

namespace smear {

/// What the albedo of solid glass multiplies: each refraction, a crossing of two faces, or reflections too.
enum class GlassTint { refraction, crossing, all };

/// What a surface is made of, as a scene describes it.
struct Material {
    MaterialKind kind = MaterialKind::lambertian;
    AnimatedValue albedo = Vec3d::all(1);
    AnimatedValue roughness = 0.0;
    AnimatedValue metallic = 0.0;
    AnimatedValue ior = 1.5;
    AnimatedValue emission = Vec3d{};
    /// The fraction of light that interacts with the surface; the rest passes straight through. It scales emission too.
    AnimatedValue opacity = Vec3d::all(1);
    /// Whether camera rays see it.
    bool visible = true;
    /// It emits from its counter-clockwise side alone.
    bool one_sided = false;
    /// The camera sees through its clockwise side, directly and in mirrors and glass. Both sides stop light.
    bool backface_culling = false;
    /// It is an inverted-hull outline, which only the camera sees: it lights nothing and casts no shadow.
    bool is_outline = false;
    /// Whether its rough lobes get multiple-scattering energy compensation. Unless it is set, they do.
    std::optional<bool> multiscatter;

    // For `principled`, with glTF's meanings.
    AnimatedValue specular = 1.0;
    AnimatedValue specular_color = Vec3d::all(1);
    /// It follows Blender where that differs from glTF: in Fresnel terms, energy compensation and anisotropy.
    bool as_blender = false;
    AnimatedValue transmission = 0.0;
    AnimatedValue clearcoat = 0.0;
    AnimatedValue clearcoat_roughness = 0.0;
    AnimatedValue sheen = Vec3d{};
    AnimatedValue sheen_roughness = 0.5;
    /// These replace the constant values. Unless a texture names a channel, the one that glTF specifies is read.
    Texture specular_texture;
    Texture specular_color_texture;
    Texture transmission_texture;
    Texture clearcoat_texture;
    Texture clearcoat_roughness_texture;
    Texture clearcoat_normal_texture;
    float clearcoat_normal_strength = 1;
    Texture sheen_texture;
    Texture sheen_roughness_texture;

    // These are in its `ExtendedRow`. The manual gives their meanings.
    SurfaceModel model;
    AnimatedValue diffuse_roughness = 0.0;
    AnimatedValue diffuse_transmission = 0.0;
    AnimatedValue diffuse_transmission_color = Vec3d::all(1);
    AnimatedValue anisotropy = 0.0;
    AnimatedValue anisotropy_rotation = 0.0;
    AnimatedValue edge_color = Vec3d::all(1);
    AnimatedValue conductor_ior = Vec3d::all(1.5);
    AnimatedValue conductor_extinction = Vec3d{};
    AnimatedValue thin_film_weight = 1.0;
    AnimatedValue thin_film_thickness = 0.0;
    AnimatedValue thin_film_least_thickness = 0.0;
    AnimatedValue thin_film_ior = 1.33;
    AnimatedValue clearcoat_ior = 1.5;
    AnimatedValue clearcoat_color = Vec3d::all(1);
    AnimatedValue dispersion = 0.0;
    AnimatedValue subsurface = 0.0;
    AnimatedValue subsurface_radius = Vec3d{1, 0.2, 0.1};
    AnimatedValue subsurface_scale = 0.05;
    AnimatedValue subsurface_anisotropy = 0.0;
    AnimatedValue subsurface_ior = 1.4;
    AnimatedValue toon_size = 0.5;
    AnimatedValue toon_blend = 0.0;
    AnimatedValue melanin = 0.0;
    AnimatedValue melanin_redness = 1.0;
    AnimatedValue absorption = Vec3d{};
    AnimatedValue radial_roughness = 0.3;
    AnimatedValue hair_coat = 0.0;
    AnimatedValue cuticle_tilt = 2.0;
    Texture diffuse_transmission_texture;
    Texture diffuse_transmission_color_texture;
    /// Red and green are a direction in tangent space, and blue is the strength.
    Texture anisotropy_texture;
    Texture thin_film_weight_texture;
    /// Green runs from `thin_film_least_thickness` to `thin_film_thickness`.
    Texture thin_film_thickness_texture;

    // Transmission.
    /// Thin-walled: one face stands for a whole sheet, and does not refract.
    bool thin = false;
    /// Shadow rays pass straight through the solid, and that light replaces its caustics.
    bool clear_shadows = false;
    /// That holds only in the frames where photons cannot carry all of its caustics.
    bool prefers_caustics = false;
    GlassTint glass_tint = GlassTint::refraction;
    /// Beer-Lambert absorption: the transmittance over `attenuation_distance` inside the solid.
    AnimatedValue attenuation_color = Vec3d::all(1);
    AnimatedValue attenuation_distance = 1.0;
    /// For nested dielectrics: where solids overlap, the one of higher priority fills the space.
    int priority = 0;

    /// Replaces `albedo`; its alpha multiplies `opacity`.
    Texture albedo_texture;
    /// Multiplies `emission`.
    Texture emission_texture;
    /// The first channels of these two replace `roughness` and `metallic`.
    Texture roughness_texture;
    Texture metallic_texture;
    /// Its first channel multiplies `opacity`.
    Texture opacity_texture;
    /// In tangent space, with green along +v. `normal_strength` scales its tilt.
    Texture normal_texture;
    float normal_strength = 1;
    /// Its first channel is a height, which `bump_height` turns into scene units.
    Texture bump_texture;
    AnimatedValue bump_height = 0.01;
    /// Whether the colours of a mesh's vertices multiply the albedo.
    bool vertex_colors = false;
    /// Whether their alphas multiply the opacity.
    bool vertex_alphas = false;
    /// As in glTF, the textures that would replace a value multiply it.
    bool textures_multiply = false;
    /// The alpha test's threshold. If it is above 0, the surface is opaque where its opacity, with textures and vertex
    /// alphas, is at least this, and absent elsewhere.
    float alpha_cutoff = 0;
    /// It shows its albedo whatever the light, and reflects nothing.
    bool unlit = false;
    /// Null unless shader nodes give some of its properties. Textures apply after it.
    std::shared_ptr<const MaterialGraph> graph;
    /// Null unless it moves the vertices of meshes. Its three outputs are an offset in the scene's space.
    std::shared_ptr<const Program> displacement;
    /// Its graph then tilts the normals of the surface as it was before, so a displaced mesh must keep those.
    bool bumps_displacement = false;
    /// For Cryptomatte. It may be empty.
    std::string name;

    [[nodiscard]] bool is_driven(SurfaceChannel channel) const { return graph && graph->drives(channel); }

    /// Whether it may emit at any time, and whether its opacity may be above 0 at any time.
    [[nodiscard]] bool ever_emits() const;
    [[nodiscard]] bool ever_shows() const;

    [[nodiscard]] bool has_cutouts() const {
        return opacity_texture || albedo_texture.may_be_clear() || vertex_alphas || alpha_cutoff > 0;
    }
    [[nodiscard]] bool has_layer_textures() const {
        return specular_texture || specular_color_texture || transmission_texture || clearcoat_texture ||
               clearcoat_roughness_texture || clearcoat_normal_texture || sheen_texture || sheen_roughness_texture;
    }
    [[nodiscard]] bool has_extended_textures() const {
        return diffuse_transmission_texture || diffuse_transmission_color_texture || anisotropy_texture ||
               thin_film_weight_texture || thin_film_thickness_texture;
    }
    /// Whether it needs the tangent along u.
    [[nodiscard]] bool reads_tangents() const;
    [[nodiscard]] bool has_textures() const {
        return albedo_texture || emission_texture || roughness_texture || metallic_texture || opacity_texture ||
               normal_texture || bump_texture || has_layer_textures() || has_extended_textures();
    }
};

/// At the upper limit F0 is 0.9996, so that value stands for glTF's infinite index.
inline constexpr NumberRange ior_range{0.01, 10'000};

/// `offset` is that of its numbers in an `ExtendedRow`.
constexpr Property<Material> extended_property(Field field, AnimatedValue Material::*animated, std::size_t offset) {
    return {field, animated, offsetof(MaterialRows, extended) + offset};
}

/// The offsets are into `MaterialRows`. The extended ones come first, and are the first `SurfaceChannel`s.
inline constexpr std::array<Property<Material>, extended_channel_count + 16> material_properties{{
    extended_property(share_field("diffuse_roughness"), &Material::diffuse_roughness,
                      offsetof(ExtendedRow, diffuse_roughness)),
    extended_property(share_field("diffuse_transmission"), &Material::diffuse_transmission,
                      offsetof(ExtendedRow, diffuse_transmission)),
    extended_property(color_field("diffuse_transmission_color"), &Material::diffuse_transmission_color,
                      offsetof(ExtendedRow, diffuse_transmission_color)),
    extended_property(share_field("anisotropy"), &Material::anisotropy, offsetof(ExtendedRow, anisotropy)),
    extended_property(number_field("anisotropy_rotation", {}), &Material::anisotropy_rotation,
                      offsetof(ExtendedRow, anisotropy_rotation)),
    extended_property(color_field("edge_color", 1), &Material::edge_color, offsetof(ExtendedRow, edge_color)),
    extended_property(color_field("conductor_ior", 1000), &Material::conductor_ior,
                      offsetof(ExtendedRow, conductor_ior)),
    extended_property(color_field("conductor_extinction", 1000), &Material::conductor_extinction,
                      offsetof(ExtendedRow, conductor_extinction)),
    extended_property(share_field("thin_film_weight"), &Material::thin_film_weight,
                      offsetof(ExtendedRow, thin_film_weight)),
    extended_property(number_field("thin_film_thickness", {0, 1e6}), &Material::thin_film_thickness,
                      offsetof(ExtendedRow, thin_film_thickness)),
    extended_property(number_field("thin_film_least_thickness", {0, 1e6}), &Material::thin_film_least_thickness,
                      offsetof(ExtendedRow, thin_film_least_thickness)),
    extended_property(number_field("thin_film_ior", {0.01, 1000}), &Material::thin_film_ior,
                      offsetof(ExtendedRow, thin_film_ior)),
    extended_property(number_field("clearcoat_ior", {1, 100}), &Material::clearcoat_ior,
                      offsetof(ExtendedRow, clearcoat_ior)),
    extended_property(color_field("clearcoat_color", 1), &Material::clearcoat_color,
                      offsetof(ExtendedRow, clearcoat_color)),
    extended_property(number_field("dispersion", {0, 100}), &Material::dispersion, offsetof(ExtendedRow, dispersion)),
    extended_property(share_field("subsurface"), &Material::subsurface, offsetof(ExtendedRow, subsurface)),
    extended_property(color_field("subsurface_radius"), &Material::subsurface_radius,
                      offsetof(ExtendedRow, subsurface_radius)),
    extended_property(number_field("subsurface_scale", NumberRange::not_negative()), &Material::subsurface_scale,
                      offsetof(ExtendedRow, subsurface_scale)),
    extended_property(number_field("subsurface_anisotropy", {-0.99, 0.99}), &Material::subsurface_anisotropy,
                      offsetof(ExtendedRow, subsurface_anisotropy)),
    extended_property(number_field("subsurface_ior", {1.01, 3.8}), &Material::subsurface_ior,
                      offsetof(ExtendedRow, subsurface_ior)),
    extended_property(share_field("toon_size"), &Material::toon_size, offsetof(ExtendedRow, toon_size)),
    extended_property(share_field("toon_blend"), &Material::toon_blend, offsetof(ExtendedRow, toon_blend)),
    extended_property(share_field("melanin"), &Material::melanin, offsetof(ExtendedRow, melanin)),
    extended_property(share_field("melanin_redness"), &Material::melanin_redness,
                      offsetof(ExtendedRow, melanin_redness)),
    extended_property(color_field("absorption"), &Material::absorption, offsetof(ExtendedRow, absorption)),
    extended_property(share_field("radial_roughness"), &Material::radial_roughness,
                      offsetof(ExtendedRow, radial_roughness)),
    extended_property(share_field("hair_coat"), &Material::hair_coat, offsetof(ExtendedRow, hair_coat)),
    extended_property(number_field("cuticle_tilt", {-90, 90}), &Material::cuticle_tilt,
                      offsetof(ExtendedRow, cuticle_tilt)),
    {color_field("albedo"), &Material::albedo, offsetof(MaterialRow, albedo)},
    {share_field("roughness"), &Material::roughness, offsetof(MaterialRow, roughness)},
    {share_field("metallic"), &Material::metallic, offsetof(MaterialRow, metallic)},
    {number_field("ior", ior_range), &Material::ior, offsetof(MaterialRow, ior)},
    {color_field("emission"), &Material::emission, offsetof(MaterialRow, emission)},
    {{.name = "opacity", .form = Field::Form::triple_or_number, .range = {0, 1}, .follows_spline = true},
     &Material::opacity,
     offsetof(MaterialRow, opacity)},
    {number_field("bump_height", {}), &Material::bump_height, offsetof(MaterialRow, bump_height)},
    {share_field("specular"), &Material::specular, offsetof(MaterialRow, specular)},
    {color_field("specular_color"), &Material::specular_color, offsetof(MaterialRow, specular_color)},
    {share_field("transmission"), &Material::transmission, offsetof(MaterialRow, transmission)},
    {share_field("clearcoat"), &Material::clearcoat, offsetof(MaterialRow, clearcoat)},
    {share_field("clearcoat_roughness"), &Material::clearcoat_roughness, offsetof(MaterialRow, clearcoat_roughness)},
    {color_field("sheen", 1), &Material::sheen, offsetof(MaterialRow, sheen)},
    {share_field("sheen_roughness"), &Material::sheen_roughness, offsetof(MaterialRow, sheen_roughness)},
    {color_field("attenuation_color", 1), &Material::attenuation_color, offsetof(MaterialRow, attenuation_color)},
    {number_field("attenuation_distance", NumberRange::positive()), &Material::attenuation_distance,
     offsetof(MaterialRow, attenuation_distance)},
}};

/// The numbers in a channel's value.
constexpr std::size_t width_of(SurfaceChannel channel) {
    using enum SurfaceChannel;
    if (channel < albedo) return material_properties[static_cast<std::size_t>(channel)].field.count();
    return channel == albedo || channel == specular_color || channel == sheen || (channel >= normal && channel != part)
               ? 3
               : 1;
}

/// The channel of an extended property.
constexpr SurfaceChannel channel_of(AnimatedValue Material::*property) {
    return static_cast<SurfaceChannel>(std::ranges::find(material_properties, property, &Property<Material>::animated) -
                                       material_properties.begin());
}

/// Throws an `InputError` that starts with the name of a property that is out of its range.
void check_material(const Material& material);

}  // namespace smear
