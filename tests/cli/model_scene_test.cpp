#include "smear/scene_file.hpp"
#include "support/gltf_scenes.hpp"
#include "support/program.hpp"

namespace smear {
namespace {

/// A grey square that takes 0.3 seconds to slide by its own width.
class ModelScene : public ProgramTest {
protected:
    ModelScene() {
        file.add_square();
        file.primitive(0)["material"] = file.add("materials", GltfFile::Json::parse(R"({"pbrMetallicRoughness":
            {"metallicFactor": 0, "baseColorFactor": [0.5, 0.5, 0.5, 1]}})"));
        add_gltf_node(file, R"({"name": "root"})");
        add_gltf_node(file, R"({"name": "card", "mesh": 0})", 0);
        file.add_channel({{"node", 1}, {"path", "translation"}}, {0, 0.3F}, "VEC3", {0, 0, 0, 2, 0, 0});
        file.json["animations"][0]["name"] = "slide";
        save();
    }

    void save() const { folder.write("models/m.GLB", file.glb()); }
    [[nodiscard]] GltfFile::Json answer(const Names& words) const {
        const ProcessResult result = run(words);
        EXPECT_EQ(result.status, 0) << result.err;
        return GltfFile::Json::parse(result.out);
    }
    /// The mean of the model's own pixels, as exposed, and their share of the picture.
    [[nodiscard]] std::pair<double, double> tone_and_share() const {
        Scene scene = load_scene(folder / "models/m.GLB").whole;
        const double gain = std::exp2(scene.settings.display.exposure_stops);
        scene.settings = {.width = 32, .height = 18, .max_samples = 8, .transparent_background = true};
        scene.objects.resize(1);
        const Image image = render_scene(scene);
        return {gain * mean_of(image) / mean_of(image, "A"), mean_of(image, "A")};
    }

