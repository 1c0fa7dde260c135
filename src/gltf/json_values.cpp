#include "gltf/json_values.hpp"

#include <fmt/core.h>

#include <limits>

namespace smear::gltf {

std::vector<JsonCursor> items_of(const JsonCursor& object, std::string_view key) {
    const std::optional<JsonCursor> list = object.find(key);
    return list ? list->items() : std::vector<JsonCursor>();
}

std::optional<JsonCursor> extension_of(const JsonCursor& object, std::string_view name) {
    const std::optional<JsonCursor> extensions = object.find("extensions");
    return extensions ? extensions->find(name) : std::nullopt;
}

std::uint32_t index_in(const JsonCursor& value, std::size_t count, std::string_view list) {
    const auto index = static_cast<std::uint32_t>(value.integer(0, std::numeric_limits<int>::max()));
    if (index >= count)
        value.fail(fmt::format("index {} is out of range: there are {} {}, counted from 0", index, count, list));
    return index;
}

bool is_index(const JsonCursor& value, std::size_t count) {
    const double number = value.is_number() ? value.number(NumberRange::any()) : -1;
    return number >= 0 && number < static_cast<double>(count) && number == std::floor(number);
}

std::size_t size_in(const JsonCursor& value) {
    const double size = value.number(NumberRange::not_negative());
    if (size != std::floor(size)) value.fail_expecting("a whole number");
    return static_cast<std::size_t>(size);
}

std::size_t component_bytes(const JsonCursor& type) {
    switch (size_in(type)) {
        case 5120:
        case 5121: return 1;
        case 5122:
        case 5123: return 2;
        case 5125:
        case 5126: return 4;
        default: type.fail_expecting("one of 5120, 5121, 5122, 5123, 5125 and 5126");
    }
}

}  // namespace smear::gltf
