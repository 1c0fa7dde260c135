#include "formats/obj_elements.hpp"
#include "inspect/scene_stats.hpp"
#include "smear/image_file.hpp"
#include "support/messages.hpp"
#include "support/models.hpp"
#include "support/near.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

using Obj = ModelTest;

TEST_F(Obj, HasTheRightTrianglesHoweverItIsWritten) {
    const std::vector<std::tuple<std::string, std::uint64_t, double>> cases{
        {"\xEF\xBB\xBFv 0 0 0\r\nv 3 0 0\r\n\r\nv 0 2 0\r\nf 1 2 3\r\n", 1, 3},
        {"v 0 0 0\rV\t+3. 0 0 1 0.5 0.5\r  v -.0 2E+00 0 # top\rF 1// 2// 3//", 1, 3},
        {"v 0 0 \\\r\n 0\nv 3 0 0\nv 0 2 0\nf 1 \\\n2 \\ \n3", 1, 3},
        {corners + "f -3 -2 -1\nv 0 0 4\nf 1 -3 -1", 2, 9},
        {"f 1 2 3\n" + corners, 1, 3},
        {corners + "v 6 0 0\nf 1 2 3\nf 1 2 4\nf 1 1 2\nf 1 2\nl 1 2\nf", 1, 3},
        {"v 0 0 0\nv 6 2 0\nv 0 4 0\nv 5 2 0\nf 1 2 3 4", 2, 2},
        {"v 20000 5 20000\nv 20000 5 20003\nv 20001 5 20003\nv 20001 5 20001\nv 20003 5 20001\nv 20003 5 20000\nf 1 2 "
         "3 4 5 6",
         4, 5}};
    for (const auto& [text, triangles, area] : cases) {
        const SceneStats survey = scene_stats(load(text).whole);
        EXPECT_EQ(survey.triangles, triangles) << text;
        EXPECT_NEAR(survey.area, area, 1e-6) << text;
    }
}

TEST_F(Obj, HasTheNearestDoubleToEachNumberHoweverItIsSpelt) {
    Random random(7);
    std::string text;
    std::vector<double> expected;
    // Enough lines for several batches.
    for (int line = 0; line < 12000; ++line) {
        const double value = (random.unit() - 0.5) * std::pow(10.0, line % 13 - 4);
        const std::array<std::string, 3> words{fmt::format("{:.{}f}", value, line % 17), fmt::format("{}", value),
                                               fmt::format("{:+.{}e}", value, line % 9)};
        text += fmt::format("vn 0 0 1\nv {} {} {}\nf -1/ 1// 2//-1\n", words[0], words[1], words[2]);
        for (const std::string& word : words) expected.push_back(std::strtod(word.c_str(), nullptr));
    }
    const ObjElements obj = parse_obj_elements(text, "m.obj", {});
    ASSERT_EQ(obj.positions.size() * 3, expected.size());
    ASSERT_EQ(obj.corners.size(), expected.size());
    const std::array<ObjCorner, 3> face{{{-1, 0, 0}, {1, 0, 0}, {2, 0, -1}}};
    for (std::size_t i = 0; i < expected.size(); ++i) {
        ASSERT_EQ(obj.positions[i / 3][static_cast<int>(i % 3)], expected[i]) << i;
        ASSERT_EQ(obj.corners[i], face[i % 3]) << i;
    }
}

TEST_F(Obj, RefusesWhatWouldBeMisread) {
    const std::vector<std::pair<std::string, std::string>> cases{
        {"v 0 0 0\nv 2,5 0 0", "line 2: vertex 2: \"2,5\" has a comma"},
        {"v 0 0 0\n\nv 0 NaN 0", "line 3: vertex 2: \"NaN\" is not a finite number"},
        {"vn 1.#INF 0 0", "line 1: normal 1"},
        {"v 1 2", "line 1: vertex 1 needs 3 numbers"},
        {"v 1e30 0 0", "line 1: vertex 1 is beyond the limit of 1e15"},
        {corners + "f 1 2 4", "line 4: vertex index 4 is out of range"},
        {corners + "f 1 2 -4", "line 4: vertex index -4"},
        {corners + "f 0 1 2", "line 4: vertex index 0"},
        {corners + "f 1/1 2/1 3/1", "line 4: texture coordinate index 1"},
        {corners + "f 1 2 4294967299", "line 4: \"4294967299\" is not an index"},
        {std::string("\xFF\xFEv\0 \0", 6) + corners, "not plain text"}};
    for (const auto& entry : cases)
        EXPECT_TRUE(mentions(error_from([&] { load(entry.first); }), "model.obj: " + entry.second));
}

