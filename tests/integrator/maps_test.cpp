#include "smear/image_file.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// A card of that material, which fills the picture and shows the glint of a lamp behind the camera.
Image glinting_card(const TempFolder& folder, const std::string& material) {
    const std::string scene = fmt::format(
        R"({{{}}}, {}, "materials": {{"m": {{"albedo": [0.9, 0.5, 0.2], {}}}, "lamp": {{"albedo": 0, "emission": 9}}}},
        "graph": [{{{}, "material": "m"}}, {{"type": "sphere", "center": [0, 0, 2], "radius": 0.5, "material": "lamp"}}]}})",
        flat_camera, render_block(16, 16, R"("max_depth": 2)"), material, unit_card);
    return render_scene(load_scene(folder.write("s.json", scene)).whole);
}

/// Four columns from `first` on. Those from 2 and from 10 are clear of where the map's halves blend.
std::vector<float> four_columns(const Image& image, int first) {
    std::vector<float> values(static_cast<std::size_t>(4 * image.height));
    for (int i = 0; i < 4 * image.height; ++i) values[i] = pixel_of(image, first + i % 4, i / 4, "G");
    return values;
}

TEST(Maps, OfRoughnessAndMetallicGiveThePictureOfTheSameConstants) {
    const TempFolder folder;
    // The codes 102 and 204, which are data and not sRGB. The other channels hold values that must not be used.
    constexpr float left = 0.4F, right = 0.8F;
    std::vector<float> halves(16, linear_from_srgb(left));
    std::fill(halves.begin() + 8, halves.end(), linear_from_srgb(right));
    write_image(folder / "map.png",
                {16, 1, {{"R", halves}, {"G", std::vector(16, 1.0F)}, {"B", std::vector(16, 0.0F)}}});
    for (const auto& [type, key] : {std::pair{"metal", "roughness"},
                                    {"dielectric", "roughness"},
                                    {"principled", "roughness"},
                                    {"principled", "metallic"}}) {
        const std::string start = fmt::format(R"("type": "{}", "{}": )", type, key);
        const Image mapped = glinting_card(folder, fmt::format(R"({}0.1, "{}_texture": "map.png")", start, key));
        const Image low = glinting_card(folder, start + std::to_string(left)),
                    high = glinting_card(folder, start + std::to_string(right));
        EXPECT_LT(misplaced_share(four_columns(mapped, 2), four_columns(low, 2)), 1e-4) << start;
        EXPECT_LT(misplaced_share(four_columns(mapped, 10), four_columns(high, 10)), 1e-4) << start;
        EXPECT_GT(misplaced_share(four_columns(low, 2), four_columns(high, 2)), 0.01) << start;
    }
}

}  // namespace
}  // namespace smear
