#include "loader/read_materials.hpp"

#include <tuple>

#include "formats/albedo_warning.hpp"
#include "loader/read_properties.hpp"
#include "loader/read_rules.hpp"
#include "loader/read_shader_nodes.hpp"
#include "loader/read_usd_node.hpp"
#include "nodes/single_outputs.hpp"
#include "nodes/surface.hpp"
#include "scene/passes.hpp"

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
    {"anisotropy_texture", &Material::anisotropy_texture},
    {"thin_film_weight_texture", &Material::thin_film_weight_texture},
    {"thin_film_thickness_texture", &Material::thin_film_thickness_texture},
    {"diffuse_transmission_texture", &Material::diffuse_transmission_texture},
    {"diffuse_transmission_color_texture", &Material::diffuse_transmission_color_texture},
});

/// The keys that say how a surface as a whole takes part in the picture, which a part of a mix cannot have.
constexpr auto whole_surface_keys = std::to_array<std::string_view>(
    {"visible", "one_sided", "backface_culling", "nodes", "displacement_method", "aovs"});

std::vector<std::string_view> keys_of(MaterialKind kind, bool is_part) {
    std::vector<std::string_view> keys{"type", "albedo"};
    if (kind == MaterialKind::shadow_catcher) return {"type", "albedo", "nodes"};
    if (kind == MaterialKind::holdout) return {"type"};
    keys.insert(keys.end(), {"emission", "opacity", "energy_compensation", "normal", "displacement"});
    if (!is_part) {
        keys.emplace_back("bump_height");
        keys.insert(keys.end(), whole_surface_keys.begin(), whole_surface_keys.end());
        for (const TextureKey& key :
             std::span(texture_keys).first(kind == MaterialKind::principled ? texture_keys.size() : common_textures))
            keys.push_back(key.name);
    }
    const auto add_for = [&](std::initializer_list<MaterialKind> kinds, std::initializer_list<std::string_view> own) {
        if (std::ranges::count(kinds, kind) > 0) keys.insert(keys.end(), own);
    };
    using enum MaterialKind;
    add_for({hair}, {"roughness", "radial_roughness", "ior", "melanin", "melanin_redness", "absorption", "hair_coat",
                     "cuticle_tilt", "hair_model", "tangent"});
    add_for({toon}, {"toon_size", "toon_blend", "glossy"});
    add_for({lambertian, principled}, {"diffuse_roughness", "diffuse_transmission", "diffuse_transmission_color"});
    add_for({metal, dielectric, principled}, {"roughness", "model", "distribution", "anisotropy", "anisotropy_rotation",
                                              "tangent", "thin_film_thickness", "thin_film_ior", "thin_film_weight"});
    add_for({metal, principled}, {"edge_color", "conductor_ior", "conductor_extinction"});
    add_for({dielectric, principled},
            {"ior", "attenuation_color", "attenuation_distance", "priority", "glass_tint", "dispersion", "reflection"});
    add_for({principled}, {"metallic", "specular", "specular_color", "transmission", "clearcoat", "clearcoat_roughness",
                           "clearcoat_normal", "clearcoat_ior", "clearcoat_color", "sheen", "sheen_roughness",
                           "sheen_model", "subsurface", "subsurface_radius", "subsurface_scale",
                           "subsurface_anisotropy", "subsurface_ior", "subsurface_method"});
    if (is_part) return keys;
    add_for({dielectric, principled}, {"thin", "clear_shadows"});
    add_for({principled}, {"thin_film_least_thickness"});
    return keys;
}

SurfaceModel read_surface_model(const JsonCursor& json, MaterialKind kind) {
    const SurfaceModel model{
        json.choice("distribution", FacetDistribution::ggx,
                    {{"ggx", FacetDistribution::ggx},
                     {"beckmann", FacetDistribution::beckmann},
                     {"ashikhmin-shirley", FacetDistribution::ashikhmin_shirley}}),
        json.choice(
            "sheen_model", SheenModel::charlie,
            {{"charlie", SheenModel::charlie}, {"microfiber", SheenModel::microfiber}, {"velvet", SheenModel::velvet}}),
        json.choice("subsurface_method", SubsurfaceMethod::diffuse,
                    {{"diffuse", SubsurfaceMethod::diffuse},
                     {"refracted", SubsurfaceMethod::refracted},
                     {"skin", SubsurfaceMethod::skin}}),
        json.has("conductor_ior") || json.has("conductor_extinction"),
        json.boolean("reflection", true),
        json.boolean("glossy", false),
        json.choice("hair_model", HairModel::chiang,
                    {{"chiang", HairModel::chiang},
                     {"reflection", HairModel::reflection},
                     {"transmission", HairModel::transmission}})};
    if (model.distribution == FacetDistribution::ashikhmin_shirley && kind != MaterialKind::metal)
        json.at("distribution").fail(R"("ashikhmin-shirley" only reflects, so it needs the type "metal")");
    return model;
}

