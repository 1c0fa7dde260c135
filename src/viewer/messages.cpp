#include "viewer/messages.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "denoise/frame_filter.hpp"
#include "json/json_cursor.hpp"
#include "viewer/pass_picture.hpp"

namespace smear {
namespace {

template <class Texts>
std::string text_list(const Texts& texts) {
    std::vector<std::string> quoted(texts.size());
    std::ranges::transform(texts, quoted.begin(), [](std::string_view text) { return json_quote(text); });
    return fmt::format("[{}]", fmt::join(quoted, ", "));
}

std::string shown_json(const Shown& shown) {
    const Timeline& timeline = shown.timeline;
    return fmt::format(
        R"({{"wish": {}, "frame": {}, "first": {}, "last": {}, "fps": {}, "time": {}, "width": {}, "height": {}, )"
        R"("coarse": {}, "samples": {}, "most_samples": {}, "denoised": {}, "seconds": {}, "pivot": {}, )"
        R"("pass": {}, "denoises": {}, "orbits": {}, "z_up": {}, "camera": {}}})",
        shown.view_request.number, shown.frame, timeline.first_frame, timeline.last_frame(), timeline.fps,
        timeline.is_sequence ? timeline.frame_start(shown.frame) : timeline.still.start, shown.width, shown.height,
        shown.ids.width < shown.width, shown.samples, shown.most_samples, shown.is_denoised, shown.seconds, shown.pivot,
        json_quote(shown.view_request.pass), shown.view_request.denoises, shown.view_request.orbit.has_value(),
        shown.is_z_up,
        fmt::format(R"({{"look_from": [{}, {}, {}], "look_at": [{}, {}, {}], "{}": {}}})", shown.camera.look_from.x,
                    shown.camera.look_from.y, shown.camera.look_from.z, shown.camera.look_at.x, shown.camera.look_at.y,
                    shown.camera.look_at.z, shown.camera.ortho_height ? "ortho_height" : "vfov",
                    shown.camera.ortho_height.value_or(shown.camera.vfov)));
}

}  // namespace

ViewRequest parse_view_request(std::string_view json) {
    std::vector<std::string> warnings;
    const JsonDocument document("the request", json, warnings);
    const JsonCursor root = document.root();
    root.allow_keys({"number", "frame", "pass", "denoise", "look_from", "look_at"});
    constexpr int most = std::numeric_limits<int>::max();
    ViewRequest view_request{.number = root.integer("number", 0, 0, most), .denoises = root.boolean("denoise", true)};
    if (root.has("frame")) view_request.frame = root.at("frame").integer(-most, most);
    if (root.has("pass")) view_request.pass = root.at("pass").string();
    if (root.has("pass") && !row_of_view(view_request.pass)) root.at("pass").fail("cannot be shown as a picture");
    if (root.has("look_from")) view_request.orbit = {root.at("look_from").vec3(), root.at("look_at").vec3()};
    return view_request;
}

std::string news_json(const Mailbox::News& news, const std::string& title) {
    const std::vector<std::string> passes = news.shown ? news.shown->views : std::vector<std::string>{};
    return fmt::format(
        R"({{"version": {}, "title": {}, "error": {}, "warnings": {}, "passes": {}, "can_denoise": {}, "shown": {}}})",
        news.version, json_quote(title), json_quote(news.error), text_list(news.warnings), text_list(passes),
        can_denoise(), news.shown ? shown_json(*news.shown) : "null");
}

std::string picked_json(const Shown& shown, double across, double down) {
    const Image& ids = shown.ids;
    const auto pixel = [](double share, int size) {
        return static_cast<int>(share > 0 ? min(share * size, size - 1.0) : 0);
    };
    const float id =
        ids.channels[0].values[std::size_t{1} * pixel(down, ids.height) * ids.width + pixel(across, ids.width)];
    return fmt::format(R"({{"id": {}, "names": {}}})", id, ids.metadata.at("smear/ids"));
}

}  // namespace smear
