#pragma once

#include <charconv>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace smear {

/// `text` made safe as content or as a quoted attribute in HTML, SVG and XML.
/// What XML cannot hold becomes U+FFFD: control characters, U+FFFE, U+FFFF and bytes that are not UTF-8.
std::string escape_markup(std::string_view text);

/// `text` as one word of a POSIX shell command.
std::string shell_quote(std::string_view text);

/// `text` as a JSON string, with its quotes. Bytes that are not UTF-8 become U+FFFD.
std::string json_quote(std::string_view text);

/// `text`, with U+FFFD for bytes that are not UTF-8.
std::string valid_utf8(std::string_view text);

/// Changes ASCII letters only, in any locale.
std::string lower_case(std::string_view text);

/// Less leading and trailing white space.
std::string_view trim(std::string_view text);

/// The trimmed pieces between separators, empty ones included.
std::vector<std::string_view> split(std::string_view text, std::string_view separator);

/// "1 frame", "2 frames".
std::string count_of(std::size_t count, std::string_view noun);

/// The decimal number that is the whole of `text`, if it is one and fits, in any locale.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
    Number value{};
    const auto [end, error] = std::from_chars(text.data(), text.data() + text.size(), value);
    if (error != std::errc() || end != text.data() + text.size()) return std::nullopt;
    return value;
}

/// Exactly `count` integers with `separator` between them, if that is what `text` holds.
std::optional<std::vector<int>> parse_integers(std::string_view text, std::string_view separator, std::size_t count);

}  // namespace smear