void warn_of_albedo(const JsonCursor& albedo, Dialect dialect) {
    for (const JsonCursor& value : written_values(albedo)) {
        const std::string doubt =
            value.is_string() ? "" : albedo_warning(value.number_or_vec3(), dialect == Dialect::skewer);
        if (!doubt.empty()) return value.warn(doubt);
    }
}

Sun read_sun(const JsonCursor& json, const ReadContext& reading) {
    json.allow_keys({"direction", "irradiance", "angle", "shadows", "mirrored", "visible_to", "nodes", "light_group"});
    const JsonCursor direction = json.at("direction");
    std::ignore = json.at("irradiance");
    Sun sun;
    ShaderNodeReader(json, reading).read_properties(json, sun_properties, sun, [](std::string_view) { return false; });
    for (const JsonCursor& value :
         ShaderNodeReader::is_node(direction) ? std::vector<JsonCursor>{} : written_values(direction)) {
        if (!is_finite(normalize(value.vec3()))) value.fail("must point toward the sun, but is zero");
    }
    if (!sun.direction.motion) sun.direction = normalize(sun.direction.fixed);
    sun.shadows = json.boolean("shadows", true);
    sun.unseen_by = (read_unseen_by(json) & ~RayKind::shadow) | read_mirroring(json);
    sun.light_group = read_light_group(json);
    return sun;
}

void read_plain_surface(const JsonCursor& json, const ReadContext& reading, ShaderNodeReader& nodes,
                        SurfaceGraph& surface) {
    Material& material = surface.material;
    if (material.kind == MaterialKind::shadow_catcher) material.albedo = Vec3d::all(0.5);
    if (material.kind == MaterialKind::principled) material.roughness = 0.5;
    if (material.kind == MaterialKind::hair) {
        material.roughness = 0.3;
        material.ior = 1.55;
    }
    if (material.kind == MaterialKind::holdout) material.albedo = Vec3d{};
    std::vector<std::string_view> driven;
    for (std::size_t number = 0; number < surface_channel_count; ++number) {
        const auto channel = static_cast<SurfaceChannel>(number);
        const std::optional<JsonCursor> value = name_of(channel).empty() ? std::nullopt : json.find(name_of(channel));
        const bool is_direction = channel >= SurfaceChannel::normal && channel <= SurfaceChannel::tangent;
        if (!value || !(is_direction || ShaderNodeReader::is_node(*value))) continue;
        surface.inputs[channel] = nodes.input(*value, SocketType::vector);
        driven.push_back(name_of(channel));
    }
    nodes.read_properties(json, material_properties, material,
                          [&](std::string_view name) { return std::ranges::count(driven, name) > 0; });
    if (const std::optional<JsonCursor> albedo = json.find("albedo"); albedo && !ShaderNodeReader::is_node(*albedo))
        warn_of_albedo(*albedo, reading.dialect);
    material.thin = json.boolean("thin", false);
    material.clear_shadows = json.boolean("clear_shadows", false);
    material.glass_tint = json.choice(
        "glass_tint", material.glass_tint,
        {{"refraction", GlassTint::refraction}, {"crossing", GlassTint::crossing}, {"all", GlassTint::all}});
    if (const std::optional<JsonCursor> own = json.find("energy_compensation")) material.multiscatter = own->boolean();
    material.as_blender = json.choice("model", false, {{"gltf", false}, {"blender", true}});
    material.model = read_surface_model(json, material.kind);
    material.priority = json.integer("priority", 0, -highest_priority, highest_priority);
    for (const TextureKey& key : texture_keys) material.*key.texture = reading.texture(json, key.name);
    if (material.emission_texture && !json.has("emission"))
        json.at("emission_texture").warn("multiplies emission, which is black; add \"emission\": [1, 1, 1]");
}

SurfaceGraph read_surface(const JsonCursor& json, const ReadContext& reading, ShaderNodeReader& nodes, bool is_part) {
    static constexpr auto types =
        std::to_array<std::string_view>({"lambertian", "metal", "dielectric", "principled", "shadow_catcher", "toon",
                                         "holdout", "hair", "mix", "add", "materialx"});
    const std::size_t type = json.has("type") ? json.at("type").choice_index(types) : 0;
    if (types[type] == "materialx") json.at("type").fail("a MaterialX material cannot be part of a mix");
    SurfaceGraph surface;
    if (types[type] == "mix" || types[type] == "add") {
        std::vector<std::string_view> keys{"type", "materials", "displacement"};
        if (types[type] == "mix") keys.emplace_back("factor");
        json.allow_keys(keys, std::span(whole_surface_keys).first(is_part ? 0 : whole_surface_keys.size()));
        const JsonCursor list = json.at("materials");
        if (list.size() == 0) list.fail_expecting("a list of materials, each written in place");
        for (const JsonCursor& part : types[type] == "mix" ? list.items(2, "materials") : list.items())
            surface.parts.push_back(read_surface(part, reading, nodes, true));
        if (types[type] == "mix")
            surface.factor =
                json.has("factor") ? nodes.input(json.at("factor"), SocketType::number) : NodeInput{.value = 0.5};
    } else {
        surface.material.kind = static_cast<MaterialKind>(type);
        if (is_part && types[type] == "shadow_catcher")
            json.at("type").fail("a shadow catcher cannot be part of a mix");
        json.allow_keys(keys_of(surface.material.kind, is_part));
        read_plain_surface(json, reading, nodes, surface);
    }
    surface.material.visible = json.boolean("visible", true);
    surface.material.one_sided = json.boolean("one_sided", false);
    surface.material.backface_culling = json.boolean("backface_culling", false);
    if (const std::optional<JsonCursor> offset = json.find("displacement"))
        surface.displacement = nodes.input(*offset, SocketType::vector);
    if (!is_part)
        surface.method = json.choice("displacement_method", DisplacementMethod::both,
                                     {{"both", DisplacementMethod::both},
                                      {"bump", DisplacementMethod::bump},
                                      {"displacement", DisplacementMethod::displacement}});
    return surface;
}

