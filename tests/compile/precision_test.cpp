#include <gtest/gtest.h>

#include "support/pictures.hpp"
#include "support/random.hpp"
#include "support/shapes.hpp"

namespace smear {
namespace {

/// Where a scene is put, and how large.
struct Whereabouts {
    Vec3d shift;
    double scale = 1;
    /// How far along its line of sight the camera's `look_at` is.
    double sight = 1;

    [[nodiscard]] std::string point(const Vec3d& p) const { return json_of(shift + p * scale); }
    [[nodiscard]] std::string camera(const Vec3d& from, const Vec3d& to) const {
        return fmt::format(R"("camera": {{"look_from": {}, "look_at": {}, "vfov": 40, "shutter_close": 1}})",
                           point(from), point(lerp(from, to, sight)));
    }
    [[nodiscard]] std::string quad(const Vec3d& center, const Vec3d& a, const Vec3d& b) const {
        return fmt::format(R"("type": "quad", "vertices": [{}, {}, {}, {}])", point(center - a - b),
                           point(center + a - b), point(center + a + b), point(center - a + b));
    }
};

/// The same scene for one seed. Some shapes are moved by their vertices or centres, and some by their transforms.
Image random_picture(std::uint64_t seed, const Whereabouts& at) {
    Random random(seed);
    const TempFolder folder;
    const Mesh lump = make_lump(4);
    std::string far_obj, graph = "{" + at.quad({0, -1, 0}, {6, 0.1, 0}, {0, 0.2, -6}) + "}";
    const Vec3d obj_center = random.point(1);
    for (const Vec3f& p : lump.positions) {
        const Vec3d v = at.shift + (obj_center + p.as<double>() * 0.5) * at.scale;
        far_obj += fmt::format("v {} {} {}\n", v.x, v.y, v.z);
    }
    folder.write("far.obj", far_obj + obj_text({.triangles = lump.triangles}));
    folder.write("lump.obj", obj_text(lump));
    graph += R"(, {"type": "obj", "file": "far.obj", "auto_fit": false})";
    for (int i = 0; i < 6; ++i) {
        const char* material = i < 3 ? "lamp" : std::array{"clay", "steel", "glass"}[random.below(3)];
        const Vec3d center = random.point(1.5) + Vec3d{0, i < 3 ? 2.0 : 0.0, 0}, edge = random.direction() * 0.3;
        const std::string later = at.point(center + random.point(0.3) * random.below(2));
        const std::array shapes{
            at.quad(center, edge, cross(edge, random.direction())),
            fmt::format(R"("type": "sphere", "center": {}, "radius": {})", at.point(center), 0.3 * at.scale),
            fmt::format(R"("type": "obj", "file": "lump.obj", "transform": {{"scale": {}, "rotate": {},
                "keyframes": [{{"time": 0, "translate": {}}}, {{"time": 1, "translate": {}}}]}})",
                        0.3 * at.scale, json_of(edge * 500.0), at.point(center), later)};
        graph += fmt::format(R"(, {{{}, "material": "{}"}})", shapes[i % 3], material);
    }
    return render_scene(
        load_scene(
            folder.write(
                "scene.json",
                fmt::format(
                    R"({{{}, {}, "materials": {{"lamp": {{"emission": 20}}, "clay": {{"albedo": 0.7}}, "steel": {{"type": "metal", "roughness": 0.4}},
        "glass": {{"type": "dielectric"}}}}, "graph": [{}]}})",
                    at.camera({0.5, 1.5, 6}, {}), render_block(12, 128, R"("max_depth": 3)"), graph)))
            .whole);
}

// With one seed the two take the same paths but for rounding, so they agree far more closely than two seeds do.
TEST(Precision, DoesNotDependOnWhereARandomSceneIsOrHowLarge) {
    Random random(31);
    for (std::uint64_t seed = 0; seed < 16; ++seed) {
        const Image usual = random_picture(seed, {});
        ASSERT_GT(mean_of(usual), 0.01);
        const Whereabouts at{random.point(std::pow(10, 2 + seed % 6)),
                             seed % 2 == 0 ? 1 : std::pow(10, random.between(-1, 7)),
                             std::pow(10, random.between(-2, 4))};
        const Image moved = random_picture(seed, at);
        EXPECT_NEAR(mean_of(moved) / mean_of(usual), 1, 0.02) << seed;
        EXPECT_LT(misplaced_share(values_of(moved), values_of(usual)), 0.05) << seed;
    }
}

TEST(Precision, OfAQuadLampDoesNotDependOnWhereItsVerticesLie) {
    Random random(32);
    const auto lit_floor = [](const Vec3d& offset, const Vec3d& tilt, const std::string& motion) {
        // The transform takes back what the vertices add.
        return mean_of(render_text(fmt::format(
            R"({{{}}}, {}, "materials": {{"lamp": {{"emission": 50, "visible": false}}}}, "graph": [{{{}}},
            {{"transform": {{{}}}, "children": [{{{}, "material": "lamp", "transform": {{"translate": {}}}}}]}}]}})",
            flat_camera, render_block(4, 64, R"("max_depth": 1)"), unit_card, motion,
            Whereabouts{offset}.quad({0, 0, 2}, Vec3d{0.2, 0, 0} + tilt, {0, 0.2, 0}), json_of(-offset))));
    };
    for (int trial = 0; trial < 12; ++trial) {
        const Vec3d tilt = random.point(0.05);
        const std::string motion = trial % 2 == 0 ? "" : R"("keyframes": [{"time": 0}, {"time": 1, "scale": 2}])";
        EXPECT_NEAR(lit_floor(random.point(std::pow(10, 2 + trial / 2)), tilt, motion) / lit_floor({}, tilt, motion), 1,
                    0.01)
            << trial;
    }
}

TEST(Precision, MakesAVastSphereLookLikeAPlane) {
    Random random(33);
    const auto picture = [](const Whereabouts& at, const std::string& ground) {
        return render_text(fmt::format(
            R"({{{}, {}, "environment": {{"color": 0.1}}, "materials": {{"lamp": {{"emission": 100}}}}, "graph": [{{{}}},
            {{"type": "sphere", "center": {}, "radius": 0.5}}, {{"type": "sphere", "material": "lamp", "center": {}, "radius": 0.1}}]}})",
            at.camera({0, 3, 3}, {}), render_block(12, 256, R"("max_depth": 2)"), ground, at.point({0, 0.5, 0}),
            at.point({-2, 1.5, 3})));
    };
    const Image flat = picture({}, Whereabouts().quad({}, {1e3, 0, 0}, {0, 0, -1e3}));
    for (const double radius : {1e4, 1e6, 6.371e6, 1e9}) {
        for (const char* turn :
             {R"("rotate": [10, 20, 30])", R"("keyframes": [{"time": 0}, {"time": 1, "rotate": [0, 20, 0]}])"}) {
            const Whereabouts at{radius == 6.371e6 ? Vec3d{0, radius, 0} : random.point(100)};
            const Image round =
                picture(at, fmt::format(R"("type": "sphere", "radius": {}, "transform": {{"translate": {}, {}}})",
                                        radius, at.point({0, -radius, 0}), turn));
            EXPECT_LT(misplaced_share(values_of(round), values_of(flat)), 0.02) << radius << turn;
        }
    }
}

}  // namespace
}  // namespace smear
