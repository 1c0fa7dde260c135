#include "loader/read_settings.hpp"

#include <fmt/core.h>

#include "base/frame_list.hpp"
#include "image/image_file.hpp"
#include "image/view_transform.hpp"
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
    settings.filter_scale = json.number("filter_scale", settings.filter_scale, limits::filter_scale);
    if (const std::optional<JsonCursor> seed = json.find("seed")) settings.seed = seed->unsigned_integer();
    settings.lock_noise = json.boolean("lock_noise", settings.lock_noise);
}

void read_light_paths(const JsonCursor& json, RenderSettings& settings) {
    settings.max_depth = json.integer("max_depth", settings.max_depth, limits::max_depth);
    if (const std::optional<JsonCursor> depths = json.find("max_depths")) {
        static constexpr std::array<std::string_view, 5> kinds{"diffuse", "glossy", "transmission", "volume",
                                                               "transparent"};
        depths->allow_keys(kinds);
        for (std::size_t i = 0; i < kinds.size(); ++i) {
            int& depth = i < settings.max_depths.size() ? settings.max_depths[i] : settings.max_transparent_depth;
            depth = depths->integer(kinds[i], depth, limits::max_depth_of_kind);
        }
    }
    settings.clamp_direct = json.number("clamp_direct", settings.clamp_direct, limits::clamp);
    settings.clamp_indirect = json.number("clamp_indirect", settings.clamp_indirect, limits::clamp);
    settings.clamp_by =
        json.choice("clamp_by", settings.clamp_by, {{"largest", ClampBy::largest}, {"mean", ClampBy::mean}});
    settings.gain = json.number("gain", settings.gain, limits::gain);
    if (const std::optional<JsonCursor> caustics = json.find("caustics")) {
        caustics->allow_keys({"reflective", "refractive", "clamped"});
        settings.reflective_caustics = caustics->boolean("reflective", settings.reflective_caustics);
        settings.refractive_caustics = caustics->boolean("refractive", settings.refractive_caustics);
        settings.clamps_caustics = caustics->boolean("clamped", settings.clamps_caustics);
    }
    settings.filter_glossy = json.number("filter_glossy", settings.filter_glossy, limits::filter_glossy);
    settings.filter_glass = json.boolean("filter_glass", settings.filter_glass);
    settings.guiding = json.boolean("guiding", settings.guiding);
    settings.photons = json.boolean("photons", settings.photons);
    if (const std::optional<JsonCursor> fast = json.find("fast_gi")) {
        fast->allow_keys({"depth", "distance", "factor"});
        settings.fast_gi = {fast->integer("depth", 1, 0, limits::max_depth_of_kind.high),
                            fast->number("distance", FastGi{}.distance, NumberRange::not_negative()),
                            fast->number("factor", FastGi{}.factor, limits::gain)};
    }
}

std::shared_ptr<const ViewTransform> read_view_transform(const JsonCursor& json, Assets& assets) {
    const bool is_lut = json.has("lut");
    if (is_lut) {
        json.allow_keys({"lut", "signal"});
    } else {
        json.allow_keys({"lut", "config", "display", "view", "look", "signal"});
        if (!json.has("config")) json.fail(R"(needs "lut" or "config")");
    }
    const JsonCursor name = json.at(is_lut ? "lut" : "config");
    const auto text = [&](std::string_view key) { return std::string(json.has(key) ? json.at(key).string() : ""); };
    const std::filesystem::path file = name.path();
    const ViewChoice choice{text("display"), text("view"), text("look")};
    std::array<std::string_view, display_signals.size()> names;
    std::ranges::transform(display_signals, names.begin(), &DisplaySignal::name);
    const DisplaySignal* signal =
        json.has("signal") ? &display_signals[json.at("signal").choice_index(names)] : nullptr;
    return name.blaming([&] {
        // For the fingerprint, and for the viewer to watch it.
        assets.read(file);
        return is_lut ? ViewTransform::of_lut(file, signal) : ViewTransform::of_config(file, choice, signal);
    });
}

/// Either of `tonemap` and `display` overrides what an earlier block said with the other.
void read_display(const JsonCursor& json, const ReadContext& reading, Display& display) {
    display.dither = json.boolean("dither", display.dither);
    display.exposure_stops = json.number("exposure", display.exposure_stops, limits::exposure);
    if (const std::optional<JsonCursor> tone_map = json.find("tonemap")) {
        display.tone_map = tone_map->choice<ToneMap>({{"none", ToneMap::none},
                                                      {"reinhard", ToneMap::reinhard},
                                                      {"neutral", ToneMap::neutral},
                                                      {"agx", ToneMap::agx}});
        display.view_transform = nullptr;
    }
    const std::optional<JsonCursor> view = json.find("display");
    if (!view || view->is_null()) return;
    if (json.has("tonemap")) json.at("tonemap").warn("has no effect beside display; set that to null");
    display.tone_map = ToneMap::none;
    display.view_transform = read_view_transform(*view, reading.assets);
}

void read_passes(const JsonCursor& json, RenderSettings& settings) {
    if (const std::optional<JsonCursor> passes = json.find("passes")) {
        settings.passes = {};
        for (const JsonCursor& pass : passes->items()) settings.passes.add(pass.choice_index(pass_names()));
    }
    settings.labels = json.choice("labels", settings.labels, {{"blurred", Labels::blurred}, {"sharp", Labels::sharp}});
    settings.occlusion_distance =
        json.number("occlusion_distance", settings.occlusion_distance, NumberRange::not_negative());
    if (const std::optional<JsonCursor> mist = json.find("mist")) {
        mist->allow_keys({"start", "depth", "falloff"});
        settings.mist = {mist->number("start", settings.mist.start, NumberRange::not_negative()),
                         mist->number("depth", settings.mist.depth, NumberRange::not_negative()),
                         mist->number("falloff", settings.mist.falloff, NumberRange::positive())};
    }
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
                     "clamp_direct",
                     "clamp_by",
                     "gain",
                     "caustics",
                     "max_depths",
                     "filter_scale",
                     "filter_glass",
                     "guiding",
                     "photons",
                     "fast_gi",
                     "display",
                     "filter_glossy",
                     "energy_compensation",
                     "integrator",
                     "passes",
                     "labels",
                     "mist",
                     "occlusion_distance",
                     "enable_deep",
                     "denoise",
                     "visibility_depth",
                     "save_sample_map"});
    warn_of_unused(json, {"visibility_depth", "save_sample_map"}, reading.dialect);
    if (const std::optional<JsonCursor> image = json.find("image")) read_image_size(*image, reading.dialect, settings);
    read_sampling(json, settings);
    settings.threads = json.integer("threads", settings.threads, limits::threads);
    settings.tile_size = json.integer("tile_size", settings.tile_size, limits::image_side);
    read_background(json, reading, settings);
    read_display(json, reading, settings.display);
    read_light_paths(json, settings);
    settings.integrator = json.choice("integrator", settings.integrator,
                                      {{"path_trace", Integrator::path_trace}, {"normals", Integrator::normals}});
    if (const std::optional<JsonCursor> denoise = json.find("denoise")) settings.denoise = read_denoise(*denoise);
    settings.deep = json.boolean("enable_deep", settings.deep);
    read_passes(json, settings);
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
