// What steadying does to the picture: less flicker, and no ghosts.

#include "support/denoising.hpp"

namespace smear {
namespace {

class Steadiness : public DenoisingTest {
protected:
    Image frame_of(const NoisyShot& shot, int frame, const Names& options) const {
        folder.write("shot.json", shot.text());
        Names words{"render", "shot.json", "--frame", std::to_string(frame), "-o", "a.exr"};
        words.insert(words.end(), options.begin(), options.end());
        output(words);
        return image("a.exr");
    }

    /// Where `other` differs most from `frame`, the share of that difference that steadying brings into `frame`.
    double ghost_of(const NoisyShot& shot, int frame, int other) const {
        const std::vector<float> own = values_of(frame_of(shot, frame, {"--spp", "256"})),
                                 beside = values_of(frame_of(shot, other, {"--spp", "256"})),
                                 alone = values_of(frame_of(shot, frame, {"--spp", "16", "--denoise=frame"})),
                                 steady = values_of(frame_of(shot, frame, {"--spp", "16", "--denoise"}));
        double brought = 0, whole = 0;
        for (std::size_t i = 0; i < own.size(); ++i) {
            brought += (steady[i] - alone[i]) * (beside[i] - own[i]);
            whole += square(beside[i] - own[i]);
        }
        EXPECT_GT(whole, 0.5) << "the two frames must differ";
        return abs(brought / whole);
    }
};

TEST_F(Steadiness, LessensFlickerAndErrorWhereverTheCameraGoes) {
    for (const char* end : {"[0, 2, 4]", "[3, 2, 4]", "[0, 5, 4]"}) {
        const NoisyShot shot{.camera = fmt::format(R"("keyframes": [{{"time": 0, "look_from": [0, 2, 4]}},
                                                   {{"time": 1, "look_from": {}}}])",
                                                   end)};
        const Image converged = frame_of(shot, 3, {"--spp", "1024"}), raw = frame_of(shot, 3, {}),
                    alone = frame_of(shot, 3, {"--denoise=frame"}), steady = frame_of(shot, 3, {"--denoise"});
        EXPECT_LT(rms_between(alone, converged), 0.85 * rms_between(raw, converged)) << end;
        EXPECT_LT(rms_between(steady, converged), 0.95 * rms_between(alone, converged)) << end;
        EXPECT_LT(rms_between(steady, frame_of(shot, 3, {"--denoise", "--seed", "9"})),
                  0.8 * rms_between(alone, frame_of(shot, 3, {"--denoise=frame", "--seed", "9"})))
            << end;
    }
}

TEST_F(Steadiness, ALightThatIsOnForOneFrameKeepsItsStrengthAndLeavesNoGhost) {
    const NoisyShot shot{.light = R"({"keyframes": [{"frame": 0, "value": 0, "curve": "hold"},
        {"frame": 3, "value": 12, "curve": "hold"}, {"frame": 4, "value": 0}]})"};
    EXPECT_LT(ghost_of(shot, 3, 2), 0.02);
    EXPECT_LT(ghost_of(shot, 2, 3), 0.01);
    EXPECT_LT(ghost_of(shot, 5, 3), 0.01);
}

TEST_F(Steadiness, AMovingShadowLeavesNoGhost) {
    // The ball is above the picture, so only its shadow moves.
    const NoisyShot shot{.ball = R"("keyframes": [{"frame": 0, "translate": [-1.5, 2, -0.6]},
                                   {"frame": 6, "translate": [1.5, 2, -0.6]}])",
                         .light = "30"};
    EXPECT_LT(ghost_of(shot, 3, 2), 0.03);
    EXPECT_LT(ghost_of(shot, 3, 4), 0.03);
}

TEST_F(Steadiness, AMovingObjectLeavesNoTrail) {
    const NoisyShot shot{.ball = R"("keyframes": [{"frame": 0, "translate": [-3, 0.5, 0]},
                                   {"frame": 6, "translate": [3, 0.5, 0]}])",
                         .light = "30"};
    EXPECT_LT(ghost_of(shot, 3, 2), 0.03);
    EXPECT_LT(ghost_of(shot, 3, 4), 0.03);
}

TEST_F(Steadiness, NothingCrossesACutHoweverAlikeItsSidesAre) {
    const auto cut_between = [](const char* before, const char* after) {
        return NoisyShot{.camera = fmt::format(R"("keyframes": [{{"frame": 0, "look_from": {}, "curve": "hold"}},
                                               {{"frame": 4, "look_from": {}}}])",
                                               before, after)};
    };
    const char *here = "[0, 2, 4]", *near = "[0.05, 2, 4]", *far = "[3, 1, 2]";
    EXPECT_TRUE(same_pixels(frame_of(cut_between(here, near), 3, {"--denoise"}),
                            frame_of(cut_between(here, far), 3, {"--denoise"})));
    EXPECT_TRUE(same_pixels(frame_of(cut_between(near, here), 4, {"--denoise"}),
                            frame_of(cut_between(far, here), 4, {"--denoise"})));
}

TEST_F(Steadiness, CleansAlphaAndKeepsPassesAndTheNoisyColour) {
    const NoisyShot shot{.ball = R"("keyframes": [{"frame": 0, "translate": [-4, 1.2, 0]},
                                   {"frame": 6, "translate": [4, 1.2, 0]}])",
                         .render = R"("transparent_background": true, "passes": ["depth", "normal", "cryptomatte"])"};
    const Image converged = frame_of(shot, 3, {"--spp", "1024"}), raw = frame_of(shot, 3, {}),
                steady = frame_of(shot, 3, {"--denoise"});
    EXPECT_LT(rms_between(steady, converged, "A"), 0.9 * rms_between(raw, converged, "A"));
    for (const Channel& channel : raw.channels) {
        const bool is_color = channel.name.size() == 1 && channel.name != "Z";
        EXPECT_EQ(values_of(steady, (is_color ? "noisy." : "") + channel.name), channel.values) << channel.name;
    }
}

TEST_F(Steadiness, LeavesAPlainBackgroundExact) {
    NoisyShot shot{.render = R"("background": [1, 0.5, 0.25])"};
    shot.camera = R"("look_from": [0, 9, 40])";
    const Image steady = frame_of(shot, 3, {"--denoise"});
    EXPECT_EQ(pixel_of(steady, 0, 0), 1);
    EXPECT_EQ(pixel_of(steady, 31, 0, "B"), 0.25F);
}

}  // namespace
}  // namespace smear