/// Reads an environment's `color` and `intensity` if either is a node.
void read_environment_graph(const JsonCursor& json, const ReadContext& reading, ShaderNodeReader& nodes,
                            Environment& environment) {
    const std::optional<NodeInput> color = nodes.node_at(json, "color"), intensity = nodes.node_at(json, "intensity");
    if (!color && !intensity) return;
    if (json.has("file")) json.at("file").fail(R"(does not go with nodes; give "color" the node "environment_image")");
    if (json.has("rotate")) json.at("rotate").fail(R"(turns only a file; turn a graph with the node "mapping")");
    environment.is_z_up = false;
    json.blaming([&] {
        compile_environment(color.value_or(NodeInput{.value = environment.color, .type = SocketType::color}), intensity,
                            reading.assets.skies(), environment);
    });
}

}  // namespace

Material read_material(const JsonCursor& json, const ReadContext& reading) {
    if (const std::optional<JsonCursor> type = json.is_object() ? json.find("type") : std::nullopt;
        type && type->is_string() && same_word(type->string(), "materialx"))
        return read_material(convert_materialx(json, reading.assets), reading);
    ShaderNodeReader nodes(json, reading);
    SurfaceGraph surface = read_surface(json, reading, nodes, false);
    for (const JsonCursor& aov : json.has("aovs") ? json.at("aovs").members() : std::vector<JsonCursor>{}) {
        aov.blaming([&] { check_layer_name(aov.key()); });
        const bool is_number =
            ShaderNodeReader::is_node(aov) || std::ranges::all_of(written_values(aov), &JsonCursor::is_number);
        surface.aovs.emplace_back(aov.key(), nodes.input(aov, is_number ? SocketType::number : SocketType::color));
    }
    if (surface.inputs.empty() && surface.parts.empty() && !surface.displacement && surface.aovs.empty())
        return std::move(surface.material);
    return json.blaming([&] { return compile_surface(surface, reading.assets.skies()); });
}

Light read_light(const JsonCursor& json, LightKind kind, const ReadContext& reading) {
    Light light{.kind = kind,
                .radius = kind == LightKind::sun ? Sun{}.angle : 0.0,
                .is_ellipse = json.choice("shape", false, {{"rectangle", false}, {"ellipse", true}}),
                .is_portal = json.boolean("portal", false),
                .soft_falloff = json.boolean("soft_falloff", false),
                .has_smooth_rim = json.choice("rim", false, {{"square", false}, {"smoothstep", true}})};
    ShaderNodeReader nodes(json, reading);
    const std::string_view key = light_properties(kind).front().field.name;
    nodes.read_properties(json, light_properties(kind), light, [&](std::string_view name) { return name == key; });
    std::vector<NodeInput> factors;
    if (const std::optional<NodeInput> color = nodes.node_at(json, key)) factors.push_back(*color);
    if (const std::optional<JsonCursor> file = json.find("profile")) factors.push_back(nodes.profile(*file));
    if (!factors.empty() && !light.is_portal)
        json.find(key).value_or(json).blaming([&] { compile_light(factors, reading.assets.skies(), light); });
    return light;
}

Environment read_environment(const JsonCursor& json, const ReadContext& reading) {
    json.allow_keys({"color", "file", "intensity", "rotate", "up", "sun", "visible_to", "nodes", "light_group"});
    if (json.has("color") && json.has("file"))
        json.at("color").fail("an environment has a color or a file, not both; scale a file by intensity");
    Environment environment;
    if (const std::optional<JsonCursor> file = json.find("file"))
        environment.map = reading.assets.environment_map(*file);
    environment.is_z_up = json.choice("up", false, {{"y", false}, {"z", true}});
    environment.unseen_by = read_unseen_by(json) & ~RayKind::shadow;
    environment.light_group = read_light_group(json);
    if (environment.map) environment.color = Vec3d::all(1);
    ShaderNodeReader nodes(json, reading);
    nodes.read_properties(json, environment_properties, environment,
                          [](std::string_view name) { return name != "rotate"; });
    read_environment_graph(json, reading, nodes, environment);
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
