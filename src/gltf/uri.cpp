#include "gltf/uri.hpp"

#include <fmt/core.h>
#include <tiny_gltf.h>

#include <charconv>

#include "base/text.hpp"
#include "json/paths.hpp"

namespace smear::gltf {

bool is_data_uri(std::string_view uri) { return lower_case(uri.substr(0, 5)) == "data:"; }

void check_scheme(const JsonCursor& uri) {
    const std::string_view text = uri.string();
    if (is_data_uri(text)) return;
    // RFC 3986, 3.1. One letter before a colon is a Windows drive, and two slashes start a host's name.
    const std::size_t end = text.find_first_not_of("ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+-.");
    if ((end != std::string_view::npos && end > 1 && text[end] == ':') || text.starts_with("//")) {
        uri.fail(fmt::format(R"("{:.80}" is refused: a URI must be a path on disk or data, with no other scheme; )"
                             "put the file beside the model and give its name",
                             text));
    }
}

std::vector<unsigned char> decode_data_uri(const JsonCursor& uri) {
    const std::string_view text = uri.string();
    const std::size_t comma = text.find(',');
    if (comma == std::string_view::npos || !lower_case(text.substr(0, comma)).ends_with(";base64"))
        uri.fail("a data URI must be in base64");
    std::string_view digits = text.substr(comma + 1);
    digits = digits.substr(0, digits.find_last_not_of('=') + 1);
    // tinygltf knows only a few media types, and stops in silence at the first character that is not base64.
    std::vector<unsigned char> bytes;
    std::string type;
    tinygltf::DecodeDataURI(&bytes, type, std::string("data:application/octet-stream;base64,").append(digits), 0,
                            false);
    if (bytes.size() != digits.size() * 3 / 4) uri.fail("the base64 of this data URI is damaged");
    return bytes;
}

std::filesystem::path path_of_uri(const JsonCursor& uri) {
    const std::string_view text = uri.string();
    std::string path;
    for (std::size_t i = 0; i < text.size(); ++i) {
        auto code = static_cast<unsigned char>(text[i]), escaped = code;
        const char* digits = text.data() + i + 1;
        if (code == '%' && i + 2 < text.size() && std::from_chars(digits, digits + 2, escaped, 16).ptr == digits + 2) {
            code = escaped;
            i += 2;
        }
        path += static_cast<char>(code);
    }
    if (path.empty() || path.find('\0') != std::string::npos) uri.fail_expecting("a file name");
    return uri.file().parent_path() / portable_path(path);
}

}  // namespace smear::gltf
