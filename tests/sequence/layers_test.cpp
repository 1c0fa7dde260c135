#include "support/program.hpp"

namespace smear {
namespace {

using StackedLayers = ProgramTest;

TEST_F(StackedLayers, CountTheAtmosphereOnce) {
    folder.write("s.json",
                 scene_with(render_block(8, 1024, R"("transparent_background": true)") + R"(, "atmosphere": "fog",
        "atmosphere_margin": 3, "media": {"fog": {"sigma_s": 0, "sigma_a": 0.1, "emission": 0.2}}, "layers": ["back.json", "front.json"])"));
    folder.write("back.json",
                 R"({"graph": [{"type": "box", "size": [40, 4, 1], "transform": {"translate": [0, -2, -3]}}]})");
    folder.write("front.json", R"({"graph": [{"type": "sphere", "radius": 2}]})");
    output({"render", "s.json", "-o", "{layer}.exr", "-o", "whole.exr"});
    const Image back = image("back.exr"), front = image("front.exr"), whole = image("whole.exr");
    EXPECT_EQ(pixel_of(front, 0, 0, "A"), 0);
    for (const char* name : {"R", "A"}) {
        std::vector<float> stacked = values_of(front, name);
        for (std::size_t i = 0; i < stacked.size(); ++i)
            stacked[i] += (1 - values_of(front, "A")[i]) * values_of(back, name)[i];
        EXPECT_LT(misplaced_share(stacked, values_of(whole, name)), 0.02) << name;
    }
}

}  // namespace
}  // namespace smear
