// What an MTL description means. The same statements mean different things to different exporters.

#include "formats/mtl.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "formats/albedo_warning.hpp"
#include "formats/mtl_description.hpp"

namespace smear {
namespace {

/// What a file's first comment says of its writer. Blender has put its version there since 3.2.
enum class MtlWriter { unknown, old_blender, blender };

MtlWriter writer_of(std::string_view text) {
    constexpr std::size_t head_bytes = 200;
    const std::string_view head = text.substr(0, head_bytes);
    if (head.find("# Blender MTL") != std::string_view::npos) return MtlWriter::old_blender;
    const std::size_t name = head.find("# Blender ");
    return name != std::string_view::npos && head.find(" MTL File", name) != std::string_view::npos
               ? MtlWriter::blender
               : MtlWriter::unknown;
}

bool is_grey(const Rgb& color) { return color == Rgb::all(color.x); }

/// Exporters put both normal maps and height maps under `bump`. Heights are grey, and normals are mostly blue.
bool looks_like_normals(const BitmapView& bitmap) {
    Rgb sum;
    for (int x = 0; x < bitmap.width; ++x) sum += texel_of(bitmap, x, x % bitmap.height, false).color;
    constexpr float least_blue_lead = 1.1F;
    return sum.z > least_blue_lead * (sum.x + sum.y) / 2;
}

/// Whether the first channel of every texel is `value`.
bool is_everywhere(const Texture& texture, float value) {
    for (int y = 0; y < texture.bitmap->height; ++y) {
        for (int x = 0; x < texture.bitmap->width; ++x) {
            if (texture.adjusted(texel_of(texture.bitmap->decoded(), x, y, false)).color.x != value) return false;
        }
    }
    return true;
}

Texture alpha_of(const Texture& texture) { return {.bitmap = texture.bitmap, .channel = TextureChannel::alpha}; }

class MtlConverter {
public:
    MtlConverter(const MtlDescription& source, MtlWriter writer, const BitmapFinder& find_bitmap, const Warn& warn)
        : source_(source), writer_(writer), find_bitmap_(find_bitmap), warn_(warn) {}

    MtlMaterial convert(const std::string& name) {
        material_.albedo = source_.diffuse.value_or(Rgb::all(0.5F));
        material_.emission = source_.emission.value_or(Rgb{});
        material_.opacity = Rgb::all(dissolve_);
        if (source_.ior > 0.0F) material_.ior = max(static_cast<double>(source_.ior.value_or(1)), 0.01);
        choose_kind();
        set_roughness();
        const bool has_color =
            source_.diffuse || material_.kind == MaterialKind::metal || material_.kind == MaterialKind::dielectric;
        add_layers();
        add_maps();
        add_normal_and_bump_maps();
        if (const std::string doubt = albedo_warning(material_.albedo.fixed, false); !doubt.empty())
            warn_(fmt::format(R"(the colour of "{}" {})", name, doubt));
        if (const std::string_view cause = why_invisible(); !cause.empty())
            warn_(fmt::format(R"(the material "{}" is wholly invisible, since {})", name, cause));
        return {material_, has_color};
    }

private:
    [[nodiscard]] bool illum_is(std::initializer_list<float> models) const {
        return std::ranges::count(models, source_.illum.value_or(0)) > 0;
    }
    [[nodiscard]] bool is_pbr() const {
        return source_.roughness || source_.metallic || source_.roughness_map || source_.metallic_map;
    }

    /// Blender writes `illum` 3 for any metal, 9 for any alpha and 6 for both, and a metal's share as a grey `Ka`.
    /// Without the comment at the top, its materials are known by their default `Ks` among a full set of statements.
    [[nodiscard]] bool is_from_blender() const {
        if (illum_is({4, 5, 7}) || !is_grey(specular_)) return false;
        return writer_ != MtlWriter::unknown || (specular_ == Rgb::all(0.5F) && source_.emission && source_.ior &&
                                                 source_.dissolve && (is_pbr() || blender_metallic() > 0));
    }
    [[nodiscard]] float blender_metallic() const {
        return source_.ambient && is_grey(*source_.ambient) ? min(source_.ambient->x, 1.0F) : 0;
    }

    /// Maya (`illum 4` and `Ni 1`) and 3ds Max (`illum 2` and `Tr`) write a white `Tf` for what is opaque.
    [[nodiscard]] bool is_classic_glass() const {
        if (is_from_blender() || source_.metallic > 0.0F || !illum_is({4, 6, 7, 9})) return false;
        if (filter_ != Rgb{} && (illum_is({6, 7}) || source_.ior > 1.0F)) return true;
        return dissolve_ < 1 && !(is_pbr() && illum_is({6, 9}));
    }

