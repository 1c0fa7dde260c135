#include "loader/read_values.hpp"

#include <fmt/core.h>

#include "animation/turns.hpp"
#include "base/text.hpp"

namespace smear {
namespace {

Quat read_quaternion(const JsonCursor& json) {
    const std::vector<JsonCursor> four = json.items(4, "numbers (x, y, z, w)");
    const Quat written{four[3].number(), {four[0].number(), four[1].number(), four[2].number()}};
    const double size = std::hypot(written.w, std::hypot(written.v.x, written.v.y, written.v.z));
    if (size == 0) json.fail("is zero, which is no rotation; [0, 0, 0, 1] leaves a node unturned");
    return {written.w / size, {written.v.x / size, written.v.y / size, written.v.z / size}};
}

Rgb read_hex_color(const JsonCursor& json) {
    const std::string text = lower_case(json.string());
    if (text.size() != 7 || text[0] != '#' || text.find_first_not_of("0123456789abcdef", 1) != std::string::npos)
        json.fail_expecting(R"(a number, a list of 3 numbers or a colour such as "#ff8800")");
    const auto share = [&](std::size_t at) {
        return static_cast<float>(std::stoi(text.substr(at, 2), nullptr, 16)) / 255;
    };
    return {share(1), share(3), share(5)};
}

Vec3d read_color(const JsonCursor& json, Dialect dialect) {
    const Rgb written =
        json.is_string() ? read_hex_color(json) : json.number_or_vec3(NumberRange::not_negative()).as<float>();
    if (!json.is_string() && dialect != Dialect::skewer) return written.as<double>();
    return {linear_from_srgb(written.x), linear_from_srgb(written.y), linear_from_srgb(written.z)};
}

void add_names(const FieldKeys& keys, std::vector<std::string_view>& names) {
    for (const std::string_view name : {keys.plain, keys.quaternion}) {
        if (!name.empty()) names.push_back(name);
    }
}

}  // namespace

void allow_fields(const JsonCursor& json, std::initializer_list<std::string_view> keys,
                  std::span<const FieldKeys> fields) {
    std::vector<std::string_view> names;
    names.reserve(fields.size() + 1);
    for (const FieldKeys& field : fields) add_names(field, names);
    json.allow_keys(keys, names);
}

void allow_fields(const JsonCursor& json, std::initializer_list<std::string_view> keys, std::span<const Field> fields) {
    std::vector<std::string_view> names;
    names.reserve(fields.size() + 1);
    for (const Field& field : fields) add_names(FieldKeys::in_pose(field), names);
    json.allow_keys(keys, names);
}

std::optional<FieldMember> find_field(const JsonCursor& json, const FieldKeys& keys) {
    const std::optional<JsonCursor> plain = keys.plain.empty() ? std::nullopt : json.find(keys.plain),
                                    quaternion = keys.quaternion.empty() ? std::nullopt : json.find(keys.quaternion);
    if (plain && quaternion)
        quaternion->fail(fmt::format("{} and {} exclude each other; keep one of the two", keys.plain, keys.quaternion));
    if (quaternion) return FieldMember{*quaternion, true};
    if (plain) return FieldMember{*plain};
    return std::nullopt;
}

FieldValue read_value(const FieldMember& member, const Field& field, const ReadContext& reading) {
    const JsonCursor& json = member.json;
    if (member.is_quaternion) return {angles_of(read_quaternion(json)), true};
    switch (field.form) {
        case Field::Form::number: return {Vec3d{json.number(field.range)}};
        case Field::Form::pair: {
            const std::vector<JsonCursor> two = json.items(2, "numbers");
            return {Vec3d{two[0].number(field.range), two[1].number(field.range)}};
        }
        case Field::Form::triple_or_number: return {json.number_or_vec3(field.range)};
        case Field::Form::color: return {read_color(json, reading.dialect)};
        case Field::Form::triple: break;
    }
    return {json.vec3(field.range)};
}

}  // namespace smear
