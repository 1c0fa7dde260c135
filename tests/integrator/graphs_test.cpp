// What shader graphs do in pictures.

#include "smear/image_file.hpp"
#include "support/array_files.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// A shape that glows with a node, before `flat_camera`.
Image glowing_with(std::string_view node, const std::string& shape = unit_card, std::string_view more = "",
                   int samples = 16) {
    return render_text(
        fmt::format(R"({{{}}}, {}, "materials": {{"m": {{"albedo": 0, "emission": {}}}, "black": {{"albedo": 0}}}},
        "graph": [{{"material": "m", {}}}{}]}})",
                    flat_camera, render_block(8, samples), node, shape, more));
}

Vec3d color_of(const Image& image, int x, int y) {
    return {pixel_of(image, x, y), pixel_of(image, x, y, "G"), pixel_of(image, x, y, "B")};
}

/// `twin(place)` is the value at the point of the plane z = 0 that a pixel's centre shows.
template <class Twin>
void expect_on_card(const std::string& node, const Twin& twin, const std::string& shape = unit_card,
                    double tolerance = 0.02) {
    const Image image = glowing_with(R"({"node": "vector_math", "b": 4, "a": )" + node + "}", shape);
    for (const auto& [x, y] : {std::pair{1, 2}, {6, 6}, {4, 3}}) {
        const Vec3d expected = twin(Vec3d{(x - 3.5) / 4, (3.5 - y) / 4, 0});
        EXPECT_LT(length(color_of(image, x, y) - Vec3d::all(4) - expected), tolerance)
            << node << " at " << x << ", " << y;
    }
}

std::string output_of(std::string_view node, std::string_view output) {
    return fmt::format(R"({{"node": "{}", "output": "{}"}})", node, output);
}

TEST(InputNodes, GiveThePointInEachSpace) {
    const Vec3d eye{0, 0, 1}, up{0, 0, 1};
    // It is turned a quarter about Z, stretched and moved.
    const std::string placed =
        unit_card + R"(, "transform": {"translate": [0.5, 0, 0], "rotate": [0, 0, 90], "scale": [2, 4, 1]})";
    const auto own = [](const Vec3d& p) { return Vec3d{p.y / 2, (0.5 - p.x) / 4, 0}; };
    expect_on_card(output_of("texture_coordinate", "object"), own, placed);
    expect_on_card(
        output_of("texture_coordinate", "generated"), [&](const Vec3d& p) { return (own(p) + Vec3d::all(1)) / 2.0; },
        placed);
    expect_on_card(
        output_of("texture_coordinate", "uv"),
        [&](const Vec3d& p) {
            return (own(p) + Vec3d{1, 1, 0}) / 2.0;
        },
        placed);
    expect_on_card(
        output_of("texture_coordinate", "window"),
        [](const Vec3d& p) {
            return (p + Vec3d{1, 1, 0}) / 2.0;
        },
        placed);
    expect_on_card(
        output_of("texture_coordinate", "camera"), [&](const Vec3d& p) { return p + up; }, placed);
    expect_on_card(
        output_of("texture_coordinate", "reflection"), [&](const Vec3d& p) { return normalize(p + up); }, placed);
    expect_on_card(
        output_of("geometry", "position"), [](const Vec3d& p) { return p; }, placed);
    expect_on_card(
        output_of("geometry", "incoming"), [&](const Vec3d& p) { return normalize(eye - p); }, placed);
    expect_on_card(
        output_of("object_info", "location"),
        [](const Vec3d&) {
            return Vec3d{0.5, 0, 0};
        },
        placed);
    expect_on_card(R"({"node": "vector_transform", "type": "point", "vector": {"node": "geometry"}})", own, placed);
    expect_on_card(R"({"node": "tangent", "direction": "uv_map"})",
                   [](const Vec3d&) {
                       return Vec3d{0, 1, 0};
                   },
                   placed);
    expect_on_card(R"({"node": "normal_map", "color": [0.8, 0.5, 0.9]})",
                   [](const Vec3d&) {
                       // The card is stretched along its tangent, which flattens the slope that the colour encodes.
                       return normalize(Vec3d{0, 0.3, 0.8});
                   },
                   placed);
    expect_on_card(output_of("camera_data", "view_distance"),
                   [&](const Vec3d& p) { return Vec3d::all(length(eye - p)); });
    expect_on_card(R"({"node": "light_falloff", "strength": 1, "output": "constant"})",
                   [&](const Vec3d& p) { return Vec3d::all(dot(eye - p, eye - p)); }, unit_card, 0.05);
    expect_on_card(output_of("layer_weight", "facing"),
                   [&](const Vec3d& p) { return Vec3d::all(1 - normalize(eye - p).z); });
    expect_on_card(
        R"({"node": "fresnel", "ior": 3})",
        [&](const Vec3d& p) {
            const double in = normalize(eye - p).z, out = sqrt(1 - (1 - in * in) / 9);
            return Vec3d::all((square((in - 3 * out) / (in + 3 * out)) + square((out - 3 * in) / (out + 3 * in))) / 2);
        },
        unit_card, 0.002);
    expect_on_card(
        output_of("geometry", "backfacing"), [](const Vec3d&) { return Vec3d::all(1); },
        unit_card + R"(, "transform": {"rotate": [0, 180, 0]})");
}

