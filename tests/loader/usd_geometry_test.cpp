#include "support/stages.hpp"

namespace smear {
namespace {

using UsdGeometry = StageTest;

TEST_F(UsdGeometry, InterpolatesEachOpByItself) {
    write_stage(R"(
        def Xform "Spun" {
            double3 xformOp:translate:pivot = (1, 0, 0)
            float3 xformOp:rotateXYZ.timeSamples = {0: (90, 0, 0), 1: (90, 0, 720)}
            uniform token[] xformOpOrder = ["xformOp:translate:pivot", "xformOp:rotateXYZ", "!invert!xformOp:translate:pivot"]
        }
        def Xform "Squashed" {
            float3 xformOp:scale.timeSamples = {0: (1, 1, 1), 1: (3, 1, 1)}
            uniform token[] xformOpOrder = ["xformOp:scale"]
            def Xform "Sheared" {
                matrix4d xformOp:transform.timeSamples = {
                    0: ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)),
                    1: ((0, 1, 0, 0), (-1, 0, 0, 0), (0, 0, 1, 0), (0, 0, 2, 1))}
                uniform token[] xformOpOrder = ["xformOp:transform"]
            }
            def Xform "Free" {
                quatf xformOp:orient.timeSamples = {0: (1, 0, 0, 0), 1: (0.70710678, 0, 0.70710678, 0)}
                uniform token[] xformOpOrder = ["!resetXformStack!", "xformOp:orient"]
            }
        })");
    const LoadedScene loaded = place();
    for (const double time : {0.1, 0.3, 0.8}) {
        const double turn = radians(720 * time), quarter = radians(90 * time);
        EXPECT_TRUE(is_near(point_of(loaded, "Spun", time, {2, 1, 0}), {1 + std::cos(turn), std::sin(turn), 1}, 1e-6));
        EXPECT_TRUE(is_near(point_of(loaded, "Sheared", time, {1, 0, 0}),
                            {(1 + 2 * time) * std::cos(quarter), std::sin(quarter), 2 * time}, 1e-6));
        EXPECT_TRUE(
            is_near(point_of(loaded, "Free", time, {1, 0, 0}), {std::cos(quarter), 0, -std::sin(quarter)}, 1e-6));
    }
}

TEST_F(UsdGeometry, HasYUpMetresAndSeconds) {
    write_stage(R"(def Cube "Box" {
            double size = 20
            double3 xformOp:translate.timeSamples = {0: (0, 0, 0), 60: (100, 200, 300)}
            uniform token[] xformOpOrder = ["xformOp:translate"]
        })",
                "upAxis = \"Z\"\ntimeCodesPerSecond = 30");
    EXPECT_TRUE(is_near(bounds_of_scene(place(), 2).high, {1.1, 3.1, -1.9}, 1e-5));
    EXPECT_TRUE(is_near(bounds_of_scene(place(R"("speed": 2, "auto_fit": true)"), 1).high, {11, 31, -19}, 1e-4));
}

TEST_F(UsdGeometry, FollowsVariantsPayloadsAndPurposes) {
    write_stage("def Sphere \"Ball\" {}", "defaultPrim = \"Ball\"", "ball.usda");
    write_stage(R"(
        def Xform "Set" (variants = { string size = "small" }; prepend variantSets = "size") {
            def "Ball" (prepend payload = @ball.usda@) {}
            variantSet "size" = {
                "small" { over "Ball" { double radius = 2 } }
                "large" { over "Ball" { double radius = 3 } }
            }
        }
        def Scope "Stand" { token purpose = "proxy"; def Cube "In" { double size = 10 } }
        def Scope "Hidden" { token visibility = "invisible"; def Cube "Away" { double size = 50 } }
        class Cube "Abstract" { double size = 60 }
        def Cube "Late" { double size = 40; token visibility.timeSamples = {0: "invisible", 1: "inherited"} })");
    const auto reach = [&](std::string_view keys, double time = 0) {
        return bounds_of_scene(place(keys), time).high.x;
    };
    EXPECT_NEAR(reach(""), 2, 1e-5);
    EXPECT_NEAR(reach("", 1.5), 20, 1e-5);
    EXPECT_NEAR(reach(R"("prim": "/Set", "variants": {"/Set": {"size": "large"}})", 1.5), 3, 1e-5);
    EXPECT_NEAR(reach(R"("purposes": ["default", "Proxy"])"), 5, 1e-5);
    EXPECT_TRUE(mentions(error_from([&] { place(R"("variants": {"/Set": {"size": "huge"}})"); }),
                         {"s.usda", "huge", "large, small"}));
}

