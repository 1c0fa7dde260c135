#pragma once

#include <optional>
#include <vector>

#include "animation/bounce.hpp"
#include "animation/drive.hpp"
#include "animation/field.hpp"
#include "animation/spring.hpp"
#include "animation/track.hpp"

namespace smear {

/// How keys are played.
struct Keying {
    Loop loop = Loop::clamp;
    /// For a field that turns.
    RotationPath path = RotationPath::automatic;
    std::optional<BounceSettings> bounce;
    /// Takes the place of all the above, and of the keys' curves.
    std::optional<SpringSettings> spring;
    /// Of the spring, at the first key.
    Vec3d velocity;
};

// These give a field a motion only if it really varies.

/// There is at least one key, and they are in order of time. Throws `InputError` for a loop that spans no time.
Drive drive_by_keys(const Field& field, std::vector<Key> keys, const Keying& keying = {});
Drive drive_by_gate(const Field& field, const Gate& gate, RotationPath path);

}  // namespace smear
