#include <gtest/gtest.h>

#include "support/array_files.hpp"
#include "support/messages.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

/// Along the axis of a box from -1 to 1 that has that medium.
Image through_box_of(std::string_view medium, double sky = 1, std::string_view render = "") {
    return render_text(fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 5], "look_at": [0, 0, 0], "vfov": 0.1}}, {}, "environment": {{"color": {}}},
        "graph": [{{"type": "box", "size": 2, "material": "null", "inside_medium": {{{}}}}}]}})",
        render_block(4, 512, render), sky, medium));
}

/// It runs from 0 to 2 through that box.
const std::string rising_along_z =
    R"({"node": "math", "a": 1, "b": {"node": "separate_xyz", "output": "z", "vector": {"node": "geometry"}}})";

TEST(MediumGraphs, AbsorbAndGlowByTheirIntegrals) {
    const Image dimmed = through_box_of(R"("sigma_a": [0.1, 0.5, 1], "density_multiplier": )" + rising_along_z);
    EXPECT_NEAR(mean_of(dimmed, "R"), std::exp(-0.2), 0.01);
    EXPECT_NEAR(mean_of(dimmed, "B"), std::exp(-2.0), 0.01);
    EXPECT_NEAR(mean_of(through_box_of(R"("emission": )" + rising_along_z, 0)), 2, 0.01);
    EXPECT_NEAR(mean_of(through_box_of(R"("sigma_a": 1, "emission": 3, "density_multiplier": )" + rising_along_z, 0)),
                3 * (1 - std::exp(-2.0)), 0.02);
}

TEST(MediumGraphs, ThatOnlyScatterVanishUnderAWhiteSky) {
    const std::string medium = R"("sigma_s": [3, 2, 1], "g": 0.4, "density_multiplier": {"node": "noise"})";
    for (const char* channel : {"R", "B"}) EXPECT_NEAR(mean_of(through_box_of(medium), channel), 1, 0.03);
    EXPECT_LT(mean_of(through_box_of(medium, 1, R"("max_depths": {"volume": 1})")), 0.6);
}

TEST(Fire, GlowsByTheFourthPowerOfItsTemperature) {
    const auto luminance_at = [](int kelvins) {
        const Image image = through_box_of(fmt::format(R"("temperature": {})", kelvins), 0);
        EXPECT_GT(mean_of(image, "R"), 2 * mean_of(image, "B"));
        return 0.2126 * mean_of(image, "R") + 0.7152 * mean_of(image, "G") + 0.0722 * mean_of(image, "B");
    };
    for (const int kelvins : {2000, 3000})
        EXPECT_NEAR(luminance_at(kelvins) / (2 * 5.670373e-14 / pi * std::pow(kelvins, 4)), 1, 0.02);
}

TEST(DenseGrids, GiveDensityAndAttributes) {
    const TempFolder folder;
    write_npz(folder / "g.npz", {{"density", npy_of({4, 4, 32}, std::vector<double>(512, 0.5))},
                                 {"flame", npy_of({4, 4, 32}, std::vector<double>(512, 2))},
                                 {"bounds", npy_of<double>({2, 3}, {-1, -1, -0.5, 1, 1, 0.5})}});
    const std::string file = fmt::format(R"("file": "{}", )", (folder / "g.npz").string());
    EXPECT_NEAR(mean_of(through_box_of(file + R"("sigma_a": 1)")), std::exp(-0.5), 0.02);
    EXPECT_NEAR(
        mean_of(through_box_of(file + R"("grid": null, "emission": {"node": "attribute", "name": "flame"})", 0)), 2,
        0.04);
    EXPECT_TRUE(mentions(error_from([&] { through_box_of(file + R"("grid": "soot")"); }), "soot"));
}

}  // namespace
}  // namespace smear