TEST_F(UsdGeometry, KeepsInstancesAsInstances) {
    write_stage("class \"Part\" {" + usd_card + R"(} }
        def "A" (instanceable = true; references = </Part>) {}
        def Xform "B" (instanceable = true; references = </Part>) {
            double3 xformOp:translate = (0, 0, -4)
            uniform token[] xformOpOrder = ["xformOp:translate"]
        }
        def PointInstancer "Crowd" {
            rel prototypes = [</Crowd/Kinds/Ball>, </Crowd/Kinds/Card>]
            int[] protoIndices = [0, 1, 0]
            int64[] invisibleIds = [2]
            point3f[] positions = [(-5, 0, 0), (5, 0, 0), (0, 99, 0)]
            float3[] scales = [(2, 2, 2), (3, 1, 1), (1, 1, 1)]
            quath[] orientations = [(1, 0, 0, 0), (0.7071, 0, 0, 0.7071), (1, 0, 0, 0)]
            over "Kinds" { def Sphere "Ball" {}
                def "Card" (references = </Part/Card>) {} }
        })");
    const LoadedScene loaded = place();
    ASSERT_EQ(loaded.whole.objects.size(), 4U);
    for (const std::size_t i : {1, 3})
        EXPECT_EQ(std::get<MeshPointer>(loaded.whole.objects[i].shape),
                  std::get<MeshPointer>(loaded.whole.objects[0].shape));
    EXPECT_TRUE(is_near(point_of(loaded, "B/Card", 0), {0, 0, -4}));
    EXPECT_TRUE(is_near(bounds_of_scene(loaded).low, {-7, -3, -4}, 1e-4));
    EXPECT_TRUE(is_near(bounds_of_scene(loaded).high, {6, 3, 2}, 1e-4));
}

TEST_F(UsdGeometry, CarriesPointsAlongTheirVelocities) {
    const std::string rates = "metersPerUnit = 1\ntimeCodesPerSecond = 10\nframesPerSecond = 10";
    // The second sample has other points, so only the velocities can tell how the first moves.
    write_stage(R"(def Points "Spray" {
            point3f[] points.timeSamples = {1: [(0, 0, 0)], 2: [(5, 0, 0), (6, 0, 0)]}
            vector3f[] velocities.timeSamples = {1: [(20, 0, 0)], 2: [(0, 0, 0), (0, 40, 0)]}
            vector3f[] accelerations.timeSamples = {1: [(0, 0, 800)], 2: []}
            float[] widths = [2]
        })",
                rates);
    const LoadedScene spray = place();
    EXPECT_TRUE(is_near(bounds_of_scene(spray, 0.125).center(), {0.5, 0, 0.25}, 1e-3));
    EXPECT_TRUE(is_near(bounds_of_scene(spray, 0.075).center(), {-0.5, 0, 0.25}, 1e-3));
    EXPECT_TRUE(is_near(bounds_of_scene(spray, 0.3).high, {7, 5, 1}, 1e-3));
    write_stage(R"(def PointInstancer "Tops" {
            rel prototypes = </Tops/Arm>
            int[] protoIndices = [0]
            point3f[] positions.timeSamples = {0: [(0, 0, 0)]}
            quath[] orientations.timeSamples = {0: [(1, 0, 0, 0)]}
            vector3f[] velocities.timeSamples = {0: [(0, 0, 10)]}
            vector3f[] angularVelocities.timeSamples = {0: [(0, 0, 9000)]}
            def Sphere "Arm" {
                double3 xformOp:translate = (2, 0, 0)
                uniform token[] xformOpOrder = ["xformOp:translate"]
            }
        })",
                rates);
    EXPECT_TRUE(is_near(bounds_of_scene(place(), 0.03).center(), {0, -2, 0.3}, 1e-3));
}

