#include "support/gltf_sets.hpp"

namespace smear {
namespace {

/// The root mean square of the difference between two seeds.
double noise_between_seeds(Scene scene) {
    const Image first = render_scene(scene);
    ++scene.settings.seed;
    const Image second = render_scene(scene);
    double sum = 0;
    for (std::size_t i = 0; i < first.pixel_count(); ++i) sum += square(values_of(first)[i] - values_of(second)[i]);
    return sqrt(sum / static_cast<double>(first.pixel_count()));
}

TEST(LostLight, ASunThatCannotEnterARoomAddsNoNoiseToItsLamp) {
    GltfFile file;
    add_gltf_box(file, {}, {2, 1.5, 2}, add_gltf_material(file, Vec3d::all(0.6), 1), true);
    add_gltf_camera(file, {0, 0, 1.8}, 1);
    add_gltf_light(file, R"({"type": "point", "intensity": 100})", R"({"translation": [0, 0.3, 0]})");
    const auto noise = [&](std::string_view more) {
        return noise_between_seeds(
            load_beside_gltf(file, fmt::format("{}, {}{}", gltf_graph(), render_block(24, 16), more)).whole);
    };
    const double alone = noise("");
    EXPECT_LT(noise(R"(, "environment": {"sun": {"direction": [1, 2, 3], "irradiance": 1000}})"), 1.2 * alone);
    add_gltf_light(file, R"({"type": "directional", "intensity": 100000})", R"({"rotation": [-0.383, 0, 0, 0.924]})");
    EXPECT_LT(noise(""), 1.2 * alone);
}

TEST(LostLight, AClosedShellThatReflectsNearlyAllReachesItsWholeSumByDefault) {
    // Each bounce adds a glow of 0.02, so the series sums to 1. Its first 50 terms make 0.64.
    EXPECT_NEAR(mean_of(render_text(fmt::format(
                    R"({{{}}}, {}, "materials": {{"m": {{"albedo": 0.98, "emission": 0.02}}}},
                    "graph": [{{"type": "sphere", "radius": 3, "material": "m"}}]}})",
                    flat_camera, render_block(8, 64)))),
                1, 0.02);
}

TEST(LostLight, FilterGlossySpreadsGlintsAndKeepsTheirLight) {
    const auto room = [](double filter, int samples) {
        return load_scene_text(fmt::format(R"({{{}}}, {}, "materials": {{"wall": {{"albedo": 0.5}},
                       "steel": {{"type": "metal", "roughness": 0.2}}}},
                       "graph": [{{"type": "sphere", "radius": 3, "material": "wall"}},
                       {{"type": "sphere", "center": [0, 0, 2], "radius": 0.7, "material": "steel"}},
                       {{"type": "point", "transform": {{"translate": [0, 1, 1.5]}}}}]}})",
                                           flat_camera,
                                           render_block(16, samples, fmt::format(R"("filter_glossy": {})", filter))))
            .whole;
    };
    EXPECT_LT(noise_between_seeds(room(1, 64)), 0.4 * noise_between_seeds(room(0, 64)));
    EXPECT_NEAR(mean_of(render_scene(room(1, 64))) / mean_of(render_scene(room(0, 1024))), 1, 0.05);
}

TEST(LostLight, ASunWithoutShadowsLightsWhatIsCoveredAsWhatIsOpen) {
    for (const std::string_view cover : {"", R"(, {"type": "sphere", "radius": 9, "material": "black"})"}) {
        EXPECT_NEAR(mean_of(render_text(fmt::format(
                        R"({{{}}}, {}, "materials": {{"black": {{"albedo": 0}}, "white": {{}}}}, "graph": [{{{}}}{}],
                        "environment": {{"sun": {{"direction": [0, 0, 1], "irradiance": 2, "angle": 60, "shadows": false}}}}}})",
                        flat_camera, render_block(4, 64), R"("material": "white", )" + unit_card, cover))),
                    2 / pi, 0.01);
    }
}

}  // namespace
}  // namespace smear
