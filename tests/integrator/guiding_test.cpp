#include "support/pictures.hpp"

namespace smear {
namespace {

/// A closed room whose light all comes from a small bright patch of its ceiling.
Scene uplit_room(int seed, std::string_view more) {
    return load_scene_text(fmt::format(
                               R"({{"camera": {{"look_from": [0, 0.5, 1.9], "look_at": [0, -1, 0], "vfov": 70}}, {},
        "materials": {{"wall": {{"type": "principled", "albedo": 0.5, "roughness": 0.6}}}},
        "graph": [{{"type": "box", "size": [4, 4, 4], "material": "wall"}},
                  {{"type": "spot", "intensity": 150, "outer_angle": 20, "transform": {{"translate": [0.5, 1.6, 0], "rotate": [-90, 0, 0]}}}}]}})",
                               render_block(64, 256, fmt::format(R"("seed": {}, "max_depth": 3, {})", seed, more))))
        .whole;
}

TEST(Guiding, CleansARoomAndKeepsItsLight) {
    const Image guided = render_scene(uplit_room(1, R"("guiding": true)")),
                plain = render_scene(uplit_room(1, R"("guiding": false)"));
    EXPECT_NEAR(mean_of(guided) / mean_of(plain), 1, 0.02);
    const std::vector<float> other = values_of(render_scene(uplit_room(2, R"("guiding": true)")));
    EXPECT_LT(misplaced_share(values_of(guided), other), misplaced_share(values_of(plain), other) / 2);
}

TEST(Guiding, LosesToAClampWhatPlainPathsLose) {
    const auto clamped = [](bool guides) {
        return mean_of(render_scene(uplit_room(1, fmt::format(R"("guiding": {}, "clamp_indirect": 20)", guides))));
    };
    EXPECT_NEAR(clamped(true) / clamped(false), 1, 0.03);
}

TEST(Guiding, DoesNotDependOnThreadsCropsOrPassesAndItsPassesAddUp) {
    const Scene scene = uplit_room(1, R"("guiding": true)"), split = uplit_room(1, R"("passes": ["light"])");
    const Image small = Renderer(scene, 1).render({scene.settings, 0, PixelRect{30, 30, 1, 1}}).image,
                large = Renderer(split, 2).render({split.settings, 0, PixelRect{28, 29, 4, 4}}).image;
    EXPECT_EQ(pixel_of(small, 0, 0), pixel_of(large, 2, 1));
    double sum = 0;
    for (const std::string_view pass :
         {"diffuse_direct.R", "diffuse_indirect.R", "glossy_direct.R", "glossy_indirect.R"})
        sum += pixel_of(large, 2, 1, pass);
    EXPECT_NEAR(sum / pixel_of(large, 2, 1), 1, 1e-4);
}

}  // namespace
}  // namespace smear