TEST_F(Obj, TakesVertexNormalsThenSmoothingGroupsThenFlat) {
    const Scene scene =
        load(corners + "v 0 0 1\nvn 0 0 5\ns 1\nf 1 2 3\nf 1 3 4\nf 1//1 4//1 2//1\ns off\nf 2 4 3").whole;
    const Mesh& mesh = *std::get<MeshPointer>(scene.objects[0].shape);
    EXPECT_TRUE(is_near(mesh.normals[mesh.normal_corners[0][0]], {sqrt(0.5), 0, sqrt(0.5)}, 1e-6));
    EXPECT_TRUE(is_near(mesh.normals[mesh.normal_corners[2][0]], {0, 0, 1}));
    EXPECT_EQ(mesh.normal_corners[3][0], no_index);
}

TEST_F(Obj, FindsLibrariesAndLeavesOtherFacesGrey) {
    folder.write("sub/My Paints.mtl", "\xEF\xBB\xBFnewmtl deep red \r\nKD 1 0 0\r\n");
    folder.write("second.mtl", "newmtl blue\nKd 0 0 1\n");
    const LoadedScene loaded = load("mtllib sub\\my paints.mtl\nmtllib gone.mtl second.mtl\n" + corners +
                                    "f 1 2 3\nusemtl deep red\nf 1 2 3\nusemtl blue\nf 1 2 3");
    const Object& object = loaded.whole.objects[0];
    const auto albedo = [&](int face) {
        return loaded.whole.materials[object.material + std::get<MeshPointer>(object.shape)->material_slots[face]]
            .albedo.fixed.as<float>();
    };
    EXPECT_TRUE(albedo(0) == Rgb::all(0.5F) && albedo(1) == (Rgb{1, 0, 0}) && albedo(2) == (Rgb{0, 0, 1}));
    ASSERT_EQ(loaded.warnings.size(), 1U);
    EXPECT_TRUE(mentions(loaded.warnings[0], "gone.mtl is missing"));
}

TEST_F(Obj, MapsMaterialsAsDocumented) {
    EXPECT_EQ(material_of("Kd 0.2\nKs 0 0 0\nNs 50").kind, MaterialKind::lambertian);
    EXPECT_EQ(material_of("Kd 0.2").albedo.fixed.as<float>(), Rgb::all(0.2F));
    EXPECT_EQ(material_of("Pm 0").kind, MaterialKind::principled);
    EXPECT_NEAR(material_of("Ks 1 1 1\nNs 30").roughness.fixed.x, 0.5, 1e-6);
    EXPECT_EQ(material_of("Pr 0\nNs 30").roughness.fixed.x, 0);
    const Material metal = material_of("illum 3\nKd 0.1 0.1 0.1\nKs 1 0.5 0.25"),
                   glass = material_of("illum 7\nd 0.1\nNi 1.25");
    EXPECT_TRUE(metal.kind == MaterialKind::metal && metal.albedo.fixed.as<float>() == (Rgb{1, 0.5F, 0.25F}));
    EXPECT_TRUE(glass.kind == MaterialKind::dielectric && glass.ior.fixed.x == 1.25F && glass.opacity.fixed.x == 1);
    for (const char* statements : {"d 0.25\nTr 0.1", "Tr 0.1\nd 0.25", "Tr 0.75"})
        EXPECT_EQ(material_of(statements).opacity.fixed.x, 0.25F);
    EXPECT_TRUE(mentions(error_from([&] { material_of("Kd 0,5 0 0"); }), "m.mtl: line 4: Kd"));
}

TEST_F(Obj, TakesTextureOptionsAndWarnsOnceOfAMissingTexture) {
    write_image(folder / "maps/a b.png", {1, 1, {{"R", {0.2F}}, {"G", {0.2F}}, {"B", {1}}}});
    const Material material = material_of("map_Kd -s 2 3 1 -o 0.5 0 0 maps\\a b.png\nmap_Bump -bm 0.5 maps/a b.png");
    EXPECT_TRUE(material.albedo_texture.scale == (Vec2f{2, 3}) && material.albedo_texture.offset.x == 0.5F);
    EXPECT_TRUE(material.normal_texture && material.normal_strength == 0.5F);
    folder.write("m.mtl", "newmtl a\nmap_Kd gone.png\nnewmtl b\nmap_Ke gone.png");
    const LoadedScene loaded = load("mtllib m.mtl\n" + corners + "usemtl a\nf 1 2 3\nusemtl b\nf 1 2 3");
    ASSERT_EQ(loaded.warnings.size(), 1U);
    EXPECT_TRUE(mentions(loaded.warnings[0], "gone.png is missing"));
}

TEST_F(Obj, KeepsItsShapeFarFromTheOrigin) {
    Random random(3);
    for (int trial = 0; trial < 20; ++trial) {
        // An L of area 0.05 that is 0.3 wide, and a line that is straight only in decimals.
        const Vec3d place = random.point(1e7);
        std::string text;
        for (const auto& [x, y] : {std::pair{0, 0}, {3, 0}, {3, 1}, {1, 1}, {1, 3}, {0, 3}, {2, 2}})
            text += fmt::format("v {:.7f} {:.7f} {:.7f}\n", std::round(place.x) + x * 0.1,
                                std::round(place.y) + y * 0.1, place.z);
        text += "f 3 4 5 6 1 2\nf 1 4 7\n";
        const SceneStats survey = scene_stats(load(text).whole);
        EXPECT_EQ(survey.triangles, 4U);
        EXPECT_NEAR(survey.area, 0.05, 1e-6);
        EXPECT_NEAR(scene_stats(load(text, true).whole).area, 0.05 * square(2 / 0.3), 1e-5);
    }
}

