#include "smear/image_file.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

/// A tube of `radius` around a circle of radius `ring` about +Y, with exact normals: a torus, or with no ring a ball.
std::string smooth_obj(double ring, double radius, int around, int across) {
    std::string text;
    for (int j = 0; j <= across; ++j) {
        for (int i = 0; i < around; ++i) {
            const double rise = (ring > 0 ? 2 : 1) * pi * j / across - pi / 2, turn = 2 * pi * i / around;
            const Vec3d out{std::cos(turn), 0, -std::sin(turn)},
                normal = out * std::cos(rise) + Vec3d{0, std::sin(rise), 0}, point = out * ring + normal * radius;
            text += fmt::format("v {:.6f} {:.6f} {:.6f}\nvn {:.6f} {:.6f} {:.6f}\n", point.x, point.y, point.z,
                                normal.x, normal.y, normal.z);
            if (j == 0) continue;
            const int here = j * around + i + 1, next = j * around + (i + 1) % around + 1;
            const char* face = "f {0}//{0} {1}//{1} {2}//{2}\n";
            if (ring > 0 || j > 1) text.insert(0, fmt::format(fmt::runtime(face), here - around, next - around, next));
            if (ring > 0 || j < across) text.insert(0, fmt::format(fmt::runtime(face), here - around, next, here));
        }
    }
    const std::size_t vertices = text.find("v ");
    return text.substr(vertices) + text.substr(0, vertices);
}

class Terminator : public testing::Test {
protected:
    Terminator() {
        folder.write("ball.obj", smooth_obj(0, 1, 12, 6));
        folder.write("coarse.obj", smooth_obj(0, 1, 7, 4));
        folder.write("torus.obj", smooth_obj(0.7, 0.3, 12, 6));
    }

    static std::string model(std::string_view name, std::string_view transform = "") {
        return fmt::format(
            R"({{"type": "obj", "file": "{}.obj", "auto_fit": false, "material": "m", "transform": {{{}}}}})", name,
            transform);
    }
    static std::string sun(const Vec3d& direction) {
        return fmt::format(R"("sun": {{"direction": {}, "irradiance": {}, "angle": 0}})", json_of(direction), pi);
    }

    /// From far along +Z, the square from -1.1 to 1.1.
    [[nodiscard]] Scene scene_of(const std::string& render, std::string_view environment, std::string_view nodes,
                                 std::string_view material = R"("albedo": 1)") const {
        const std::string text = fmt::format(
            R"({{"camera": {{"look_from": [0, 0, 50], "look_at": [0, 0, 0], "vfov": 2.52, "shutter_open": 0.5, "shutter_close": 0.5}},
            {}, "environment": {{{}}}, "graph": [{}],
            "materials": {{"m": {{{}}}, "black": {{"albedo": 0}}, "lamp": {{"albedo": 0, "emission": 4}}}}}})",
            render, environment, nodes, material);
        return load_scene(folder.write("scene.json", text)).whole;
    }

    /// The most that a pixel differs from n.l for a light in that direction, where the mesh covers it and faces the
    /// camera. The normals are those that the `normals` integrator shows.
    static double worst_error(Scene scene, const Vec3d& light) {
        const Image lit = render_scene(scene);
        scene.settings.integrator = Integrator::normals;
        const Image normals = render_scene(scene);
        double worst = 0;
        int checked = 0;
        for (std::size_t i = 0; i < values_of(lit).size(); ++i) {
            const Vec3d normal =
                Vec3d{values_of(normals, "R")[i], values_of(normals, "G")[i], values_of(normals, "B")[i]} * 2.0 -
                Vec3d::all(1);
            if (abs(length(normal) - 1) > 0.01 || normal.z < 0.3) continue;
            worst = max(worst, abs(values_of(lit)[i] - max(dot(normal, light), 0.0)));
            ++checked;
        }
        EXPECT_GT(checked, 100);
        return worst;
    }

    TempFolder folder;
    const std::string direct = render_block(48, 1, R"("max_depth": 1)");
};

TEST_F(Terminator, OfACoarseBallFollowsItsNormalsHoweverItIsPlaced) {
    Random random(3);
    for (const char* name : {"ball", "coarse"}) {
        for (
            const char* transform :
            {"", R"("rotate": [40, 10, 70], "scale": [-1, 0.6, 0.9])",
             R"("keyframes": [{"time": 0, "scale": [1, -1, 1]}, {"time": 1, "rotate": [90, 30, 0], "scale": [0.5, -1, 1]}])"}) {
            for (int trial = 0; trial < 4; ++trial) {
                const Vec3d light = normalize(random.point(1) * Vec3d{1, 1, 0.4});
                EXPECT_LT(worst_error(scene_of(direct, sun(light), model(name, transform)), light), 0.02)
                    << name << transform << json_of(light);
            }
        }
    }
}

