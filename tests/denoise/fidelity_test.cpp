// The denoiser invents nothing and loses nothing.

#include <random>

#include "image/color.hpp"
#include "support/denoising.hpp"

namespace smear {
namespace {

class Fidelity : public DenoisingTest {
protected:
    /// A scene with these members, nodes and members of `render`.
    void write_scene(std::string_view members, std::string_view graph, std::string_view render = "") const {
        folder.write("a.json", fmt::format(R"({{{}, "graph": [{}], "render": {{"noise_threshold": 0{}{}}}}})", members,
                                           graph, render.empty() ? "" : ", ", render));
    }
    /// Renders it at 16 samples, denoised, unless the options say otherwise.
    Image rendered(const std::string& size, const std::string& options = "--spp 16 --denoise",
                   const std::string& file = "a.exr") const {
        const ProcessResult result = shell(fmt::format("smear render a.json --size {} {} -o {}", size, options, file));
        EXPECT_EQ(result.status, 0) << result.err;
        return image(file);
    }
    std::vector<Image> film(const std::string& size, int frames) const {
        output({"render", "a.json", "--size", size, "--spp", "16", "--denoise", "-o", "##.exr"});
        std::vector<Image> images;
        images.reserve(frames);
        for (int frame = 0; frame < frames; ++frame) images.push_back(image(fmt::format("{:02}.exr", frame)));
        return images;
    }

    static std::string card(std::string_view material, double z, double scale = 9) {
        return fmt::format(R"({{{}, "material": "{}", "transform": {{"translate": [0, 0, {}], "scale": {}}}}})",
                           unit_card, material, z, scale);
    }
    /// Twenty glowing balls, each a tenth of a pixel of a picture that is 48 pixels high, which move up at that speed.
    static std::string sparks(double z, double speed = 0) {
        std::mt19937 random(1);
        std::string nodes;
        for (int i = 0; i < 20; ++i) {
            const int column = i % 5, row = i / 5;
            const double x = 0.4 * column - 0.85 + 0.001 * static_cast<double>(random() % 100), y = 0.45 * row - 0.8;
            nodes +=
                fmt::format(R"({}{{"type": "sphere", "radius": 0.008, "material": "spark", "transform": {{"keyframes": [
                {{"time": 0, "translate": [{}, {}, {}]}}, {{"time": 1, "translate": [{}, {}, {}]}}]}}}})",
                            i == 0 ? "" : ", ", x, y, z, x, y + speed, z);
        }
        return nodes;
    }
    /// Every pixel that was traced brighter than `least` keeps its light, and the picture keeps its own.
    static void expect_sparks_kept(const Image& clean, float least) {
        int found = 0;
        for (std::size_t i = 0; i < clean.pixel_count(); ++i) {
            const float traced = values_of(clean, "noisy.R")[i];
            found += traced > least ? 1 : 0;
            EXPECT_NEAR(values_of(clean)[i], traced, traced > least ? 0.1 * traced : least / 2) << "pixel " << i;
        }
        EXPECT_GE(found, 15);
        EXPECT_NEAR(mean_of(clean) / mean_of(clean, "noisy.R"), 1, 0.02);
    }
    static int most_codes_between(const Image& a, const Image& b) {
        int most = 0;
        for (const char* channel : {"R", "G", "B"}) {
            for (std::size_t i = 0; i < a.pixel_count(); ++i)
                most = max(most, abs(srgb_code(values_of(a, channel)[i]) - srgb_code(values_of(b, channel)[i])));
        }
        return most;
    }

    const std::string ortho = R"("camera": {"look_from": [0, 0, 1], "look_at": [0, 0, 0], "ortho_height": 2})";
    const std::string from_above = R"("camera": {"look_from": [0, 2.5, 5], "look_at": [0, 0, 0], "vfov": 30})";
    const std::string materials = R"("materials": {"grey": {"albedo": 0.5}, "red": {"albedo": [0.8, 0.1, 0.1]},
        "spark": {"albedo": 0, "emission": [60, 30, 10]}, "mirror": {"type": "metal", "albedo": 0.9},
        "glass": {"type": "dielectric"}})";
    const std::string floor =
        R"({"type": "box", "size": [30, 0.2, 30], "material": "grey", "transform": {"translate": [0, -0.7, 0]}})";
};

