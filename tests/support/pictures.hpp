#pragma once

#include <gtest/gtest.h>

#include <numeric>

#include "render/renderer.hpp"
#include "support/scene_text.hpp"

namespace smear {

/// A camera that sees the plane z = 0 from -1 to 1 vertically. The caller adds members or closes the object.
inline const std::string flat_camera = R"("camera": {"look_from": [0, 0, 1], "look_at": [0, 0, 0], "vfov": 90)";
/// The vertices of the square from -1 to 1 in that plane.
inline const std::string unit_card = R"("type": "quad", "vertices": [[-1, -1, 0], [1, -1, 0], [1, 1, 0], [-1, 1, 0]])";

/// A `render` member for a square image with the box filter.
inline std::string render_block(int size, int samples, std::string_view more = "") {
    return fmt::format(
        R"("render": {{"image": {{"width": {0}, "height": {0}}}, "max_samples": {1}, "filter": "box"{2}{3}}})", size,
        samples, more.empty() ? "" : ", ", more);
}

/// The first frame. The test fails if any sample was NaN or negative, which no pixel would show.
inline Image render_scene(const Scene& scene) {
    RenderedFrame frame = Renderer(scene, scene.settings.threads).render({scene.settings, scene.timeline.first_frame});
    EXPECT_EQ(frame.stats.scrubbed_samples, 0U);
    return std::move(frame.image);
}
inline Image render_text(std::string_view json) { return render_scene(load_scene_text(json).whole); }

inline const std::vector<float>& values_of(const Image& image, std::string_view channel = "R") {
    if (image.find(channel) == nullptr) throw std::runtime_error("no channel " + std::string(channel));
    return image.find(channel)->values;
}

inline float pixel_of(const Image& image, int x, int y, std::string_view channel = "R") {
    return values_of(image, channel)[y * image.width + x];
}

inline double mean_of(const Image& image, std::string_view channel = "R") {
    const std::vector<float>& values = values_of(image, channel);
    return std::accumulate(values.begin(), values.end(), 0.0) / static_cast<double>(values.size());
}

inline bool same_pixels(const Image& a, const Image& b) {
    return std::ranges::equal(a.channels, b.channels, {}, &Channel::values, &Channel::values);
}

/// The summed difference, as a share of the sum of `expected`.
inline double misplaced_share(const std::vector<float>& found, const std::vector<float>& expected) {
    double difference = 0, sum = 0;
    for (std::size_t i = 0; i < expected.size(); ++i) {
        difference += abs(found.at(i) - expected[i]);
        sum += expected[i];
    }
    return difference / sum;
}

}  // namespace smear
