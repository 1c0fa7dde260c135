#pragma once

#include <optional>
#include <vector>

#include "animation/animated_value.hpp"
#include "animation/bounce.hpp"
#include "animation/field.hpp"
#include "animation/spring.hpp"
#include "animation/track.hpp"
#include "base/place.hpp"

namespace smear {

/// How keys are played.
struct Keying {
    Loop loop = Loop::clamp;
    /// For a field of Euler angles.
    RotationPath path = RotationPath::automatic;
    std::optional<BounceSettings> bounce;
    /// Takes the place of all the above, and of the keys' curves.
    std::optional<SpringSettings> spring;
    /// The spring's initial velocity, at the first key.
    Vec3d velocity;
};

// These give a field a motion only if it really varies. They throw `InputError` for whatever could not be played.

/// `keys` are in time order. `place` locates the object that has the keyframes, the loop, the bounce and the spring.
AnimatedValue animate_by_keys(const Field& field, std::vector<Key> keys, const Keying& keying = {},
                              const Place& place = "track");
AnimatedValue animate_by_gate(const Field& field, const Gate& gate, RotationPath path, const Place& place = "gate");

/// Refuses a value that is out of the field's range.
void check_value(const Field& field, const Vec3d& value, const Place& place, std::string_view part);
/// Refuses too many turns from one set of angles to the next.
void check_turn_count(const Vec3d& from, const Vec3d& to, const Place& place, std::string_view part);

}  // namespace smear