    void choose_kind() {
        const bool from_blender = is_from_blender();
        const float metallic = source_.metallic.value_or(from_blender && illum_is({3, 6}) ? blender_metallic() : 0);
        material_.metallic = metallic;
        // A grey `Tf` is the share that is glass, of what is not metal.
        if (is_pbr() && !source_.transparency && metallic < 1)
            transmission_ = is_grey(filter_) ? min(filter_.x, 1.0F) : 1;

        if (is_classic_glass()) {
            // With these illumination models, `d` below 1 marks glass and is not an opacity.
            material_.kind = MaterialKind::dielectric;
            material_.opacity = Rgb::all(1);
            material_.albedo = filter_ != Rgb{} ? filter_ : diffuse_ != Rgb{} ? diffuse_ : Rgb::all(1);
            transmission_ = 1;
        } else if (transmission_ > 0 && metallic == 0 && (transmission_ == 1 || diffuse_ == Rgb{})) {
            material_.kind = MaterialKind::dielectric;
            material_.albedo = is_grey(filter_) && diffuse_ != Rgb{} ? diffuse_ : filter_;
        } else if (illum_is({3, 5}) && metallic == 0 && !source_.metallic && !source_.metallic_map &&
                   mean_of(specular_) > mean_of(diffuse_)) {
            material_.kind = MaterialKind::metal;
            material_.albedo = specular_;
        } else if (specular_ != Rgb{} || is_pbr() || metallic > 0) {
            material_.kind = MaterialKind::principled;
            material_.transmission = transmission_;
            if (transmission_ > 0 && !is_grey(filter_) && !source_.diffuse) material_.albedo = filter_;
            if (transmission_ > 0 && !is_grey(filter_) && source_.diffuse && filter_ != diffuse_)
                warn_("the tint of Tf is left out where a material is partly metal; Kd tints it");
            if (!is_grey(specular_)) warn_("the tint of Ks is left out, since only a metal's highlights have one");
        }
        material_.clear_shadows = material_.prefers_caustics = transmission_ > 0;
        if (transmission_ == 0 && dissolve_ == 1 && filter_ != Rgb{} && filter_ != Rgb::all(1))
            warn_("Tf is left out where a material is not glass; glass has illum 7");
    }

    void set_roughness() {
        if (material_.kind == MaterialKind::principled) material_.roughness = 0.5F;
        if (const std::optional<float> exponent = source_.shininess) {
            // Blender writes 1000 (1 - roughness)². Otherwise it is Phong's, matched as by Walter et al., 2007.
            material_.roughness = writer_ == MtlWriter::blender ? max(1 - std::sqrt(*exponent / 1000), 0.0F)
                                                                : std::pow(2 / (*exponent + 2), 0.25F);
        }
        if (source_.roughness) material_.roughness = *source_.roughness;
    }

    /// Only a principled material has a clearcoat or a sheen, so any other kind becomes the principled one like it.
    void add_layers() {
        const Rgb sheen = source_.sheen.value_or(Rgb{});
        if (source_.clearcoat.value_or(0) == 0 && sheen == Rgb{}) return;
        if (max_of(sheen) > 1) warn_("Ps above 1 is taken as 1");
        material_.sheen = min_each(sheen, Rgb::all(1));
        material_.clearcoat = source_.clearcoat.value_or(0);
        material_.clearcoat_roughness = source_.clearcoat_roughness.value_or(0);
        if (material_.kind == MaterialKind::lambertian) material_.specular = 0.0;
        if (material_.kind == MaterialKind::metal) material_.metallic = 1.0;
        if (material_.kind == MaterialKind::dielectric) material_.transmission = 1.0;
        material_.kind = MaterialKind::principled;
    }

    [[nodiscard]] Texture texture_of(const std::optional<MtlMap>& map) const {
        if (!map) return {};
        Texture texture = map->texture;
        texture.bitmap = find_bitmap_(map->file);
        return texture;
    }

    /// `map`, or else what Blender writes in its place.
    [[nodiscard]] Texture texture_of(const std::optional<MtlMap>& map, const std::optional<MtlMap>& blenders,
                                     std::string_view spelling) const {
        if (map || !blenders) return texture_of(map);
        if (writer_ != MtlWriter::unknown) return texture_of(blenders);
        warn_(fmt::format(R"("{}" is not supported, and is left out)", spelling));
        return {};
    }