TEST(InputNodes, KeepEachPartsOwnSpaceInAMovingAssembly) {
    const std::string part = R"({"material": "m", )" + unit_card + R"(, "transform": {"translate": [)";
    const Image image =
        render_text(fmt::format(R"({{{}}}, {}, "materials": {{"m": {{"albedo": 0, "emission": {}}}}},
        "graph": [{{"transform": {{"keyframes": [{{"time": 1}}, {{"time": 2, "translate": [1, 0, 0]}}]}}, "children": [{}0.25, 0.5, 0]}}}}, {}9, 9, 0]}}}}]}}]}})",
                                flat_camera, render_block(8, 1), output_of("object_info", "location"), part, part));
    EXPECT_LT(length(color_of(image, 4, 4) - Vec3d{0.25, 0.5, 0}), 1e-5);
}

TEST(BumpNode, TiltsTheNormalByTheSlopeOfItsHeight) {
    for (const char* place : {"object", "uv", "generated"}) {
        const double scale = place[0] == 'o' ? 1 : 0.5;
        expect_on_card(
            fmt::format(
                R"({{"node": "bump", "distance": 0.5, "height": {{"node": "vector_math", "operation": "dot_product", "a": {}, "b": [1, -2, 0]}}}})",
                output_of("texture_coordinate", place)),
            [&](const Vec3d&) {
                return normalize(Vec3d{-0.5 * scale, scale, 1});
            });
    }
}

TEST(BumpNode, GivesTheSameBitsWhetherItsPointsShareHashesOrNot) {
    const std::string node =
        R"({"node": "bump", "distance": 0.3, "height": {"node": "noise", "scale": 2, "detail": 3}})";
    Scene scene = load_scene_text(fmt::format(R"({{{}}}, {}, "materials": {{"m": {{"albedo": 0, "emission": {}}}}},
        "graph": [{{"type": "sphere", "radius": 0.7, "material": "m"}}]}})",
                                              flat_camera, render_block(24, 3), node))
                      .whole;
    const Image whole = render_scene(scene);
    scene.settings.tile_size = 5;
    EXPECT_TRUE(same_pixels(render_scene(scene), whole));
    EXPECT_GT(mean_of(whole, "B"), 0.3);
}

TEST(WireframeNode, CoversLinesOfItsWidth) {
    // Four sides show half of their lines, and the diagonal all of its own. Each triangle keeps a similar one inside.
    const double inradius = 2 - sqrt(2.0);
    EXPECT_NEAR(mean_of(glowing_with(R"({"node": "wireframe", "size": 0.2})", unit_card, "", 256)),
                1 - square(1 - 0.1 / inradius), 0.005);
}

