#include "compile/prepared_scene.hpp"
#include "support/pictures.hpp"
#include "support/random_motion.hpp"

namespace smear {
namespace {

// A keyed opacity keeps a cut-out from the BVH, so paths then meet every leaf and pass it afterwards.
TEST(Cutouts, LookTheSameInTheBvhAsOutsideIt) {
    Random random(41);
    std::vector<std::uint8_t> codes(16 * 16);
    for (int texel = 0; texel < 16 * 16; ++texel) codes[texel] = texel % 16 < 6 ? 0 : texel < 40 ? 128 : 255;
    std::string leaves;
    for (int i = 0; i < 60; ++i) {
        leaves += fmt::format(R"(, {{{}, "material": "leaf", "transform": {}}})", unit_card,
                              i % 2 == 0 ? "{" + random_pose_fields(random) + "}" : random_transform(random, false));
    }
    const auto render_with = [&](std::string_view opacity, bool is_in_bvh) {
        Scene scene = load_scene_text(fmt::format(
                                          R"({{"camera": {{"look_from": [0, 1, 8], "look_at": [0, 0, 0]}}, {},
            "environment": {{"color": [0.2, 0.2, 0.2]}}, "materials": {{"leaf": {{"opacity": {}}}}},
            "graph": [{{"type": "point", "intensity": 40, "transform": {{"translate": [1, 5, 3]}}}}{}]}})",
                                          render_block(12, 512), opacity, leaves))
                          .whole;
        for (Material& material : scene.materials)
            material.opacity_texture = {shared_texture(Bitmap{16, 16, 1, codes})};
        EXPECT_EQ(PreparedScene(scene, {}).static_tlas().cutouts != nullptr, is_in_bvh);
        return render_scene(scene);
    };
    const Image inside = render_with("1", true),
                outside = render_with(R"({"keyframes": [{"time": 50, "value": 1}, {"time": 60, "value": 0}]})", false);
    EXPECT_LT(misplaced_share(values_of(inside), values_of(outside)), 0.03);
    EXPECT_NEAR(mean_of(inside) / mean_of(outside), 1, 0.005);
}

TEST(Cutouts, AreNotLookedForWhereAlphaIsFullThroughout) {
    const auto has_cutouts = [](const std::string& image) {
        const std::string material =
            R"("materials": {"m": {"albedo_texture": ")" SMEAR_SOURCE_DIR "/assets/" + image + "\"}}";
        return load_scene_text(scene_with(material)).whole.materials.back().has_cutouts();
    };
    EXPECT_FALSE(has_cutouts("tiles.png"));
    EXPECT_TRUE(has_cutouts("lattice.png"));
}

}  // namespace
}  // namespace smear
