#include "scene/extent.hpp"

#include <gtest/gtest.h>

#include "support/scene_text.hpp"

namespace smear {
namespace {

TEST(Extent, VisitsWhatIsStillOnceHoweverLongTheShot) {
    const Scene scene = load_scene_text(scene_with(R"("animation": {"end": 20}, "graph": [
        {"type": "box", "size": 1, "repeat": {"count": 5000, "translate": [1, 0, 0]}},
        {"type": "sphere", "transform": {"keyframes": [{"time": 0}, {"time": 10, "translate": [0, 7, 0]}, {"time": 20}]}}])"))
                            .whole;
    const std::vector<double> times = times_over_shot(scene);
    ASSERT_GT(times.size(), 1000);
    std::size_t visits = 0;
    const std::vector<double> reach = reach_along(scene, times, std::array{Vec3d{1, 0, 0}, Vec3d{0, 1, 0}}, &visits);
    EXPECT_EQ(visits, 5000 + times.size());
    EXPECT_EQ(reach[0], 4999.5);
    EXPECT_NEAR(reach[1], 8, 0.01);
}

}  // namespace
}  // namespace smear
