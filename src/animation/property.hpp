#pragma once

#include <algorithm>
#include <string_view>

#include "animation/drive.hpp"
#include "base/number_range.hpp"

namespace smear {

inline constexpr NumberRange color_range = NumberRange::not_negative(), share_range{0, 1};

/// How a scene writes a property.
enum class PropertyForm {
    number,
    /// Three numbers or one for all, which a dialect may encode.
    color,
    /// Three numbers or one for all.
    shares,
    /// Three numbers.
    vector
};

/// A number or colour of an `Owner`, such as a material, that may vary in time. Each owner lists its own in one table,
/// which the scene's reader, its checks and the frame all go by.
template <class Owner>
struct Property {
    std::string_view name;
    Drive Owner::*drive;
    /// Of its floats in the owner's row, in bytes.
    std::size_t offset;
    PropertyForm form;
    /// A track that leaves this range is clamped to it.
    NumberRange range;

    [[nodiscard]] constexpr int count() const { return form == PropertyForm::number ? 1 : 3; }
};

/// Throws an `InputError` that starts with `name`, unless the drive's fixed value is within the range.
void check_property(std::string_view name, const Drive& drive, int count, NumberRange range);

template <class Owner, class Table>
void check_properties(const Owner& owner, const Table& table) {
    for (const Property<Owner>& property : table)
        check_property(property.name, owner.*property.drive, property.count(), property.range);
}

template <class Owner, class Table>
bool any_property_varies(const Owner& owner, const Table& table) {
    return std::ranges::any_of(
        table, [&](const Property<Owner>& property) { return (owner.*property.drive).motion != nullptr; });
}

}  // namespace smear