TEST_F(Terminator, IsSmoothUnderEveryKindOfLight) {
    // Each is 1000 units along +X, and gives an irradiance of pi.
    for (
        const std::string& light :
        {fmt::format(R"("type": "point", "intensity": {}, "transform": {{"translate": [1000, 0, 0]}})", pi * 1e6),
         fmt::format(
             R"("type": "area", "radiance": {}, "size": [1, 1], "transform": {{"translate": [1000, 0, 0], "rotate": [0, -90, 0]}})",
             pi * 1e6),
         std::string(R"("type": "sphere", "center": [1000, 0, 0], "radius": 1, "material": "far")")}) {
        const Scene scene = scene_of(direct, "", model("ball", R"("rotate": [20, 10, 30])") + ", {" + light + "}",
                                     R"("albedo": 1}, "far": {"emission": 1e6)");
        EXPECT_LT(worst_error(scene, {1, 0, 0}), 0.02) << light;
    }
}

TEST_F(Terminator, OfATorusIsSmoothOnItsOuterSide) {
    // Lit along its axis, it casts no shadow on itself.
    const Vec3d light{0, 1, 0};
    EXPECT_LT(worst_error(scene_of(render_block(64, 1, R"("max_depth": 1)"), sun(light), model("torus")), light), 0.02);
}

TEST_F(Terminator, IsTheSameByLightSamplingOrBsdfSampling) {
    write_image(folder / "sky.exr", {4, 1, {{"R", {0, 0, 0, 1}}, {"G", {0, 0, 0, 1}}, {"B", {0, 0, 0, 1}}}});
    const std::string ball = model("ball"),
                      lamp = R"(, {"type": "sphere", "center": [3, 0, 0], "radius": 1.6, "material": "lamp"})";
    const std::string render = render_block(8, 1024, R"("max_depth": 1, "transparent_background": true)");
    for (Scene scene : {scene_of(render, "", ball + lamp), scene_of(render, R"("file": "sky.exr")", ball),
                        scene_of(render, "", ball, R"("albedo": 1, "emission": 1)")}) {
        const double both = mean_of(render_scene(scene));
        for (const LightStrategy strategy : {LightStrategy::lights_only, LightStrategy::bsdf_only}) {
            scene.settings.light_strategy = strategy;
            EXPECT_NEAR(mean_of(render_scene(scene)) / both, 1, 0.02) << both << " " << static_cast<int>(strategy);
        }
    }
}

TEST_F(Terminator, CostsAWhiteMeshNoLightUnderAWhiteSky) {
    write_image(folder / "h.exr", {2, 2, {{"R", {0, 1, 1, 0}}, {"G", {0, 0, 0, 0}}, {"B", {0, 0, 0, 0}}}});
    for (const std::string& nodes :
         {model("coarse"), model("torus", R"("rotate": [50, 0, 0])"),
          model("coarse", R"("translate": [0.5, 0, 0])") + "," + model("coarse", R"("translate": [-0.5, 0, 0])")}) {
        for (const char* material :
             {R"("albedo": 1)", R"("type": "metal", "albedo": 1)", R"("bump_texture": "h.exr", "bump_height": 0.1)"}) {
            const Image image =
                render_scene(scene_of(render_block(24, 16, R"("max_depth": 64)"), R"("color": 1)", nodes, material));
            EXPECT_NEAR(mean_of(image), 1, 1e-3) << nodes << material;
        }
    }
}

TEST_F(Terminator, LetsNoLightThroughASheet) {
    // One is flat with all its normals tilted, and the other's normals spread as on a dome.
    for (const char* normals :
         {"vn 1 0 2\nvn 1 0 2\nvn 1 0 2\nvn 1 0 2\n", "vn -1 -1 4\nvn 1 -1 4\nvn 1 1 4\nvn -1 1 4\n",
          "vn 1 1 4\nvn -1 1 4\nvn -1 -1 4\nvn 1 -1 4\n"}) {
        folder.write("sheet.obj",
                     fmt::format("v -1 -1 0\nv 1 -1 0\nv 1 1 0\nv -1 1 0\n{}f 1//1 2//2 3//3 4//4\n", normals));
        for (const Vec3d& light : {Vec3d{0, 0, -1}, Vec3d{1, 0, -0.4}, Vec3d{-1, 1, -0.6}})
            EXPECT_EQ(mean_of(render_scene(scene_of(render_block(16, 16), sun(light), model("sheet")))), 0) << normals;
        const std::string lamp = R"(, {"type": "sphere", "center": [0, 0, -0.3], "radius": 0.25, "material": "lamp"})";
        EXPECT_EQ(mean_of(render_scene(scene_of(render_block(16, 64), "", model("sheet") + lamp))), 0) << normals;
    }
}

TEST_F(Terminator, LetsNoLightInFromUnderAFloor) {
    for (const double height : {-0.97, -0.8, -0.4, 0.0}) {
        // The camera looks along the floor from just above it, and everything that shines is below it.
        const std::string nodes = fmt::format(
            R"({{"transform": {{"rotate": [4, 0, 0]}}, "children": [{},
            {{{}, "material": "black", "transform": {{"translate": [0, {}, 0], "rotate": [90, 0, 0], "scale": 200}}}},
            {{"type": "sphere", "center": [2, -3, 2], "radius": 1.9, "material": "lamp"}}]}})",
            model("coarse", R"("rotate": [10, 20, 15])"), unit_card, height);
        EXPECT_EQ(mean_of(render_scene(scene_of(render_block(32, 32), sun({1, -0.5, 0.2}), nodes))), 0) << height;
    }
}

}  // namespace
}  // namespace smear
