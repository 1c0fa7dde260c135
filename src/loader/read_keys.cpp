#include "loader/read_keys.hpp"

#include <fmt/core.h>

namespace smear {
namespace {

constexpr double most_turns = 1e6;

/// The first eight are in the order of `Easing`.
constexpr std::array<std::string_view, 10> curve_names{"linear",      "ease",       "ease-in",        "ease-out",
                                                       "ease-in-out", "smoothstep", "ease-out-cubic", "ease-out-back",
                                                       "hold",        "spline"};

bool is_spline(const JsonCursor& curve) { return curve.is_string() && same_word(curve.string(), "spline"); }

double read_key_time(const JsonCursor& key, const Timeline& timeline) {
    const std::optional<JsonCursor> frame = key.find("frame");
    if (!frame) return key.at("time").number();
    if (key.has("time")) frame->fail("a key has a time or a frame, not both");
    return timeline.frame_start(frame->number());
}

}  // namespace

Curve read_curve(const JsonCursor& json) {
    if (json.is_object()) {
        json.allow_keys({"bezier"});
        const std::vector<JsonCursor> p = json.at("bezier").items(4, "numbers");
        return Curve::bezier(p[0].number({0, 1}), p[1].number(), p[2].number({0, 1}), p[3].number());
    }
    const std::size_t index = json.choice_index(curve_names);
    if (is_spline(json)) json.fail("spline is for keyframes only; choose an easing curve");
    return curve_names[index] == "hold" ? Curve::hold() : Curve::named(static_cast<Easing>(index));
}

void check_turn(const JsonCursor& json, const Channels& from, const Channels& to, bool warns_of_headings) {
    for (int axis = 0; axis < 3; ++axis) {
        const double start = from.field(rotate_field)[axis], end = to.field(rotate_field)[axis];
        if (abs(end - start) > 360 * most_turns)
            json.fail("the turn to here is beyond the limit of 1e6 turns in one segment");
        if (!warns_of_headings || !is_wrapped_heading(start, end)) continue;
        json.warn(fmt::format(
            R"({} to {} degrees turns the short way; set "rotation_path" to "auto" if that is meant, or to "literal")",
            start, end));
    }
}

std::vector<Key> read_keys(const JsonCursor& json, const Subject& subject, const Channels& start,
                           bool warns_of_headings, const Reading& reading) {
    struct Written {
        double time;
        std::size_t index;
        JsonCursor json;
    };
    std::vector<Written> written;
    for (const JsonCursor& key : json.items()) {
        key.allow_keys({"time", "frame", "curve"}, subject.fields);
        written.push_back({read_key_time(key, reading.timeline), written.size(), key});
    }
    if (written.empty()) json.fail("needs at least one key; add one, or remove the list");
    std::ranges::sort(written, {}, [](const Written& key) { return std::pair{key.time, key.index}; });

    std::vector<Key> keys(written.size());
    const bool eases_into = reading.dialect == Dialect::skewer;
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const JsonCursor& key = written[i].json;
        keys[i].time = written[i].time;
        keys[i].values = i == 0 ? start : keys[i - 1].values;
        subject.read_fields(key, false, keys[i].values);
        if (subject.turns && i > 0 && key.has("rotate"))
            check_turn(key.at("rotate"), keys[i - 1].values, keys[i].values,
                       warns_of_headings && keys[i].time > keys[i - 1].time);

        const std::optional<JsonCursor> curve = key.find("curve");
        if (!curve) continue;
        const Curve easing = is_spline(*curve) ? Curve() : read_curve(*curve);
        if (eases_into && i == 0) continue;
        Key& owner = keys[eases_into ? i - 1 : i];
        owner.curve = easing;
        owner.spline_channels = is_spline(*curve) ? subject.spline_channels : 0;
        if (&owner != &keys.back()) continue;
        curve->warn(i == 0 ? std::string("has no effect on the only key")
                           : fmt::format("has no effect on the last key; move it to key {}, at time {}",
                                         written[i - 1].index, written[i - 1].time));
    }
    return keys;
}

}  // namespace smear
