#include "integrator/direct_light.hpp"

#include <gtest/gtest.h>

#include "compile/frame.hpp"
#include "support/chi_square.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

TEST(DirectLight, IsTheSameForAHitHoweverManyBesideItAreGlossy) {
    const LoadedScene loaded = load_scene_text(scene_with(R"("graph": [{"type": "area", "radiance": 1,
        "repeat": {"count": 5, "translate": [1, 0, 0]}, "transform": {"translate": [-2, 0, -2]}}])"));
    const PreparedScene prepared(loaded.whole, {});
    const Frame frame(prepared, {{0, 1}});
    const Mask8 all = first_lanes(lane_count);
    const Vec3x8 up = broadcast(Vec3f{0, 0, -1});
    Random random(51);
    int lit = 0;
    for (int trial = 0; trial < 200; ++trial) {
        const Bsdf8 bsdf({Rgb8::all(1.0F), random_lanes(random) * 0.4F + 0.2F, 1.0F, 1.5F,
                          static_cast<std::uint32_t>(MaterialKind::metal)},
                         {up, up, up, ~all, all}, all);
        const LightQuery query{{{random_lanes(random), random_lanes(random), 0.0F}, up, 0.0F},
                               random_lanes(random),
                               {random_lanes(random), random_lanes(random)}};
        const Float8 pick = random_lanes(random);
        const auto light_with = [&](Mask8 glossy) {
            return sample_direct_light(frame.lights(), LightSource::lamps, MisWeights(LightStrategy::mis), bsdf, query,
                                       pick, all, glossy)
                .color.x;
        };
        const Mask8 some = random_lanes(random) < random.unit();
        const Float8 found = light_with(some), expected = select(some, light_with(all), light_with(~all));
        for (int lane = 0; lane < lane_count; ++lane) {
            ASSERT_EQ(found[lane], expected[lane]) << trial;
            lit += found[lane] > 0 ? 1 : 0;
        }
    }
    EXPECT_GT(lit, 1000);
}

}  // namespace
}  // namespace smear