TEST(AmbientOcclusionNode, SeesTheShareOfTheSkyThatABallHides) {
    const auto open_share = [](const char* keys) {
        return mean_of(render_text(fmt::format(
            R"({{"camera": {{"look_from": [4, 0, 1], "look_at": [0, 0, 0], "vup": [0, 0, 1], "vfov": 0.01}}, {},
            "materials": {{"m": {{"albedo": 0, "emission": {{"node": "ambient_occlusion", {}}}}}}},
            "graph": [{{"material": "m", {}}}, {{"type": "sphere", "center": [0, 0, 2]}}]}})",
            render_block(4, 64), keys, unit_card)));
    };
    EXPECT_NEAR(open_share(R"("distance": 9)"), 0.75, 0.01);
    EXPECT_NEAR(open_share(R"("distance": 9, "samples": 100)"), 0.75, 0.01);
    EXPECT_EQ(open_share(R"("distance": 0.9)"), 1);
    EXPECT_EQ(open_share(R"("distance": 9, "only_local": true)"), 1);
}

TEST(BevelNode, LeansHalfWayAtAnEdgeAndNotAtAllAwayFromIt) {
    const auto normal_at = [](double x) {
        const Image image = render_text(
            fmt::format(R"({{"camera": {{"look_from": [{0}, 0, 3], "look_at": [{0}, 0, 0], "vfov": 0.001}}, {1},
            "materials": {{"m": {{"albedo": 0, "emission": {{"node": "bevel", "radius": 0.1, "samples": 64}}}}}},
            "graph": [{{"type": "box", "material": "m"}}, {{"type": "sphere", "radius": 0.02, "center": [0.03, 0, 0.52]}}]}})",
                        x, render_block(2, 16)));
        return Vec3d{mean_of(image), mean_of(image, "G"), mean_of(image, "B")};
    };
    EXPECT_LT(length(normal_at(0) - Vec3d{0, 0, 1}), 1e-5);
    EXPECT_LT(length(normal_at(0.4999) - normalize(Vec3d{1, 0, 1})), 0.03);
}

TEST(AttributeNode, ReadsEachDomainOfAMeshAndEachInstance) {
    const TempFolder folder;
    write_npz(folder / "m.npz", {{"points", npy_of<double>({4, 3}, {-1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0})},
                                 {"faces", npy_of<int>({1, 4}, {0, 1, 2, 3})},
                                 {"point/a", npy_of<double>({4}, {0, 1, 1, 0})},
                                 {"corner/b", npy_of<double>({4, 2}, {0, 0, 0, 0, 0, 1, 0, 1})},
                                 {"face/c", npy_of<double>({1, 4}, {1, 2, 3, 0.5})}});
    const std::string mesh = fmt::format(R"("type": "mesh", "file": "{}", "attributes": {{"d": [3, 2, 1], "e": 2}})",
                                         (folder / "m.npz").string());
    const auto named = [](const char* name, const char* more = "") {
        return fmt::format(R"({{"node": "attribute", "name": "{}"{}}})", name, more);
    };
    expect_on_card(
        named("a"), [](const Vec3d& p) { return Vec3d::all((p.x + 1) / 2); }, mesh);
    expect_on_card(
        named("b"),
        [](const Vec3d& p) {
            return Vec3d{0, (p.y + 1) / 2, 0};
        },
        mesh);
    expect_on_card(
        named("c", R"(, "output": "alpha")"), [](const Vec3d&) { return Vec3d::all(0.5); }, mesh);
    expect_on_card(
        named("d"), [](const Vec3d&) { return Vec3d{}; }, mesh);
    expect_on_card(
        named("d", R"(, "type": "object")"),
        [](const Vec3d&) {
            return Vec3d{3, 2, 1};
        },
        mesh);

    write_npz(folder / "i.npz", {{"matrices", npy_of<double>({2, 3, 4}, {1, 0, 0, -1, 0, 1, 0, 0, 0, 0, 1, 0,
                                                                         1, 0, 0, 1,  0, 1, 0, 0, 0, 0, 1, 0})},
                                 {"instance/e", npy_of<double>({2}, {5, 7})}});
    const Image copies =
        glowing_with(named("e", R"(, "type": "object")"), R"("type": "box", "size": 1e-6)",
                     fmt::format(R"(, {{"type": "instances", "file": "{}", "of": [{{"material": "m", {}}}]}})",
                                 (folder / "i.npz").string(), mesh));
    EXPECT_EQ(pixel_of(copies, 1, 1), 5);
    EXPECT_EQ(pixel_of(copies, 6, 1), 7);
}