TEST_F(Fidelity, AGreyWallIsGreyIntoItsCornersAtAnySize) {
    // It reflects half of a sky of 0.5, and half of the sun's 0.5.
    write_scene(ortho + ", " + materials + R"(, "environment": {"color": 0.5,
        "sun": {"direction": [0, 0, 1], "irradiance": 1.5708, "angle": 10}})",
                card("grey", 0, 900));
    for (const char* size : {"64x32", "50x27", "1x1", "2x1", "3x17", "40x2"}) {
        for (const char* options : {"--spp 4 --denoise", "--spp 32 --denoise"}) {
            const Image clean = rendered(size, options);
            for (const char* channel : {"R", "G", "B"}) {
                for (const float value : values_of(clean, channel))
                    ASSERT_NEAR(srgb_code(value), 187.5, 4) << size << " " << options;
            }
        }
    }
}

TEST_F(Fidelity, TheRimOfAlphaHasTheObjectsColourAndNoHalo) {
    // Under an even sky a convex object shows its albedo.
    write_scene(ortho + ", " + materials + R"(, "environment": {"color": 1}, "animation": {"end": 0.2})",
                R"({"type": "sphere", "radius": 0.3, "material": "red", "transform": {"keyframes": [
                    {"time": 0, "translate": [-0.6, 0, 0]}, {"time": 0.2, "translate": [0.6, 0, 0]}]}})",
                R"("transparent_background": true)");
    const Image clean = rendered("48x48", "--spp 16 --denoise --frame 2");
    int rim = 0;
    for (std::size_t i = 0; i < clean.pixel_count(); ++i) {
        const float alpha = values_of(clean, "A")[i];
        ASSERT_TRUE(alpha == 0 || abs(static_cast<int>(i / 48) - 24) <= 12) << i;
        if (alpha < 0.5F / 255 || alpha > 0.5F) continue;
        ++rim;
        EXPECT_NEAR(values_of(clean, "R")[i] / alpha, 0.8, 0.05) << i;
        EXPECT_NEAR(values_of(clean, "G")[i] / alpha, 0.1, 0.01) << i;
    }
    EXPECT_GT(rim, 30);
}

TEST_F(Fidelity, KeepsSparksStillOrFlying) {
    for (const double speed : {0.0, 2.0}) {
        write_scene(ortho + ", " + materials + R"(, "environment": {"color": 0.2}, "animation": {"end": 0.2})",
                    sparks(0, speed) + ", " + card("grey", -2));
        expect_sparks_kept(rendered("48x48", "--spp 16 --denoise --frame 2"), 1);
    }
}

TEST_F(Fidelity, KeepsSparksInAMirrorAndBehindGlass) {
    for (const std::string& graph :
         {card("mirror", 0) + ", " + sparks(2), card("glass", 0.5) + ", " + card("glass", 0.4) + ", " + sparks(0)}) {
        write_scene(ortho + ", " + materials + R"(, "environment": {"color": 0.2})", graph);
        expect_sparks_kept(rendered("48x48"), 1);
    }
}

TEST_F(Fidelity, KeepsTheAlphaOfSparks) {
    write_scene(ortho + ", " + materials + R"(, "environment": {"color": 0})", sparks(0),
                R"("transparent_background": true)");
    const Image clean = rendered("48x48");
    expect_sparks_kept(clean, 1);
    for (std::size_t i = 0; i < clean.pixel_count(); ++i)
        ASSERT_NEAR(values_of(clean, "A")[i], values_of(clean, "noisy.A")[i], 1e-3);
}

