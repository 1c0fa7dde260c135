#include <fmt/core.h>

#include "scene/checks.hpp"
#include "scene/limits.hpp"

namespace smear {

void check_settings(const RenderSettings& settings, const Place& place) {
    check_image_size(settings.width, settings.height, place.text("image"));
    place.check_integer("max_samples", settings.max_samples, limits::samples);
    place.check_integer("min_samples", settings.min_samples, limits::samples);
    place.check_integer("adaptive_step", settings.adaptive_step, limits::samples);
    place.check_integer("max_depth", settings.max_depth, limits::max_depth);
    place.check_integer("threads", settings.threads, limits::threads);
    place.check_integer("tile_size", settings.tile_size, limits::image_side);
    place.check("noise_threshold", settings.noise_threshold, limits::noise_threshold);
    for (const int depth : settings.max_depths) {
        if (depth != 0) place.check_integer("max_depths", depth, limits::max_depth_of_kind);
    }
    if (settings.max_transparent_depth != 0)
        place.check_integer("max_depths", settings.max_transparent_depth, limits::max_depth_of_kind);
    place.check("filter_scale", settings.filter_scale, limits::filter_scale);
    place.check("clamp_direct", settings.clamp_direct, limits::clamp);
    place.check("clamp_indirect", settings.clamp_indirect, limits::clamp);
    place.check("gain", settings.gain, limits::gain);
    place.check("filter_glossy", settings.filter_glossy, limits::filter_glossy);
    place.check("exposure", settings.display.exposure_stops, limits::exposure);
    for (const float value : settings.display.background.value_or(std::array<float, 3>{}))
        place.check("background", value, NumberRange::not_negative());
}

void check_exposure(TimeSpan exposure, const Place& place) {
    place.check("shutter_open", exposure.start);
    place.check("shutter_close", exposure.end);
    if (exposure.duration() < 0)
        place.fail("shutter_close", fmt::format("must not precede shutter_open, which is {}", exposure.start));
}

void check_timeline(const Timeline& timeline, const Place& place) {
    if (!timeline.is_sequence) check_exposure(timeline.still, place);
    place.check("start", timeline.start);
    place.check("fps", timeline.fps, limits::fps);
    place.check_integer("first_frame", timeline.first_frame, limits::first_frame);
    place.check_integer("frame_count", timeline.frame_count, limits::frame_count);
    place.check("shutter_angle", timeline.shutter_angle, limits::shutter_angle);
    place.check("shutter_ramp", timeline.shutter_ramp, limits::shutter_ramp);
    place.check("rolling_shutter", timeline.rolling_shutter, limits::rolling_shutter);
}

}  // namespace smear
