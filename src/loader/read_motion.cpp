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

/// Reads the keys or the gate of a pose, a camera or a track.
class MotionReader {
public:
    /// A track has one field and no `start`, and its gate and its spring give bare values. `path` is a `rotation_path`.
    MotionReader(const JsonCursor& json, std::span<const FieldKeys> fields,
                 std::span<const std::optional<FieldValue>> start, const std::optional<JsonCursor>& path,
                 const ReadContext& reading)
        : json_(json), fields_(fields), start_(start), written_path_(path), reading_(reading) {
        keying_.loop = json.choice("loop", Loop::clamp,
                                   {{"clamp", Loop::clamp},
                                    {"repeat", Loop::repeat},
                                    {"ping-pong", Loop::ping_pong},
                                    {"accumulate", Loop::accumulate}});
        check_combination(json, keying_.loop);
        if (reading.dialect == Dialect::skewer) keying_.path = RotationPath::shortest;
        warns_of_headings_ =
            keying_.path == RotationPath::automatic && !path && !json.has("spring") && !json.has("bounce");
        if (path)
            keying_.path = path->choice<RotationPath>({{"auto", RotationPath::automatic},
                                                       {"shortest", RotationPath::shortest},
                                                       {"literal", RotationPath::literal}});
    }

    /// One for each field, or none if there are neither keys nor a gate.
    [[nodiscard]] std::vector<AnimatedValue> read() const {
        if (const std::optional<JsonCursor> gate = json_.find("gate")) return by_gate(*gate);
        if (const std::optional<JsonCursor> keys = json_.find("keyframes")) return by_keys(*keys);
        return {};
    }

private:
    [[nodiscard]] bool is_track() const { return !start_.front(); }

    void warn_if_literal() const {
        if (written_path_ && keying_.path == RotationPath::literal)
            written_path_->warn("has no effect on a quaternion, which turns the shortest way; use rotate for more");
    }

    /// `name` is "closed" or "open".
    [[nodiscard]] FieldValue gate_value(const JsonCursor& gate, std::string_view name, std::size_t f) const {
        if (is_track()) return read_value({gate.at(name), fields_[f].plain.empty()}, fields_[f].field, reading_);
        const std::optional<FieldMember> member = gate.has(name) ? find_field(gate.at(name), fields_[f]) : std::nullopt;
        return member ? read_value(*member, fields_[f].field, reading_) : start_[f].value_or(FieldValue{});
    }

    [[nodiscard]] std::vector<AnimatedValue> by_gate(const JsonCursor& json) const {
        Gate gate = read_gate_timing(json);
        if (!is_track() && json.has("closed")) allow_fields(json.at("closed"), {}, fields_);
        if (!is_track()) allow_fields(json.at("open"), {}, fields_);
        std::vector<AnimatedValue> animated_values;
        for (std::size_t f = 0; f < fields_.size(); ++f) {
            const Field& field = fields_[f].field;
            const FieldValue closed = gate_value(json, "closed", f), open = gate_value(json, "open", f);
            const bool is_arc = closed.is_quaternion || open.is_quaternion;
            gate.closed = closed.numbers;
            gate.open = open.numbers;
            if (field.turns) check_turn(json.at("open"), gate.closed, gate.open, warns_of_headings_ && !is_arc);
            if (is_arc && gate.closed != gate.open) warn_if_literal();
            animated_values.push_back(
                animate_by_gate(field, gate, is_arc ? RotationPath::shortest : keying_.path, json.place()));
        }
        return animated_values;
    }

    /// A rate has no range of its own, and is never encoded as a colour or a quaternion.
    [[nodiscard]] Vec3d velocity(const JsonCursor& json, Field field) const {
        field.range = {};
        if (field.form == Field::Form::color) field.form = Field::Form::triple_or_number;
        if (is_track()) return read_value({json}, field, reading_).numbers;
        std::vector<std::string_view> names;
        names.reserve(fields_.size());
        for (const FieldKeys& keys : fields_) names.push_back(keys.plain);
        json.allow_keys(names);
        return json.has(field.name) ? read_value({json.at(field.name)}, field, reading_).numbers : Vec3d{};
    }

    [[nodiscard]] std::vector<AnimatedValue> by_keys(const JsonCursor& json) const {
        std::vector<std::vector<Key>> keys = read_keys(json, fields_, start_, warns_of_headings_, reading_);
        Keying keying = keying_;
        std::optional<JsonCursor> rates;
        if (const std::optional<JsonCursor> spring = json_.find("spring")) {
            if (spring->is_object()) {
                spring->allow_keys({"preset", "tension", "friction", "velocity"});
                rates = spring->find("velocity");
            }
            keying.spring = read_spring(*spring);
        }
        if (const std::optional<JsonCursor> bounce = json_.find("bounce"))
            keying.bounce = read_bounce(*bounce, reading_.timeline);
        std::vector<AnimatedValue> animated_values;
        animated_values.reserve(fields_.size());
        for (std::size_t f = 0; f < fields_.size(); ++f) {
            if (rates) keying.velocity = velocity(*rates, fields_[f].field);
            const bool has_quaternions = std::ranges::any_of(keys[f], &Key::is_quaternion);
            animated_values.push_back(animate_by_keys(fields_[f].field, std::move(keys[f]), keying, json_.place()));
            if (has_quaternions && animated_values.back().motion) warn_if_literal();
        }
        return animated_values;
    }

