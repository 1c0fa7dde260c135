#include "base/plain_text.hpp"

#include <algorithm>
#include <string>

#include "smear/error.hpp"

namespace smear {

std::string_view plain_text(std::string_view bytes, std::string_view name) {
    constexpr std::string_view byte_order_mark = "\xEF\xBB\xBF";
    if (bytes.starts_with(byte_order_mark)) bytes.remove_prefix(byte_order_mark.size());
    bytes = bytes.substr(0, bytes.find_last_not_of('\0') + 1);
    if (bytes.find('\0') != std::string_view::npos)
        throw InputError(std::string(name) + ": not plain text; save it as UTF-8");
    return bytes;
}

std::string_view take_first_line(std::string_view& text) {
    const auto end = static_cast<std::size_t>(
        std::ranges::find_if(text, [](char c) { return c == '\n' || c == '\r'; }) - text.begin());
    const std::string_view line = text.substr(0, end);
    text.remove_prefix(std::min(text.size(), end + (text.substr(end, 2) == "\r\n" ? 2 : 1)));
    return line;
}

bool has_comma_between_digits(std::string_view text) {
    const auto is_digit_at = [&](std::size_t at) { return at < text.size() && text[at] >= '0' && text[at] <= '9'; };
    for (std::size_t at = text.find(',', 1); at != std::string_view::npos; at = text.find(',', at + 1)) {
        if (is_digit_at(at - 1) && is_digit_at(at + 1)) return true;
    }
    return false;
}

}  // namespace smear
