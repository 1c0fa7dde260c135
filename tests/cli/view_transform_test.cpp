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

TEST_F(ViewTransforms, OutlastTheirFileInAFrameThatIsDenoisedLater) {
    if (!can_denoise()) GTEST_SKIP() << "there is no denoiser";
    output({"render", "grey.json", "-o", "raw.exr", "--passes=guides", "--set", "/render/display/lut=invert.cube"});
    std::filesystem::remove(folder / "invert.cube");
    output({"denoise", "raw.exr", "-o", "clean.png"});
    EXPECT_NEAR(green_of("clean.png"), 0.6, 0.01);
}

}  // namespace
}  // namespace smear
