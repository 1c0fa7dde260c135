#include <fmt/format.h>

#include "compile/assemblies.hpp"
#include "support/array_files.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

/// From so far that the view of the square from -1 to 1 is as good as parallel.
const std::string far_camera = fmt::format(R"("camera": {{"look_from": [0, 0, 200], "look_at": [0, 0, 0], "vfov": {})",
                                           std::atan(0.005) * 360 / pi);

TEST(Hair, ThatIsLongAndDenseCoversWhatItsStrandsDoAlone) {
    // All cross near one point, so their one BVH holds them in parts.
    Random random(7);
    std::vector<std::string> strands, nodes;
    for (int i = 0; i < 60; ++i) {
        const Vec3d middle = random.point(0.05), way = random.direction();
        strands.push_back(fmt::format("[{}, {}, {}, {}]", json_of(middle - way), json_of(random.point(1)),
                                      json_of(random.point(1)), json_of(middle + way)));
    }
    for (const std::string_view shape : {"tube", "ribbon"}) {
        const auto node_of = [&](const std::string& points) {
            return fmt::format(
                R"({{"type": "curves", "basis": "bezier", "shape": "{}", "radius": 0.006, "material": "m", "points": [{}]}})",
                shape, points);
        };
        const auto cover = [](const std::string& graph) {
            return render_text(
                fmt::format(R"({{{}}}, {}, "materials": {{"m": {{"emission": 1, "albedo": 0}}}}, "graph": [{}]}})",
                            flat_camera, render_block(24, 16), graph));
        };
        nodes.clear();
        std::ranges::transform(strands, std::back_inserter(nodes), node_of);
        EXPECT_LT(misplaced_share(values_of(cover(node_of(fmt::format("{}", fmt::join(strands, ","))))),
                                  values_of(cover(fmt::format("{}", fmt::join(nodes, ","))))),
                  0.002)
            << shape;
    }
}

TEST(Hair, GuidesTheDenoiserByItsDirection) {
    const Image image = render_text(fmt::format(
        R"({{{}}}, {}, "materials": {{"m": {{"type": "hair"}}}},
        "graph": [{{"type": "curves", "material": "m", "radius": 2, "points": [[-9, 0, 0], [9, 0, 0]]}}]}})",
        far_camera, render_block(2, 4, R"("passes": ["guides"])")));
    EXPECT_NEAR(mean_of(image, "guide.normal.X"), 1, 1e-3);
}

TEST(Hair, ThatSwingsCoversEachPlaceForItsShareOfTheArc) {
    constexpr double radius = 0.12, swing = pi / 2;
    constexpr int size = 32;
    for (const std::string_view shape : {"tube", "ribbon"}) {
        const Image image = render_text(fmt::format(
            R"({{{}, "shutter_close": 1}}, {}, "materials": {{"m": {{"emission": 1, "albedo": 0}}}}, "graph": [{{"type": "curves",
            "shape": "{}", "material": "m", "radius": {}, "points": [[0, 0, 0], [1, 0, 0], [3, 0, 0]], "transform": {{"translate":
            [-1, -1, 0], "keyframes": [{{"time": 0, "rotate": [0, 0, 0]}}, {{"time": 1, "rotate": [0, 0, 90]}}]}}}}]}})",
            far_camera, render_block(size, 1024), shape, radius));
        std::vector<float> found, expected;
        for (int y = 0; y < size - 4; ++y) {
            for (int x = 4; x < size; ++x) {
                const double distance = std::hypot(x + 0.5, size - y - 0.5) * 2 / size;
                found.push_back(pixel_of(image, x, y));
                expected.push_back(static_cast<float>(2 * std::asin(radius / distance) / swing));
            }
        }
        EXPECT_LT(misplaced_share(found, expected), 0.04) << shape;
    }
}

TEST(Hair, ThatAbsorbsNothingVanishesInAWhiteFurnace) {
    for (const std::string_view shape : {"tube", "ribbon"}) {
        const auto mean_with = [&](std::string_view look) {
            return mean_of(render_text(fmt::format(
                R"({{{}}}, {}, "environment": {{"color": 1}}, "materials": {{"m": {{"type": "hair"{}}}}}, "graph": [{{"type": "curves",
                "shape": "{}", "material": "m", "radius": 0.5, "points": [[[-0.5, -2, 0], [-0.5, 2, 0]], [[0.6, -2, 0], [0.6, 2, 1]]]}}]}})",
                far_camera, render_block(8, 128), look, shape)));
        };
        EXPECT_NEAR(mean_with(""), 1, 0.01) << shape;
        EXPECT_LT(mean_with(R"(, "melanin": 0.9)"), 0.5) << shape;
    }
}

/// Upright strands of red hair under a sun. With a `tangent` of its own, hair keeps its near field at any size.
std::vector<float> upright_hair(std::string_view points, double radius, bool has_tangent, int seed) {
    return values_of(render_text(fmt::format(
        R"({{{}}}, {}, "environment": {{"color": 0, "sun": {{"direction": [2, 0.1, 2], "irradiance": 3}}}},
        "materials": {{"m": {{"type": "hair", "melanin": 0.3{}}}}},
        "graph": [{{"type": "curves", "shape": "ribbon", "material": "m", "radius": {}, "points": [{}]}}]}})",
        far_camera, render_block(16, 512, fmt::format(R"("filter_glossy": 1, "seed": {})", seed)),
        has_tangent ? R"(, "tangent": [0, 1, 0])" : "", radius, points)));
}

