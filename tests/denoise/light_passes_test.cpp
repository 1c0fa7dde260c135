#include "support/denoising.hpp"
#include "support/lit_sets.hpp"

namespace smear {
namespace {

class DenoisedLight : public DenoisingTest {
protected:
    Image frame_of(std::uint64_t seed, std::string_view settings, const Names& options) const {
        folder.write("s.json", lit_set(seed, settings, 8));
        Names words{"render", "s.json", "--frame=2", "--passes=light,light_groups", "-o", "a.exr"};
        words.insert(words.end(), options.begin(), options.end());
        output(words);
        return image("a.exr");
    }
};

TEST_F(DenoisedLight, StillAddsUp) {
    const std::array others{R"("clamp_indirect": 0.5)", R"("background": [0.2, 0.5, 0.9])",
                            R"("transparent_background": true)"};
    for (std::uint64_t seed = 0; seed < 5; ++seed) {
        SCOPED_TRACE(seed);
        expect_both_sums(frame_of(seed, others[seed % 3], {seed % 2 == 0 ? "--denoise" : "--denoise=frame"}));
    }
}

TEST_F(DenoisedLight, IsNearerTheTruthAndSteadier) {
    const auto tones = [&](Names options) {
        // Much smaller, the shapes are all edges, where direct light gains nothing.
        options.emplace_back("--size=128x128");
        Image frame = frame_of(0, R"("clamp_indirect": 4)", options);
        for (Channel& channel : frame.channels) {
            for (float& value : channel.values) value = sqrt(value / (1 + value));
        }
        return frame;
    };
    const Image truth = tones({"--spp=128"}), raw = tones({}), alone = tones({"--denoise=frame"}),
                steady = tones({"--denoise"}), other_alone = tones({"--denoise=frame", "--seed=5"}),
                other_steady = tones({"--denoise", "--seed=5"});
    for (const char* name :
         {"diffuse_direct.R", "diffuse_indirect.R", "light.key.R", "light.neon.R", "light.other.R"}) {
        EXPECT_LT(rms_between(steady, truth, name), 0.8 * rms_between(raw, truth, name)) << name;
        EXPECT_LT(rms_between(steady, other_steady, name), 0.8 * rms_between(alone, other_alone, name)) << name;
    }
}

TEST_F(DenoisedLight, StaysOutOfGlassAndOfTheSunsDisc) {
    const Image raw = frame_of(0, "", {"--size=64x64"}), clean = frame_of(0, "", {"--size=64x64", "--denoise=frame"});
    int within_glass = 0;
    for (int y = 1; y < 63; ++y) {
        for (int x = 1; x < 63; ++x) {
            double matte = 0;
            for (int i = 0; i < 9; ++i) {
                for (const char* name : {"diffuse_direct.R", "diffuse_indirect.R"})
                    matte += pixel_of(raw, x - 1 + i % 3, y - 1 + i / 3, name);
            }
            if (matte > 1e-6 || pixel_of(raw, x, y, "transmission_indirect.R") < 0.1) continue;
            ++within_glass;
            ASSERT_EQ(pixel_of(clean, x, y, "diffuse_direct.R"), 0) << x << ", " << y;
        }
    }
    EXPECT_GT(within_glass, 10);
    for (int y = 0; y < 8; ++y) {
        for (int x = 38; x < 62; ++x) {
            if (pixel_of(raw, x, y, "light.sun.R") < 0.1) continue;
            ASSERT_LT(pixel_of(clean, x, y, "light.key.R"), 1e-4) << x << ", " << y;
            ASSERT_LT(pixel_of(clean, x, y, "light.sky.R"), 0.4) << x << ", " << y;
        }
    }
}

TEST_F(DenoisedLight, IsTheSameWhenItIsMergedAndDenoisedLater) {
    const Image at_once = frame_of(1, "", {"--denoise=frame"});
    const ProcessResult result = shell(R"(set -e
        for part in 0..2 3..7; do smear render s.json --frame 2 --passes light,light_groups,guides --samples $part -o $part.exr; done
        smear merge 0..2.exr 3..7.exr -o whole.exr
        smear denoise whole.exr --alone -o later.exr)");
    ASSERT_EQ(result.status, 0) << result.err;
    expect_both_sums(image("whole.exr"));
    expect_both_sums(image("later.exr"));
    for (const char* name : {"glossy_direct.G", "light.key.B"})
        EXPECT_LT(misplaced_share(values_of(image("later.exr"), name), values_of(at_once, name)), 0.01) << name;
}

}  // namespace
}  // namespace smear
