#include <webp/encode.h>

#include "gltf/material_pointers.hpp"
#include "gltf/reading_gltf.hpp"
#include "image/color.hpp"
#include "support/textures.hpp"

namespace smear {
namespace {

class GltfMaterials : public ReadingGltf {
protected:
    GltfMaterials() { file.add_texture(png(1, 1, {255, 102, 51, 153})); }

    Texture albedo_texture(const std::string& info = R"({"index": 0})") {
        return material(R"({"pbrMetallicRoughness": {"baseColorTexture": )" + info + "}}").albedo_texture;
    }
};

TEST_F(GltfMaterials, DefaultToRoughWhiteMetal) {
    for (const Material& made : {read().materials.back().material, material("{}")}) {
        EXPECT_EQ(made.kind, MaterialKind::principled);
        EXPECT_EQ(made.albedo.fixed, Vec3d::all(1));
        EXPECT_EQ(made.metallic.fixed.x, 1);
        EXPECT_EQ(made.roughness.fixed.x, 1);
        EXPECT_TRUE(made.textures_multiply);
    }
}

TEST_F(GltfMaterials, UseAlphaOnlyAsTheirModeSays) {
    for (const auto& [mode, opacity, cutoff] : {std::tuple{R"("OPAQUE")", 1.0, 0.0F},
                                                {R"("BLEND")", 0.25, 0},
                                                {R"("MASK")", 0.25, 0.5},
                                                {R"("MASK", "alphaCutoff": 0)", 1, 0}}) {
        const Material made = material(std::string(R"({"alphaMode": )") + mode + R"(, "pbrMetallicRoughness":
            {"baseColorFactor": [1, 0, 0, 0.25], "baseColorTexture": {"index": 0}}})");
        EXPECT_EQ(made.opacity.fixed, Vec3d::all(opacity)) << mode;
        EXPECT_EQ(made.alpha_cutoff, cutoff);
        EXPECT_EQ(made.albedo_texture.has_alpha(), opacity < 1);
    }
}

TEST_F(GltfMaterials, ReadEachTextureFromItsOwnChannelOfOneBitmap) {
    const Material made = material(R"({"pbrMetallicRoughness": {"metallicRoughnessTexture": {"index": 0}},
        "normalTexture": {"index": 0, "scale": 2}, "extensions": {
        "KHR_materials_specular": {"specularTexture": {"index": 0}},
        "KHR_materials_transmission": {"transmissionFactor": 1, "transmissionTexture": {"index": 0}},
        "KHR_materials_sheen": {"sheenRoughnessFactor": 1, "sheenRoughnessTexture": {"index": 0}},
        "KHR_materials_clearcoat": {"clearcoatFactor": 1, "clearcoatTexture": {"index": 0},
            "clearcoatRoughnessFactor": 1, "clearcoatRoughnessTexture": {"index": 0}}}})");
    for (const auto& [texture, value] : {std::pair{made.roughness_texture, 0.4F},
                                         {made.metallic_texture, 0.2F},
                                         {made.specular_texture, 0.6F},
                                         {made.transmission_texture, 1},
                                         {made.sheen_roughness_texture, 0.6F},
                                         {made.clearcoat_texture, 1},
                                         {made.clearcoat_roughness_texture, 0.4F}}) {
        EXPECT_FLOAT_EQ(data_at(texture, {0.5, 0.5}).color.x, value);
        EXPECT_EQ(texture.bitmap, made.normal_texture.bitmap);
    }
    EXPECT_EQ(made.normal_strength, 2);
    EXPECT_TRUE(warnings.empty());
}

TEST_F(GltfMaterials, HoldEachValueWhereItsPointerSays) {
    for (const MaterialPointer& pointer : material_pointers) {
        Json json = Json::parse(R"({"emissiveFactor": [1, 1, 1], "extensions": {"KHR_materials_transmission": {},
            "KHR_materials_volume": {"thicknessFactor": 1}}})");
        const double value = pointer.path.ends_with("Ior") ? 1.375 : 0.375;
        json[Json::json_pointer("/" + std::string(pointer.path))] =
            pointer.width == 1 ? Json(value) : Json(std::vector(pointer.width, value));
        EXPECT_DOUBLE_EQ((material(json.dump()).*pointer.property).fixed.x, value * pointer.scale) << pointer.path;
        EXPECT_EQ(find_material_pointer(pointer.path), &pointer);
    }
    EXPECT_EQ(find_material_pointer("alphaCutoff"), nullptr);
}