TEST(Hair, ThatIsThinnerThanAPixelKeepsItsLightWithLessNoise) {
    Random random(8);
    std::vector<std::string> strands;
    for (int i = 0; i < 900; ++i) {
        const Vec3d root = random.point(1.5);
        strands.push_back(fmt::format("[[{0}, -2, {1}], [{0}, 2, {1}]]", root.x, root.z));
    }
    const auto mean_and_variance = [points = fmt::format("{}", fmt::join(strands, ","))](bool has_tangent) {
        const std::vector<float> a = upright_hair(points, 0.004, has_tangent, 1),
                                 b = upright_hair(points, 0.004, has_tangent, 2);
        double sum = 0, squares = 0;
        for (std::size_t i = 0; i < a.size(); ++i) {
            sum += a[i] + b[i];
            squares += square(a[i] - b[i]);
        }
        return std::pair(sum, squares);
    };
    const auto [near_mean, near_variance] = mean_and_variance(true);
    const auto [far_mean, far_variance] = mean_and_variance(false);
    EXPECT_NEAR(far_mean / near_mean, 1, 0.015);
    EXPECT_LT(far_variance / near_variance, 0.8);
}

TEST(Hair, ThatIsWiderThanAPixelHasItsHighlightOnOneSide) {
    const auto picture = [](bool has_tangent) { return upright_hair("[0, -2, 0], [0, 2, 0]", 0.5, has_tangent, 1); };
    EXPECT_LT(misplaced_share(picture(false), picture(true)), 0.001);
}

TEST(Hair, TellsItsGraphHowFarAlongAPointIs) {
    const Image image = render_text(fmt::format(
        R"({{{}}}, {}, "materials": {{"m": {{"albedo": 0, "emission": {{"node": "hair_info", "output": "intercept"}}}}}},
        "graph": [{{"type": "curves", "basis": "linear", "shape": "ribbon", "material": "m", "radius": 1,
                    "points": [[-1, 0, 0], [-0.5, 0, 0], [1, 0, 0]]}}]}})",
        far_camera, render_block(8, 16)));
    for (int x = 0; x < 8; ++x) EXPECT_NEAR(pixel_of(image, x, 4), (x + 0.5) / 8, 0.01);
}

/// Glass and matte balls on one turning parent. With `own_keys`, each would move by itself long after the picture.
std::string beads(bool as_points, bool own_keys) {
    Random random(5);
    std::vector<std::string> nodes;
    for (int i = 0; i < 24; ++i) {
        const Vec3d p = random.point(0.8);
        const double radius = random.between(0.05, 0.2);
        const std::string_view keys =
            R"(, "transform": {"keyframes": [{"time": 5, "scale": 1}, {"time": 6, "scale": 2}]})";
        nodes.push_back(fmt::format(
            R"({{"material": "{}", {}{}}})", i % 2 == 0 ? "glass" : "red",
            as_points ? fmt::format(R"("type": "points", "points": [[{}, {}, {}, {}]])", p.x, p.y, p.z, radius)
                      : fmt::format(R"("type": "sphere", "center": {}, "radius": {})", json_of(p), radius),
            own_keys ? keys : ""));
    }
    return fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 3], "look_at": [0, 0, 0], "shutter_close": 1}}, {}, "environment": {{"color": 0.2,
        "sun": {{"direction": [1, 1, 1], "irradiance": 3}}}}, "materials": {{"glass": {{"type": "dielectric"}}, "red": {{"albedo": [0.8, 0.2, 0.1]}}}},
        "graph": [{{"transform": {{"keyframes": [{{"time": 0, "rotate": [0, 0, 0]}}, {{"time": 1, "rotate": [0, 20, 10]}}]}}, "children": [{}]}}]}})",
        render_block(24, 32), fmt::join(nodes, ", "));
}

TEST(Points, AndSpheresOnOneParentLookAsSpheresDoOneByOne) {
    const Scene apart = load_scene_text(beads(false, true)).whole, joined = load_scene_text(beads(false, false)).whole;
    ASSERT_TRUE(find_sphere_assemblies(apart).empty());
    ASSERT_EQ(find_sphere_assemblies(joined).size(), 1U);
    const std::vector<float> expected = values_of(render_scene(apart));
    EXPECT_LT(misplaced_share(values_of(render_scene(joined)), expected), 0.01);
    EXPECT_LT(misplaced_share(values_of(render_text(beads(true, false))), expected), 0.01);
}

TEST(CurveArrays, AreRefusedWithTheirCause) {
    const TempFolder folder;
    const auto error_of = [&](const NpyFiles& arrays, std::string_view more = "") {
        write_npz(folder / "c.npz", arrays);
        return error_from([&] {
            load_scene(folder.write(
                "s.json", scene_with(fmt::format(R"("graph": [{{"type": "curves", "file": "c.npz"{}}}])", more))));
        });
    };
    const std::string points = npy_of({3, 3}, {0, 0, 0, 0, 1, 0, 0, 2, 0}), three = npy_of<int>({1}, {3});
    EXPECT_TRUE(
        mentions(error_of({{"points", points}, {"curve_sizes", npy_of<int>({1}, {4})}}), {"c.npz", "curve_sizes"}));
    EXPECT_TRUE(mentions(error_of({{"points", points}, {"curve_sizes", three}}, R"(, "basis": "bezier")"),
                         {"c.npz", "curve_sizes"}));
    EXPECT_TRUE(mentions(error_of({{"points", points}, {"curve_sizes", three}, {"radii", npy_of({3}, {1, -1, 1})}}),
                         {"c.npz", "radii"}));
    EXPECT_TRUE(mentions(error_of({{"points", npy_of({3, 3}, {0, 0, 0, 0, NAN, 0, 0, 2, 0})}, {"curve_sizes", three}}),
                         {"c.npz", "points"}));
}

}  // namespace
}  // namespace smear
