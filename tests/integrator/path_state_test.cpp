#include "integrator/camera_rays.hpp"
#include "support/pictures.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

TEST(PathState, CountsBouncesByKindAndKeepsTheFirst) {
    Random random(61);
    std::array<std::uint32_t, 4> counts{};
    PathState8 state;
    EXPECT_TRUE(any(state.has(PathFlags::camera)));
    for (int depth = 0; depth < 300; ++depth) {
        const int bit = depth == 0 ? 1 : random.below(4);
        const bool is_singular = random.below(2) == 0;
        state = state.scattered(depth, 1U << bit, is_singular ? infinity_f : 2);
        counts[bit] += depth < 255 ? 1 : 0;
        ASSERT_EQ(state.flags[0], 1U << bit | (is_singular ? PathFlags::singular : PathFlags::sampled_lights) |
                                      LobeKind::glossy << PathFlags::first_lobe_shift);
        for (int k = 0; k < 4; ++k) ASSERT_EQ(state.bounces_of(1U << k)[0], counts[k]);
    }
}

TEST(RayCones, AreAsWideAsAPixelWhereTheCameraSeesASurface) {
    for (const std::string_view lens : {R"("vfov": 1.1458)", R"("ortho_height": 0.2)"}) {
        Scene scene =
            load_scene_text(fmt::format(R"({{"camera": {{"look_from": [0, 0, 10], "look_at": [0, 0, 0], {}}}, {},
                                                  "graph": [{{{}}}]}})",
                                        lens, render_block(10, 1), unit_card))
                .whole;
        const PreparedScene prepared(scene, {});
        const Frame frame(prepared, {});
        const auto paths = std::make_unique<PathBatch>();
        const PixelSamples samples{5, 5, 0, 8};
        start_paths(frame, scene.settings, 0, {&samples, 1}, *paths, {});
        const RayCone8 cone = paths->cone(0).at(10.0F);
        EXPECT_NEAR(cone.width[0], 0.02, 1e-4);
        // A matte bounce opens it wide, and a mirror leaves it as it is.
        EXPECT_EQ(cone.scattered(1 / pi_f).spread[0], 1);
        EXPECT_EQ(cone.scattered(infinity_f).spread[0], cone.spread[0]);
    }
}

}  // namespace
}  // namespace smear