TEST(TextureCoordinateNode, SticksToASurfaceThatDeforms) {
    const TempFolder folder;
    write_npz(folder / "m.npz", {{"points", npy_of<double>({2, 4, 3}, {0,  0,  0, 1, 0,  0, 1, 1, 0, 0,  1, 0,
                                                                       -1, -1, 0, 1, -1, 0, 1, 1, 0, -1, 1, 0})},
                                 {"faces", npy_of<int>({1, 4}, {0, 1, 2, 3})},
                                 {"times", npy_of<double>({2}, {-2, -1})}});
    const std::string mesh =
        fmt::format(R"("type": "mesh", "file": "{}", "transform": {{"scale": 2}})", (folder / "m.npz").string());
    expect_on_card(
        output_of("texture_coordinate", "generated"), [](const Vec3d& p) { return p / 4.0 + Vec3d::all(0.5); }, mesh);
    expect_on_card(
        output_of("texture_coordinate", "rest"),
        [](const Vec3d& p) {
            return p / 4.0 + Vec3d{0.5, 0.5, 0};
        },
        mesh);
    expect_on_card(
        output_of("texture_coordinate", "object"), [](const Vec3d& p) { return p / 2.0; }, mesh);
}

TEST(Graphs, BlurTheirKeysAndTheTimeOverTheShutter) {
    for (const char* time :
         {R"({"keyframes": [{"time": 0, "value": 0}, {"time": 1, "value": 1}]})", R"({"node": "scene_time"})"}) {
        const Image image =
            render_text(fmt::format(R"({{{}}}, {}, "animation": {{"end": 1, "fps": 1, "shutter_angle": 360}},
            "materials": {{"m": {{"albedo": 0, "emission": {{"node": "math", "operation": "power", "a": {}, "b": 2}}}}}},
            "graph": [{{"material": "m", {}}}]}})",
                                    flat_camera, render_block(4, 64), time, unit_card));
        EXPECT_NEAR(mean_of(image), 1.0 / 3, 0.004) << time;
    }
}

/// The radiance of a white floor at the origin, whose normal is +Y.
Image floor_under(std::string_view members, std::string_view nodes = "", int samples = 256) {
    return render_text(
        fmt::format(R"({{"camera": {{"look_from": [0, 0.2, 0.2], "look_at": [0, 0, 0], "vfov": 0.01}}, {}, {},
        "graph": [{{"type": "quad", "material": "white", "vertices": [[-9, 0, 9], [9, 0, 9], [9, 0, -9], [-9, 0, -9]]}}{}]}})",
                    render_block(6, samples, R"("max_depth": 1)"), members, nodes));
}

std::string white_and(std::string_view material) {
    return fmt::format(R"("materials": {{"white": {{"albedo": 1}}, "m": {}}})", material);
}

double spread_of(const Image& image) {
    const auto [least, most] = std::ranges::minmax(values_of(image));
    return (most - least) / mean_of(image);
}