TEST_F(GltfMaterials, GlassIsThinWithoutThickness) {
    const std::string glass = R"({"extensions": {"KHR_materials_transmission": {"transmissionFactor": 1})";
    EXPECT_TRUE(material(glass + "}}").thin);
    EXPECT_TRUE(material(glass + R"(, "KHR_materials_volume": {}}})").thin);
    const Material solid =
        material(glass + R"(, "KHR_materials_volume": {"thicknessFactor": 1, "attenuationColor": [1, 0.5, 0.5]}}})");
    EXPECT_FALSE(solid.thin);
    EXPECT_TRUE(solid.clear_shadows);
    EXPECT_GT(solid.attenuation_distance.fixed.x, 1e12);
    EXPECT_NO_THROW(check_material(solid));
}

TEST_F(GltfMaterials, UnlitOnesKeepOnlyTheirBaseColor) {
    const Material made = material(R"({"emissiveFactor": [1, 1, 1], "extensions": {"KHR_materials_unlit": {}},
        "pbrMetallicRoughness": {"baseColorFactor": [0.5, 0, 0, 1]}})");
    EXPECT_TRUE(made.unlit);
    EXPECT_EQ(made.albedo.fixed, (Vec3d{0.5, 0, 0}));
    EXPECT_EQ(made.emission.fixed, Vec3d{});
}

TEST_F(GltfMaterials, WarnOfWhatIsChangedOrLeftOut) {
    EXPECT_EQ(material(R"({"pbrMetallicRoughness": {"metallicFactor": 2}})").metallic.fixed.x, 1);
    EXPECT_TRUE(warned_only("/materials/0/pbrMetallicRoughness/metallicFactor: factors outside 0 to 1"));
    material(R"({"occlusionTexture": {"index": 0}})");
    EXPECT_TRUE(warned_only("occlusion textures are left out"));
    file.primitive(0)["attributes"].erase("TEXCOORD_0");
    albedo_texture();
    EXPECT_TRUE(warned_only("/meshes/0/primitives/0: it has textures but no UVs"));
}

TEST_F(GltfMaterials, SpecularGlossinessUndoesTheConversionFromMetallic) {
    for (const double metallic : {0.0, 0.5, 1.0}) {
        const double base = 0.6, specular = 0.04 + (base - 0.04) * metallic;
        const double diffuse = base * 0.96 * (1 - metallic) / (1 - specular);
        Json json;
        json["extensions"]["KHR_materials_pbrSpecularGlossiness"] = {{"diffuseFactor", {diffuse, diffuse, diffuse, 1}},
                                                                     {"specularFactor", {specular, specular, specular}},
                                                                     {"glossinessFactor", 0.75}};
        const Material made = material(json.dump());
        EXPECT_TRUE(is_near(made.albedo.fixed, Vec3d::all(base), 1e-6));
        EXPECT_NEAR(made.metallic.fixed.x, metallic, 1e-6);
        EXPECT_EQ(made.roughness.fixed.x, 0.25);
    }
}

TEST_F(GltfMaterials, SpecularGlossinessTexturesAreConvertedTexelByTexel) {
    file.add_texture(png(2, 1, {0, 0, 0, 255, 200, 200, 200, 255}));
    file.add_texture(png(2, 1, {255, 200, 100, 255, 0, 0, 0, 51}));
    const Material made = material(R"({"extensions": {"KHR_materials_pbrSpecularGlossiness":
        {"diffuseTexture": {"index": 1}, "specularGlossinessTexture": {"index": 2}}}})");
    const Vec2f gold{0.25, 0.5}, chalk{0.75, 0.5};
    EXPECT_TRUE(is_near(color_at(made.albedo_texture, gold).color, {1, linear_from_srgb(200 / 255.0F), 0.127}, 0.01));
    EXPECT_TRUE(is_near(color_at(made.albedo_texture, chalk).color, Vec3d::all(0.578 / 0.96), 0.01));
    EXPECT_EQ(data_at(made.metallic_texture, gold).color.x, 1);
    EXPECT_EQ(data_at(made.metallic_texture, chalk).color.x, 0);
    EXPECT_EQ(data_at(made.roughness_texture, gold).color.x, 0);
    EXPECT_FLOAT_EQ(data_at(made.roughness_texture, chalk).color.x, 0.8F);
}