TEST_F(UsdGeometry, BlursAMeshBetweenItsSamples) {
    std::string card = usd_card;
    card +=
        "point3f[] points.timeSamples = {0: [(-1, -1, 0), (0, -1, 0), (0, 1, 0), (-1, 1, 0)], 1: [(-1, -1, 0), (1, -1, "
        "0), (1, 1, 0), (-1, 1, 0)]} }";
    write_stage(card);
    const std::string members =
        flat_camera + R"(, "shutter_close": 1}, )" + render_block(8, 64, R"("transparent_background": true)");
    const Image image = render_scene(place("", members).whole);
    for (int x = 0; x < 8; ++x) EXPECT_NEAR(pixel_of(image, x, 3, "A"), min(1.0, (7.5 - x) / 4), 0.04) << x;
}

TEST_F(UsdGeometry, MayHaveNothingAtSomeTimes) {
    write_stage(R"(def Points "Spray" { point3f[] points.timeSamples = {0: [], 1: [(-0.5, 0, 0)]} }
        def BasisCurves "Hair" { token type = "linear"; int[] curveVertexCounts.timeSamples = {0: [], 1: [2]}
            point3f[] points.timeSamples = {0: [], 1: [(0.5, 0, 0), (0.5, 1, 0)]} }
        def Mesh "Splash" { point3f[] points.timeSamples = {0: [], 1: [(0, 0, 0), (1, -1, 0), (-1, -1, 0)]}
            int[] faceVertexCounts.timeSamples = {0: [], 1: [3]}
            int[] faceVertexIndices.timeSamples = {0: [], 1: [0, 1, 2]} }
        def PointInstancer "Crowd" { rel prototypes = </Crowd/Box>; int[] protoIndices.timeSamples = {0: [], 1: [0]}
            point3f[] positions.timeSamples = {0: [], 1: [(0, 0, -5)]}
            def Cube "Box" {} })");
    const auto coverage = [&](double time) {
        const std::string members = fmt::format(R"({0}, "shutter_open": {1}, "shutter_close": {1}}}, {2})", flat_camera,
                                                time, render_block(8, 4, R"("transparent_background": true)"));
        return mean_of(render_scene(place("", members).whole), "A");
    };
    EXPECT_EQ(coverage(0), 0);
    EXPECT_GT(coverage(1), 0.4);
}

TEST_F(UsdGeometry, RoundsACubeIntoItsLimitSurface) {
    const std::string cube = R"(def Mesh "Cube" {
        point3f[] points = [(-1, -1, 1), (1, -1, 1), (-1, 1, 1), (1, 1, 1), (-1, 1, -1), (1, 1, -1), (-1, -1, -1), (1, -1, -1)]
        int[] faceVertexCounts = [4, 4, 4, 4, 4, 4]
        int[] faceVertexIndices = [0, 1, 3, 2, 2, 3, 5, 4, 4, 5, 7, 6, 6, 7, 1, 0, 1, 7, 5, 3, 6, 0, 2, 4]
    )";
    write_stage(cube + "}");
    const LoadedScene round = place(R"("subdivision": 3)");
    // By Halstead, Kass and DeRose's limit stencil, a corner ends at a half, and the middle of a face at 68/81.
    EXPECT_NEAR(bounds_of_scene(round).high.x, 68.0 / 81, 1e-5);
    EXPECT_NEAR(reach_along(round.whole, std::array{0.0}, std::array{Vec3d::all(1)})[0], 1.5, 1e-5);
    write_stage(cube + "int[] cornerIndices = [3]\nfloat[] cornerSharpnesses = [10] }");
    EXPECT_TRUE(is_near(bounds_of_scene(place()).high, {1, 1, 1}, 1e-3));
}

