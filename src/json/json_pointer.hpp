#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace smear {

/// The keys and indices of a JSON pointer (RFC 6901). Throws `InputError` unless it names something below the root.
std::vector<std::string> pointer_steps(std::string_view pointer);

/// A value to put into a document, as `--set` gives it.
struct JsonEdit {
    std::string pointer;
    /// JSON, or else the text of a string.
    std::string value;

    /// From "POINTER=JSON", or throws `InputError`.
    static JsonEdit parse(std::string_view text);
    [[nodiscard]] std::string text() const { return pointer + "=" + value; }
};

}  // namespace smear