    GltfFile file;
};

TEST_F(ModelScene, HasTheModelsOwnFiguresAndFramesThatCoverIt) {
    const GltfFile::Json found = answer({"check", "models/m.GLB", "--json"});
    EXPECT_EQ(found["frames"], 8);
    EXPECT_EQ(found["triangles"], 2);
    EXPECT_EQ(found["area"], 4);
    EXPECT_EQ(found["bounds"].dump(), "[[-1,-1,0],[1,1,0]]");
    EXPECT_EQ(found["animations"].dump(), R"(["slide"])");
    EXPECT_EQ(answer({"check", "models/m.GLB", "--json", "--fps", "30"})["frames"], 9);
    EXPECT_EQ(answer({"check", "models/m.GLB", "--json", "--set", "/graph/0/speed=0.1"})["frames"], 72);
    EXPECT_EQ(answer({"check", "m.obj", "--json"})["frames"], 1);
    EXPECT_EQ(SceneFile(folder / "models/m.GLB").pose("card", 1)[0][3], 2);
}

TEST_F(ModelScene, LooksAlikeAtAnySizePlaceAndStrengthOfItsOwnLight) {
    const auto [tone, share] = tone_and_share();
    EXPECT_TRUE(tone > 0.25 && tone < 0.7) << tone;
    EXPECT_GT(share, 0.15);
    for (const double size : {1e-5, 1e5}) {
        file.json["nodes"][0]["scale"] = {size, size, size};
        file.json["nodes"][0]["translation"] = {size * 900, size * -50, 0};
        save();
        EXPECT_NEAR(tone_and_share().first, tone, 0.02);
        EXPECT_NEAR(tone_and_share().second, share, 0.01);
    }
    add_gltf_light(file, R"({"type": "point"})", R"({"translation": [1, 0, 4]})", 0);
    for (const double candela : {1e6, 1e15}) {
        file.json["extensions"]["KHR_lights_punctual"]["lights"][0]["intensity"] = candela;
        save();
        EXPECT_NEAR(tone_and_share().first, 0.22, 0.05);
        EXPECT_FALSE(load_scene(folder / "models/m.GLB").whole.environment.sun);
    }
}

TEST_F(ModelScene, FitsThePictureThatIsAskedFor) {
    for (const Names& size :
         {Names{"--size", "12x32"}, Names{"--set", R"(/render/image={"width": 12, "height": 32})"}}) {
        output({"render", "models/m.GLB", "--frame", "0", "--spp", "1", "--passes", "depth", "-o", "a.exr", size[0],
                size[1], "--set", "/graph/1/present=false"});
        const Image picture = image("a.exr");
        EXPECT_LT(std::ranges::min(values_of(picture, "Z")), 100);
        for (int y = 0; y < 32; ++y) EXPECT_GT(pixel_of(picture, 0, y, "Z"), 100);
    }
}

TEST_F(ModelScene, TurnsAboutItsMiddleUnderACameraThatStays) {
    file.add("cameras",
             GltfFile::Json::parse(
                 R"({"type": "orthographic", "orthographic": {"xmag": 2, "ymag": 2, "znear": 0, "zfar": 9}})"));
    add_gltf_node(file, R"({"name": "eye", "camera": 0, "translation": [0, 0, 5]})");
    save();
    const GltfFile::Json found = answer({"check", "models/m.GLB", "--json", "--turntable", "1.2", "--fps", "10"});
    EXPECT_EQ(found["frames"], 12);
    EXPECT_EQ(found["cameras"].dump(), R"(["eye"])");
    const GltfFile::Json half =
        answer({"pose", "models/m.GLB", "--turntable", "1.2", "--node", "root", "--time", "0.6"});
    EXPECT_NEAR(half[0]["matrix"][0][0], -1, 1e-9);
    EXPECT_NEAR(half[0]["matrix"][0][3], 2, 0.1);
    const GltfFile::Json camera =
        answer({"pose", "models/m.GLB", "--turntable", "1.2", "--camera", "--time", "0.6"})[0];
    EXPECT_EQ(camera["look_from"].dump(), "[0,0,5]");
    EXPECT_EQ(camera["ortho_height"], 4);
}

TEST_F(ModelScene, IsWrittenOutByInitToTheSamePixels) {
    folder.write("models/a \"b\".obj", read_file(folder / "m.obj"));
    for (const std::string model : {"models/m.GLB", "models/a \"b\".obj"}) {
        std::filesystem::remove(folder / "shots/a.json");
        output({"init", "shots/a.json", "--from", model, "--turntable", "1"});
        EXPECT_TRUE(mentions(read_file(folder / "shots/a.json"), R"("file": "../models/)"));
        output({"render", "shots/a.json", "--frame", "3", "--crop", "380,220,12,12", "--denoise=off", "-o", "a.exr"});
        output({"render", model, "--turntable", "1", "--frame", "3", "--crop", "380,220,12,12", "--denoise=off", "-o",
                "b.exr"});
        EXPECT_TRUE(same_pixels(image("a.exr"), image("b.exr")));
    }
}

TEST_F(ModelScene, RefusesWhatIsNoModelByName) {
    folder.write("a.fbx", std::string("Kaydara FBX Binary  \0\x1A", 22));
    folder.write("a.stl", "solid a\nfacet normal 0 0 1\n");
    folder.write("empty.obj", "v 0 0 0\n");
    folder.write("cut.glb", file.glb().substr(0, 40));
    folder.write("gltf.json", file.gltf());
    for (const auto& [words, message] : std::vector<std::pair<Names, std::string>>{
             {{"render", "a.fbx"}, "a.fbx: FBX files are not supported as a model; only Wavefront OBJ (.obj), glTF"},
             {{"init", "a.json", "--from", "a.stl"}, "STL files are not supported"},
             {{"init", "new.glb"}, "--from MODEL"},
             {{"check", "empty.obj"}, "empty.obj: there is nothing to render"},
             {{"check", "cut.glb"}, "error: cut.glb: "},
             {{"check", "gltf.json"}, "name it .glb or .gltf"},
             {{"check", "s.json", "--fps", "30"}, "are for a model"},
             {{"check", "m.obj", "--turntable", "0"}, "--turntable: must be at least"},
             {{"check", "m.obj", "--turntable", "1e9"}, "beyond the limit"}})
        EXPECT_TRUE(mentions(output(words, 2), message));
    EXPECT_FALSE(std::filesystem::exists(folder / "a.json"));
}

TEST_F(ModelScene, NeverWritesOverItsOwnTextureUnasked) {
    output({"render", "m.obj", "--size", "4x4", "--spp", "1"});
    const std::string texture = read_file(folder / "m.png");
    folder.write("m.mtl", "newmtl a\nmap_Kd m.png\n");
    folder.write("m.obj", "mtllib m.mtl\nusemtl a\n" + read_file(folder / "m.obj"));
    EXPECT_TRUE(mentions(output({"render", "m.obj", "--size", "4x4"}, 2), "m.png: is one of the model's textures"));
    EXPECT_EQ(read_file(folder / "m.png"), texture);
}

TEST_F(ModelScene, HandsItsOptionsOnToAFarm) {
    std::filesystem::permissions(folder.write("bin/scontrol", "#!/bin/sh\n"), std::filesystem::perms::owner_all);
    const ProcessResult result =
        shell("PATH=$PWD/bin:$PATH smear farm m.obj --turntable 1 --fps 5 -o 'f.##.png' --dry-run");
    EXPECT_TRUE(mentions(result.out, "--fps=5") && mentions(result.out, "--turntable=1")) << result.err;
}

}  // namespace
}  // namespace smear
