#pragma once

#include "animation/blend.hpp"
#include "animation/motion.hpp"
#include "loader/reading.hpp"

namespace smear {

/// What the channels of a motion mean, and how JSON spells them.
struct Subject {
    std::span<const std::string_view> fields;
    /// Replaces the fields that `json` has. For a velocity, `as_rates` lifts their ranges.
    void (*read_fields)(const JsonCursor& json, bool as_rates, Channels& channels);
    /// How many leading channels follow a `spline`.
    int spline_channels;
    /// Whether its second field is angles.
    bool turns;
};

/// Refuses `spline`, which only keys can have.
Curve read_curve(const JsonCursor& json);

/// Keys in order of time, each with all its values, and each curve on the key that it eases from.
/// `warns_of_headings` is for a rotation path that is automatic without being written out.
std::vector<Key> read_keys(const JsonCursor& json, const Subject& subject, const Channels& start,
                           bool warns_of_headings, const Reading& reading);

/// Checks the turn from one set of angles to the next, which `json` gives.
void check_turn(const JsonCursor& json, const Channels& from, const Channels& to, bool warns_of_headings);

}  // namespace smear
