#include "loader/read_motion.hpp"

#include <fmt/core.h>

#include "animation/bounce.hpp"

namespace smear {
namespace {

/// A shorter loop, in seconds, is lost in the rounding of times.
constexpr double shortest_loop = 1e-9;
constexpr NumberRange closed_form_tension{1e-9, max_magnitude};

SpringSettings read_spring_preset(const JsonCursor& name) {
    return name.choice<SpringSettings>({{"fast", {400, 30}},
                                        {"medium", {200, 20}},
                                        {"slow", {100, 15}},
                                        {"no-wobble", {200, 40}},
                                        {"wobbly", {200, 10}}});
}

std::unique_ptr<Motion> read_sprung_keys(const JsonCursor& json, std::span<const Key> keys, const Subject& subject) {
    Channels velocity;
    if (json.is_object()) json.allow_keys({"preset", "tension", "friction", "velocity"});
    if (json.is_object() && json.has("velocity")) {
        json.at("velocity").allow_keys(subject.fields);
        subject.read_fields(json.at("velocity"), true, velocity);
    }
    const SpringSettings settings = read_spring(json, closed_form_tension, NumberRange::not_negative());
    const bool moves = velocity != Channels{} ||
                       std::ranges::any_of(keys, [&](const Key& key) { return key.values != keys[0].values; });
    return moves ? std::make_unique<Spring>(keys, settings, velocity) : nullptr;
}

BounceSettings read_bounce(const JsonCursor& json, const Timeline& timeline) {
    json.allow_keys({"amplitude", "frequency", "decay", "duration"});
    const BounceSettings usual;
    const NumberRange range = NumberRange::not_negative();
    return {json.number("amplitude", usual.amplitude), json.number("frequency", usual.frequency, range),
            json.number("decay", usual.decay, range), json.number("duration", usual.duration, range),
            0.1 / timeline.fps};
}

Gate read_gate(const JsonCursor& json, const Subject& subject, const Channels& start) {
    json.allow_keys({"duration", "curve", "toggles", "closed", "open"});
    Gate gate{.closed = start, .open = start};
    gate.duration = json.number("duration", gate.duration, NumberRange::positive());
    if (json.has("curve")) gate.curve = read_curve(json.at("curve"));
    for (const JsonCursor& toggle : json.at("toggles").items()) {
        const double time = toggle.number();
        if (!gate.toggles.empty() && time < gate.toggles.back())
            toggle.fail(fmt::format("toggles must be sorted by time, but {} follows {}", time, gate.toggles.back()));
        gate.toggles.push_back(time);
    }
    if (json.has("closed")) {
        json.at("closed").allow_keys(subject.fields);
        subject.read_fields(json.at("closed"), false, gate.closed);
    }
    json.at("open").allow_keys(subject.fields);
    subject.read_fields(json.at("open"), false, gate.open);
    return gate;
}

void check_combination(const JsonCursor& json, Loop loop) {
    const auto refuse_pair = [&](std::string_view one, std::string_view other) {
        if (json.has(one) && json.has(other))
            json.at(other).fail(fmt::format("{} and {} exclude each other; keep one of the two", one, other));
    };
    refuse_pair("bounce", "spring");
    for (const std::string_view other : {"bounce", "spring", "keyframes"}) refuse_pair(other, "gate");
    if (loop != Loop::clamp) {
        refuse_pair("spring", "loop");
        refuse_pair("gate", "loop");
    }
    for (const std::string_view key : {"bounce", "spring", "loop"}) {
        if (json.has(key) && !json.has("keyframes") && !json.has("gate"))
            json.at(key).fail("needs keyframes beside it");
    }
}

}  // namespace

Drive read_drive(const JsonCursor& json, const Subject& subject, const Channels& defaults, const Reading& reading) {
    Drive drive{defaults};
    subject.read_fields(json, false, drive.fixed);
    const Loop loop = json.choice("loop", Loop::clamp,
                                  {{"clamp", Loop::clamp},
                                   {"repeat", Loop::repeat},
                                   {"ping-pong", Loop::ping_pong},
                                   {"accumulate", Loop::accumulate}});
    check_combination(json, loop);
    const std::optional<JsonCursor> spring = json.find("spring"), bounce = json.find("bounce");
    RotationPath path = !subject.turns                       ? RotationPath::literal
                        : reading.dialect == Dialect::skewer ? RotationPath::shortest
                                                             : RotationPath::automatic;
    const bool warns_of_headings = path == RotationPath::automatic && !json.has("rotation_path") && !spring && !bounce;
    path = json.choice(
        "rotation_path", path,
        {{"auto", RotationPath::automatic}, {"shortest", RotationPath::shortest}, {"literal", RotationPath::literal}});

    if (const std::optional<JsonCursor> written = json.find("gate")) {
        const Gate gate = read_gate(*written, subject, drive.fixed);
        if (subject.turns) check_turn(written->at("open"), gate.closed, gate.open, warns_of_headings);
        drive.fixed = gate.closed;
        if (!gate.toggles.empty() && gate.closed != gate.open) drive.motion = std::make_unique<Track>(gate, path);
    }
    if (!json.has("keyframes")) return drive;
    const std::vector<Key> keys = read_keys(json.at("keyframes"), subject, drive.fixed, warns_of_headings, reading);
    drive.fixed = keys[0].values;
    if (spring) return {drive.fixed, read_sprung_keys(*spring, keys, subject)};
    const BounceSettings swing = bounce ? read_bounce(*bounce, reading.timeline) : BounceSettings{};
    if (std::ranges::all_of(keys, [&](const Key& key) { return key.values == drive.fixed; })) return drive;
    if (loop != Loop::clamp && keys.back().time - keys.front().time < shortest_loop)
        json.at("loop").fail("needs keys at different times");
    if (bounce) return {drive.fixed, std::make_unique<Bounce>(keys, loop, swing)};
    return {drive.fixed, std::make_unique<Track>(keys, path, loop)};
}

bool sets_field(const JsonCursor& json, std::string_view field) {
    if (json.has(field)) return true;
    if (const std::optional<JsonCursor> gate = json.find("gate"))
        return gate->has("closed") && gate->at("closed").has(field);
    return json.has("keyframes") &&
           std::ranges::any_of(json.at("keyframes").items(), [&](const JsonCursor& key) { return key.has(field); });
}

SpringSettings read_spring(const JsonCursor& json, const NumberRange& tension, const NumberRange& friction) {
    if (!json.is_object()) return read_spring_preset(json);
    const SpringSettings preset = json.has("preset") ? read_spring_preset(json.at("preset")) : SpringSettings{};
    return {json.number("tension", preset.tension, tension), json.number("friction", preset.friction, friction)};
}

}  // namespace smear