TEST_F(Obj, ShowsASmallFaceInMapCoordinates) {
    folder.write("m.mtl", "newmtl m\nKd 0\nKe 1\n");
    folder.write(
        "far.obj",
        "mtllib m.mtl\nusemtl m\nv 4999999.8 -1 0\nv 5000000.2 -1 0\nv 5000000.2 1 0\nv 4999999.8 1 0\nf 1 2 3 4");
    const std::string json = fmt::format(
        R"({{"camera": {{"look_from": [5e6, 0, 1], "look_at": [5e6, 0, 0], "vfov": 90}}, {},
        "graph": [{{"type": "obj", "file": "far.obj", "auto_fit": false}}]}})",
        render_block(10, 4));
    EXPECT_NEAR(mean_of(render_scene(load_scene(folder.write("far.json", json)).whole)), 0.2, 0.005);
}

TEST_F(Obj, ShadesWithVertexColours) {
    const auto card = [](std::string_view left, std::string_view right) {
        return fmt::format("v -1 -1 0 {0}\nv 1 -1 0 {1}\nv 1 1 0 {1}\nv -1 1 0 {0}\nf -4 -3 -2 -1\n", left, right);
    };
    const Image ramp = picture_of(card("1 0 0", "0 0 1"));
    EXPECT_NEAR(pixel_of(ramp, 0, 1), 0.875, 0.03);
    EXPECT_NEAR(pixel_of(ramp, 0, 1, "B"), 0.125, 0.03);
    EXPECT_EQ(mean_of(ramp, "G"), 0);
    // sRGB's 0.5 is 0.214, and its code 128 is 0.216.
    EXPECT_NEAR(mean_of(picture_of(card("0.5 0 0 1", "0.5 0 0 1"))), 0.214, 0.01);
    EXPECT_NEAR(mean_of(picture_of(card("128 0 0", "128 0 0"))), 0.216, 0.01);
    folder.write("m.mtl", "newmtl m\nKd 0.25");
    EXPECT_NEAR(mean_of(picture_of("mtllib m.mtl\nusemtl m\n" + card("1 0 0", "1 0 0"))), 0.25, 0.01);
    EXPECT_NEAR(mean_of(picture_of("v 5 0 0 1 0 0\nv 6 0 0 1 0 0\nv 5 1 0 1 0 0\nf 1 2 3\n" + card("", "")), "G"), 0.5,
                0.02);
}

TEST_F(Obj, WarnsOnceOfWhatIsNotAFace) {
    const LoadedScene loaded = load(corners + "o a\ng b\nf 1 2 3\nl 1 2\nl 2 3\nsurf 0 1 0 1 1 2 3\n");
    ASSERT_EQ(loaded.warnings.size(), 2U);
    EXPECT_TRUE(mentions(loaded.warnings[0], "model.obj: line 7: lines (l) are left out"));
    EXPECT_TRUE(mentions(loaded.warnings[1], "\"surf\" is left out"));
}

TEST_F(Obj, RefusesOtherFormatsByName) {
    const std::vector<std::tuple<std::string, std::string, std::string>> cases{
        {"STL", "a.STL", "solid a\nfacet normal 0 0 1\nouter loop\nvertex 0 0 0\n"},
        {"STL", "a.stl", std::string(80, ' ') + '\1' + std::string(52, '\0') + '\1'},
        {"PLY", "a.ply", "ply\r\nformat ascii 1.0\r\n"},
        {"FBX", "a.fbx", std::string("Kaydara FBX Binary  \0\x1A", 22)},
        {"FBX", "a.fbx", "; FBX 7.4.0 project file\n"},
        {"Blender", "a.blend", "BLENDER-v304"},
        {"COLLADA", "a.dae", "<?xml version=\"1.0\"?>\n<COLLADA>"}};
    for (const auto& entry : cases) {
        const std::string message = std::get<0>(entry) + " files are not supported as a model; only Wavefront OBJ";
        EXPECT_TRUE(mentions(error_from([&] { load(std::get<2>(entry)); }), "model.obj: " + message));
        EXPECT_TRUE(mentions(error_from([&] { load("?", false, std::get<1>(entry)); }), message));
    }
    for (const char* gltf : {"\xEF\xBB\xBF{\n \"asset\": {}}", "glTF\2"})
        EXPECT_TRUE(mentions(error_from([&] { load(gltf); }), R"(place it with "type": "gltf")"));
    EXPECT_TRUE(mentions(error_from([&] { load("#usda 1.0\n"); }), R"(place it with "type": "usd")"));
    EXPECT_EQ(scene_stats(load(corners + "f 1 2 3", false, "misnamed.stl").whole).triangles, 1U);
}

}  // namespace
}  // namespace smear
