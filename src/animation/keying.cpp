#include "animation/keying.hpp"

#include "smear/error.hpp"

namespace smear {
namespace {

/// A shorter loop, in seconds, is lost in the rounding of times.
constexpr double shortest_loop = 1e-9;

RotationPath path_for(const Field& field, RotationPath path) { return field.turns ? path : RotationPath::literal; }

}  // namespace

Drive drive_by_keys(const Field& field, std::vector<Key> keys, const Keying& keying) {
    const Vec3d first = keys.front().value;
    const bool varies = std::ranges::any_of(keys, [&](const Key& key) { return key.value != first; });
    if (keying.spring && (varies || keying.velocity != Vec3d{}))
        return {first, std::make_shared<Spring>(keys, *keying.spring, keying.velocity)};
    if (!varies) return first;

    const Loop loop = keying.loop == Loop::accumulate && !field.accumulates ? Loop::repeat : keying.loop;
    if (loop != Loop::clamp && keys.back().time - keys.front().time < shortest_loop)
        throw InputError("needs keys at different times");
    for (Key& key : keys) key.spline = key.spline && field.follows_spline;
    if (keying.bounce) return {first, std::make_shared<Bounce>(keys, loop, *keying.bounce)};
    return {first, std::make_shared<Track>(keys, path_for(field, keying.path), loop)};
}

Drive drive_by_gate(const Field& field, const Gate& gate, RotationPath path) {
    if (gate.toggles.empty() || gate.closed == gate.open) return gate.closed;
    return {gate.closed, std::make_shared<Track>(gate, path_for(field, path))};
}

}  // namespace smear
