#pragma once

#include "denoise/frame_filter.hpp"
#include "support/program.hpp"

namespace smear {

/// Skips its tests in a build that has no denoiser.
class DenoisingTest : public ProgramTest {
protected:
    void SetUp() override {
        if (!can_denoise()) GTEST_SKIP() << "built without Open Image Denoise";
    }
};

/// Eight noisy frames of a ball over a floor, with these members added to the camera, the ball and `render`.
struct NoisyShot {
    std::string camera = R"("look_from": [0, 2, 4])";
    std::string ball = R"("translate": [0, 0.5, 0])";
    std::string sky = "0.3";
    std::string light = "6";
    std::string render;

    [[nodiscard]] std::string text() const {
        return fmt::format(
            R"({{"camera": {{"look_at": [0, 0.3, 0], "vfov": 40, {}}}, {}, "animation": {{"end": 0.333}},
            "environment": {{"color": {}}}, "graph": [
                {{"type": "quad", "vertices": [[-3, 0, 2], [3, 0, 2], [3, 0, -1], [-3, 0, -1]]}},
                {{"type": "sphere", "name": "ball", "radius": 0.5, "transform": {{{}}}}},
                {{"type": "point", "intensity": {}, "radius": 0.4, "transform": {{"translate": [0, 3, -1]}}}}]}})",
            camera, render_block(32, 4, render), sky, ball, light);
    }
};

inline double rms_between(const Image& a, const Image& b, std::string_view channel = "R") {
    const std::vector<float>&first = values_of(a, channel), &second = values_of(b, channel);
    double sum = 0;
    for (std::size_t i = 0; i < first.size(); ++i) sum += square(first[i] - second.at(i));
    return sqrt(sum / static_cast<double>(first.size()));
}

}  // namespace smear
