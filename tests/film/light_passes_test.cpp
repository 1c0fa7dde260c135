#include "film/cryptomatte.hpp"
#include "support/lit_sets.hpp"
#include "support/messages.hpp"

namespace smear {
namespace {

constexpr std::string_view both_light_passes = R"("passes": ["light", "light_groups"])";

TEST(LightPasses, AddUpToAColourThatTheyLeaveAsItIs) {
    const std::array others{R"("clamp_indirect": 0.5, "clamp_direct": 2, "gain": 1.5)",
                            R"("background": [0.2, 0.5, 0.9])", R"("transparent_background": true)"};
    for (std::uint64_t seed = 0; seed < 12; ++seed) {
        SCOPED_TRACE(seed);
        const char* settings = others[seed % others.size()];
        const Image image = render_text(lit_set(seed, fmt::format("{}, {}", both_light_passes, settings), 4));
        expect_both_sums(image);
        EXPECT_EQ(values_of(image), values_of(render_text(lit_set(seed, settings, 4))));
    }
}

TEST(LightPasses, HaveInAGroupWhatItsLightsGiveAlone) {
    // Means over 8 x 8 pixels.
    const auto coarse = [](const std::vector<float>& values) {
        std::vector<float> sums(16);
        for (std::size_t i = 0; i < values.size(); ++i) sums[i / 256 * 4 + i % 32 / 8] += values[i];
        return sums;
    };
    for (const std::uint64_t seed : {0, 1}) {
        // Among the others, the dimmest light gets an eighth of the light samples that it gets alone.
        const Image all = render_text(lit_set(seed, both_light_passes, 1024));
        for (const std::string_view group : set_groups) {
            EXPECT_LT(misplaced_share(coarse(values_of(all, fmt::format("light.{}.R", group))),
                                      coarse(values_of(render_text(lit_set(seed, "", 128, group))))),
                      0.04)
                << group << seed;
        }
    }
}

Image card_under_sky(std::string_view material, std::string_view render, std::string_view more = "") {
    return render_text(fmt::format(
        R"({{"camera": {{"look_from": [0, 0, 4], "look_at": [0, 0, 0], "vfov": 1}}, {}, "environment": {{"color": 1}},
        "materials": {{"m": {{{}}}}}, "graph": [{{"name": "set", "children": [{{"name": "card", {}, "material": "m"}}]}}{}]}})",
        render_block(2, 4096, render), material, unit_card, more));
}

TEST(LightPasses, SplitWhatASurfaceScattersByItsLobes) {
    const std::string_view passes = R"("passes": ["light", "colors"])";
    const Image paint = card_under_sky(
                    R"("type": "principled", "albedo": [0.5, 0, 0], "roughness": 0.2, "emission": 2)", passes),
                glass = card_under_sky(R"("type": "dielectric")", passes);
    for (const char* part : {"direct", "color"}) {
        EXPECT_NEAR(mean_of(paint, fmt::format("diffuse_{}.R", part)), 0.48, 0.005) << part;
        EXPECT_NEAR(mean_of(paint, fmt::format("diffuse_{}.G", part)), 0, 1e-9) << part;
        EXPECT_NEAR(mean_of(paint, fmt::format("glossy_{}.R", part)), 0.04, 0.002) << part;
        EXPECT_NEAR(mean_of(glass, fmt::format("glossy_{}.R", part)), 0.04, 0.002) << part;
        EXPECT_NEAR(mean_of(glass, fmt::format("transmission_{}.R", part)), 0.96, 0.002) << part;
    }
    EXPECT_NEAR(mean_of(paint, "emission.R"), 2, 1e-5);
    EXPECT_EQ(mean_of(paint, "diffuse_indirect.R") + mean_of(paint, "environment.R"), 0);
}

TEST(DataPasses, HaveMistOcclusionUvsAndRoughness) {
    const auto with_roof = [](double distance) {
        return card_under_sky(
            R"("type": "metal", "roughness": 0.25)",
            fmt::format(
                R"("passes": ["mist", "ambient_occlusion", "uv", "roughness"], "mist": {{"start": 1, "depth": 6}},
                        "occlusion_distance": {})",
                distance),
            R"(, {"type": "box", "size": [99, 99, 0.2], "visible": false, "transform": {"translate": [0, 0, 1.1]}})");
    };
    const Image image = with_roof(2);
    EXPECT_NEAR(mean_of(image, "mist"), 0.25, 1e-4);
    // A ray escapes if its cosine is below 1 / 2.
    EXPECT_NEAR(mean_of(image, "ambient_occlusion"), 0.25, 0.005);
    EXPECT_EQ(mean_of(with_roof(0.9), "ambient_occlusion"), 1);
    EXPECT_NEAR(pixel_of(image, 1, 0, "uv.U"), 0.5 + std::tan(radians(0.5)), 1e-4);
    EXPECT_EQ(mean_of(image, "uv.A"), 1);
    EXPECT_EQ(mean_of(image, "roughness"), 0.25);
}

TEST(DataPasses, HaveTheAovsThatMaterialsName) {
    const Image image = card_under_sky(
        R"("opacity": 0.5, "aovs": {"tint": [0.2, -0.4, 3], "one": 1, "clock": {"node": "math", "operation": "add", "a": 1, "b": 2},
           "place": {"node": "texture_coordinate", "output": "uv"}})",
        R"("passes": ["aovs"])");
    EXPECT_NEAR(mean_of(image, "aov.tint.G"), -0.2, 0.005);
    EXPECT_NEAR(mean_of(image, "aov.tint.A"), 0.5, 0.005);
    EXPECT_NEAR(mean_of(image, "aov.clock"), 3 * mean_of(image, "aov.one"), 1e-6);
    EXPECT_NEAR(mean_of(image, "aov.place.R"), 0.25, 0.005);
    EXPECT_TRUE(
        mentions(error_from([] { card_under_sky(R"("aovs": {"a.b": 1})", ""); }), {"/materials/m/aovs", "dot"}));
}

TEST(DataPasses, HaveMattesOfMaterialsAndAssets) {
    const std::string_view passes = R"("passes": ["cryptomatte", "cryptomatte_material", "cryptomatte_asset"])";
    const Image image = card_under_sky("", passes);
    for (const auto& [layer, name] : {std::pair{"Object", "card"}, {"Material", "m"}, {"Asset", "set"}}) {
        EXPECT_EQ(pixel_of(image, 0, 0, fmt::format("Crypto{}00.R", layer)), matte_id(name)) << layer;
        EXPECT_EQ(pixel_of(image, 0, 0, fmt::format("Crypto{}00.G", layer)), 1) << layer;
    }
    EXPECT_EQ(
        std::ranges::count_if(image.metadata, [](const auto& entry) { return entry.first.ends_with("/manifest"); }), 3);
    EXPECT_EQ(pixel_of(card_under_sky("", passes, R"(, {"type": "sphere", "asset": "toy"})"), 0, 0, "CryptoAsset00.R"),
              matte_id("toy"));
}

}  // namespace
}  // namespace smear
