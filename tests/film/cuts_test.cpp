#include <gtest/gtest.h>

#include "support/pictures.hpp"

namespace smear {
namespace {

/// Ten frames a second, of a red card at x = 0 that slides, and a green one at x = 100.
Scene two_sets(const std::string& camera_keys, const std::string& shutter,
               const std::string& red_keys = R"({"time": 0}, {"time": 1, "translate": [1, 0, 0]})") {
    return load_scene_text(fmt::format(
                               R"({{{}{}}}, {}, "animation": {{"end": 1, "fps": 10, {}}},
        "materials": {{"red": {{"albedo": 0, "emission": [1, 0, 0]}}, "green": {{"albedo": 0, "emission": [0, 1, 0]}}}},
        "graph": [{{{card}, "material": "red", "transform": {{"scale": 3, "keyframes": [{}]}}}},
                  {{{card}, "material": "green", "transform": {{"scale": 3, "translate": [100, 0, 0]}}}}]}})",
                               flat_camera, camera_keys, render_block(10, 16, R"("passes": ["motion"])"), shutter,
                               red_keys, fmt::arg("card", unit_card)))
        .whole;
}

std::string cut_at(double time) {
    return fmt::format(
        R"(, "keyframes": [{{"time": 0, "curve": "hold"}}, {{"time": {}, "look_from": [100, 0, 1], "look_at": [100, 0, 0]}}])",
        time);
}

Image frame_of(const Scene& scene, int frame) { return Renderer(scene, 0).render({scene.settings, frame}).image; }

TEST(Cut, AtAFramesTimeBeginsThatFrameUnderAnyShutter) {
    for (const char* position : {"start", "center", "end"}) {
        for (const char* more :
             {R"("shutter_angle": 180)", R"("shutter_angle": 360, "rolling_shutter": 0.04)", R"("shutter_angle": 0)"}) {
            for (const double time : {0.3, 0.30002, 0.29998}) {
                SCOPED_TRACE(fmt::format("{} {} {}", position, more, time));
                const Scene scene =
                    two_sets(cut_at(time), fmt::format(R"("shutter_position": "{}", {})", position, more));
                const Image before = frame_of(scene, 2), after = frame_of(scene, 3);
                EXPECT_EQ(mean_of(before, "R"), 1);
                EXPECT_EQ(mean_of(after, "G"), 1);
                EXPECT_EQ(mean_of(before, "motion.u"), 0);
                EXPECT_EQ(mean_of(after, "motion.u"), 0);
                EXPECT_NEAR(pixel_of(frame_of(scene, 0), 5, 0, "motion.u"), 0.5,
                            position == std::string("start") ? 1e-3 : 0.5);
            }
        }
    }
}

TEST(Cut, BetweenFramesIsExposedAsItHappens) {
    EXPECT_NEAR(mean_of(frame_of(two_sets(cut_at(0.325), R"("shutter_angle": 180)"), 3), "G"), 0.5, 0.01);
}

TEST(MotionVector, IsZeroForWhatJumpsOrVanishesAndNotAcrossAKink) {
    const auto motion = [](const std::string& keys) {
        return pixel_of(frame_of(two_sets("", R"("shutter_angle": 0)", keys), 0), 7, 5, "motion.u");
    };
    EXPECT_EQ(motion(R"({"time": 0, "curve": "hold"}, {"time": 0.05, "translate": [0.4, 0, 0]})"), 0);
    EXPECT_EQ(motion(R"({"time": 0, "curve": "hold"}, {"time": 0.1, "rotate": [0, 0, 90]})"), 0);
    EXPECT_EQ(motion(R"({"time": 0}, {"time": 0.05, "scale": 0})"), 0);
    EXPECT_NEAR(motion(R"({"time": 0, "curve": {"bezier": [1, 0, 1, 0]}}, {"time": 0.05, "translate": [0.4, 0, 0]})"),
                2, 1e-3);
}

}  // namespace
}  // namespace smear
