#include "denoise/frame_filter.hpp"
#include "image/color.hpp"
#include "support/program.hpp"

namespace smear {
namespace {

class ViewTransforms : public ProgramTest {
protected:
    ViewTransforms() {
        folder.write("grey.json", scene_with(render_block(2, 1, R"("exposure": 1)") +
                                             R"(, "environment": {"color": [0.1, 0.2, 0.4]})"));
        folder.write("invert.cube", "LUT_1D_SIZE 2\r\n\r\n1 1 1\r\n0 0 0\r\n");
    }
    /// The code of the green channel, from 0 to 1.
    [[nodiscard]] float green_of(const std::string& name) const {
        return srgb_from_linear(pixel_of(image(name), 0, 0, "G"));
    }
};

TEST_F(ViewTransforms, TakeTheExposedColourThroughALutOrAConfig) {
    output({"render", "grey.json", "-o", "lut.png", "--set", "/render/display/lut=invert.cube"});
    EXPECT_NEAR(green_of("lut.png"), 0.6, 0.003);
    folder.write("c.ocio", R"(ocio_profile_version: 2
roles: {scene_linear: light, default: light}
displays:
  screen: [!<View> {name: plain, colorspace: light}, !<View> {name: squared, colorspace: squared}]
looks: [!<Look> {name: half, process_space: light, transform: !<CDLTransform> {slope: [0.5, 0.5, 0.5]}}]
colorspaces:
  - !<ColorSpace> {name: light}
  - !<ColorSpace> {name: squared, from_scene_reference: !<ExponentTransform> {value: [2, 2, 2, 1]}}
)");
    output({"render", "grey.json", "-o", "view.png", "--set",
            R"(/render/display={"config": "c.ocio", "view": "squared", "look": "half"})"});
    EXPECT_NEAR(green_of("view.png"), 0.04, 0.003);
    EXPECT_TRUE(
        mentions(output({"check", "grey.json", "--set", R"(/render/display={"config": "c.ocio", "view": "none"})"}, 2),
                 "c.ocio"));
    EXPECT_TRUE(mentions(output({"check", "grey.json", "--set", "/render/display/lut=m.obj"}, 2), "m.obj"));
}

TEST_F(ViewTransforms, ConvertTexturesFromTheSpacesOfAConfigAndRecordTheirOwn) {
    folder.write("c.ocio", R"(ocio_profile_version: 2
roles: {scene_linear: wide, default: wide}
displays: {Display P3: [!<View> {name: plain, colorspace: wide}]}
colorspaces:
  - !<ColorSpace> {name: wide}
  - !<ColorSpace> {name: cubed, to_scene_reference: !<ExponentTransform> {value: [3, 3, 3, 1]}}
)");
    write_image(folder / "t.png", {1, 1, {{"R", {0}}, {"G", {linear_from_srgb(0.6F)}}, {"B", {0}}}});
    const auto with_space = [](std::string_view space, const char* display = R"({"config": "c.ocio"})") {
        return Names{
            "render",
            "grey.json",
            "-o",
            "a.exr",
            "-o",
            "a.png",
            "--set",
            std::string("/render/display=") + display,
            "--set",
            fmt::format(
                R"(/environment={{"color": {{"node": "environment_image", "file": "t.png", "color_space": "{}"}}}})",
                space)};
    };
    output(with_space("cubed"));
    EXPECT_NEAR(pixel_of(image("a.exr"), 0, 0, "G"), 0.216, 1e-3);
    EXPECT_EQ(image("a.exr").metadata.at("smear/color_space"), "wide");
    EXPECT_EQ(image("a.png").metadata.at("smear/color_space"), "p3");
    EXPECT_TRUE(mentions(read_file(folder / "a.png"), "cICP\x0C\x0D"));
    EXPECT_TRUE(mentions(output(with_space("none"), 2), {"color_space", "none"}));
    EXPECT_TRUE(mentions(output(with_space("cubed", "null"), 2), "render.display"));
}

TEST_F(ViewTransforms, GiveAPngSixteenBitsOnRequest) {
    output({"render", "grey.json", "-o", "deep.png", "--bit-depth=16"});
    EXPECT_NEAR(pixel_of(image("deep.png"), 0, 0, "G"), 0.4, 2e-5);
    EXPECT_TRUE(mentions(output({"render", "grey.json", "--bit-depth=12"}, 2), "--bit-depth"));
}

TEST_F(ViewTransforms, TagAVideoWhoseProResKeepsMoreThanEightBits) {
    if (!find_program("ffmpeg")) GTEST_SKIP() << "ffmpeg is not installed";
    folder.write("plain.cube", "LUT_1D_SIZE 2\n0 0 0\n1 1 1\n");
    const double between_codes = 100.5 / 255;
    output({"render", "grey.json", "-o", "a.mov", "--size=16x16", "--set",
            R"(/render/display={"lut": "plain.cube", "signal": "pq"})", "--set",
            fmt::format("/environment/color=[{0}, {0}, 0]", between_codes / 2)});
    EXPECT_TRUE(
        mentions(shell("ffprobe -v error -show_streams a.mov").out, {"=smpte2084", "primaries=bt2020", "=bt2020nc"}));
    const std::string planes = shell("ffmpeg -v error -i a.mov -pix_fmt yuv444p10le -f rawvideo -").out;
    ASSERT_EQ(planes.size(), 16U * 16 * 6);
    // A yellow, by the formulas of BT.2020.
    const std::array expected{64 + 876 * 0.9407 * between_codes, 512 - 448 * between_codes,
                              512 + 448 * between_codes * 0.0593 / 0.7373};
    for (std::size_t i = 0; i < 3; ++i)
        EXPECT_NEAR(static_cast<unsigned char>(planes[512 * i]) + 256 * planes[512 * i + 1], expected[i], 1) << i;
}

TEST_F(ViewTransforms, OutlastTheirFileInAFrameThatIsDenoisedLater) {
    if (!can_denoise()) GTEST_SKIP() << "there is no denoiser";
    output({"render", "grey.json", "-o", "raw.exr", "--passes=guides", "--set", "/render/display/lut=invert.cube"});
    std::filesystem::remove(folder / "invert.cube");
    output({"denoise", "raw.exr", "-o", "clean.png"});
    EXPECT_NEAR(green_of("clean.png"), 0.6, 0.01);
}

}  // namespace
}  // namespace smear
