#include "loader/read_keys.hpp"

#include <fmt/core.h>

#include "animation/keying.hpp"

namespace smear {
namespace {

/// The first eight are in the order of `Easing`.
constexpr std::array<std::string_view, 10> curve_names{"linear",      "ease",       "ease-in",        "ease-out",
                                                       "ease-in-out", "smoothstep", "ease-out-cubic", "ease-out-back",
                                                       "hold",        "spline"};

bool is_spline(const JsonCursor& curve) { return curve.is_string() && same_word(curve.string(), "spline"); }

}  // namespace

double read_key_time(const JsonCursor& key, const Timeline& timeline) {
    const std::optional<JsonCursor> frame = key.find("frame");
    if (!frame) return key.at("time").number();
    if (key.has("time")) frame->fail("a key has a time or a frame, not both");
    return timeline.frame_start(frame->number());
}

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

void check_turn(const JsonCursor& json, const Vec3d& from, const Vec3d& to, bool warns_of_headings) {
    check_turn_count(from, to, json.place(), "");
    for (int axis = 0; axis < 3; ++axis) {
        const double start = from[axis], end = to[axis];
        if (!warns_of_headings || !is_wrapped_heading(start, end)) continue;
        json.warn(fmt::format(
            R"({} to {} degrees turns the short way; set "rotation_path" to "auto" if that is meant, or to "literal")",
            start, end));
    }
}

std::vector<std::vector<Key>> read_keys(const JsonCursor& json, std::span<const FieldKeys> fields,
                                        std::span<const std::optional<FieldValue>> start, bool warns_of_headings,
                                        const ReadContext& reading) {
    struct Written {
        double time;
        std::size_t index;
        JsonCursor json;
    };
    std::vector<Written> written;
    for (const JsonCursor& key : json.items()) {
        allow_fields(key, {"time", "frame", "curve"}, fields);
        written.push_back({read_key_time(key, reading.timeline), written.size(), key});
    }
    std::ranges::sort(written, {}, [](const Written& key) { return std::pair{key.time, key.index}; });

    std::vector<std::vector<Key>> keys(fields.size(), std::vector<Key>(written.size()));
    std::vector<std::optional<FieldValue>> latest(start.begin(), start.end());
    const bool eases_into = reading.dialect == Dialect::skewer;
    for (std::size_t i = 0; i < written.size(); ++i) {
        const JsonCursor& key = written[i].json;
        for (std::size_t f = 0; f < fields.size(); ++f) {
            const std::optional<FieldMember> member = find_field(key, fields[f]);
            if (member) latest[f] = read_value(*member, fields[f].field, reading);
            if (!latest[f]) key.fail(R"(the key "value" is missing; add it)");
            const FieldValue value = *latest[f];
            keys[f][i] = {.time = written[i].time, .value = value.numbers, .is_quaternion = value.is_quaternion};
            if (!fields[f].field.turns || i == 0 || !member) continue;
            const Key& before = keys[f][i - 1];
            check_turn(
                member->json, before.value, value.numbers,
                warns_of_headings && written[i].time > before.time && !before.is_quaternion && !value.is_quaternion);
        }

        const std::optional<JsonCursor> curve = key.find("curve");
        if (!curve) continue;
        const Curve easing = is_spline(*curve) ? Curve() : read_curve(*curve);
        if (eases_into && i == 0) continue;
        const std::size_t owner = eases_into ? i - 1 : i;
        for (std::vector<Key>& field_keys : keys) {
            field_keys[owner].curve = easing;
            field_keys[owner].spline = is_spline(*curve);
        }
        if (owner + 1 < written.size()) continue;
        curve->warn(i == 0 ? std::string("has no effect on the only key")
                           : fmt::format("has no effect on the last key; move it to key {}, at time {}, "
                                         "or add --dialect skewer if the scene was made for Skewer",
                                         written[i - 1].index, written[i - 1].time));
    }
    return keys;
}

}  // namespace smear
