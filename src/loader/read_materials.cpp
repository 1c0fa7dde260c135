#include "loader/read_materials.hpp"

#include <tuple>

#include "formats/albedo_warning.hpp"
#include "loader/read_properties.hpp"

namespace smear {
namespace {

constexpr int highest_priority = 1'000'000;

struct TextureKey {
    std::string_view name;
    Texture Material::*texture;
};

/// Any surface takes the first `common_textures`, and only a principled one the rest.
constexpr std::size_t common_textures = 5;
constexpr auto texture_keys = std::to_array<TextureKey>({
    {"albedo_texture", &Material::albedo_texture},
    {"emission_texture", &Material::emission_texture},
    {"roughness_texture", &Material::roughness_texture},
    {"normal_texture", &Material::normal_texture},
    {"bump_texture", &Material::bump_texture},
    {"metallic_texture", &Material::metallic_texture},
    {"specular_texture", &Material::specular_texture},
    {"specular_color_texture", &Material::specular_color_texture},
    {"transmission_texture", &Material::transmission_texture},
    {"clearcoat_texture", &Material::clearcoat_texture},
    {"clearcoat_roughness_texture", &Material::clearcoat_roughness_texture},
    {"clearcoat_normal_texture", &Material::clearcoat_normal_texture},
    {"sheen_texture", &Material::sheen_texture},
    {"sheen_roughness_texture", &Material::sheen_roughness_texture},
});

std::vector<std::string_view> keys_of(MaterialKind kind) {
    std::vector<std::string_view> keys{"type", "albedo"};
    if (kind == MaterialKind::shadow_catcher) return keys;
    keys.insert(keys.end(), {"emission", "opacity", "visible", "one_sided", "backface_culling", "bump_height"});
    for (const TextureKey& key :
         std::span(texture_keys).first(kind == MaterialKind::principled ? texture_keys.size() : common_textures))
        keys.push_back(key.name);
    if (kind == MaterialKind::lambertian) return keys;
    keys.emplace_back("roughness");
    if (kind == MaterialKind::metal) return keys;
    keys.insert(keys.end(), {"ior", "thin", "clear_shadows", "attenuation_color", "attenuation_distance", "priority"});
    if (kind == MaterialKind::dielectric) return keys;
    keys.insert(keys.end(), {"metallic", "specular", "specular_color", "transmission", "clearcoat",
                             "clearcoat_roughness", "sheen", "sheen_roughness"});
    return keys;
}

void warn_of_albedo(const JsonCursor& albedo, Dialect dialect) {
    for (const JsonCursor& value : written_values(albedo)) {
        const std::string doubt =
            value.is_string() ? "" : albedo_warning(value.number_or_vec3(), dialect == Dialect::skewer);
        if (!doubt.empty()) return value.warn(doubt);
    }
}

Sun read_sun(const JsonCursor& json, const ReadContext& reading) {
    json.allow_keys({"direction", "irradiance", "angle", "shadows"});
    const JsonCursor direction = json.at("direction");
    std::ignore = json.at("irradiance");
    Sun sun;
    read_properties(json, sun_properties, reading, sun);
    for (const JsonCursor& value : written_values(direction)) {
        if (!is_finite(normalize(value.vec3()))) value.fail("must point toward the sun, but is zero");
    }
    if (!sun.direction.motion) sun.direction = normalize(sun.direction.fixed);
    sun.shadows = json.boolean("shadows", true);
    return sun;
}

}  // namespace

Material read_material(const JsonCursor& json, const ReadContext& reading) {
    Material material;
    material.kind = json.choice("type", material.kind,
                                {{"lambertian", MaterialKind::lambertian},
                                 {"metal", MaterialKind::metal},
                                 {"dielectric", MaterialKind::dielectric},
                                 {"principled", MaterialKind::principled},
                                 {"shadow_catcher", MaterialKind::shadow_catcher}});
    json.allow_keys(keys_of(material.kind));
    if (material.kind == MaterialKind::shadow_catcher) material.albedo = Vec3d::all(0.5);
    if (material.kind == MaterialKind::principled) material.roughness = 0.5;
    read_properties(json, material_properties, reading, material);
    if (const std::optional<JsonCursor> albedo = json.find("albedo")) warn_of_albedo(*albedo, reading.dialect);
    material.visible = json.boolean("visible", true);
    material.one_sided = json.boolean("one_sided", false);
    material.backface_culling = json.boolean("backface_culling", false);
    material.thin = json.boolean("thin", false);
    material.clear_shadows = json.boolean("clear_shadows", false);
    material.priority = json.integer("priority", 0, -highest_priority, highest_priority);
    for (const TextureKey& key : texture_keys) material.*key.texture = reading.texture(json, key.name);
    if (material.emission_texture && !json.has("emission"))
        json.at("emission_texture").warn("multiplies emission, which is black; add \"emission\": [1, 1, 1]");
    return material;
}

Environment read_environment(const JsonCursor& json, const ReadContext& reading) {
    json.allow_keys({"color", "file", "intensity", "rotate", "sun"});
    if (json.has("color") && json.has("file"))
        json.at("color").fail("an environment has a color or a file, not both; scale a file by intensity");
    Environment environment;
    if (const std::optional<JsonCursor> file = json.find("file")) environment.map = reading.assets.bitmap(*file);
    if (environment.map) environment.color = Vec3d::all(1);
    read_properties(json, environment_properties, reading, environment);
    // The angle is reduced modulo a turn, since a large one would lose precision as a float.
    if (!environment.rotate.motion) environment.rotate = std::remainder(environment.rotate.fixed.x, 360);
    if (const std::optional<JsonCursor> sun = json.find("sun")) environment.sun = read_sun(*sun, reading);
    return environment;
}

Skybox read_skybox(const JsonCursor& json, const ReadContext& reading) {
    static constexpr std::array<std::string_view, 6> face_names{"+x", "-x", "+y", "-y", "+z", "-z"};
    json.allow_keys({"center", "size", "min", "max", "faces"});
    Skybox skybox;
    if (json.has("min") || json.has("max")) {
        if (json.has("center") || json.has("size")) json.fail("give center and size, or min and max, not both");
        skybox.box = {json.at("min").vec3(), json.at("max").vec3()};
        if (min_of(skybox.box.size()) <= 0) json.at("max").fail("must be above min on every axis");
    } else {
        const Vec3d center = json.vec3("center", {}),
                    half_size = json.at("size").number_or_vec3(NumberRange::positive()) / 2.0;
        skybox.box = {center - half_size, center + half_size};
    }
    const JsonCursor faces = json.at("faces");
    faces.allow_keys(face_names);
    for (std::size_t i = 0; i < face_names.size(); ++i) skybox.faces[i] = reading.texture(faces, face_names[i]);
    return skybox;
}

}  // namespace smear