TEST_F(Fidelity, KeepsTheTextureOfAGlowingSurface) {
    // Most of it is brighter than an albedo can be, so the guides do not show it.
    std::mt19937 random(2);
    Image texture{16, 16};
    for (const char* name : {"R", "G", "B"}) {
        texture.channels.push_back({name, std::vector<float>(texture.pixel_count())});
        for (float& value : texture.channels.back().values) value = 0.3F + static_cast<float>(random() % 256) / 400;
    }
    write_image(folder / "t.exr", texture, {});
    write_scene(ortho + R"(, "materials": {"m": {"albedo": 0, "emission": 5, "emission_texture": "t.exr"}})",
                card("m", 0, 1), R"("filter": "box")");
    // Half of an 8-bit code is 0.5% of a light grey.
    const Image converged = rendered("32x32", "--spp 1024");
    EXPECT_LT(rms_between(rendered("32x32", "--spp 64 --denoise"), converged), 0.005 * mean_of(converged));
}

TEST_F(Fidelity, KeepsAFaintFlashInItsOwnFrame) {
    for (const double flash : {1.15, 1.04, 0.9}) {
        write_scene(flat_camera + "}, " + materials + R"(, "animation": {"end": 0.208})",
                    fmt::format(R"({{"type": "box", "size": [4, 3, 6], "material": "grey"}},
                        {{"type": "point", "radius": 0.2, "transform": {{"translate": [1, 1, 1.5]}}, "intensity": {{"keyframes": [
                            {{"frame": 0, "value": 8, "curve": "hold"}}, {{"frame": 2, "value": {}, "curve": "hold"}},
                            {{"frame": 3, "value": 8}}]}}}})",
                                8 * flash));
        const std::vector<Image> frames = film("48x48", 5);
        // What was traced is within 1% of the truth, and denoising must not add to that.
        for (int frame = 0; frame < 5; ++frame) {
            EXPECT_NEAR(mean_of(frames[frame]) / mean_of(frames[0]), frame == 2 ? flash : 1, 0.015) << flash;
            EXPECT_NEAR(mean_of(frames[frame]) / mean_of(frames[frame], "noisy.R"), 1, 0.004) << flash;
        }
    }
}

TEST_F(Fidelity, AGlintThatFewFramesFindDoesNotFlash) {
    write_scene(from_above + ", " + materials + R"(, "animation": {"end": 0.5}, "environment": {"color": 0.3,
        "sun": {"direction": [1, 1, 1], "irradiance": 3, "angle": 1.5}})",
                floor + R"(, {"type": "sphere", "radius": 0.6, "material": "mirror"})");
    const std::vector<Image> frames = film("64x48", 12);
    const auto has_glint = [](const Image& frame) { return std::ranges::max(values_of(frame, "noisy.R")) > 100; };
    EXPECT_TRUE(std::ranges::any_of(frames, has_glint));
    EXPECT_FALSE(std::ranges::all_of(frames, has_glint));
    for (std::size_t i = 1; i < frames.size(); ++i) EXPECT_LE(most_codes_between(frames[i], frames[i - 1]), 25) << i;
}

TEST_F(Fidelity, ALoneGlintLeavesNoGlow) {
    write_scene(from_above + ", " + materials + R"(, "animation": {"end": 0.5}, "environment": {"color": 0.3,
        "sun": {"direction": [1, 1, 1], "irradiance": 0.06, "angle": 1.5}})",
                floor + R"(, {"type": "sphere", "radius": 0.6, "material": "mirror"})");
    std::vector<double> with, without;
    for (const Image& frame : film("64x48", 12))
        (std::ranges::max(values_of(frame, "noisy.R")) > 3 ? with : without).push_back(mean_of(frame));
    ASSERT_FALSE(with.empty() || without.empty());
    EXPECT_LT(std::ranges::min(with) / std::ranges::max(without), 1.001);
}

TEST_F(Fidelity, AGlintThatSeveralSamplesFindStaysSharp) {
    write_scene(ortho + ", " + materials + R"(, "environment": {"color": 0.2,
        "sun": {"direction": [1, 1, 1], "irradiance": 3, "angle": 4}})",
                R"({"type": "sphere", "radius": 0.9, "material": "mirror"})");
    const Image clean = rendered("48x48");
    EXPECT_GT(std::ranges::max(values_of(clean)), 20);
    for (std::size_t i = 0; i < clean.pixel_count(); ++i)
        EXPECT_NEAR(values_of(clean)[i], values_of(clean, "noisy.R")[i], 0.1 + 0.15 * values_of(clean, "noisy.R")[i])
            << i;
}

