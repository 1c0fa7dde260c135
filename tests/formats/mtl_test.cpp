#include <set>

#include "base/fingerprint.hpp"
#include "smear/image_file.hpp"
#include "support/messages.hpp"
#include "support/models.hpp"
#include "support/textures.hpp"

namespace smear {
namespace {

class Mtl : public ModelTest {
protected:
    /// Two texels: red, then blue.
    void write_map(const std::string& name) const {
        write_image(folder / name, {2, 1, {{"R", {1, 0}}, {"G", {0, 0}}, {"B", {0, 1}}}});
    }
    static Rgb albedo_of(const Material& material) { return material.albedo.fixed.as<float>(); }

    const std::string blender = "# Blender 4.0.2 MTL File: 'a.blend'\n";
    const std::string blender_defaults = "Kd 0.75 0.25 0.125\nKs 0.5 0.5 0.5\nKe 0 0 0\nNi 1.45\nd 1\n";
    const Rgb rust{0.75F, 0.25F, 0.125F};
    const Vec2f left{0.25F, 0.5F}, right{0.75F, 0.5F};
};

TEST_F(Mtl, ReadsBlendersMetalsAlphaAndGlass) {
    for (const std::string& header : {blender, std::string("# Blender MTL File: 'None'\n"), std::string()}) {
        for (const char* statements : {"Ka 0.25 0.25 0.25\nillum 3", "Pm 0.25\nillum 3", "Ka 0.25\nillum 6"}) {
            const Material metal = material_of(blender_defaults + statements, header);
            EXPECT_TRUE(metal.kind == MaterialKind::principled && albedo_of(metal) == rust) << header << statements;
            EXPECT_EQ(metal.metallic.fixed.x, 0.25);
        }
        for (const char* statements : {"Ka 1 1 1\nd 0.5\nillum 9", "Pm 0\nd 0.5\nillum 9"}) {
            const Material ghost = material_of(blender_defaults + statements, header);
            EXPECT_TRUE(ghost.kind == MaterialKind::principled && ghost.opacity.fixed.x == 0.5) << header << statements;
            EXPECT_EQ(ghost.metallic.fixed.x, 0);
        }
        const Material glass = material_of(blender_defaults + "illum 2\nPr 0\nPm 0\nTf 1 1 1", header);
        EXPECT_TRUE(glass.kind == MaterialKind::dielectric && albedo_of(glass) == rust);
    }
    EXPECT_NEAR(material_of(blender_defaults + "Ns 250", blender).roughness.fixed.x, 0.5, 1e-6);
    write_map("a.png");
    const Material mapped = material_of(blender_defaults + "map_Ns a.png\nmap_refl a.png", blender);
    EXPECT_TRUE(mapped.roughness_texture && mapped.metallic_texture);
}

TEST_F(Mtl, KeepsClassicMirrorsGlassAndOpaqueFilters) {
    for (const std::string& header : {blender, std::string()})
        EXPECT_EQ(material_of("Ka 0.01\nKd 0.01\nKs 0.95\nillum 5", header).kind, MaterialKind::metal);
    EXPECT_EQ(material_of("Kd 0.1\nKs 0.9\nillum 3\nPm 0").kind, MaterialKind::principled);
    const Material glass = material_of("Kd 0.01\nTf 0.75 0.25 0.125\nNi 1.5\nillum 7");
    EXPECT_TRUE(glass.kind == MaterialKind::dielectric && albedo_of(glass) == rust);
    for (const char* opaque : {"illum 4\nKd 0.5\nTf 1 1 1\nNi 1", "illum 2\nKd 0.5\nNi 1.5\nd 1\nTr 0\nTf 1 1 1"})
        EXPECT_EQ(material_of(opaque).kind, MaterialKind::lambertian) << opaque;
}

TEST_F(Mtl, LaysAClearcoatAndASheenOnAnyKind) {
    // The base's `specular`, `metallic` and `transmission`.
    const std::vector<std::pair<std::string, Vec3d>> bases{
        {"Kd 0.5", {0, 0, 0}}, {"Pr 0.5", {1, 0, 0}}, {"Ks 0.9\nillum 3", {1, 1, 0}}, {"Tf 1 1 1\nillum 7", {1, 0, 1}}};
    for (const auto& [statements, base] : bases) {
        const Material m = material_of(statements + "\nPc 0.5\nPcr 0.25\nPs 0.75 0.25 0.125");
        EXPECT_EQ(m.kind, MaterialKind::principled) << statements;
        EXPECT_EQ((Vec3d{m.specular.fixed.x, m.metallic.fixed.x, m.transmission.fixed.x}), base) << statements;
        EXPECT_TRUE(m.clearcoat.fixed.x == 0.5 && m.clearcoat_roughness.fixed.x == 0.25);
        EXPECT_EQ(m.sheen.fixed.as<float>(), rust);
    }
}

TEST_F(Mtl, KeepsPartialTransmissionAndGivesGlassClearShadows) {
    for (const double share : {0.25, 0.75}) {
        const Material m = material_of(blender_defaults + fmt::format("Pm 0.5\nTf {}", share), blender);
        EXPECT_TRUE(m.kind == MaterialKind::principled && m.clear_shadows && albedo_of(m) == rust);
        EXPECT_EQ(m.transmission.fixed.x, share);
    }
    for (const char* glass : {"Tf 1 1 1\nillum 7", "d 0.5\nillum 4", "Pr 0\nTf 1 1 1"})
        EXPECT_TRUE(material_of(glass).clear_shadows) << glass;
    EXPECT_FALSE(material_of("Pr 0.5").clear_shadows);
}

TEST_F(Mtl, TakesAGreyBumpAsHeightsBesideANormalMap) {
    write_map("a.png");
    write_image(folder / "grey.png", {1, 1, {{"R", {0.5F}}, {"G", {0.5F}}, {"B", {0.5F}}}});
    const Material bumpy = material_of("bump -bm 3 grey.png");
    EXPECT_TRUE(bumpy.bump_texture && !bumpy.normal_texture);
    EXPECT_DOUBLE_EQ(bumpy.bump_height.fixed.x, 0.03);
    const Material both = material_of("norm a.png\nbump grey.png");
    EXPECT_TRUE(both.bump_texture && both.normal_texture);
}

TEST_F(Mtl, TakesOneToThreeNumbersInOptions) {
    write_map("2 a.png");
    write_map("a.png");
    const std::vector<std::tuple<std::string, Vec2f, Vec2f>> cases{{"-s 2 a.png", {2, 1}, {0, 0}},
                                                                   {"-s 2 3 a.png", {2, 3}, {0, 0}},
                                                                   {"-o -.5 -S 2 3 4 2 a.png", {2, 3}, {-0.5F, 0}},
                                                                   {"-t 0 -o 1 2 a.png # b", {1, 1}, {1, 2}},
                                                                   {"a.png -s 2 3", {2, 3}, {0, 0}}};
    for (const auto& [options, scale, offset] : cases) {
        const Texture texture = material_of("map_Kd " + options).albedo_texture;
        EXPECT_TRUE(texture && texture.scale == scale && texture.offset == offset) << options;
    }
    for (const char* options : {"-s a.png", "-s 1 0,5 a.png", "-clamp a.png", "-imfchan q a.png"})
        EXPECT_TRUE(mentions(error_from([&] { material_of(std::string("map_Kd ") + options); }), "m.mtl: line 4: -"));
}

TEST_F(Mtl, ClampsPicksChannelsAndScalesValues) {
    write_map("a.png");
    const auto map = [&](const std::string& options) {
        return material_of("map_Kd " + options + " a.png").albedo_texture;
    };
    EXPECT_EQ(color_at(map("-clamp on"), {3.25F, 0.5F}).color, (Rgb{0, 0, 1}));
    EXPECT_EQ(color_at(map("-clamp off"), {3.25F, 0.5F}).color, (Rgb{1, 0, 0}));
    EXPECT_EQ(data_at(map("-imfchan b"), right).color, Rgb::all(1));
    EXPECT_EQ(data_at(map("-mm 0.25 0.5"), left).color, (Rgb{0.75F, 0.25F, 0.25F}));
    EXPECT_NEAR(opacity_at(material_of("map_d a.png"), left), 0.2126, 1e-4);
    EXPECT_NEAR(opacity_at(material_of("map_d a.png"), right), 0.0722, 1e-4);
    write_map("a.exr");
    EXPECT_NEAR(opacity_at(material_of("map_d a.exr"), left), 0.2126, 1e-4);
    write_image(folder / "b.png", {1, 1, {{"R", {0}}, {"G", {0}}, {"B", {0}}, {"A", {0.2F}}}});
    for (const char* statements : {"map_d b.png", "map_Kd b.png\nmap_d b.png"})
        EXPECT_NEAR(opacity_at(material_of(statements), left), 0.2, 1e-4);
}

TEST_F(Mtl, TellsAHashInANameFromAComment) {
    write_map("Maps #1/map #2.png");
    folder.write("set #3.mtl",
                 "newmtl Material #25\nKd 0.25 # dark\nnewmtl Material #26 # pale\nKd 0.75\nnewmtl #f00\nKd 1\n"
                 "map_Kd MAPS #1\\Map #2.PNG #4\nnewmtl plain\nKd 0.125");
    std::string text = "mtllib set #3.mtl # all\n" + corners;
    for (const char* name : {"Material #25", "Material #26", "#f00", "plain #remark"})
        text += fmt::format("usemtl {}\nf 1 2 3\n", name);
    const LoadedScene loaded = load(text);
    EXPECT_EQ(loaded.warnings, std::vector<std::string>{});
    const std::span materials = std::span(loaded.whole.materials).subspan(loaded.whole.objects[0].material);
    const std::array<double, 4> greys{0.25, 0.75, 1, 0.125};
    ASSERT_EQ(materials.size(), greys.size());
    for (std::size_t i = 0; i < greys.size(); ++i) EXPECT_EQ(materials[i].albedo.fixed.x, greys[i]);
    EXPECT_TRUE(materials[2].albedo_texture);
}

TEST_F(Mtl, WarnsOnceOfWhatIsLeftOutOrCannotBeMeant) {
    write_map("a.png");
    write_image(folder / "black.png", {1, 1, {{"R", {0}}, {"G", {0}}, {"B", {0}}}});
    const std::vector<std::pair<std::string, std::string>> cases{
        {"map_Ks a.png\nmap_Ks a.png", "\"map_ks\" is not supported"},
        {"aniso 0.5", "aniso"},
        {"Kd spectral a.rfl", "Kd spectral"},
        {"map_Kd -t 1 1 a.png\nmap_Ke -t 2 a.png", "\"-t\""},
        {"Ps 2", "Ps above 1"},
        {"norm black.png\nbump a.png", "second normal map"},
        {"Kd 1\nPm 0.5\nTf 1 0 0", "tint of Tf"},
        {"Tf 1 0 0", "Tf is left out"},
        {"d 100", "d above 1"},
        {"Tr 1", "\"m\" is wholly invisible, since Tr is 1"},
        {"d 0", "wholly invisible, since d is 0"},
        {"map_d black.png", "wholly invisible, since map_d"},
        {"Kd 255 128 0", "write [1, 0.216, 0]"}};
    for (const auto& [statements, part] : cases) {
        const std::vector<std::string> warnings = load_material(statements).warnings;
        ASSERT_EQ(warnings.size(), 1U) << statements;
        EXPECT_TRUE(mentions(warnings[0], "m.mtl: "));
        EXPECT_TRUE(mentions(warnings[0], part));
    }
    const std::string neutral =
        "Ka 1 0 0\nmap_Ka a.png\nPs 0\nPc 0\nPcr 0.03\naniso 0.0\nanisor 0\nsharpness 60\nTr 0\n"
        "Tf 1 1 1\nmap_Kd -blendu on -cc off -t 0 0 0 a.png";
    EXPECT_EQ(load_material(blender_defaults + neutral).warnings, std::vector<std::string>{});
}

TEST_F(Mtl, RefusesColoursBeyondTheLimit) {
    for (const char* statement : {"Kd 1e16", "Ks 0 1e39 0", "Ke 1 1 2e15", "Tf 1e20"})
        EXPECT_TRUE(mentions(error_from([&] { material_of(statement); }), "is beyond the limit of 1e15"));
}

TEST(Albedo, OfBytesGetsAWarningWithTheColourMeant) {
    const auto warnings = [](std::string_view albedo, Dialect dialect) {
        return load_scene_text(scene_with(fmt::format(R"("materials": {{"m": {{"albedo": {}}}}})", albedo)), dialect)
            .warnings;
    };
    EXPECT_TRUE(mentions(warnings("[255, 128, 0]", Dialect::smear).at(0), "/materials/m/albedo: is above 1"));
    EXPECT_TRUE(mentions(warnings("[255, 128, 0]", Dialect::smear).at(0), "write [1, 0.216, 0]"));
    EXPECT_TRUE(mentions(warnings("[255, 128, 0]", Dialect::skewer).at(0), "write [1, 0.502, 0]"));
    EXPECT_TRUE(warnings("1", Dialect::smear).empty());
}

TEST_F(Mtl, ChangesTheFingerprintWhenATextureMovesToAnotherSlot) {
    const auto fingerprint = [&] { return load_material("map_Kd a.png\nmap_Ke b.png\nmap_Pr c.png").fingerprint; };
    write_map("a.png");
    std::set<std::uint64_t> seen{fingerprint()};
    for (const auto& [from, to] : {std::pair{"a.png", "b.png"}, {"b.png", "c.png"}}) {
        std::filesystem::rename(folder / from, folder / to);
        EXPECT_TRUE(seen.insert(fingerprint()).second) << to;
    }
    std::filesystem::rename(folder / "c.png", folder / "a.png");
    write_image(folder / "b.png", {1, 1, {{"R", {0}}, {"G", {1}}, {"B", {0}}}});
    for (const char* target : {"a.png", "b.png"}) {
        std::filesystem::remove(folder / "c.png");
        std::filesystem::create_symlink(target, folder / "c.png");
        EXPECT_TRUE(seen.insert(fingerprint()).second) << target;
    }
}

TEST_F(Mtl, KeepsTheFingerprintOfAWholeModelToItsBytes) {
    write_map("a.png");
    write_map("b.png");
    const std::uint64_t found = load_material("map_Ke b.png\nmap_Kd a.png\nmap_Pr ./a.png").fingerprint;
    Fingerprint expected;
    for (const char* file : {"scene.json", "model.obj", "m.mtl", "a.png", "b.png"}) expected.add(folder.read(file));
    EXPECT_EQ(found, expected.value());
}

}  // namespace
}  // namespace smear
