#include "scene/stream.hpp"

#include <algorithm>

#include "scene/scene.hpp"

namespace smear {

namespace {

int nearest_frame(const Scene& scene, int frame) {
    return std::clamp(frame, scene.timeline.first_frame, scene.timeline.last_frame());
}

}  // namespace

std::shared_ptr<const Scene> scene_for(const Scene& scene, int first, int last) {
    if (!scene.stream) return {std::shared_ptr<const Scene>(), &scene};
    return scene.stream->scene_for(nearest_frame(scene, first), nearest_frame(scene, last));
}

void expect_frames(const Scene& scene, int first, int last) {
    if (scene.stream) scene.stream->expect(nearest_frame(scene, first), nearest_frame(scene, last));
}

std::shared_ptr<const Scene> scene_at(const Scene& scene, double time) {
    const Timeline& timeline = scene.timeline;
    const double frames = std::clamp((time - timeline.start) * timeline.fps, 0.0, timeline.frame_count - 1.0);
    return scene_for(scene, timeline.first_frame + static_cast<int>(frames),
                     timeline.first_frame + static_cast<int>(std::ceil(frames)));
}

std::vector<std::string> take_late_warnings(const Scene& scene) {
    std::vector<std::string> warnings = TextureBitmap::take_late_warnings();
    if (scene.stream) std::ranges::move(scene.stream->take_warnings(), std::back_inserter(warnings));
    return warnings;
}

}  // namespace smear
