#include "support/messages.hpp"
#include "support/pictures.hpp"

namespace smear {
namespace {

struct Lettering {
    Box3f box;
    /// By the divergence theorem, so it is that of the solid only if the mesh is closed and faces outward.
    double volume = 0;
    double front_area = 0;
    std::vector<std::string> warnings;
};

Lettering lettering_of(std::string_view text, std::string_view more = "") {
    const LoadedScene loaded = load_scene_text(
        scene_with(fmt::format(R"("graph": [{{"type": "text", "font": "DejaVu Sans", "text": "{}"{}}}])", text, more)));
    const Mesh& mesh = *std::get<MeshPointer>(loaded.whole.objects.at(0).shape);
    Lettering found{.warnings = loaded.warnings};
    for (const Vec3f& position : mesh.positions) found.box.grow(position + mesh.origin.as<float>());
    for (const auto& [i, j, k] : mesh.triangles) {
        const Vec3d a = mesh.positions[i].as<double>(),
                    area = cross(mesh.positions[j].as<double>() - a, mesh.positions[k].as<double>() - a) / 2.0;
        found.volume += dot(a + Vec3d{3, 5, 7}, area) / 3;
        found.front_area += max(area.z, 0.0);
    }
    return found;
}

// In DejaVu Sans an em is 2048 units, and the letter I is the rectangle from 201 to 403 across and 0 to 1493 up.
TEST(TextNode, HasTheFontsOwnOutlinesAtItsSize) {
    const Lettering bar = lettering_of("I", R"(, "size": 2)");
    EXPECT_NEAR(bar.box.low.x, 201 / 1024.0, 1e-3);
    EXPECT_NEAR(bar.box.high.y, 1493 / 1024.0, 1e-3);
    EXPECT_NEAR(bar.front_area, 202 * 1493 / square(1024.0), 1e-3);
    EXPECT_TRUE(bar.warnings.empty());
    const Lettering ring = lettering_of("O");
    EXPECT_LT(ring.front_area, 0.5 * (ring.box.high.x - ring.box.low.x) * (ring.box.high.y - ring.box.low.y));
}

TEST(TextNode, ExtrudesToAClosedSolidThatABevelWidens) {
    const std::string_view words = "B8 g&\\u00e9";
    const double area = lettering_of(words).front_area;
    EXPECT_NEAR(lettering_of(words, R"(, "extrude": 0.25)").volume, area * 0.25, 1e-4);
    const Lettering plain = lettering_of("I", R"(, "extrude": 0.25)"),
                    round = lettering_of("I", R"(, "extrude": 0.25, "bevel": 0.02)");
    EXPECT_NEAR(plain.box.low.x - round.box.low.x, 0.02, 1e-3);
    EXPECT_GT(round.volume, plain.volume * 1.3);
    EXPECT_LT(round.volume, (202 / 2048.0 + 0.04) * (1493 / 2048.0 + 0.04) * 0.29);
}

TEST(TextNode, IsShapedAndAligned) {
    EXPECT_LT(lettering_of("AVA").box.high.x, lettering_of("AAA").box.high.x - 0.1);
    EXPECT_NEAR(lettering_of("e\\u0301").front_area, lettering_of("\\u00e9").front_area, 1e-5);
    const Lettering centered = lettering_of("HH\\nH", R"(, "align": "center")");
    EXPECT_NEAR(centered.box.low.x, -centered.box.high.x, 1e-3);
    EXPECT_LT(centered.box.low.y, -0.9);
    EXPECT_EQ(lettering_of("HH\\r\\nH", R"(, "align": "center")").front_area, centered.front_area);
    EXPECT_LT(lettering_of("HH", R"(, "align": "right")").box.high.x, 0);
}

TEST(TextNode, KeepsTheSpacesThatStartALine) {
    constexpr double space = 651 / 2048.0;
    const Lettering indented = lettering_of(" \\tI");
    EXPECT_NEAR(indented.box.low.x - lettering_of("I").box.low.x, 2 * space, 1e-3);
    EXPECT_TRUE(indented.warnings.empty());
}

TEST(TextNode, SaysWhatItsFontLacks) {
    EXPECT_TRUE(mentions(lettering_of("a\\u6f22").warnings.at(0), {"lacks", "\u6f22"}));
    const TempFolder folder;
    folder.write("broken.ttf", "no font");
    const auto load = [&](std::string_view text, std::string_view font) {
        return load_scene(folder.write(
            "s.json",
            scene_with(fmt::format(R"("graph": [{{"type": "text", "text": "{}", "font": "{}"}}])", text, font))));
    };
    EXPECT_TRUE(mentions(error_from([&] { load("a", "broken.ttf"); }), {"broken.ttf", "font"}));
    EXPECT_TRUE(mentions(load("a", "No Such Family").warnings.at(0), {"stands in"}));
    EXPECT_EQ(mean_of(render_scene(load(" ", "sans").whole)), 0);
}

}  // namespace
}  // namespace smear