TEST_F(GltfMaterials, TexturesFollowTheirSamplerAndTransform) {
    file.json["textures"][0]["sampler"] =
        file.add("samplers", {{"wrapS", 33071}, {"wrapT", 33648}, {"magFilter", 9728}});
    const Texture made = albedo_texture(R"({"index": 0, "extensions": {"KHR_texture_transform":
        {"offset": [0.1, 0.2], "rotation": 0.3, "scale": [2, 3], "texCoord": 1}}})");
    EXPECT_EQ(made.wrap, (Vec2<Wrap>{Wrap::clamp, Wrap::mirror}));
    EXPECT_TRUE(made.nearest && made.on_second_uvs);
    for (const auto& [u, down] : {std::pair{0.0, 0.0}, {1, 0}, {0.3, 0.8}}) {
        const double v = 1 - down, x = 2 * u, y = 3 * down;
        EXPECT_NEAR(u * made.scale.x + v * made.skew.x + made.offset.x, 0.1 + std::cos(0.3) * x + std::sin(0.3) * y,
                    1e-6);
        EXPECT_NEAR(1 - (v * made.scale.y + u * made.skew.y + made.offset.y),
                    0.2 - std::sin(0.3) * x + std::cos(0.3) * y, 1e-6);
    }
}

TEST_F(GltfMaterials, PreferAWebpImage) {
    const std::vector<std::uint8_t> texels{10, 20, 30, 40, 50, 60, 70, 255};
    std::uint8_t* bytes = nullptr;
    const std::size_t size = WebPEncodeLosslessRGBA(texels.data(), 2, 1, 8, &bytes);
    const std::string webp(reinterpret_cast<const char*>(bytes), size);
    WebPFree(bytes);
    file.json["textures"][0]["extensions"]["EXT_texture_webp"]["source"] =
        file.add("images", {{"uri", data_uri(webp, "image/webp")}});
    EXPECT_TRUE(std::ranges::equal(std::get<0>(albedo_texture().bitmap->decoded().texels), texels));
    EXPECT_TRUE(mentions(error_with("/images/1/uri", data_uri(webp.substr(0, size - 8))), "/images/1: a damaged"));
}

TEST_F(GltfMaterials, AMissingImageIsAWarningAndAnUnusedOneIsNotFetched) {
    file.json["images"] = Json::parse(R"([{"uri": "gone.png"}, {"uri": "unused.png"}])");
    EXPECT_FALSE(albedo_texture());
    EXPECT_TRUE(warned_only("/images/0/uri: in/gone.png: no such file; this texture is left out"));
    EXPECT_EQ(fetched, std::vector<std::string>{"in/gone.png"});
}

TEST_F(GltfMaterials, AnImageCannotClaimMoreThanItsBytesHold) {
    std::string jpeg;
    const std::array<std::uint8_t, 3> texel{};
    stbi_write_jpg_to_func(
        [](void* to, void* data, int size) { static_cast<std::string*>(to)->append(static_cast<char*>(data), size); },
        &jpeg, 1, 1, 3, texel.data(), 90);
    jpeg.replace(jpeg.find("\xFF\xC0") + 5, 4, "\x30\x01\x30\x01");
    albedo_texture();
    EXPECT_TRUE(mentions(error_with("/images/0/uri", data_uri(jpeg)),
                         "/images/0: a damaged or cut-off image: it claims 12289x12289"));
}

}  // namespace
}  // namespace smear
