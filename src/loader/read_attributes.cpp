#include "loader/read_attributes.hpp"

#include <fmt/core.h>

namespace smear {
namespace {

/// It stops at an inner instancer, whose copies have numbers of their own.
void give_attributes(const ObjectAttributes& given, std::span<Pattern> patterns) {
    for (Pattern& pattern : patterns) {
        if (Object* object = std::get_if<Object>(&pattern.holds)) {
            ObjectAttributes all = given;
            if (object->attributes) std::ranges::copy(*object->attributes, std::back_inserter(all));
            object->attributes = std::make_shared<const ObjectAttributes>(std::move(all));
        }
        give_attributes(given, pattern.children);
    }
}

}  // namespace

std::shared_ptr<const ObjectAttributes> read_object_attributes(const JsonCursor& shape) {
    const std::optional<JsonCursor> json = shape.find("attributes");
    if (!json) return nullptr;
    ObjectAttributes attributes;
    for (const JsonCursor& value : json->members()) {
        if (!value.is_number() && (!value.is_array() || value.size() < 1 || value.size() > 4))
            value.fail_expecting("a number, or a list of 1 to 4 numbers");
        std::vector<float> numbers;
        for (const JsonCursor& number : value.is_array() ? value.items() : std::vector{value})
            numbers.push_back(static_cast<float>(number.number()));
        attributes.push_back({std::string(value.key()), static_cast<std::uint32_t>(numbers.size()),
                              std::make_shared<const std::vector<float>>(numbers)});
    }
    return std::make_shared<const ObjectAttributes>(std::move(attributes));
}

void add_instance_attributes(const ArraySet& arrays, std::size_t count, std::span<Pattern> prototypes) {
    constexpr std::string_view prefix = "instance/";
    ObjectAttributes attributes;
    for (const auto& [name, array] : arrays.arrays) {
        if (!name.starts_with(prefix)) continue;
        const std::vector<std::size_t>& shape = array.shape();
        const std::size_t width = shape.size() == 2 ? shape[1] : 1;
        if (shape.empty() || shape.size() > 2 || shape[0] != count || width < 1 || width > 4)
            array.fail_shape(fmt::format("({}, 1 to 4)", count));
        attributes.push_back({name.substr(prefix.size()), static_cast<std::uint32_t>(width),
                              std::make_shared<const std::vector<float>>(array.read<float>())});
    }
    if (!attributes.empty()) give_attributes(attributes, prototypes);
}

}  // namespace smear
