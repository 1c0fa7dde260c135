#include <fmt/core.h>

#include <algorithm>

#include "base/text.hpp"
#include "json/json_cursor.hpp"

namespace smear {

std::string JsonCursor::canonical_text(bool (*skips)(const JsonCursor&)) const {
    const JsonDocument::Value& value = document_->values_[index_];
    // Up to this, a double holds every whole number, so 2 and 2.0 read the same.
    constexpr std::uint64_t exact_wholes = std::uint64_t{1} << 40;
    if (value.kind == JsonDocument::Kind::real) return fmt::format("{}", value.real);
    if (value.kind == JsonDocument::Kind::whole)
        return value.whole < exact_wholes ? fmt::format("{}", number()) : fmt::format("#{}", value.whole);
    if (is_string()) return json_quote(string());
    if (!is_array() && !is_object()) return is_null() ? "null" : boolean() ? "true" : "false";

    std::vector<JsonCursor> children = is_array() ? items() : members();
    if (is_object()) {
        std::erase_if(children, skips);
        std::ranges::sort(children, {}, &JsonCursor::key);
    }
    std::string text = is_array() ? "[" : "{";
    for (const JsonCursor& child : children)
        text.append(is_array() ? "" : json_quote(child.key()) + ":").append(child.canonical_text(skips)).append(",");
    return text + "]";
}

}  // namespace smear