    JsonCursor json_;
    std::span<const FieldKeys> fields_;
    std::span<const std::optional<FieldValue>> start_;
    std::optional<JsonCursor> written_path_;
    const ReadContext& reading_;
    Keying keying_;
    bool warns_of_headings_ = false;
};

/// Refuses a field that has a track of its own, if the motion of the pose beside it gives the field too.
void refuse_second_motion(const JsonCursor& json, const FieldKeys& keys) {
    std::vector<JsonCursor> poses = json.has("keyframes") ? json.at("keyframes").items() : std::vector<JsonCursor>{};
    for (const auto& [outer, inner] : {std::pair{"gate", "closed"}, {"gate", "open"}, {"spring", "velocity"}}) {
        if (json.has(outer) && json.at(outer).is_object() && json.at(outer).has(inner))
            poses.push_back(json.at(outer).at(inner));
    }
    for (const JsonCursor& pose : poses) {
        if (const std::optional<FieldMember> member = find_field(pose, keys))
            member->json.fail(fmt::format("{} has a track of its own; set it there, or remove the track", keys.plain));
    }
}

}  // namespace

AnimatedValue read_track(const FieldMember& track, const Field& field, const ReadContext& reading,
                         const std::optional<JsonCursor>& path) {
    static constexpr std::array<std::string_view, 6> keys{"keyframes", "loop", "bounce",
                                                          "spring",    "gate", "rotation_path"};
    const JsonCursor& json = track.json;
    json.allow_keys(std::span(keys).first(keys.size() - (field.turns ? 0 : 1)));
    const std::array fields{FieldKeys::in_track(field, track.is_quaternion)};
    const std::array<std::optional<FieldValue>, 1> no_start;
    const std::optional<JsonCursor> own_path = json.find("rotation_path");
    const std::vector<AnimatedValue> animated_values =
        MotionReader(json, fields, no_start, own_path ? own_path : path, reading).read();
    if (animated_values.empty()) json.fail(R"(expected a value, or a track with "keyframes" or a "gate")");
    reading.tracks.push_back(written_track(json, field, animated_values.front()));
    return animated_values.front();
}

void read_animated_values(const JsonCursor& json, std::span<const Field> fields,
                          std::span<AnimatedValue* const> animated_values, const ReadContext& reading) {
    const std::optional<JsonCursor> path = json.find("rotation_path");
    std::vector<FieldKeys> keys(fields.size());
    std::vector<std::optional<FieldValue>> start(fields.size());
    std::vector<bool> has_track(fields.size());
    for (std::size_t f = 0; f < fields.size(); ++f) {
        keys[f] = FieldKeys::in_pose(fields[f]);
        FieldValue value{animated_values[f]->fixed};
        const std::optional<FieldMember> member = find_field(json, keys[f]);
        has_track[f] = member && member->json.is_object();
        if (member && !has_track[f]) value = read_value(*member, fields[f], reading);
        *animated_values[f] = value.numbers;
        start[f] = value;
        if (!member || !has_track[f]) continue;
        refuse_second_motion(json, keys[f]);
        *animated_values[f] = read_track(*member, fields[f], reading, fields[f].turns ? path : std::nullopt);
    }
    std::vector<AnimatedValue> keyed = MotionReader(json, keys, start, path, reading).read();
    for (std::size_t f = 0; f < keyed.size(); ++f) {
        if (!has_track[f]) *animated_values[f] = std::move(keyed[f]);
    }
}

bool sets_field(const JsonCursor& json, std::string_view field) {
    const auto sets = [&](const JsonCursor& pose) {
        return pose.has(field) || (field == "rotate" && pose.has(quaternion_key));
    };
    if (sets(json)) return true;
    if (const std::optional<JsonCursor> gate = json.find("gate"))
        return gate->has("closed") && sets(gate->at("closed"));
    return json.has("keyframes") && std::ranges::any_of(json.at("keyframes").items(), sets);
}

SpringSettings read_spring(const JsonCursor& json) {
    if (!json.is_object()) return read_spring_preset(json);
    const SpringSettings preset = json.has("preset") ? read_spring_preset(json.at("preset")) : SpringSettings{};
    return {json.number("tension", preset.tension, NumberRange::any()),
            json.number("friction", preset.friction, NumberRange::any())};
}

}  // namespace smear
