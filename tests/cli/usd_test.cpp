#include "support/stages.hpp"

namespace smear {
namespace {

using UsdShot = StageTest;

std::size_t count_in(std::string_view text, std::string_view part) { return split(text, part).size() - 1; }

TEST_F(UsdShot, HasItsOwnCameraFramesAndSize) {
    write_stage(
        usd_card + R"(}
        def Scope "Other" { def Camera "Main" {} }
        def Camera "Main" { float focalLength = 20; float horizontalAperture = 40; float verticalAperture = 10
            double shutter:open = -0.25; double shutter:close = 0.25; float fStop = 4; float focusDistance = 3
            double3 xformOp:translate = (0, 0, 3); uniform token[] xformOpOrder = ["xformOp:translate"] }
        def DomeLight "Sky" {}
        def RenderSettings "Settings" { rel camera = </Main>; uniform int2 resolution = (16, 16) })",
        "metersPerUnit = 1\nstartTimeCode = 101\nendTimeCode = 103\ntimeCodesPerSecond = 25\nframesPerSecond = 25\n"
        "renderSettingsPrimPath = \"/Settings\"");
    const Scene scene = load_scene(folder / "s.usda").whole;
    EXPECT_EQ(scene.timeline, (Timeline{true, {}, 4.04, 25, 101, 3, 180, ShutterPosition::center}));
    EXPECT_EQ(scene.settings.width, 16);
    EXPECT_FALSE(scene.settings.display.background);
    const CameraState camera = scene.rig->camera(4.04);
    EXPECT_TRUE(is_near(camera.look_from, {0, 0, 3}));
    EXPECT_NEAR(camera.vfov, 90, 1e-6);
    EXPECT_NEAR(camera.aperture_radius, 0.25, 1e-6);
    EXPECT_EQ(camera.focus_distance, 3);
}

TEST_F(UsdShot, GetsTheStudioAndReadsAPackage) {
    write_stage(usd_card + R"(rel material:binding = </M> }
        def Material "M" { token outputs:surface.connect = </M/S.outputs:surface>
            def Shader "S" { uniform token info:id = "UsdPreviewSurface"; token outputs:surface
                color3f inputs:diffuseColor.connect = </M/T.outputs:rgb> }
            def Shader "T" { uniform token info:id = "UsdUVTexture"; float3 outputs:rgb; asset inputs:file = @maps/a.png@ } })");
    folder.write("maps/a.png", read_file(SMEAR_SOURCE_DIR "/assets/tiles.png"));
    ASSERT_EQ(shell(shell_quote(find_helper_program("usd/bin/python")->string()) +
                    R"sh( -c "from pxr import UsdUtils; UsdUtils.CreateNewUsdzPackage('s.usda', 's.usdz')")sh")
                  .status,
              0);
    for (const std::string name : {"s.usda", "s.usdz"}) {
        Names words{"render", name, "--size=16x16", "--spp=2", "-o", name + ".exr"};
        EXPECT_FALSE(mentions(output(words), "a.png"));
        std::filesystem::remove_all(folder / "maps");
    }
    EXPECT_TRUE(same_pixels(image("s.usda.exr"), image("s.usdz.exr")));
    EXPECT_GT(pixel_of(image("s.usdz.exr"), 8, 8), 0.05);
}

TEST_F(UsdShot, NamesEachFaultOnce) {
    std::string prims = usd_card + R"(rel material:binding = </M> }
        def Material "M" { token outputs:surface.connect = </M/S.outputs:surface>
            def Shader "S" { uniform token info:id = "UsdPreviewSurface"; token outputs:surface
                color3f inputs:diffuseColor.connect = </M/T.outputs:rgb>; float inputs:roughness.connect = </M/T.outputs:r>
                float inputs:metallic.connect = </M/Odd.outputs:result> }
            def Shader "Odd" { uniform token info:id = "PxrDirt"; float outputs:result }
            def Shader "T" { uniform token info:id = "UsdUVTexture"; float3 outputs:rgb; float outputs:r; asset inputs:file = @lost.png@ } }
        def Mesh "Torn" { point3f[] points = [(0, 0, 0)]; int[] faceVertexCounts = [3]; int[] faceVertexIndices = [0, 1, 2] }
    )";
    for (const char* name : {"A", "B"})
        prims +=
            fmt::format("def \"Ref{0}\" (references = @gone.usda@) {{}}\ndef NurbsPatch \"Patch{0}\" {{}}\n", name);
    write_stage(prims);
    const std::string said = output({"check", "s.usda"});
    for (const char* part : {"gone.usda", "lost.png", "/Patch", "/M/Odd", "/Torn"})
        EXPECT_EQ(count_in(said, part), 1U) << part << said;

    folder.write("bad.usda", "#usda 1.0\ndef Mesh {");
    EXPECT_TRUE(mentions(output({"check", "bad.usda"}, 2), "bad.usda:2"));
    folder.write("python", "#!/bin/sh\nexec /usr/bin/python3 -S \"$@\"\n");
    const ProcessResult lacking = shell("chmod +x python; SMEAR_USD=./python smear check s.usda");
    EXPECT_EQ(lacking.status, 2);
    EXPECT_TRUE(mentions(lacking.err, {"s.usda", "pip install usd-core"}));
}

TEST_F(UsdShot, ReadsNoLayerOutsideItsFolderUnlessAllowed) {
    write_stage(usd_card + "}", "", "assets/card.usda");
    write_stage("def \"Prop\" (references = @../assets/card.usda@</Card>) {}", "", "shot/s.usda");
    EXPECT_TRUE(mentions(output({"check", "shot/s.usda"}, 2), {"card.usda", "--allow-files"}));
    output({"check", "shot/s.usda", "--allow-files=assets"});
}

TEST_F(UsdShot, IsResumedUntilALayerChanges) {
    const std::string metadata = "startTimeCode = 0\nendTimeCode = 1\nsubLayers = [@below.usda@]";
    write_stage("", metadata);
    const auto renders_again = [&](const char* radius) {
        write_stage(fmt::format("def Sphere \"Ball\" {{ double radius = {} }}\ndef Cube \"Box\" {{}}", radius), "",
                    "below.usda");
        std::error_code missing;
        const auto before = last_write_time(folder / "f.0001.exr", missing);
        output({"render", "s.usda", "--size=8x8", "--spp=1", "--resume", "-o", "f.####.exr"});
        return last_write_time(folder / "f.0001.exr") != before;
    };
    EXPECT_TRUE(renders_again("1.2"));
    EXPECT_FALSE(renders_again("1.2"));
    EXPECT_TRUE(renders_again("1.3"));
}

TEST_F(UsdShot, IsReadAgainOnlyAfterAChange) {
    write_stage("def \"Prop\" (references = @later.usda@</Card>) {}\ndef Sphere \"Ball\" {}");
    Assets assets;
    const auto objects = [&] {
        assets.begin_again();
        return load_scene(folder / "s.usda", std::nullopt, {}, {.auto_exposure = false}, assets).whole.objects.size();
    };
    const std::size_t before = objects();
    EXPECT_TRUE(assets.versions().changed().empty());
    write_stage(usd_card + "}", "", "later.usda");
    EXPECT_FALSE(assets.versions().changed().empty());
    EXPECT_EQ(objects(), before + 1);
    EXPECT_TRUE(assets.versions().changed().empty());
}

}  // namespace
}  // namespace smear
