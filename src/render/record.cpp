#include "render/record.hpp"

#include <fmt/core.h>

#include "image/view_transform.hpp"
#include "scene/cuts.hpp"

namespace smear {

void record_render(const Scene& scene, const FrameRequest& request, bool is_even, RenderedFrame& result) {
    const TimeSpan exposure = shutter_within_shot(scene, request.frame).exposure;
    const CameraState camera = scene.rig->camera(exposure.start);
    const auto list = [](const Vec3d& v) { return fmt::format("[{}, {}, {}]", v.x, v.y, v.z); };
    const int first_sample = request.samples ? request.samples->first : 0;
    std::map<std::string, std::string>& metadata = result.image.metadata;
    metadata["smear/version"] = SMEAR_VERSION;
    metadata["smear/frame"] = std::to_string(request.frame);
    metadata["smear/shutter"] = fmt::format("[{}, {}]", exposure.start, exposure.end);
    metadata["smear/samples"] = std::to_string(result.stats.samples_per_pixel);
    if (is_even) {
        metadata["smear/sample_ranges"] =
            fmt::format("{}..{}", first_sample, first_sample + result.stats.samples_per_pixel - 1);
    }
    metadata[color_space_key] = working_space_of(request.settings.display);
    metadata["smear/seed"] = std::to_string(request.settings.seed);
    metadata["smear/camera"] = fmt::format(
        R"({{"look_from": {}, "look_at": {}, "vup": {}, "vfov": {}, "aperture_radius": {}, "focus_distance": {}}})",
        list(camera.look_from), list(camera.look_at), list(camera.vup), camera.vfov, camera.aperture_radius,
        camera.focus_distance);
}

std::optional<std::string> scrubbing_warning(const FrameStats& stats, int frame) {
    if (stats.scrubbed_samples == 0) return std::nullopt;
    return fmt::format("frame {}: {} of {} samples were NaN or negative and were made black, which is a fault in smear",
                       frame, stats.scrubbed_samples, stats.samples);
}

}  // namespace smear
