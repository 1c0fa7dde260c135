#pragma once

#include "animation/motion.hpp"
#include "loader/read_values.hpp"

namespace smear {

/// From its `time` or its `frame`.
double read_key_time(const JsonCursor& key, const Timeline& timeline);

/// Refuses `spline`, which only keys can have.
Curve read_curve(const JsonCursor& json);

/// For each field, all the keys in order of time, with each curve on the key that it eases from. A key that leaves a
/// field out keeps its value, from `start` on; with no start, the first key must give it.
/// `warns_of_headings` is for a rotation path that is automatic without being written out.
std::vector<std::vector<Key>> read_keys(const JsonCursor& json, std::span<const FieldKeys> fields,
                                        std::span<const std::optional<FieldValue>> start, bool warns_of_headings,
                                        const ReadContext& reading);

/// Checks the turn from one set of angles to the next, which `json` gives.
void check_turn(const JsonCursor& json, const Vec3d& from, const Vec3d& to, bool warns_of_headings);

}  // namespace smear
