#include "formats/mtl.hpp"

#include <fmt/core.h>
#include <tiny_obj_loader.h>

#include <set>
#include <sstream>

#include "base/number_range.hpp"
#include "base/text.hpp"
#include "base/words.hpp"
#include "formats/statements.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// The statements that are used, as tinyobjloader spells them.
constexpr std::array<std::string_view, 4> color_statements{"Kd", "Ks", "Ke", "Tf"};
constexpr std::array<std::string_view, 7> number_statements{"Ns", "Ni", "d", "Tr", "Pr", "Pm", "illum"};
constexpr std::array<std::string_view, 8> map_statements{"map_Kd", "map_Ke", "map_d",    "map_Pr",
                                                         "map_Pm", "norm",   "map_bump", "bump"};

/// One material's statements, screened and spelt as tinyobjloader wants them.
struct MtlBlock {
    std::string text = "newmtl only\n";
    std::set<std::string_view> given;
};

std::string_view spelling_among(std::span<const std::string_view> spellings, std::string_view keyword) {
    const auto found =
        std::ranges::find_if(spellings, [&](std::string_view spelling) { return same_word(spelling, keyword); });
    return found != spellings.end() ? *found : std::string_view();
}

void screen_mtl_statement(Statements& statements, MtlBlock& block) {
    std::string_view spelling = spelling_among(map_statements, statements.keyword());
    const std::string_view color = spelling_among(color_statements, statements.keyword());
    if (spelling.empty()) spelling = !color.empty() ? color : spelling_among(number_statements, statements.keyword());
    if (spelling.empty()) return;
    if (spelling == "d" && statements.rest().starts_with("-halo")) statements.take_word();
    std::string values(statements.rest());
    if (spelling_among(map_statements, spelling).empty()) {
        // Spectral and CIE colours are not supported, and keep the default.
        if (values.starts_with("spectral") || values.starts_with("xyz")) return;
        const std::size_t count = statements.take_numbers([&] { return spelling; });
        if (count == 0 || (count == 2 && !color.empty()))
            statements.fail(fmt::format("{} needs {}", spelling, color.empty() ? "a number" : "1 or 3 numbers"));
        if (count == 1 && !color.empty()) values = fmt::format("{0} {0} {0}", values);
    }
    if (values.empty()) return;
    block.given.insert(spelling);
    block.text += fmt::format("{} {}\n", spelling, values);
}

float within(float value, float low, float high) { return value > low ? min(value, high) : low; }

Rgb color_from(const float* values) {
    const auto top = static_cast<float>(max_magnitude);
    return {within(values[0], 0, top), within(values[1], 0, top), within(values[2], 0, top)};
}

/// Exporters put both normal maps and height maps under `bump`. Heights are grey, and normals are mostly blue.
bool looks_like_normals(const Bitmap& bitmap) {
    Rgb sum;
    for (int x = 0; x < bitmap.width; ++x) sum += texel_of(bitmap, x, x % bitmap.height, false).color;
    constexpr float least_blue_lead = 1.1F;
    return sum.z > least_blue_lead * (sum.x + sum.y) / 2;
}

void add_maps(const tinyobj::material_t& source, const BitmapFinder& find_bitmap, Material& material) {
    const auto texture = [&](const std::string& name, const tinyobj::texture_option_t& options) {
        return name.empty() ? Texture{}
                            : Texture{find_bitmap(name),
                                      {options.scale[0], options.scale[1]},
                                      {options.origin_offset[0], options.origin_offset[1]}};
    };
    material.albedo_texture = texture(source.diffuse_texname, source.diffuse_texopt);
    material.emission_texture = texture(source.emissive_texname, source.emissive_texopt);
    material.roughness_texture = texture(source.roughness_texname, source.roughness_texopt);
    material.metallic_texture = texture(source.metallic_texname, source.metallic_texopt);
    material.opacity_texture = texture(source.alpha_texname, source.alpha_texopt);
    // The albedo's alpha already counts once.
    if (material.albedo_texture.has_alpha() && material.opacity_texture.bitmap == material.albedo_texture.bitmap)
        material.opacity_texture = {};
    const bool from_bump = source.normal_texname.empty();
    const tinyobj::texture_option_t& options = from_bump ? source.bump_texopt : source.normal_texopt;
    const Texture normals = texture(from_bump ? source.bump_texname : source.normal_texname, options);
    if (!normals || (from_bump && !looks_like_normals(*normals.bitmap))) return;
    material.normal_texture = normals;
    material.normal_strength = within(options.bump_multiplier, -1000, 1000);
}

Material convert_material(const MtlBlock& block, const BitmapFinder& find_bitmap) {
    std::map<std::string, int> numbers;
    std::vector<tinyobj::material_t> parsed;
    std::istringstream stream(block.text);
    std::string ignored;
    tinyobj::LoadMtl(&numbers, &parsed, &stream, &ignored, &ignored);
    const tinyobj::material_t& source = parsed.at(0);
    const auto has = [&](std::string_view statement) { return block.given.contains(statement); };
    const auto illum_is = [&](std::initializer_list<int> models) {
        return std::ranges::count(models, source.illum) > 0;
    };
    const Rgb diffuse = has("Kd") ? color_from(source.diffuse) : Rgb{}, specular = color_from(source.specular);
    const float dissolve = within(source.dissolve, 0, 1);

    Material material{.albedo = has("Kd") ? diffuse : Rgb::all(0.5F),
                      .metallic = within(source.metallic, 0, 1),
                      .emission = has("map_Ke") && !has("Ke") ? Rgb::all(1) : color_from(source.emission),
                      .opacity = Rgb::all(dissolve)};
    if (has("Ni") && source.ior > 0) material.ior = within(source.ior, 0.01F, 100);
    if (illum_is({4, 6, 7, 9}) && dissolve < 1) {
        // Here `d` says that it is glass, and not that it is partly absent.
        material.kind = MaterialKind::dielectric;
        material.opacity = Rgb::all(1);
        if (diffuse == Rgb{}) material.albedo = has("Tf") ? color_from(source.transmittance) : Rgb::all(1);
    } else if (illum_is({3, 5}) && mean_of(specular) > mean_of(diffuse)) {
        material.kind = MaterialKind::metal;
        material.albedo = specular;
    } else if (specular != Rgb{} || has("Pr") || has("Pm") || has("map_Pr") || has("map_Pm")) {
        material.kind = MaterialKind::principled;
        material.roughness = 0.5F;
    }
    if (has("Ns")) material.roughness = std::pow(2 / (within(source.shininess, 0, 1e30F) + 2), 0.25F);
    if (has("Pr")) material.roughness = within(source.roughness, 0, 1);
    add_maps(source, find_bitmap, material);
    if (has("map_Ke") && !has("Ke") && !material.emission_texture) material.emission = Vec3d{};
    return material;
}

}  // namespace

std::map<std::string, Material> parse_mtl(std::string_view text, const std::string& name,
                                          const std::function<bool(const std::string&)>& is_wanted,
                                          const BitmapFinder& find_bitmap) {
    std::map<std::string, MtlBlock> blocks;
    MtlBlock* block = nullptr;
    for (Statements statements(text, name); statements.next();) {
        if (statements.keyword() == "newmtl") {
            const std::string material(statements.rest());
            block = is_wanted(material) && !blocks.contains(material) ? &blocks[material] : nullptr;
        } else if (block != nullptr) {
            screen_mtl_statement(statements, *block);
        }
    }
    std::map<std::string, Material> materials;
    for (const auto& [material, statements] : blocks) materials[material] = convert_material(statements, find_bitmap);
    return materials;
}

}  // namespace smear
