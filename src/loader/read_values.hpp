#pragma once

#include "animation/field.hpp"
#include "loader/read_context.hpp"

namespace smear {

/// The key that may stand in place of a field that turns.
inline constexpr std::string_view quaternion_key = "quaternion";

/// A field, and the keys under which a pose or a key gives it. Either may be empty.
struct FieldKeys {
    Field field;
    std::string_view plain;
    std::string_view quaternion;

    /// As one of the fields of a pose or a camera.
    static FieldKeys in_pose(const Field& field) { return {field, field.name, field.turns ? quaternion_key : ""}; }
    /// As the one field of a track.
    static FieldKeys in_track(const Field& field, bool of_quaternions) {
        return {field, of_quaternions ? "" : "value", of_quaternions ? "value" : ""};
    }
};

/// A field's value, which for a quaternion is its angles.
struct FieldValue {
    Vec3d numbers;
    bool is_quaternion = false;
};

/// The member of an object that gives a field.
struct FieldMember {
    JsonCursor json;
    bool is_quaternion = false;
};

/// `JsonCursor::allow_keys`, for `keys` and those of `fields`.
void allow_fields(const JsonCursor& json, std::initializer_list<std::string_view> keys,
                  std::span<const FieldKeys> fields);
/// The same for the fields of a pose or a camera, with `quaternion` if one of them turns.
void allow_fields(const JsonCursor& json, std::initializer_list<std::string_view> keys, std::span<const Field> fields);

/// Refuses an object that gives the field in both ways.
std::optional<FieldMember> find_field(const JsonCursor& json, const FieldKeys& keys);

/// A value that is no track.
FieldValue read_value(const FieldMember& member, const Field& field, const ReadContext& reading);

}  // namespace smear
