#include "support/pictures.hpp"

namespace smear {
namespace {

Image guides_of(std::string_view members, int samples = 16) {
    return render_text(fmt::format(R"({{{}}}, {}, {}}})", flat_camera,
                                   render_block(8, samples, R"("passes": ["guides", "albedo"])"), members));
}

TEST(FeatureBuffers, FollowMirrorsAndGlassToTheFirstRoughSurface) {
    for (const auto& [pane, z] : {std::pair{R"({"type": "metal", "albedo": 1, "roughness": 0})", 2},
                                  {R"({"type": "dielectric", "ior": 1.001})", -2}}) {
        const Image image = guides_of(fmt::format(
            R"("materials": {{"pane": {}, "wall": {{"albedo": [0.2, 0.4, 0.6]}}}}, "graph": [{{{}, "material": "pane"}},
            {{{}, "material": "wall", "transform": {{"translate": [0, 0, {}], "scale": 9}}}}])",
            pane, unit_card, unit_card, z));
        EXPECT_NEAR(mean_of(image, "guide.albedo.G"), 0.4, 0.01) << pane;
        EXPECT_NEAR(mean_of(image, "guide.normal.Z"), z > 0 ? -1 : 1, 0.01) << pane;
    }
}

TEST(FeatureBuffers, GiveTheSkyItsColour) {
    const Image image = guides_of(R"("environment": {"color": [4, 2, 1]})");
    EXPECT_NEAR(mean_of(image, "guide.albedo.R"), 1, 1e-5);
    EXPECT_NEAR(mean_of(image, "guide.albedo.B"), 0.25, 1e-5);
}

TEST(FeatureBuffers, TellGlowFromGlintsAndFromScatteredLight) {
    const auto seen_by = [](const std::string& node) {
        return guides_of(fmt::format(
            R"("environment": {{"color": 0}}, "materials": {{"mirror": {{"type": "metal", "albedo": 1}}, "matte": {{}},
            "lamp": {{"albedo": 0, "emission": 2}}}}, "graph": [{{"type": "sphere", "radius": 50, "material": "lamp"}}, {}])",
            node));
    };
    const Image flat = seen_by(fmt::format(R"({{{}, "material": "mirror"}})", unit_card)),
                curved = seen_by(R"({"type": "sphere", "radius": 0.9, "material": "mirror"})"),
                matte = seen_by(fmt::format(R"({{{}, "material": "matte"}})", unit_card));
    EXPECT_NEAR(mean_of(flat, "guide.glow.G"), 2, 1e-3);
    EXPECT_NEAR(mean_of(flat, "guide.glint") + mean_of(flat, "guide.peak"), 0, 1e-3);
    // Sixteen samples of 2 each.
    EXPECT_NEAR(mean_of(curved, "guide.glint"), 0.5, 1e-3);
    EXPECT_NEAR(mean_of(curved, "guide.glow.G") + mean_of(curved, "guide.peak"), 0, 1e-3);
    EXPECT_GE(mean_of(matte, "guide.peak"), 0.99 * mean_of(matte) / 4);
    EXPECT_NEAR(mean_of(matte, "guide.glow.G") + mean_of(matte, "guide.glint"), 0, 1e-3);
}

TEST(FeatureBuffers, AreBlurredAsTheColourIsAndMoveBothWays) {
    const Image image = guides_of(
        fmt::format(
            R"("animation": {{"start": 1, "end": 2, "shutter_angle": 360}}, "graph": [{{{}, "transform": {{"scale": 0.5,
        "keyframes": [{{"time": 0, "translate": [-12, -6, 0]}}, {{"time": 2, "translate": [12, 6, 0]}}]}}}}])",
            unit_card),
        64);
    EXPECT_LT(misplaced_share(values_of(image, "guide.albedo.R"), values_of(image, "albedo.R")), 1e-4);
    EXPECT_NEAR(pixel_of(image, 5, 3, "guide.next.u"), 2, 1e-3);
    EXPECT_NEAR(pixel_of(image, 5, 3, "guide.next.v"), 1, 1e-3);
    EXPECT_NEAR(pixel_of(image, 5, 3, "guide.next.Z"), 1, 1e-3);
}

}  // namespace
}  // namespace smear
