#include "support/pictures.hpp"

namespace smear {
namespace {

/// The inside of a unit sphere, whose light all comes from a small bright patch that the camera does not see.
Scene uplit_room(std::string_view wall, std::string_view more) {
    return load_scene_text(
               fmt::format(
                   R"({{"camera": {{"look_from": [0, 0.2, 0.5], "look_at": [0, -1, 0], "vfov": 70}}, {}, "materials": {{"wall": {}}},
        "graph": [{{"type": "sphere", "radius": 1, "material": "wall"}},
                  {{"type": "spot", "intensity": 1000, "inner_angle": 5, "outer_angle": 5, "transform": {{"rotate": [-90, 0, 0]}}}}]}})",
                   render_block(64, 256, more), wall))
        .whole;
}

// A matte sphere spreads what any part of it reflects evenly over the whole.
const std::string_view matte_wall = R"({"albedo": 0.5})";
const double patch_share = (1 - std::cos(radians(5))) / 2, patch_radiance = 0.5 * 1000 / pi;

TEST(Guiding, CleansARoomAndKeepsItsLight) {
    const double exact = patch_share * patch_radiance * (0.5 + 0.25);
    const Image guided = render_scene(uplit_room(matte_wall, R"("max_depth": 3)")),
                plain = render_scene(uplit_room(matte_wall, R"("max_depth": 3, "guiding": false)"));
    EXPECT_NEAR(mean_of(guided) / exact, 1, 0.02);
    const std::vector<float> even(guided.pixel_count(), static_cast<float>(exact));
    EXPECT_LT(misplaced_share(values_of(guided), even), misplaced_share(values_of(plain), even) / 4);
}

TEST(Guiding, LosesToAClampWhatPlainPathsLose) {
    // A plain path that meets the patch brings half its radiance, which is 80.
    const Image clamped = render_scene(uplit_room(matte_wall, R"("max_depth": 2, "clamp_indirect": 30)"));
    EXPECT_NEAR(mean_of(clamped) / (patch_share * 30), 1, 0.02);
}

TEST(Guiding, DoesNotDependOnThreadsCropsOrPassesAndItsPassesAddUp) {
    const std::string_view wall = R"({"type": "principled", "albedo": 0.5, "roughness": 0.6})";
    const Scene scene = uplit_room(wall, R"("max_depth": 3)"),
                split = uplit_room(wall, R"("max_depth": 3, "passes": ["light"])");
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
