#pragma once

#include <algorithm>

#include "animation/animated_value.hpp"
#include "animation/field.hpp"

namespace smear {

// The usual fields of properties.
constexpr Field number_field(std::string_view name, NumberRange range) {
    return {.name = name, .form = Field::Form::number, .range = range, .follows_spline = true, .accumulates = true};
}
constexpr Field share_field(std::string_view name) { return number_field(name, {0, 1}); }
constexpr Field color_field(std::string_view name, double most = max_magnitude) {
    return {.name = name, .form = Field::Form::color, .range = {0, most}, .follows_spline = true, .accumulates = true};
}

/// A number or colour of an `Owner`, such as a material, that may vary in time. Each owner lists its own in one table,
/// which the scene's reader, its checks and the frame all go by.
template <class Owner>
struct Property {
    /// A track that leaves its range is clamped to it.
    Field field;
    AnimatedValue Owner::*animated;
    /// The byte offset of its floats in the owner's `VaryingRow`.
    std::size_t offset;
};

/// Throws an `InputError` that starts with the field's name, unless `animated.fixed` is within the range.
void check_property(const Field& field, const AnimatedValue& animated);

template <class Owner, class Table>
void check_properties(const Owner& owner, const Table& table) {
    for (const Property<Owner>& property : table) check_property(property.field, owner.*property.animated);
}

template <class Owner, class Table>
bool any_property_varies(const Owner& owner, const Table& table) {
    return std::ranges::any_of(
        table, [&](const Property<Owner>& property) { return (owner.*property.animated).motion != nullptr; });
}

}  // namespace smear
