#pragma once

#include "animation/field.hpp"
#include "animation/motion.hpp"
#include "loader/reading.hpp"

namespace smear {

/// `JsonCursor::allow_keys`, for `keys` and the names of `fields`.
void allow_fields(const JsonCursor& json, std::initializer_list<std::string_view> keys, std::span<const Field> fields);

/// The member of `json` that the field names, or `fallback` if there is none.
Vec3d read_field(const JsonCursor& json, const Field& field, const Vec3d& fallback);

/// Refuses `spline`, which only keys can have.
Curve read_curve(const JsonCursor& json);

/// For each field, all the keys in order of time, with each curve on the key that it eases from. A key that leaves a
/// field out keeps its value, from `start` on.
/// `warns_of_headings` is for a rotation path that is automatic without being written out.
std::vector<std::vector<Key>> read_keys(const JsonCursor& json, std::span<const Field> fields,
                                        std::span<Drive* const> start, bool warns_of_headings, const Reading& reading);

/// Checks the turn from one set of angles to the next, which `json` gives.
void check_turn(const JsonCursor& json, const Vec3d& from, const Vec3d& to, bool warns_of_headings);

}  // namespace smear
