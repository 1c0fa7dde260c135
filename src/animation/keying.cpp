#include "animation/keying.hpp"

#include <fmt/core.h>

#include "animation/turns.hpp"

namespace smear {
namespace {

constexpr double most_turns = 1e6;

RotationPath path_for(const Field& field, RotationPath path) { return field.turns ? path : RotationPath::literal; }

void check_curve(const Curve& curve, const Place& place, std::string_view part) {
    if (!curve.is_sound()) place.fail(part, "a curve must be finite, with each x from 0 to 1");
}

void check_keys(const Field& field, std::span<const Key> keys, const Place& place) {
    if (keys.empty()) place.fail("keyframes", "needs at least one key; add one, or remove the list");
    for (std::size_t i = 0; i < keys.size(); ++i) {
        const Key &key = keys[i], &before = keys[i == 0 ? 0 : i - 1];
        // A frame number at a low rate gives a time beyond the usual limit.
        if (!std::isfinite(key.time) || key.time < before.time)
            place.fail("keyframes", fmt::format("times must be finite and in order, but key {} is at {}", i, key.time));
        check_value(field, key.value, place, "keyframes");
        check_curve(key.curve, place, "keyframes");
        if (field.turns) check_turn_count(before.value, key.value, place, "keyframes");
    }
}

void check_keying(const Keying& keying, const Place& place) {
    if (keying.spring) {
        place.check("spring/tension", keying.spring->tension, {.low = 1e-9});
        place.check("spring/friction", keying.spring->friction, NumberRange::not_negative());
        check_value({}, keying.velocity, place, "spring/velocity");
    }
    if (keying.bounce) {
        place.check("bounce/amplitude", keying.bounce->amplitude);
        place.check("bounce/frequency", keying.bounce->frequency, NumberRange::not_negative());
        place.check("bounce/decay", keying.bounce->decay, NumberRange::not_negative());
        place.check("bounce/duration", keying.bounce->duration, NumberRange::not_negative());
        place.check("bounce/look_back", keying.bounce->look_back, NumberRange::positive());
    }
}

void check_gate(const Field& field, const Gate& gate, const Place& place) {
    place.check("duration", gate.duration, NumberRange::positive());
    check_curve(gate.curve, place, "curve");
    for (std::size_t i = 0; i < gate.toggles.size(); ++i) {
        const double time = gate.toggles[i];
        place.check("toggles", time);
        if (i > 0 && time < gate.toggles[i - 1])
            place.fail(fmt::format("toggles/{}", i),
                       fmt::format("toggles must be sorted by time, but {} follows {}", time, gate.toggles[i - 1]));
    }
    check_value(field, gate.closed, place, "closed");
    check_value(field, gate.open, place, "open");
    if (field.turns) check_turn_count(gate.closed, gate.open, place, "open");
}

}  // namespace

void check_value(const Field& field, const Vec3d& value, const Place& place, std::string_view part) {
    for (int axis = 0; axis < 3; ++axis)
        place.check(part, value[axis], axis >= field.count() ? NumberRange{0, 0} : field.range);
}

void check_turn_count(const Vec3d& from, const Vec3d& to, const Place& place, std::string_view part) {
    if (max_of(abs_each(to - from)) > 360 * most_turns)
        place.fail(part, "the turn to here is beyond the limit of 1e6 turns in one segment");
}

AnimatedValue animate_by_keys(const Field& field, std::vector<Key> keys, const Keying& keying, const Place& place) {
    check_keys(field, keys, place);
    check_keying(keying, place);
    const Vec3d first = keys.front().value;
    if ((keying.spring || keying.bounce) && std::ranges::any_of(keys, &Key::is_quaternion)) {
        make_rotation_vectors(keys);
        for (Key& key : keys) key.is_quaternion = false;
        const AnimatedValue turns = animate_by_keys(field, std::move(keys), keying, place);
        return {first,
                turns.motion ? std::make_shared<RotationVectorMotion>(Quat::from_euler(first), turns.motion) : nullptr};
    }
    const bool varies = std::ranges::any_of(keys, [&](const Key& key) { return key.value != first; });
    if (keying.spring && (varies || keying.velocity != Vec3d{}))
        return {first, std::make_shared<Spring>(keys, *keying.spring, keying.velocity)};
    if (!varies) return first;

    const Loop loop = keying.loop == Loop::accumulate && !field.accumulates ? Loop::repeat : keying.loop;
    if (loop != Loop::clamp && keys.back().time - keys.front().time < shortest_loop)
        place.fail("loop", "needs keys at different times");
    for (Key& key : keys) key.spline = key.spline && field.follows_spline;
    if (keying.bounce) return {first, std::make_shared<Bounce>(keys, loop, *keying.bounce)};
    return {first, std::make_shared<Track>(keys, path_for(field, keying.path), loop)};
}

AnimatedValue animate_by_gate(const Field& field, const Gate& gate, RotationPath path, const Place& place) {
    check_gate(field, gate, place);
    if (gate.toggles.empty() || gate.closed == gate.open) return gate.closed;
    return {gate.closed, std::make_shared<Track>(gate, path_for(field, path))};
}

}  // namespace smear