    // The order in which the files are read is part of a scene's fingerprint.
    void add_maps() {
        material_.albedo_texture = texture_of(source_.diffuse_map);
        material_.emission_texture = texture_of(source_.emission_map);
        if (material_.emission_texture && !source_.emission) material_.emission = Vec3d::all(1);
        if (material_.emission_texture && source_.emission == Rgb{}) warn_("map_Ke does not show where Ke is black");
        material_.roughness_texture = texture_of(source_.roughness_map, source_.shininess_map, "map_Ns");
        material_.metallic_texture = texture_of(source_.metallic_map, source_.reflection_map, "refl");

        Texture& mask = material_.opacity_texture = texture_of(source_.dissolve_map);
        if (mask.channel == TextureChannel::color) {
            // Paint programs save a grey mask with an opaque alpha.
            const bool by_alpha = mask.has_alpha() &&
                                  (mask.bitmap == material_.albedo_texture.bitmap || !is_everywhere(alpha_of(mask), 1));
            mask.channel = by_alpha ? TextureChannel::alpha : TextureChannel::luminance;
        }
        // The albedo texture's alpha is applied anyway, so the same alpha as a mask would be applied twice.
        if (mask.channel == TextureChannel::alpha && mask.bitmap == material_.albedo_texture.bitmap &&
            mask.gain == Rgb::all(1) && mask.bias == Rgb{})
            mask = {};
    }

    void set_normal_map(const Texture& texture, float strength) {
        material_.normal_texture = texture;
        material_.normal_texture.channel = TextureChannel::color;
        material_.normal_strength = strength;
    }

    void add_normal_and_bump_maps() {
        const std::optional<MtlMap>&normals = source_.normal_map, &bump = source_.bump_map;
        if (normals) set_normal_map(texture_of(normals), normals->bump_multiplier);
        if (!bump || (normals && normals->file == bump->file)) return;
        const Texture texture = texture_of(bump);
        if (!texture) return;
        if (!looks_like_normals(texture.bitmap->decoded())) {
            material_.bump_texture = texture;
            material_.bump_height = material_.bump_height.fixed.x * bump->bump_multiplier;
        } else if (material_.normal_texture) {
            warn_("a second normal map (bump) is left out; norm is used");
        } else {
            set_normal_map(texture, bump->bump_multiplier);
        }
    }

    [[nodiscard]] std::string_view why_invisible() const {
        if (!material_.ever_shows())
            return source_.dissolve ? "d is 0; write d 1 if it is opaque" : "Tr is 1; write Tr 0 if it is opaque";
        if (material_.opacity_texture && is_everywhere(material_.opacity_texture, 0)) return "map_d is 0 everywhere";
        const Texture alpha = alpha_of(material_.albedo_texture);
        return alpha.has_alpha() && is_everywhere(alpha, 0) ? "the alpha of map_Kd is 0 everywhere" : "";
    }

    const MtlDescription& source_;
    MtlWriter writer_;
    const BitmapFinder& find_bitmap_;
    const Warn& warn_;
    Rgb diffuse_ = source_.diffuse.value_or(Rgb{});
    Rgb specular_ = source_.specular.value_or(Rgb{});
    Rgb filter_ = source_.filter.value_or(Rgb{});
    float dissolve_ = source_.dissolve.value_or(1 - source_.transparency.value_or(0));

    Material material_;
    /// The transmission weight, which applies to the non-metallic part.
    float transmission_ = 0;
};

}  // namespace

std::map<std::string, MtlMaterial> parse_mtl(std::string_view text, const std::string& name,
                                             const std::function<bool(const std::string&)>& is_wanted,
                                             const BitmapFinder& find_bitmap, const Warn& warn) {
    const Warn warn_of_file = [&](const std::string& warning) { warn(name + ": " + warning); };
    std::map<std::string, MtlMaterialParser> parsers;
    MtlMaterialParser* parser = nullptr;
    for (Statements statements(text, name); statements.next();) {
        if (statements.keyword() == "newmtl") {
            const std::string material(statements.rest_as_name());
            const bool is_repeated = parsers.contains(material);
            if (is_repeated) warn_of_file(fmt::format(R"("{}" is defined again; the first is used)", material));
            parser = is_wanted(material) && !is_repeated ? &parsers[material] : nullptr;
        } else if (parser != nullptr) {
            parser->add(statements, warn_of_file);
        }
    }
    const MtlWriter writer = writer_of(text);
    std::map<std::string, MtlMaterial> materials;
    for (const auto& [material, own] : parsers)
        materials[material] = MtlConverter(own.parse(), writer, find_bitmap, warn_of_file).convert(material);
    return materials;
}

}  // namespace smear