TEST_F(UsdGeometry, PosesASkinAlongItsBonesArc) {
    write_stage(R"(def SkelRoot "Rig" {
        def Mesh "Skin" (prepend apiSchemas = ["SkelBindingAPI"]) {
            token subdivisionScheme = "none"
            point3f[] points = [(0, 0, 0), (0, 0, 1), (2, 0, 0)]
            int[] faceVertexCounts = [3]
            int[] faceVertexIndices = [0, 1, 2]
            rel skel:skeleton = </Rig/Bones>
            uniform token[] skel:joints = ["Root/Arm", "Root"]
            int[] primvars:skel:jointIndices = [1, 1, 0] (interpolation = "vertex")
            float[] primvars:skel:jointWeights = [1, 1, 1] (interpolation = "vertex")
            matrix4d primvars:skel:geomBindTransform = ((1.5, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1))
            uniform token[] skel:blendShapes = ["tall"]
            rel skel:blendShapeTargets = </Rig/Skin/Tall>
            def BlendShape "Tall" { uniform vector3f[] offsets = [(0, 0, 2)]; uniform int[] pointIndices = [1] }
        }
        def Skeleton "Bones" (prepend apiSchemas = ["SkelBindingAPI"]) {
            token visibility = "invisible"
            uniform token[] joints = ["Root", "Root/Arm"]
            uniform matrix4d[] bindTransforms = [((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)), ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (1, 0, 0, 1))]
            uniform matrix4d[] restTransforms = [((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0, 0, 0, 1)), ((1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (1, 0, 0, 1))]
            rel skel:animationSource = </Rig/Bones/Wave>
            def SkelAnimation "Wave" {
                uniform token[] joints = ["Root/Arm"]
                float3[] translations = [(1, 0, 0)]
                quatf[] rotations.timeSamples = {0: [(1, 0, 0, 0)], 1: [(0.70710678, 0, 0, 0.70710678)]}
                half3[] scales = [(1, 1, 1)]
                uniform token[] blendShapes = ["other", "tall"]
                float[] blendShapeWeights.timeSamples = {0: [1, 0], 1: [1, 1]}
            }
        }
    })");
    const LoadedScene loaded = place(R"("repeat": {"count": 2, "translate": [0, 0, -9], "delay": 5})");
    EXPECT_TRUE(loaded.warnings.empty());
    EXPECT_TRUE(is_near(point_of(loaded, "Arm[1]", 0.5, {1, 0, 0}), {2, 0, -9}, 1e-6));
    EXPECT_TRUE(is_near(bounds_of_scene(loaded, 0.5).high, {3, std::numbers::sqrt2, 2}, 1e-4));
    EXPECT_TRUE(is_near(bounds_of_scene(place(), 0.5).high, {1 + std::numbers::sqrt2, std::numbers::sqrt2, 2}, 1e-4));
}

TEST_F(UsdGeometry, HasTheSolidsAndEachKindOfCurve) {
    const std::string bends =
        "int[] curveVertexCounts = [4]\npoint3f[] points = [(0, 0, 0), (6, 0, 0), (6, 6, 0), (0, 6, 0)]\nfloat[] "
        "widths = [0.002]\n";
    const std::vector<std::pair<std::string, Vec3d>> cases{
        {"Cylinder \"N\" { token axis = \"X\"; double height = 6; double radius = 2", {3, 2, 2}},
        {"Capsule \"N\" { token axis = \"Y\"; double height = 6; double radius = 2", {2, 5, 2}},
        {"Cone \"N\" { double height = 6", {1, 1, 3}},
        {"Plane \"N\" { token axis = \"Y\"; double width = 6; double length = 4", {3, 0, 2}}};
    for (const auto& [prim, high] : cases) {
        write_stage("def " + prim + " }");
        EXPECT_TRUE(is_near(bounds_of_scene(place()).high, high, 1e-4)) << prim;
    }
    write_stage(R"(def Cone "N" { double height.timeSamples = {0: 2, 2: 10} })");
    EXPECT_TRUE(is_near(bounds_of_scene(place(), 1).high, {1, 1, 3}, 1e-4));
    // How far right each reaches, in the middle of its span.
    for (const auto& [kind, reach] : {std::pair{R"(token basis = "bezier")", 4.5},
                                      {R"(token basis = "bspline"; token wrap = "periodic")", 5.75},
                                      {R"(token basis = "catmullRom")", 6.75}}) {
        write_stage("def BasisCurves \"N\" {\n" + bends + kind + "\nfloat[] primvars:widths = [0.2] }");
        const Image image = render_scene(
            place("", fmt::format(
                          R"("camera": {{"look_from": [{0}, 3, 5], "look_at": [{0}, 3, 0], "ortho_height": 0.8}}, {1})",
                          reach, render_block(8, 16, R"("transparent_background": true)")))
                .whole);
        EXPECT_GT(pixel_of(image, 3, 4, "A") + pixel_of(image, 4, 4, "A"), 1.6) << kind;
        EXPECT_LT(pixel_of(image, 1, 4, "A") + pixel_of(image, 6, 4, "A"), 0.01) << kind;
    }
}

}  // namespace
}  // namespace smear
