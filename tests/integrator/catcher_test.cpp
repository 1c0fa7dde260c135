#include <gtest/gtest.h>

#include "support/pictures.hpp"

namespace smear {
namespace {

/// A floor of that material seen from above, under a grey ball that is out of view.
Scene floor_scene(std::string_view floor, const std::string& lighting, bool has_ball,
                  const std::string& settings = "") {
    return load_scene_text(
               fmt::format(
                   R"({{{}}}, {}, "materials": {{"floor": {{"type": "{}", "albedo": 0.4}}, "lamp": {{"albedo": 0, "emission": 20}}}}, {}
        {{{}, "material": "floor", "transform": {{"scale": 4}}}}{}]}})",
                   flat_camera, render_block(12, 512, settings), floor, lighting, unit_card,
                   has_ball ? R"(, {"type": "sphere", "radius": 0.5, "center": [0.2, 0, 0.5], "visible": false})" : ""))
        .whole;
}

const std::array<std::string, 4> lightings{
    R"("environment": {"color": 1}, "graph": [)",
    R"("environment": {"color": 0.2, "sun": {"direction": [1, 0, 2], "irradiance": 3, "angle": 10}}, "graph": [)",
    R"("environment": {"file": ")" SMEAR_SOURCE_DIR R"(/assets/sky.exr"}, "graph": [)",
    R"("graph": [{"type": "sphere", "material": "lamp", "center": [2, 0, 3], "radius": 0.5}, {"type": "point", "intensity": 2, "transform": {"translate": [-2, 1, 3]}},)"};

const std::string transparent = R"("transparent_background": true)";

TEST(ShadowCatcher, OverTheEmptyFloorIsTheFullRender) {
    for (const std::string& lighting : lightings) {
        const Image caught = render_scene(floor_scene("shadow_catcher", lighting, true, transparent));
        const Image empty = render_scene(floor_scene("lambertian", lighting, false)),
                    full = render_scene(floor_scene("lambertian", lighting, true));
        std::vector<float> laid_over = values_of(empty, "G");
        for (std::size_t i = 0; i < laid_over.size(); ++i) laid_over[i] *= 1 - values_of(caught, "A")[i];
        EXPECT_EQ(mean_of(caught, "G"), 0);
        EXPECT_LT(misplaced_share(laid_over, values_of(full, "G")), 0.015) << lighting;
        EXPECT_GT(misplaced_share(values_of(empty, "G"), values_of(full, "G")), 0.1) << lighting;
    }
}

TEST(ShadowCatcher, IsExactlyClearWithoutOtherObjectsEvenBesideAnother) {
    const std::string wall = fmt::format(
        R"({{{}, "material": "floor", "transform": {{"translate": [0.8, 0, 0], "rotate": [0, 90, 0], "scale": 0.7}}}},)",
        unit_card);
    for (const std::string& lighting : lightings) {
        for (const std::string& more : {std::string(), wall})
            EXPECT_LT(std::ranges::max(values_of(
                          render_scene(floor_scene("shadow_catcher", lighting + more, false, transparent)), "A")),
                      more.empty() ? 1e-9 : 1e-3)
                << lighting;
    }
}

TEST(ShadowCatcher, DarkensAnOpaqueBackgroundInFlatAndDeepImages) {
    const Image alpha = render_scene(floor_scene("shadow_catcher", lightings[0], true, transparent));
    for (const std::string& settings :
         {std::string(R"("enable_deep": true)"), R"("enable_deep": true, )" + transparent}) {
        const Scene scene = floor_scene("shadow_catcher", lightings[0], true, settings);
        const RenderedFrame frame = Renderer(scene, 0).render({scene.settings});
        for (std::size_t i = 0; i < alpha.pixel_count(); ++i) {
            double color = 0, clear = 1;
            for (std::size_t k = frame.deep->first_sample[i]; k < frame.deep->first_sample[i + 1]; ++k) {
                color += clear * frame.deep->samples[k].color.x;
                clear *= 1 - frame.deep->samples[k].alpha;
            }
            ASSERT_NEAR(values_of(frame.image)[i],
                        scene.settings.transparent_background ? 0 : 1 - values_of(alpha, "A")[i], 1e-5);
            ASSERT_NEAR(color, values_of(frame.image)[i], 1e-5);
            ASSERT_NEAR(1 - clear, values_of(frame.image, "A")[i], 1e-5);
        }
    }
}

TEST(ShadowCatcher, IsAMatteSurfaceToOtherRays) {
    const auto mirror_ball = [](std::string_view type) {
        return render_text(fmt::format(
            R"({{"camera": {{"look_from": [0, -3, 0.5], "look_at": [0, 0, 0.7], "vfov": 5}}, {}, "environment": {{"color": 1}},
            "materials": {{"floor": {{"type": "{}", "albedo": 0.4}}, "mirror": {{"type": "metal"}}}},
            "graph": [{{{}, "material": "floor", "transform": {{"scale": 4}}}}, {{"type": "sphere", "material": "mirror", "center": [0, 0, 1.1]}}]}})",
            render_block(4, 16), type, unit_card));
    };
    EXPECT_LT(mean_of(mirror_ball("lambertian")), 0.4);
    EXPECT_TRUE(same_pixels(mirror_ball("shadow_catcher"), mirror_ball("lambertian")));
}

}  // namespace
}  // namespace smear
