#include "loader/read_settings.hpp"

#include <fmt/core.h>

#include "base/frame_list.hpp"
#include "image/image_file.hpp"
#include "loader/read_values.hpp"
#include "scene/checks.hpp"
#include "scene/limits.hpp"

namespace smear {
namespace {

void warn_of_unused(const JsonCursor& json, std::initializer_list<std::string_view> keys, Dialect dialect) {
    const std::string_view cause =
        dialect == Dialect::skewer
            ? "has no effect"
            : "has no effect; only Skewer uses it, so if the scene was made for Skewer, add --dialect skewer";
    for (const std::string_view key : keys) {
        if (const std::optional<JsonCursor> member = json.find(key)) member->warn(cause);
    }
}

void read_image_size(const JsonCursor& image, Dialect dialect, RenderSettings& settings) {
    image.allow_keys({"width", "height", "outfile", "exrfile"});
    warn_of_unused(image, {"outfile", "exrfile"}, dialect);
    settings.width = image.integer("width", settings.width, limits::image_side);
    settings.height = image.integer("height", settings.height, limits::image_side);
    check_image_size(settings.width, settings.height, image.location());
}

void read_sampling(const JsonCursor& json, RenderSettings& settings) {
    if (json.has("max_samples") && json.has("samples_per_pixel"))
        json.at("samples_per_pixel").fail("is another name for max_samples; keep one of the two");
    for (const std::string_view key : {"max_samples", "samples_per_pixel"})
        settings.max_samples = json.integer(key, settings.max_samples, limits::samples);
    settings.noise_threshold = json.number("noise_threshold", settings.noise_threshold, limits::noise_threshold);
    settings.min_samples = json.integer("min_samples", settings.min_samples, limits::samples);
    settings.adaptive_step = json.integer("adaptive_step", settings.adaptive_step, limits::samples);
    settings.filter = json.choice("filter", settings.filter,
                                  {{"blackman-harris", PixelFilter::blackman_harris}, {"box", PixelFilter::box}});
    if (const std::optional<JsonCursor> seed = json.find("seed")) settings.seed = seed->unsigned_integer();
    settings.lock_noise = json.boolean("lock_noise", settings.lock_noise);
}

Denoise read_denoise(const JsonCursor& json) {
    if (json.is_string()) return json.choice<Denoise>({{"frame", Denoise::frame}, {"off", Denoise::off}});
    return json.boolean() ? Denoise::film : Denoise::off;
}

/// Either key overrides what an earlier block said with the other.
void read_background(const JsonCursor& json, const ReadContext& reading, RenderSettings& settings) {
    const std::optional<JsonCursor> background = json.find("background");
    settings.transparent_background =
        json.boolean("transparent_background", settings.transparent_background && !background);
    if (!background) return;
    const Vec3d color = read_value({*background}, {.name = "background", .form = Field::Form::color}, reading).numbers;
    settings.display.background = {static_cast<float>(color.x), static_cast<float>(color.y),
                                   static_cast<float>(color.z)};
    if (settings.transparent_background) background->warn("has no effect beside transparent_background");
}

}  // namespace

void read_settings(const JsonCursor& json, const ReadContext& reading, RenderSettings& settings) {
    json.allow_keys({"image",
                     "max_samples",
                     "samples_per_pixel",
                     "max_depth",
                     "noise_threshold",
                     "min_samples",
                     "adaptive_step",
                     "filter",
                     "seed",
                     "lock_noise",
                     "threads",
                     "tile_size",
                     "transparent_background",
                     "background",
                     "exposure",
                     "tonemap",
                     "dither",
                     "clamp_indirect",
                     "filter_glossy",
                     "energy_compensation",
                     "integrator",
                     "passes",
                     "labels",
                     "enable_deep",
                     "denoise",
                     "visibility_depth",
                     "save_sample_map"});
    warn_of_unused(json, {"visibility_depth", "save_sample_map"}, reading.dialect);
    if (const std::optional<JsonCursor> image = json.find("image")) read_image_size(*image, reading.dialect, settings);
    read_sampling(json, settings);
    settings.max_depth = json.integer("max_depth", settings.max_depth, limits::max_depth);
    settings.threads = json.integer("threads", settings.threads, limits::threads);
    settings.tile_size = json.integer("tile_size", settings.tile_size, limits::image_side);
    read_background(json, reading, settings);
    Display& display = settings.display;
    display.dither = json.boolean("dither", display.dither);
    display.exposure_stops = json.number("exposure", display.exposure_stops, limits::exposure);
    display.tone_map = json.choice("tonemap", display.tone_map,
                                   {{"none", ToneMap::none},
                                    {"reinhard", ToneMap::reinhard},
                                    {"neutral", ToneMap::neutral},
                                    {"agx", ToneMap::agx}});
    settings.clamp_indirect = json.number("clamp_indirect", settings.clamp_indirect, limits::clamp_indirect);
    settings.filter_glossy = json.number("filter_glossy", settings.filter_glossy, limits::filter_glossy);
    settings.integrator = json.choice("integrator", settings.integrator,
                                      {{"path_trace", Integrator::path_trace}, {"normals", Integrator::normals}});
    if (const std::optional<JsonCursor> denoise = json.find("denoise")) settings.denoise = read_denoise(*denoise);
    settings.labels = json.choice("labels", settings.labels, {{"blurred", Labels::blurred}, {"sharp", Labels::sharp}});
    settings.deep = json.boolean("enable_deep", settings.deep);
    if (const std::optional<JsonCursor> passes = json.find("passes")) {
        settings.passes = {};
        for (const JsonCursor& pass : passes->items()) settings.passes.add(pass.choice_index(pass_names()));
    }
}

Timeline read_timeline(const JsonCursor& scene) {
    // A scene itself has neither of these keys.
    const JsonCursor camera = scene.find("camera").value_or(scene);
    Timeline timeline{.still = {camera.number("shutter_open", 0), camera.number("shutter_close", 0)}};
    const std::optional<JsonCursor> json = scene.find("animation");
    if (!json) {
        check_exposure(timeline.still, camera.place());
        return timeline;
    }
    for (const std::string_view key : {"shutter_open", "shutter_close"}) {
        if (camera.has(key)) camera.at(key).warn("has no effect in an animation; use animation.shutter_angle");
    }
    json->allow_keys(
        {"start", "end", "fps", "first_frame", "shutter_angle", "shutter_position", "shutter_ramp", "rolling_shutter"});
    timeline.is_sequence = true;
    timeline.start = json->number("start", 0);
    timeline.fps = json->number("fps", timeline.fps, limits::fps);
    const double frames = std::round((json->at("end").number({.low = timeline.start}) - timeline.start) * timeline.fps);
    if (frames > max_listed_frames)
        json->at("end").fail(fmt::format("{} frames are beyond the limit of {}", frames, max_listed_frames));
    timeline.frame_count = max(1, static_cast<int>(frames));
    timeline.first_frame = json->integer("first_frame", 0, limits::first_frame);
    timeline.shutter_angle = json->number("shutter_angle", timeline.shutter_angle, limits::shutter_angle);
    timeline.shutter_position = json->choice(
        "shutter_position", timeline.shutter_position,
        {{"start", ShutterPosition::start}, {"center", ShutterPosition::center}, {"end", ShutterPosition::end}});
    timeline.shutter_ramp = json->number("shutter_ramp", 0, limits::shutter_ramp);
    timeline.rolling_shutter = json->number("rolling_shutter", 0, limits::rolling_shutter);
    return timeline;
}

}  // namespace smear
