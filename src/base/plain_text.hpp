#pragma once

// What the readers of text files share.

#include <string_view>

namespace smear {

/// A file's text without a byte-order mark, or the zeros that exporters for Windows sometimes end it with. Throws an
/// `InputError` that starts with `name` if it holds other zeros, as UTF-16 does.
std::string_view plain_text(std::string_view bytes, std::string_view name);

/// Removes the first line from `text`, and returns it without its LF, CR LF or CR.
std::string_view take_first_line(std::string_view& text);

/// As a number with a decimal comma has.
bool has_comma_between_digits(std::string_view text);

}  // namespace smear
