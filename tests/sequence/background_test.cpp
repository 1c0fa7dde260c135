#include "image/color.hpp"
#include "smear/scene_file.hpp"
#include "support/program.hpp"

namespace smear {
namespace {

class Background : public ProgramTest {
protected:
    /// Writes b.json: a blurred ball and its shadow on a catcher, which leaves the top left corner empty.
    void write_ball(const std::string& settings, const std::string& more = "") const {
        folder.write("b.json", fmt::format(R"({{{}, "shutter_close": 1}}, {}, "environment": {{"color": 0.7}}, {}
            "materials": {{"floor": {{"type": "shadow_catcher"}}, "ball": {{"albedo": [0.8, 0.3, 0.1]}}}},
            "graph": [{{{}, "material": "floor", "transform": {{"scale": 0.8}}}}, {{"type": "sphere", "material": "ball",
                "radius": 0.2, "transform": {{"keyframes": [{{"time": 0, "translate": [-0.2, 0, 0.2]}},
                                                            {{"time": 1, "translate": [0.2, 0, 0.2]}}]}}}}]}})",
                                           flat_camera, render_block(16, 32, settings), more, unit_card));
    }
    Image ball(const std::string& settings, const std::string& name, const std::string& options = "") const {
        write_ball(settings);
        EXPECT_EQ(shell(fmt::format("smear render b.json -o {} {}", name, options)).status, 0);
        return image(name);
    }
    static void expect_close(const Image& found, const Image& expected, double tolerance) {
        for (const Channel& channel : found.channels) {
            for (std::size_t i = 0; i < channel.values.size(); ++i)
                ASSERT_NEAR(channel.values[i], values_of(expected, channel.name).at(i), tolerance) << channel.name << i;
        }
    }

    const std::string blue = R"("background": "#2080f0")", clear = R"("transparent_background": true)";
    const std::array<float, 3> blue_codes{0x20, 0x80, 0xF0};

    [[nodiscard]] Image over_blue(Image picture) const {
        picture.channels.resize(4);
        for (std::size_t i = 0; i < picture.pixel_count(); ++i) {
            const float alpha = std::exchange(picture.channels[3].values[i], 1);
            for (int c = 0; c < 3; ++c)
                picture.channels[c].values[i] += (1 - alpha) * linear_from_srgb(blue_codes[c] / 255);
        }
        return picture;
    }
};

TEST_F(Background, LiesBehindTheTransparentRenderInFlatAndDeepFiles) {
    const Image transparent = ball(clear, "t.exr"), flat = ball(blue, "b.exr");
    expect_close(over_blue(transparent), flat, 1e-6);
    expect_close(over_blue(transparent), ball(blue, "d.exr", "--deep"), 1e-5);
    EXPECT_EQ(values_of(flat, "foreground.A"), values_of(transparent, "A"));
}

TEST_F(Background, IsAsWrittenWhateverTheDisplay) {
    for (const std::string display : {R"(, "exposure": -2)", R"(, "tonemap": "agx", "exposure": 30)",
                                      R"(, "tonemap": "reinhard", "dither": true)", R"(, "tonemap": "neutral")"}) {
        const Image shown = ball(blue + display, "b.png");
        for (int c = 0; c < 3; ++c) EXPECT_EQ(srgb_code(shown.channels[c].values[0]), blue_codes[c]) << display;
        // Each of the two has been rounded, by up to a code.
        expect_close(over_blue(ball(clear + display, "t.png")), shown, 0.02);
    }
    const Image between_codes = ball(R"("background": 0.5, "dither": true)", "b.png");
    for (int x = 0; x < 16; ++x) EXPECT_EQ(srgb_code(pixel_of(between_codes, x, 0)), 188);
}

TEST_F(Background, IsTheSameFromACropAMergeAndTheLibrary) {
    const std::string settings = blue + R"(, "tonemap": "agx", "dither": true, "passes": ["variance"])";
    const Image whole = ball(settings, "w.png"), crop = ball(settings, "c.png", "--crop 5,6,7,3");
    for (int i = 0; i < 21; ++i) EXPECT_EQ(values_of(crop)[i], pixel_of(whole, 5 + i % 7, 6 + i / 7));

    ball(settings, "0.exr", "--samples 0..9");
    ball(settings, "1.exr", "--samples 10..31");
    output({"merge", "0.exr", "1.exr", "-o", "m.exr"});
    // A catcher's shadow is a ratio of sums, so only the rest merges exactly.
    expect_close(image("m.exr"), ball(settings, "w.exr"), 0.01);

    SceneFile scene(folder / "b.json");
    write_image(folder / "l.png", scene.render(0), {.display = scene.display()});
    EXPECT_TRUE(same_pixels(image("l.png"), whole));
}

TEST_F(Background, CountsInTheVarianceAsASkyOfItsColourDoes) {
    const auto glowing_ball = [](std::string_view settings) {
        return render_text(fmt::format(R"({{{}}}, {}, "environment": {{"color": [0.2, 0.5, 0.9]}},
            "materials": {{"m": {{"albedo": 0, "emission": 0.6}}}}, "graph": [{{"type": "sphere", "radius": 0.5, "material": "m"}}]}})",
                                       flat_camera, render_block(8, 16, settings)));
    };
    expect_close(glowing_ball(R"("passes": ["variance"])"),
                 glowing_ball(R"("passes": ["variance"], "background": [0.2, 0.5, 0.9])"), 1e-6);
}

TEST_F(Background, GivesWayToTransparencyAndToSeveralLayers) {
    write_ball(blue + ", " + clear);
    EXPECT_TRUE(mentions(output({"render", "b.json", "-o", "b.png"}), "no effect beside transparent_background"));
    EXPECT_TRUE(same_pixels(image("b.png"), ball(clear, "t.png")));

    folder.write("front.json", "{}");
    folder.write("back.json", R"({"render": {"background": "#ff0000"}})");
    write_ball(blue, R"("layers": ["back.json", "front.json"],)");
    output({"render", "b.json", "-o", "{layer}.png", "-o", "all.png"});
    EXPECT_EQ(pixel_of(image("front.png"), 0, 0, "A"), 0);
    for (const char* name : {"back.png", "all.png"}) EXPECT_EQ(pixel_of(image(name), 0, 0), 1);
}

TEST_F(Background, IsRecordedInAReferenceWithTheDither) {
    std::filesystem::remove(folder / "s.json");
    write_ball(blue + R"(, "dither": true, "tonemap": "agx")");
    output({"test", ".", "--update"});
    output({"test", "."});
    write_ball(R"("background": 1, "tonemap": "agx")");
    const std::string log = output({"test", "."}, 1);
    EXPECT_TRUE(mentions(log, "background is 1 1 1 and the reference has 0.01"));
    EXPECT_TRUE(mentions(log, "dither is false and the reference has true"));
}

}  // namespace
}  // namespace smear
