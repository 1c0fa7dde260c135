#include "gltf/read_material.hpp"

#include <fmt/core.h>

#include "gltf/document.hpp"
#include "gltf/sidedness.hpp"

namespace smear::gltf {
namespace {

class MaterialReader {
public:
    MaterialReader(Document& document, const JsonCursor& json, Textures* textures)
        : document_(document), json_(json), textures_(textures) {}

    GltfMaterial read(std::optional<SpecularGlossiness>& to_convert) && {
        if (json_.has("name")) made_.name = json_.at("name").string();
        read_alpha_mode();
        set_one_sided(material_, !json_.boolean("doubleSided", false));
        material_.unlit = extension("unlit").has_value();
        const std::optional<JsonCursor> old = material_.unlit ? std::nullopt : extension("pbrSpecularGlossiness");
        if (old) {
            read_base(*old, "diffuseFactor", "diffuseTexture");
            to_convert = {*old, color(*old, "specularFactor", 1), share(*old, "glossinessFactor", 1),
                          texture(*old, "specularGlossinessTexture")};
        } else if (const std::optional<JsonCursor> pbr = json_.find("pbrMetallicRoughness")) {
            read_base(*pbr, "baseColorFactor", "baseColorTexture");
            if (!material_.unlit) read_metallic_roughness(*pbr);
        }
        if (material_.unlit) return std::move(made_);

        read_normals(json_, "normalTexture", material_.normal_texture, material_.normal_strength);
        read_emission();
        read_layers();
        read_anisotropy();
        read_iridescence();
        read_diffuse_transmission();
        read_transmission();
        leave_out(json_, "occlusionTexture", "occlusion textures are left out, since shadows are traced");
        return std::move(made_);
    }

private:
    [[nodiscard]] std::optional<JsonCursor> extension(std::string_view name) const {
        return extension_of(json_, fmt::format("KHR_materials_{}", name));
    }

    void leave_out(const JsonCursor& object, std::string_view key, const std::string& cause) {
        if (textures_ != nullptr && object.has(key)) document_.warn_once(object.at(key), cause);
    }

    double clamped(const JsonCursor& value, double low, double high) {
        const double number = value.number(NumberRange::any()), held = std::clamp(number, low, high);
        if (held != number)
            document_.warn_once(value, fmt::format("factors outside {:g} to {:g} are held to that range", low, high));
        return held;
    }

    double share(const JsonCursor& object, std::string_view key, double fallback, double most = 1) {
        return object.has(key) ? clamped(object.at(key), 0, most) : fallback;
    }

    Vec3d color(const JsonCursor& object, std::string_view key, double fallback, double most = 1,
                std::size_t count = 3) {
        if (!object.has(key)) return Vec3d::all(fallback);
        const std::vector<JsonCursor> items = object.at(key).items(count, "numbers");
        return {clamped(items[0], 0, most), clamped(items[1], 0, most), clamped(items[2], 0, most)};
    }

    Texture texture(const JsonCursor& object, std::string_view key, TextureChannel channel = TextureChannel::color) {
        if (textures_ == nullptr || !object.has(key)) return {};
        Texture made = textures_->read(object.at(key));
        made.channel = channel;
        return made;
    }

    /// One that multiplies `factor`, and so is of no use while that stays 0.
    Texture factor_texture(const JsonCursor& object, std::string_view key, const AnimatedValue& factor,
                           TextureChannel channel) {
        if (factor.fixed == Vec3d{} && !document_.has_pointer_animation()) return {};
        Texture made = texture(object, key, channel);
        made.opaque = channel != TextureChannel::alpha;
        return made;
    }

    void read_alpha_mode() {
        enum class Mode { opaque, mask, blend };
        const auto mode = json_.choice<Mode>("alphaMode", Mode::opaque,
                                             {{"OPAQUE", Mode::opaque}, {"MASK", Mode::mask}, {"BLEND", Mode::blend}});
        if (mode == Mode::mask)
            material_.alpha_cutoff = static_cast<float>(json_.number("alphaCutoff", 0.5, NumberRange::not_negative()));
        made_.uses_alpha = mode == Mode::blend || material_.alpha_cutoff > 0;
    }

