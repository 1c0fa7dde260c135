#include "loader/read_motion.hpp"

#include <fmt/core.h>

#include "animation/keying.hpp"

namespace smear {
namespace {

SpringSettings read_spring_preset(const JsonCursor& name) {
    return name.choice<SpringSettings>({{"fast", {400, 30}},
                                        {"medium", {200, 20}},
                                        {"slow", {100, 15}},
                                        {"no-wobble", {200, 40}},
                                        {"wobbly", {200, 10}}});
}

/// A rate has no range of its own.
Vec3d read_velocity(const JsonCursor& spring, Field field) {
    field.range = {};
    return spring.is_object() && spring.has("velocity") ? read_field(spring.at("velocity"), field, {}) : Vec3d{};
}

SpringSettings read_key_spring(const JsonCursor& json, std::span<const Field> fields) {
    if (json.is_object()) json.allow_keys({"preset", "tension", "friction", "velocity"});
    if (json.is_object() && json.has("velocity")) allow_fields(json.at("velocity"), {}, fields);
    return read_spring(json);
}

BounceSettings read_bounce(const JsonCursor& json, const Timeline& timeline) {
    json.allow_keys({"amplitude", "frequency", "decay", "duration"});
    const BounceSettings usual;
    const NumberRange range = NumberRange::any();
    return {json.number("amplitude", usual.amplitude), json.number("frequency", usual.frequency, range),
            json.number("decay", usual.decay, range), json.number("duration", usual.duration, range),
            0.1 / timeline.fps};
}

/// All of a gate but its two values.
Gate read_gate_timing(const JsonCursor& json) {
    json.allow_keys({"duration", "curve", "toggles", "closed", "open"});
    Gate gate;
    gate.duration = json.number("duration", gate.duration, NumberRange::any());
    if (json.has("curve")) gate.curve = read_curve(json.at("curve"));
    for (const JsonCursor& toggle : json.at("toggles").items()) gate.toggles.push_back(toggle.number());
    return gate;
}

void read_gate(const JsonCursor& json, std::span<const Field> fields, std::span<Drive* const> drives, RotationPath path,
               bool warns_of_headings) {
    Gate gate = read_gate_timing(json);
    const std::optional<JsonCursor> closed = json.find("closed");
    if (closed) allow_fields(*closed, {}, fields);
    const JsonCursor open = json.at("open");
    allow_fields(open, {}, fields);
    for (std::size_t f = 0; f < fields.size(); ++f) {
        Drive& drive = *drives[f];
        gate.closed = closed ? read_field(*closed, fields[f], drive.fixed) : drive.fixed;
        gate.open = read_field(open, fields[f], drive.fixed);
        if (fields[f].turns) check_turn(open, gate.closed, gate.open, warns_of_headings);
        drive = drive_by_gate(fields[f], gate, path, json.place());
    }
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

void read_drives(const JsonCursor& json, std::span<const Field> fields, std::span<Drive* const> drives,
                 const Reading& reading) {
    for (std::size_t f = 0; f < fields.size(); ++f) *drives[f] = read_field(json, fields[f], drives[f]->fixed);
    const Loop loop = json.choice("loop", Loop::clamp,
                                  {{"clamp", Loop::clamp},
                                   {"repeat", Loop::repeat},
                                   {"ping-pong", Loop::ping_pong},
                                   {"accumulate", Loop::accumulate}});
    check_combination(json, loop);
    const std::optional<JsonCursor> spring = json.find("spring"), bounce = json.find("bounce");
    RotationPath path = reading.dialect == Dialect::skewer ? RotationPath::shortest : RotationPath::automatic;
    const bool warns_of_headings = path == RotationPath::automatic && !json.has("rotation_path") && !spring && !bounce;
    path = json.choice(
        "rotation_path", path,
        {{"auto", RotationPath::automatic}, {"shortest", RotationPath::shortest}, {"literal", RotationPath::literal}});

    if (const std::optional<JsonCursor> gate = json.find("gate"))
        read_gate(*gate, fields, drives, path, warns_of_headings);
    if (!json.has("keyframes")) return;
    std::vector<std::vector<Key>> keys = read_keys(json.at("keyframes"), fields, drives, warns_of_headings, reading);
    Keying keying{loop, path};
    if (spring) keying.spring = read_key_spring(*spring, fields);
    if (bounce) keying.bounce = read_bounce(*bounce, reading.timeline);
    for (std::size_t f = 0; f < fields.size(); ++f) {
        if (spring) keying.velocity = read_velocity(*spring, fields[f]);
        *drives[f] = drive_by_keys(fields[f], std::move(keys[f]), keying, json.place());
    }
}

bool sets_field(const JsonCursor& json, std::string_view field) {
    if (json.has(field)) return true;
    if (const std::optional<JsonCursor> gate = json.find("gate"))
        return gate->has("closed") && gate->at("closed").has(field);
    return json.has("keyframes") &&
           std::ranges::any_of(json.at("keyframes").items(), [&](const JsonCursor& key) { return key.has(field); });
}

SpringSettings read_spring(const JsonCursor& json) {
    if (!json.is_object()) return read_spring_preset(json);
    const SpringSettings preset = json.has("preset") ? read_spring_preset(json.at("preset")) : SpringSettings{};
    return {json.number("tension", preset.tension, NumberRange::any()),
            json.number("friction", preset.friction, NumberRange::any())};
}

}  // namespace smear
