#include "scene/stream.hpp"

#include <algorithm>

#include "scene/scene.hpp"

namespace smear {

std::shared_ptr<const Scene> scene_for(const Scene& scene, int first, int last) {
    if (!scene.stream) return {std::shared_ptr<const Scene>(), &scene};
    const auto nearest = [&](int frame) {
        return std::clamp(frame, scene.timeline.first_frame, scene.timeline.last_frame());
    };
    return scene.stream->scene_for(nearest(first), nearest(last));
}

std::shared_ptr<const Scene> scene_at(const Scene& scene, double time) {
    const Timeline& timeline = scene.timeline;
    const double frames = std::clamp((time - timeline.start) * timeline.fps, 0.0, timeline.frame_count - 1.0);
    return scene_for(scene, timeline.first_frame + static_cast<int>(frames),
                     timeline.first_frame + static_cast<int>(std::ceil(frames)));
}

std::vector<std::string> take_stream_warnings(const Scene& scene) {
    return scene.stream ? scene.stream->take_warnings() : std::vector<std::string>{};
}

}  // namespace smear
