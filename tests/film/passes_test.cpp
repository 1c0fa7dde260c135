#include "scene/passes.hpp"

#include "smear/image_file.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

TEST(Passes, EachAloneHasTheChannelsOfItsRowAndTheValuesThatItHasAmongAll) {
    Scene scene = load_scene(SMEAR_SOURCE_DIR "/scenes/door.json").whole;
    scene.settings.width = scene.settings.height = 8;
    scene.settings.max_samples = 4;
    scene.settings.passes = Passes::all();
    const Image all = render_scene(scene);
    for (std::size_t row = 0; row < pass_table.size(); ++row) {
        scene.settings.passes = {};
        scene.settings.passes.add(row);
        const Image alone = render_scene(scene);
        const std::vector<std::string_view> names = pass_table[row].channel_names();
        EXPECT_EQ(alone.channels.size(), 4 + names.size());
        for (const std::string_view name : names) EXPECT_EQ(values_of(alone, name), values_of(all, name)) << name;
    }
}

// A plain card covers the columns up to the middle of number 5, and a textured one those from 10 on.
TEST(Passes, AlbedoIsTheFirstSurfacesColourTimesItsCoverage) {
    const TempFolder folder;
    const std::array<float, 3> plain{0.2F, 0.5F, 0.7F}, mapped{0.75F, 0.125F, 0.25F};
    write_image(folder / "t.exr", {1, 1, {{"R", {mapped[0]}}, {"G", {mapped[1]}}, {"B", {mapped[2]}}}});
    const Image image = render_scene(
        load_scene(folder.write("s.json", fmt::format(
                                              R"({{{0}}}, {1}, "environment": {{"color": [3, 2, 1]}},
        "materials": {{"plain": {{"albedo": [0.2, 0.5, 0.7]}}, "mapped": {{"type": "metal", "albedo_texture": "t.exr"}}}},
        "graph": [{{{2}, "material": "plain", "transform": {{"translate": [-1.45, 0, 0]}}}},
                  {{{2}, "material": "mapped", "transform": {{"translate": [1, 0, 0]}}}}]}})",
                                              flat_camera, render_block(20, 64, R"("passes": ["albedo"])"), unit_card)))
            .whole);
    for (int c = 0; c < 3; ++c) {
        const std::string channel = std::string("albedo.") + "RGB"[c];
        EXPECT_NEAR(pixel_of(image, 2, 10, channel), plain[c], 1e-6);
        EXPECT_NEAR(pixel_of(image, 5, 10, channel), plain[c] / 2, 1e-6);
        EXPECT_EQ(pixel_of(image, 8, 10, channel), 0);
        EXPECT_NEAR(pixel_of(image, 15, 10, channel), mapped[c], 1e-6);
    }
}

}  // namespace
}  // namespace smear