TEST_F(Fidelity, FirefliesKeepTheirLightAndMakeNoBlobs) {
    // A small sun lights the floor by way of a mirror, which only chance finds.
    for (const double angle : {2.0, 3.5}) {
        write_scene(fmt::format(R"("camera": {{"look_from": [0, 1, 1], "look_at": [0, -0.6, 1], "vup": [0, 0, 1],
                        "ortho_height": 1}}, {}, "environment": {{"color": 0.1,
                        "sun": {{"direction": [0, 1, 1], "irradiance": 2, "angle": {}}}}})",
                                materials, angle),
                    floor + ", " + card("mirror", 0));
        const Image clean = rendered("96x96", "--spp 16 --denoise --set /render/photons=false");
        EXPECT_GT(std::ranges::max(values_of(clean, "noisy.R")), 20 * mean_of(clean));
        EXPECT_NEAR(mean_of(clean) / mean_of(clean, "noisy.R"), 1, 0.01) << angle;
        EXPECT_LT(std::ranges::max(values_of(clean)), 1.6 * mean_of(clean)) << angle;
    }
}

TEST_F(Fidelity, AnUplitRoomKeepsItsLight) {
    // All of it comes from a spot on the ceiling behind the camera, which few paths find.
    write_scene(flat_camera + "}, " + materials, R"({"type": "box", "size": [4, 3, 6], "material": "grey"},
        {"type": "area", "size": [0.05, 0.05], "radiance": 9000,
         "transform": {"translate": [0, 1.46, 1.5], "rotate": [-90, 0, 0]}})");
    const Image clean = rendered("96x96", "--spp 8 --denoise");
    EXPECT_NEAR(mean_of(clean) / mean_of(clean, "noisy.R"), 1, 0.02);
    EXPECT_GT(std::ranges::max(values_of(clean, "noisy.R")), 30 * mean_of(clean));
    EXPECT_LT(std::ranges::max(values_of(clean)), 4 * mean_of(clean));
}

TEST_F(Fidelity, WorksAlikeAtAnyScaleOfLight) {
    const auto shot_at = [&](double scale, double exposure, const std::string& options) {
        folder.write("a.json", NoisyShot{.sky = fmt::format("{}", 0.3 * scale),
                                         .light = fmt::format("{}", 6 * scale),
                                         .render = fmt::format(R"("exposure": {}, "background": 0)", exposure)}
                                   .text());
        Image image = rendered("32x32", "--frame 3 " + options);
        for (int c = 0; c < 3; ++c) {
            for (float& value : image.channels[c].values) value /= static_cast<float>(scale);
        }
        return image;
    };
    const Image converged = shot_at(1, 0, "--spp 1024");
    const double usual = rms_between(shot_at(1, 0, "--spp 8 --denoise"), converged);
    for (const double scale : {1e-12, 1e-6, 1e6}) {
        for (const double exposure : {0.0, -std::log2(scale)})
            EXPECT_LT(rms_between(shot_at(scale, exposure, "--spp 8 --denoise"), converged), 1.15 * usual) << scale;
    }
}

TEST_F(Fidelity, DimLightKeepsItsColourBeforeAPlainBackground) {
    write_scene(ortho + ", " + materials + R"(, "environment": {"color": 1e-9})", card("red", 0, 0.5),
                R"("exposure": 29, "background": 0.5)");
    const Image clean = rendered("32x32", "--spp 16 --denoise", "a.png"),
                traced = rendered("32x32", "--spp 16", "a.png");
    for (const char* channel : {"R", "G"})
        EXPECT_NEAR(pixel_of(clean, 16, 16, channel), pixel_of(traced, 16, 16, channel), 0.01) << channel;
}

}  // namespace
}  // namespace smear
