#include <fmt/core.h>

#include <algorithm>
#include <nlohmann/json.hpp>

#include "base/cancel.hpp"
#include "base/text.hpp"
#include "json/json_cursor.hpp"
#include "json/json_pointer.hpp"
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
    friend class Editor;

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

/// Builds a document's values again, with one edit.
class JsonDocument::Editor {
public:
    Editor(JsonDocument& document, const JsonEdit& edit, NamesKey names_key)
        : document_(document),
          edit_(edit),
          steps_(pointer_steps(edit.pointer)),
          names_key_(names_key),
          old_(std::exchange(document.values_, {})),
          builder_(document, edit.value) {}

    /// Copies the old value that `depth` steps lead to, with the edit in it.
    void edit(std::uint32_t index, std::size_t depth) {
        const Value& value = old_[index];
        if (depth == steps_.size() || value.kind == Kind::null) return make(depth);
        if (!nests(value))
            refuse(fmt::format(R"(what should hold "{}" is neither an object nor a list; set it as a whole)",
                               steps_[depth]));
        const std::size_t item = value.kind == Kind::array ? item_index(steps_[depth], value.children.count) : SIZE_MAX;
        bool found = false;
        reopen(value);
        for (std::uint32_t child = index + 1; child < value.children.end; child = after(child)) {
            const Text key = builder_.key_ = old_[child].key;
            if (value.kind == Kind::array ? key.start == item : names_key_(steps_, depth, document_.view(key))) {
                found = true;
                edit(child, depth + 1);
            } else {
                copy(child);
            }
        }
        if (!found) {
            builder_.key(steps_[depth]);
            make(depth + 1);
        }
        builder_.close();
    }

private:
    static bool nests(const Value& value) { return value.kind == Kind::array || value.kind == Kind::object; }
    [[nodiscard]] std::uint32_t after(std::uint32_t index) const {
        return nests(old_[index]) ? old_[index].children.end : index + 1;
    }

    [[noreturn]] void refuse(std::string_view cause) const {
        throw InputError(fmt::format("{}: --set {}: {}", document_.file_.string(), edit_.pointer, cause));
    }

    [[nodiscard]] std::size_t item_index(const std::string& step, std::size_t count) const {
        const std::size_t item = step == "-" ? count : parse_number<std::size_t>(step).value_or(SIZE_MAX);
        if (item > count)
            refuse(fmt::format(R"(a list of {} has no item "{}"; count from 0, or write - to append)", count, step));
        return item;
    }

    void reopen(const Value& value) {
        builder_.open(value.kind);
        document_.values_.back().is_edited = value.is_edited;
    }

    void copy(std::uint32_t index) {
        Value value = old_[index];
        builder_.key_ = value.key;
        if (nests(value)) {
            reopen(value);
            for (std::uint32_t child = index + 1; child < value.children.end; child = after(child)) copy(child);
            builder_.close();
        } else {
            Value& added = builder_.add(value.kind);
            value.parent = added.parent;
            added = value;
        }
    }

    /// The new value, within a new parent for each step from `depth` on.
    void make(std::size_t depth) {
        const std::size_t first = document_.values_.size();
        for (const std::string& step : std::span(steps_).subspan(depth)) {
            builder_.open(step == "-" || step == "0" ? Kind::array : Kind::object);
            builder_.key(step);
        }
        if (nlohmann::json::accept(edit_.value)) {
            const char* text = edit_.value.data();
            nlohmann::json::sax_parse(text, text + edit_.value.size(), &builder_);
        } else {
            builder_.string(edit_.value);
        }
        for (std::size_t i = depth; i < steps_.size(); ++i) builder_.close();
        for (Value& value : std::span(document_.values_).subspan(first)) value.is_edited = true;
    }

    JsonDocument& document_;
    const JsonEdit& edit_;
    std::vector<std::string> steps_;
    NamesKey names_key_;
    std::vector<Value> old_;
    Builder builder_;
};

void JsonDocument::set(const JsonEdit& edit, NamesKey names_key) { Editor(*this, edit, names_key).edit(0, 0); }

JsonDocument::JsonDocument(std::filesystem::path file, std::string_view text, std::vector<std::string>& warnings)
    : file_(std::move(file)), warnings_(&warnings) {
    constexpr std::size_t usual_bytes_per_value = 8;
    values_.reserve(text.size() / usual_bytes_per_value);
    Builder builder(*this, text);
    nlohmann::json::sax_parse(text.data(), text.data() + text.size(), &builder, nlohmann::json::input_format_t::json,
                              /*strict=*/true, /*ignore_comments=*/true);
}

}  // namespace smear
