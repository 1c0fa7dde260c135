#include "loader/read_properties.hpp"

#include "loader/read_motion.hpp"

namespace smear {

AnimatedValue read_property(const JsonCursor& json, const Field& field, const ReadContext& reading) {
    if (json.is_object() && json.has("node")) json.at("node").fail("this takes a value or a track, and no shader node");
    return json.is_object() ? read_track({json}, field, reading) : read_value({json}, field, reading).numbers;
}

std::vector<JsonCursor> written_values(const JsonCursor& property) {
    if (!property.is_object()) return {property};
    std::vector<JsonCursor> values;
    if (const std::optional<JsonCursor> gate = property.find("gate")) return {gate->at("closed"), gate->at("open")};
    for (const JsonCursor& key : property.at("keyframes").items()) {
        if (const std::optional<JsonCursor> value = key.find("value")) values.push_back(*value);
    }
    return values;
}

}  // namespace smear
