#include <fmt/core.h>

#include "nodes/sky.hpp"
#include "smear/image_file.hpp"
#include "support/graphs.hpp"
#include "support/messages.hpp"

namespace smear {
namespace {

class ImageNode : public testing::Test {
protected:
    static constexpr int width = 5, height = 3;

    static double texel(int x, int y) { return (x * 7 + y * 11) % 13 / 13.0; }

    void write(const std::string& name, double gain = 1) const {
        std::vector<float> values;
        values.reserve(std::size_t{width} * height);
        for (int i = 0; i < width * height; ++i)
            values.push_back(static_cast<float>(gain * texel(i % width, height - 1 - i / width)));
        write_image(folder / name, {width, height, {{"R", values}, {"G", values}, {"B", values}}}, {.half = false});
    }

    /// The sum over all texels near a place, where `index` says which texel stands at each whole position.
    static double filtered(double u, double v, double (*kernel)(double), int (*index)(int, int)) {
        double sum = 0;
        for (int y = -12; y < 12; ++y) {
            for (int x = -20; x < 20; ++x) {
                if (index(x, width) >= 0 && index(y, height) >= 0)
                    sum += kernel(abs(u * width - x - 0.5)) * kernel(abs(v * height - y - 0.5)) *
                           texel(index(x, width), index(y, height));
            }
        }
        return sum;
    }
    static double tent(double d) { return max(1 - d, 0.0); }
    static int repeated(int i, int size) { return (i % size + size) % size; }
    static int extended(int i, int size) { return std::clamp(i, 0, size - 1); }

    TempFolder folder;
};

TEST_F(ImageNode, AgreesWithAPlainConvolution) {
    write("t.exr");
    const std::map<std::string, double (*)(double)> kernels{
        {"closest", [](double d) { return d < 0.5 ? 1.0 : 0.0; }},
        {"linear", tent},
        {"cubic", [](double d) { return (std::pow(max(2 - d, 0.0), 3) - 4 * std::pow(max(1 - d, 0.0), 3)) / 6; }}};
    const std::map<std::string, int (*)(int, int)> extensions{
        {"repeat", repeated},
        {"extend", extended},
        {"clip", [](int i, int size) { return i < size ? i : -1; }},
        {"mirror", [](int i, int size) { return min(repeated(i, 2 * size), repeated(-1 - i, 2 * size)); }}};
    for (const auto& kernel : kernels) {
        for (const auto& extension : extensions) {
            expect_twins(
                fmt::format(
                    R"({{"node": "image", "file": "t.exr", "vector": P, "interpolation": "{}", "extension": "{}"}})",
                    kernel.first, extension.first),
                [&](const Vec3d& p) { return filtered(p.x, p.y, kernel.second, extension.second); }, 1.5, 2e-4,
                folder.path());
        }
    }
}

TEST_F(ImageNode, ShowsAnEnvironmentWithItsCentreAlongMinusZ) {
    write("t.exr");
    expect_twins(R"({"node": "environment_image", "file": "t.exr"})",
                 [](const Vec3d& d) {
                     const double v = std::clamp(0.5 + std::asin(normalize(d).y) / pi, 0.5 / height, 1 - 0.5 / height);
                     return filtered(0.5 + std::atan2(d.x, -d.z) / (2 * pi), v, tent, repeated);
                 },
                 2, 2e-4, folder.path());
}

TEST_F(ImageNode, FindsTilesAndShowsMagentaWhereThereIsNone) {
    write("t.1001.exr");
    write("t.1012.exr", 3);
    for (const char* file : {R"("t.<UDIM>.exr")", R"({"1001": "t.1001.exr", "1012": "t.1012.exr"})"}) {
        const LoneGraph graph(fmt::format(R"({{"node": "image", "vector": P, "file": {}}})", file), folder.path());
        EXPECT_NEAR(graph.at({0.5F, 0.5F, 0}).x, texel(2, 1), 1e-6);
        EXPECT_NEAR(graph.at({1.3F, 1.5F, 0}).x, 3 * texel(1, 1), 1e-5);
        EXPECT_EQ(graph.at({1.5F, 0.5F, 0}), (Vec3f{1, 0, 1}));
    }
    EXPECT_TRUE(mentions(error_from([&] { LoneGraph(R"({"node": "image", "file": "u.<UDIM>.exr"})", folder.path()); }),
                         "/result/file: "));
}

TEST_F(ImageNode, ShowsEachFrameOfASequenceForItsWholeShutter) {
    for (int frame = 2; frame <= 4; ++frame) write(fmt::format("t.{:02}.exr", frame), frame);
    const LoneGraph graph(R"({"node": "image", "vector": P, "file": "t.##.exr", "frames": "2-4"})", folder.path());
    for (const auto& [frame, shown] : {std::pair{0.25, 2}, {2.5, 2}, {3.0, 3}, {3.5, 3}, {9.0, 4}})
        EXPECT_NEAR(graph.at({0.3F, 0.5F, 0}, frame / 24).x, shown * texel(1, 1), 1e-5) << frame;
}

TEST(SkyNode, HasASunThatTheAirDimsAndReddensAsBeersLawSays) {
    for (const bool many_times : {false, true}) {
        const auto through = [&](float air, float elevation) {
            return sun_irradiance({many_times, 0, 0, air, 0, 0}, elevation);
        };
        // Twice the air overhead is as much as a path at 30 degrees meets, but for the Earth's curve.
        const Rgb thick = through(2, pi_f / 2), low = through(1, pi_f / 6), bare = through(0, 1);
        EXPECT_LT(length(low - thick), 0.004 * length(thick));
        EXPECT_LT(low.z / bare.z, 0.8 * low.x / bare.x);
    }
}

TEST(SkyNode, IsBlueAndHasItsSunWhereItsKeysSay) {
    for (const char* type : {"multiple_scattering", "single_scattering", "preetham"}) {
        const LoneGraph sky(fmt::format(
            R"({{"node": "sky", "type": "{}", "vector": P, "sun_elevation": 0.6435, "sun_rotation": 1.5708}})", type));
        const Vec3f away = sky.at({-0.6F, 0.8F, 0}), beside = sky.at({0.8F, 0.6F, 0.1F}), sun = sky.at({0.8F, 0.6F, 0});
        EXPECT_GT(away.z, 1.5 * away.x) << type;
        EXPECT_GT(beside.x, 2 * away.x) << type;
        EXPECT_EQ(sun.x > 1e4 * beside.x, type[0] != 'p') << type;
    }
}

}  // namespace
}  // namespace smear