/// It is 100 within 0.1 of the origin of its object, and 0 elsewhere.
const std::string narrow_lamp =
    R"({"node": "math", "operation": "multiply", "b": 100, "a": {"node": "math", "operation": "less_than", "b": 0.1,
    "a": {"node": "vector_math", "operation": "length", "a": {"node": "texture_coordinate", "output": "object"}}}})";

TEST(Graphs, AreImportanceSampledOnSurfacesAndAreaLights) {
    const std::string above = R"(, "transform": {"translate": [0, 1, 0], "rotate": [90, 0, 0]}})";
    const Image by_surface = floor_under(white_and(R"({"albedo": 0, "emission": )" + narrow_lamp + "}"),
                                         R"(, {"material": "m", )" + unit_card + above),
                by_light = floor_under(white_and("{}"),
                                       R"(, {"type": "area", "size": [2, 2], "radiance": )" + narrow_lamp + above);
    for (const Image& image : {by_surface, by_light}) {
        // The form factor of a disc.
        EXPECT_NEAR(mean_of(image), 100 * 0.01 / 1.01, 0.02);
        // A quarter of the samples find the disc, for a range near 0.45. Even sampling would make it 3.
        EXPECT_LT(spread_of(image), 0.7);
    }
}

TEST(Graphs, ShapeAPointLightByDirectionAndDistance) {
    const Image image = floor_under(white_and("{}"), R"(, {"type": "point", "transform": {"translate": [0, 4, 3]},
        "intensity": {"node": "light_falloff", "output": "constant", "strength": {"node": "vector_math", "operation": "dot_product", "b": [0, 0, -1],
            "a": {"node": "geometry", "output": "normal"}}}})",
                                    1);
    EXPECT_NEAR(mean_of(image), 0.6 * 0.8 / pi, 1e-4);
}

TEST(Graphs, AreImportanceSampledInTheEnvironment) {
    // A cap of 1000 around the zenith, whose sine squared is 0.001999, above an even 0.1.
    const Image image =
        floor_under(white_and("{}") +
                    R"(, "environment": {"color": {"node": "math", "operation": "multiply_add", "b": 1000, "c": 0.1,
        "a": {"node": "math", "operation": "greater_than", "b": 0.999, "a": {"node": "separate_xyz", "output": "y", "vector": {"node": "geometry"}}}}})");
    EXPECT_NEAR(mean_of(image), 2.099, 0.03);
    EXPECT_LT(spread_of(image), 0.25);
}

TEST(Graphs, LightWithASkysSunAsItsDiscWould) {
    const auto lit = [](const char* disc) {
        return floor_under(
            white_and("{}") +
            fmt::format(
                R"(, "environment": {{"intensity": 0.02, "color": {{"node": "sky", "sun_elevation": 1, "sun_size": 0.2, {}}}}})",
                disc));
    };
    // A sky that is given a vector keeps its sun in the dome.
    const Image apart = lit(R"("sun_disc": true)"), in_dome = lit(R"("vector": {"node": "geometry"})"),
                without = lit(R"("sun_disc": false)");
    EXPECT_NEAR(mean_of(apart) / mean_of(in_dome), 1, 0.01);
    EXPECT_GT(mean_of(apart), 4 * mean_of(without));
    EXPECT_LT(spread_of(apart), 0.02);
}

TEST(Graphs, CutShadowsByOpacityAndKnowTheirRays) {
    const auto passed = [](std::string_view material) {
        return mean_of(floor_under(
            white_and(material) + R"(, "environment": {"sun": {"direction": [0, 1, 0], "irradiance": 3.14159265}})",
            R"(, {"material": "m", )" + unit_card +
                R"(, "transform": {"translate": [0.5, 1, 0], "rotate": [90, 0, 0]}})"));
    };
    EXPECT_NEAR(passed(R"({"albedo": 0, "opacity": {"node": "gradient"}})"), 0.75, 0.003);
    EXPECT_NEAR(passed(R"({"albedo": 0, "opacity": {"node": "light_path"}})"), 1, 0.003);
    EXPECT_NEAR(passed(R"({"type": "add", "materials": [{"albedo": 0, "opacity": 0.4}, {"albedo": 1}]})"), 0.6, 0.003);
    EXPECT_NEAR(passed(R"({"type": "dielectric", "thin": true, "ior": 1, "albedo": {"node": "gradient"}})"), 0.25,
                0.003);
}