    void read_base(const JsonCursor& object, std::string_view factor, std::string_view image) {
        material_.albedo = color(object, factor, 1, 1, 4);
        if (made_.uses_alpha && object.has(factor))
            material_.opacity = Vec3d::all(clamped(object.at(factor).items()[3], 0, 1));
        material_.albedo_texture = texture(object, image);
        material_.albedo_texture.opaque = !made_.uses_alpha;
    }

    void read_metallic_roughness(const JsonCursor& pbr) {
        constexpr std::string_view both = "metallicRoughnessTexture";
        material_.metallic = share(pbr, "metallicFactor", 1);
        material_.roughness = share(pbr, "roughnessFactor", 1);
        material_.metallic_texture = factor_texture(pbr, both, material_.metallic, TextureChannel::blue);
        material_.roughness_texture = factor_texture(pbr, both, material_.roughness, TextureChannel::green);
    }

    void read_normals(const JsonCursor& object, std::string_view key, Texture& normals, float& strength) {
        normals = texture(object, key);
        normals.opaque = true;
        if (normals) strength = static_cast<float>(object.at(key).number("scale", 1));
    }

    void read_emission() {
        made_.emissive_factor = color(json_, "emissiveFactor", 0, max_magnitude);
        if (const std::optional<JsonCursor> json = extension("emissive_strength"))
            made_.emissive_strength = share(*json, "emissiveStrength", 1, max_magnitude);
        material_.emission = min_each(made_.emissive_factor * made_.emissive_strength, Vec3d::all(max_magnitude));
        material_.emission_texture =
            factor_texture(json_, "emissiveTexture", material_.emission, TextureChannel::color);
    }

    void read_layers() {
        Material& m = material_;
        if (const std::optional<JsonCursor> json = extension("specular")) {
            m.specular = share(*json, "specularFactor", 1);
            m.specular_texture = factor_texture(*json, "specularTexture", m.specular, TextureChannel::alpha);
            m.specular_color = color(*json, "specularColorFactor", 1, max_magnitude);
            m.specular_color_texture =
                factor_texture(*json, "specularColorTexture", m.specular_color, TextureChannel::color);
        }
        if (const std::optional<JsonCursor> json = extension("clearcoat")) {
            m.clearcoat = share(*json, "clearcoatFactor", 0);
            m.clearcoat_roughness = share(*json, "clearcoatRoughnessFactor", 0);
            m.clearcoat_texture = factor_texture(*json, "clearcoatTexture", m.clearcoat, TextureChannel::red);
            m.clearcoat_roughness_texture =
                factor_texture(*json, "clearcoatRoughnessTexture", m.clearcoat_roughness, TextureChannel::green);
            read_normals(*json, "clearcoatNormalTexture", m.clearcoat_normal_texture, m.clearcoat_normal_strength);
        }
        if (const std::optional<JsonCursor> json = extension("sheen")) {
            m.sheen = color(*json, "sheenColorFactor", 0);
            m.sheen_roughness = share(*json, "sheenRoughnessFactor", 0);
            m.sheen_texture = factor_texture(*json, "sheenColorTexture", m.sheen, TextureChannel::color);
            m.sheen_roughness_texture =
                factor_texture(*json, "sheenRoughnessTexture", m.sheen_roughness, TextureChannel::alpha);
        }
    }

    void read_anisotropy() {
        const std::optional<JsonCursor> json = extension("anisotropy");
        if (!json) return;
        Material& m = material_;
        m.anisotropy = share(*json, "anisotropyStrength", 0);
        m.anisotropy_rotation = degrees(std::remainder(json->number("anisotropyRotation", 0), 2 * pi));
        m.anisotropy_texture = factor_texture(*json, "anisotropyTexture", m.anisotropy, TextureChannel::color);
    }

