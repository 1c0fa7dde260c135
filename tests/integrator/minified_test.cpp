#include "assets/texture_files.hpp"
#include "smear/image_file.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

class Minified : public testing::Test {
protected:
    Minified() {
        Random random(5);
        std::vector<float> specks(std::size_t{side} * side);
        for (float& speck : specks) speck = static_cast<float>(random.below(2));
        write_image(file, {side, side, {{"R", specks}, {"G", specks}, {"B", specks}}});
    }

    /// A card that fills the picture, under an even sky.
    [[nodiscard]] std::string scene_of(const std::string& material, std::string_view card_transform = "{}") const {
        return fmt::format(R"({{{}}}, {}, "environment": {{"color": 1}}, "materials": {{"card": {}}},
            "graph": [{{{}, "material": "card", "transform": {}}}]}})",
                           flat_camera, render_block(16, 4), material, unit_card, card_transform);
    }
    [[nodiscard]] std::string mapped() const { return fmt::format(R"({{"albedo_texture": "{}"}})", file.string()); }

    static constexpr int side = 600;
    TempFolder folder;
    std::filesystem::path file = folder / "specks.exr";
};

TEST_F(Minified, ColourIsTheMeanOfItsTexelsFromFewSamples) {
    const std::string image = fmt::format(R"({{"node": "image", "file": "{}"}})", file.string());
    for (const std::string& material :
         {mapped(), fmt::format(R"({{"albedo": {}}})", image),
          fmt::format(R"({{"albedo": 0, "emission": 1, "emission_texture": "{}"}})", file.string())}) {
        const std::vector<float> found = values_of(render_text(scene_of(material)));
        // Four bilinear samples of the texels themselves are off by 0.27 of the mean.
        EXPECT_LT(misplaced_share(found, std::vector<float>(found.size(), 0.5F)), 0.06) << material;
    }
}

TEST_F(Minified, ImagesAreThresholdedTexelByTexel) {
    const std::string material = fmt::format(
        R"({{"albedo": {{"node": "math", "operation": "greater_than", "a": {{"node": "image", "file": "{}"}}, "b": 0.8}}}})",
        file.string());
    EXPECT_GT(mean_of(render_text(scene_of(material))), 0.15);
}

TEST_F(Minified, ADamagedImageIsAnErrorOnlyOnceItIsSeen) {
    const std::string whole = read_file(file);
    write_file(file, whole.substr(0, whole.size() / 2));
    EXPECT_EQ(mean_of(render_text(scene_of(mapped(), R"({"translate": [0, 0, 5]})"))), 1);
    EXPECT_TRUE(mentions(error_from([&] { render_text(scene_of(mapped())); }), "specks.exr: "));
}

TEST_F(Minified, AnImageThatIsReadLateMustNotHaveChanged) {
    const std::vector files{file};
    const TexturePointer texture = open_texture_file(file);
    const std::vector<std::uint64_t> before = digests_of_files(files);
    EXPECT_EQ(texture->width, side);
    write_file(file, read_file(file) + "more");
    EXPECT_NE(digests_of_files(files), before);
    EXPECT_TRUE(
        mentions(error_from([&] { std::ignore = texture->decoded(); }), "has changed since the scene was loaded"));
}

}  // namespace
}  // namespace smear