TEST(MixedMaterials, ShowTheWeightedSumOfTheirParts) {
    const auto seen = [](const std::string& material) {
        return mean_of(render_text(fmt::format(R"({{{}}}, {}, "environment": {{"color": 0.4}}, "materials": {{"m": {}}},
            "graph": [{{"material": "m", {}}}, {{"type": "point", "intensity": 2, "transform": {{"translate": [0.3, 0, 2]}}}}]}})",
                                               flat_camera, render_block(6, 256), material, unit_card)));
    };
    const std::array<std::string, 4> parts{
        R"({"albedo": 0.7})", R"({"type": "metal", "roughness": 0.4, "emission": 0.2})",
        R"({"albedo": 0.1, "opacity": [0.3, 0.6, 0.9]})",
        R"({"type": "principled", "clearcoat": 1, "albedo": {"node": "checker"}, "normal": [0.3, 0, 1]})"};
    for (std::size_t i = 0; i < parts.size(); ++i) {
        const std::string &first = parts[i], &second = parts[(i + 1) % parts.size()];
        const double a = seen(first), b = seen(second);
        EXPECT_NEAR(seen(fmt::format(R"({{"type": "mix", "factor": 0.3, "materials": [{}, {}]}})", first, second)),
                    0.7 * a + 0.3 * b, 0.01)
            << i;
        EXPECT_NEAR(seen(fmt::format(R"({{"type": "add", "materials": [{}, {}]}})", first, second)), a + b, 0.02) << i;
    }
}

TEST(MixedMaterials, ScatterNothingIfNoPartDoes) {
    const Image image = render_text(fmt::format(R"({{{}}}, {}, "environment": {{"color": 0.25}}, "materials": {{"m": {{
        "type": "add", "materials": [{{"albedo": 0, "opacity": 0}}, {{"albedo": 0, "emission": 1}}]}}}},
        "graph": [{{"material": "m", {}}}]}})",
                                                flat_camera, render_block(6, 64), unit_card));
    EXPECT_NEAR(mean_of(image), 1.25, 0.02);
}

TEST(Graphs, ReachTheDenoisersGuides) {
    const Image image = render_text(
        fmt::format(R"({{{}}}, {}, "materials": {{"m": {{"albedo": {{"node": "gradient"}}, "normal": [3, 0, 4]}}}},
        "graph": [{{"material": "m", {}}}]}})",
                    flat_camera, render_block(4, 16, R"("passes": ["guides"])"), unit_card));
    EXPECT_NEAR(pixel_of(image, 3, 1, "guide.albedo.R"), 0.875, 0.01);
    EXPECT_NEAR(pixel_of(image, 3, 1, "guide.normal.X"), 0.6, 0.01);
}

TEST(Graphs, GiveAMediumItsDensity) {
    // The density rises from 0 to 1 along x, so a ray along x through the box meets an optical depth of 1.
    const Image image = render_text(fmt::format(
        R"({{"camera": {{"look_from": [5, 0, 0], "look_at": [0, 0, 0], "vfov": 1}}, {}, "environment": {{"color": 1}},
        "media": {{"fog": {{"sigma_a": 1,  "density_multiplier": {{"node": "gradient"}}}}}},
        "graph": [{{"type": "box", "size": 2, "material": "none", "inside_medium": "fog"}}]}})",
        render_block(4, 512)));
    EXPECT_NEAR(mean_of(image), std::exp(-1.0), 0.015);
}

}  // namespace
}  // namespace smear
