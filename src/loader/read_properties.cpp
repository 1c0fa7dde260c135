#include "loader/read_properties.hpp"

namespace smear {

Drive read_property(const JsonCursor& json, const Field& field, const Reading& reading) {
    switch (field.form) {
        case Field::Form::number: return json.number(field.range);
        case Field::Form::pair: {
            const std::vector<JsonCursor> two = json.items(2, "numbers");
            return Vec3d{two[0].number(field.range), two[1].number(field.range)};
        }
        case Field::Form::triple_or_number: return json.number_or_vec3(field.range);
        case Field::Form::color: return reading.color(json);
        case Field::Form::triple: break;
    }
    return json.vec3(field.range);
}

}  // namespace smear
