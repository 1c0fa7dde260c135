#pragma once

#include "animation/property.hpp"
#include "loader/read_context.hpp"

namespace smear {

/// A property's value or track, as `json` writes it.
AnimatedValue read_property(const JsonCursor& json, const Field& field, const ReadContext& reading);

/// Each value in a property that `read_property` has taken: itself, or those of its track.
std::vector<JsonCursor> written_values(const JsonCursor& property);

/// Sets those of an owner's properties that `json` has.
template <class Owner, class Table>
void read_properties(const JsonCursor& json, const Table& table, const ReadContext& reading, Owner& owner) {
    for (const Property<Owner>& property : table) {
        if (const std::optional<JsonCursor> value = json.find(property.field.name))
            owner.*property.animated = read_property(*value, property.field, reading);
    }
}

}  // namespace smear
