#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/cancel.hpp"
#include "json/json_cursor.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// The parser's own account of a fault, less its prefix and the raw bytes that it quotes.
std::string_view parser_cause(std::string_view message) {
    message = message.substr(0, message.find("; last read"));
    if (const std::size_t dash = message.find(" - "); dash != std::string_view::npos) return message.substr(dash + 3);
    return message.substr(message.find("] ") + 2, 120);
}

/// What is wrong with text that stops being JSON at the byte `fault`, in the terms of whoever typed it.
std::string describe_syntax_fault(std::string_view text, std::size_t fault, std::string_view message) {
    constexpr std::string_view blanks = " \t\r\n";
    if (text.find_first_not_of(blanks) == std::string_view::npos) return "the file is empty";
    if (fault >= text.size()) return "the file ends too soon: it is cut off, or a closing bracket or quote is missing";
    const std::string_view cause = parser_cause(message);
    if (cause.starts_with("unexpected ']'; expected '['") || cause.starts_with("unexpected '}'; expected string")) {
        return fmt::format("a trailing comma before '{}'; remove it", text[fault]);
    }
    if (text[fault] == '\'') return "strings need double quotes, not single ones";
    if (cause.find("backslash") != std::string_view::npos) return R"(a lone backslash in a string; write / or \\)";
    if (static_cast<unsigned char>(text[fault]) >= 0x80 || cause.find("UTF-8") != std::string_view::npos) {
        return fmt::format("{}; the file must be UTF-8, with plain \" quotes", cause);
    }
    if (cause.starts_with("number overflow")) return "a number beyond the limit of 1e15";
    if (cause.ends_with("expected '}'") || cause.ends_with("expected ']'")) {
        return fmt::format("{}; is a comma or a bracket missing?", cause);
    }
    return std::string(cause);
}

}  // namespace

/// Takes the parser's events (nlohmann's SAX interface).
class JsonDocument::Builder {
public:
    Builder(JsonDocument& document, std::string_view text) : document_(document), text_(text) {}

    bool null() {
        add(Kind::null);
        return true;
    }
    bool boolean(bool value) {
        add(Kind::boolean).whole = value ? 1 : 0;
        return true;
    }
    bool number_unsigned(std::uint64_t value) {
        add(Kind::whole).whole = value;
        return true;
    }
    bool number_integer(std::int64_t value) { return number_float(static_cast<double>(value), {}); }
    bool number_float(double value, std::string_view /*spelling*/) {
        add(Kind::real).real = value;
        return true;
    }
    bool string(std::string_view value) {
        add(Kind::string).text = store(value);
        return true;
    }
    bool key(std::string_view name) {
        key_ = store(name);
        return true;
    }
    static bool binary(const nlohmann::json::binary_t& /*bytes*/) { return false; }
    bool start_object(std::size_t /*size*/) { return open(Kind::object); }
    bool start_array(std::size_t /*size*/) { return open(Kind::array); }
    bool end_object() { return close(); }
    bool end_array() { return close(); }

    bool parse_error(std::size_t bytes_read, std::string_view /*token*/, const std::exception& error) const {
        const std::size_t fault = std::min(std::max<std::size_t>(bytes_read, 1) - 1, text_.size());
        const std::string_view before = text_.substr(0, fault);
        const std::size_t line_start = before.rfind('\n') + 1;  // 0 on the first line
        throw InputError(fmt::format("{}: line {}, column {}: {}", document_.file_.string(),
                                     std::ranges::count(before, '\n') + 1, fault - line_start + 1,
                                     describe_syntax_fault(text_, fault, error.what())));
    }

private:
    Text store(std::string_view text) {
        const auto start = static_cast<std::uint32_t>(document_.strings_.size());
        document_.strings_ += text;
        return {start, static_cast<std::uint32_t>(text.size())};
    }

    Value& add(Kind kind) {
        throw_if_cancelled();
        Value value;
        value.kind = kind;
        if (!open_.empty()) {
            value.parent = open_.back();
            Value& parent = document_.values_[value.parent];
            value.key = parent.kind == Kind::object ? key_ : Text{parent.children.count, 0};
            ++parent.children.count;
        }
        return document_.values_.emplace_back(value);
    }

    bool open(Kind kind) {
        if (open_.size() == max_depth) {
            throw InputError(fmt::format("{}: lists and objects are nested deeper than the limit of {}",
                                         document_.file_.string(), max_depth));
        }
        add(kind).children = {0, 0};
        open_.push_back(static_cast<std::uint32_t>(document_.values_.size() - 1));
        return true;
    }

    bool close() {
        document_.values_[open_.back()].children.end = static_cast<std::uint32_t>(document_.values_.size());
        open_.pop_back();
        return true;
    }

    JsonDocument& document_;
    std::string_view text_;
    std::vector<std::uint32_t> open_;
    Text key_{};
};

JsonDocument::JsonDocument(std::filesystem::path file, std::string_view text, std::vector<std::string>& warnings)
    : file_(std::move(file)), warnings_(&warnings) {
    constexpr std::size_t usual_bytes_per_value = 8;
    values_.reserve(text.size() / usual_bytes_per_value);
    Builder builder(*this, text);
    nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder, nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
}

}  // namespace smear