    void read_iridescence() {
        const std::optional<JsonCursor> json = extension("iridescence");
        if (!json) return;
        Material& m = material_;
        m.thin_film_weight = share(*json, "iridescenceFactor", 0);
        m.thin_film_ior = json->has("iridescenceIor") ? clamped(json->at("iridescenceIor"), 1, 1000) : 1.3;
        m.thin_film_thickness = share(*json, "iridescenceThicknessMaximum", 400, 1e6);
        m.thin_film_least_thickness = share(*json, "iridescenceThicknessMinimum", 100, 1e6);
        m.thin_film_weight_texture =
            factor_texture(*json, "iridescenceTexture", m.thin_film_weight, TextureChannel::red);
        m.thin_film_thickness_texture =
            factor_texture(*json, "iridescenceThicknessTexture", m.thin_film_weight, TextureChannel::green);
    }

    void read_diffuse_transmission() {
        const std::optional<JsonCursor> json = extension("diffuse_transmission");
        if (!json) return;
        Material& m = material_;
        m.diffuse_transmission = share(*json, "diffuseTransmissionFactor", 0);
        m.diffuse_transmission_color = color(*json, "diffuseTransmissionColorFactor", 1);
        m.diffuse_transmission_texture =
            factor_texture(*json, "diffuseTransmissionTexture", m.diffuse_transmission, TextureChannel::alpha);
        m.diffuse_transmission_color_texture =
            factor_texture(*json, "diffuseTransmissionColorTexture", m.diffuse_transmission, TextureChannel::color);
    }

    void read_transmission() {
        Material& m = material_;
        // In KHR_materials_ior, an IOR of 0 stands for an infinite one.
        if (const std::optional<JsonCursor> json = extension("ior"); json && json->has("ior"))
            m.ior =
                json->number("ior", 0) == 0 ? ior_range.high : clamped(json->at("ior"), ior_range.low, ior_range.high);
        const std::optional<JsonCursor> json = extension("transmission"), volume = extension("volume");
        if (!json) return;
        m.transmission = share(*json, "transmissionFactor", 0);
        m.transmission_texture = factor_texture(*json, "transmissionTexture", m.transmission, TextureChannel::red);
        // Refracted rays leave through back faces, so those must not be culled.
        if (m.transmission.fixed.x > 0 || document_.has_pointer_animation()) set_one_sided(m, false);
        m.clear_shadows = m.prefers_caustics = true;
        m.thin = !volume || volume->number("thicknessFactor", 0, NumberRange::not_negative()) == 0;
        if (!volume || m.thin) return;
        if (const std::optional<JsonCursor> prism = extension("dispersion"))
            m.dispersion = share(*prism, "dispersion", 0, 100);
        m.attenuation_color = color(*volume, "attenuationColor", 1);
        const NumberRange distances{.low = 0, .high = infinity, .open_low = true};
        m.attenuation_distance = min(volume->number("attenuationDistance", infinity, distances), max_magnitude);
        leave_out(*volume, "thicknessTexture", "thickness textures are left out, since the mesh gives the thickness");
    }

    Document& document_;
    JsonCursor json_;
    Textures* textures_;
    GltfMaterial made_ = default_material();
    Material& material_ = made_.material;
};

}  // namespace

GltfMaterial default_material() {
    GltfMaterial made;
    made.material.kind = MaterialKind::principled;
    made.material.metallic = made.material.roughness = 1.0;
    made.material.textures_multiply = true;
    set_one_sided(made.material, true);
    return made;
}

GltfMaterial read_material(Document& document, const JsonCursor& json, Textures* textures,
                           std::optional<SpecularGlossiness>& to_convert) {
    return MaterialReader(document, json, textures).read(to_convert);
}

}  // namespace smear::gltf
