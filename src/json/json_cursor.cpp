#include "json/json_cursor.hpp"

#include <fmt/format.h>

#include <bitset>
#include <unordered_set>

#include "base/text.hpp"
#include "json/paths.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

bool is_comment_key(std::string_view key) { return same_word(key, "comment") || same_word(key, "$schema"); }

}  // namespace

template <class Visit>
void JsonCursor::for_each_child(Visit visit) const {
    const std::uint32_t end = document_->values_[index_].children.end;
    for (JsonCursor child(*document_, index_ + 1); child.index_ < end;) {
        visit(child);
        const bool nests = child.is_array() || child.is_object();
        child.index_ = nests ? document_->values_[child.index_].children.end : child.index_ + 1;
    }
}

bool JsonCursor::is_null() const { return document_->values_[index_].kind == JsonDocument::Kind::null; }
bool JsonCursor::is_string() const { return document_->values_[index_].kind == JsonDocument::Kind::string; }
bool JsonCursor::is_array() const { return document_->values_[index_].kind == JsonDocument::Kind::array; }
bool JsonCursor::is_object() const { return document_->values_[index_].kind == JsonDocument::Kind::object; }
bool JsonCursor::is_number() const {
    const JsonDocument::Kind kind = document_->values_[index_].kind;
    return kind == JsonDocument::Kind::whole || kind == JsonDocument::Kind::real;
}

std::size_t JsonCursor::size() const {
    return is_array() || is_object() ? document_->values_[index_].children.count : 0;
}

void JsonCursor::allow_keys(std::span<const std::string_view> keys, std::span<const std::string_view> more) const {
    if (!is_object()) fail_expecting("an object");
    const std::size_t count = keys.size() + more.size();
    std::bitset<256> seen;
    for_each_child([&](const JsonCursor& member) {
        const std::string_view name = member.key();
        for (std::size_t i = 0; i < count; ++i) {
            if (!same_word(name, i < keys.size() ? keys[i] : more[i - keys.size()])) continue;
            if (seen.test(i)) member.fail("duplicate key; keep one of the two");
            seen.set(i);
            return;
        }
        if (is_comment_key(name)) return;
        std::vector<std::string_view> known(keys.begin(), keys.end());
        known.insert(known.end(), more.begin(), more.end());
        member.fail("unknown key; " + (known.empty() ? "remove it" : suggest(name, known)));
    });
}

std::optional<JsonCursor> JsonCursor::find(std::string_view key) const {
    if (!is_object()) fail_expecting("an object");
    std::optional<JsonCursor> found;
    for_each_child([&](const JsonCursor& member) {
        if (same_word(member.key(), key)) found = member;
    });
    return found;
}

JsonCursor JsonCursor::at(std::string_view key) const {
    if (const std::optional<JsonCursor> member = find(key)) return *member;
    fail(fmt::format("the key \"{}\" is missing; add it", key));
}

std::vector<JsonCursor> JsonCursor::members() const {
    if (!is_object()) fail_expecting("an object");
    std::vector<JsonCursor> result;
    std::unordered_set<std::string_view> names;
    for_each_child([&](const JsonCursor& member) {
        if (is_comment_key(member.key())) return;
        if (!names.insert(member.key()).second) member.fail("duplicate key; rename or remove one of the two");
        result.push_back(member);
    });
    return result;
}

std::string_view JsonCursor::key() const {
    const JsonDocument::Text text = document_->values_[index_].key;
    return text.size == 0 ? std::string_view() : document_->view(text);
}

std::vector<JsonCursor> JsonCursor::items() const {
    if (!is_array()) fail_expecting("a list");
    std::vector<JsonCursor> result;
    result.reserve(size());
    for_each_child([&](const JsonCursor& item) { result.push_back(item); });
    return result;
}

std::vector<JsonCursor> JsonCursor::items(std::size_t count, std::string_view what) const {
    if (!is_array() || size() != count) fail_expecting(fmt::format("a list of {} {}", count, what));
    return items();
}

double JsonCursor::number(const NumberRange& range) const {
    if (!is_number()) fail_expecting("a number");
    const JsonDocument::Value& json = document_->values_[index_];
    const double value = json.kind == JsonDocument::Kind::whole ? static_cast<double>(json.whole) : json.real;
    if (!range.holds(value)) fail(range.refusal(value));
    return value;
}

int JsonCursor::integer(int low, int high) const {
    if (!is_number()) fail_expecting("a whole number");
    const double value = number(NumberRange::any());
    if (value != std::floor(value)) fail_expecting("a whole number");
    if (const IntegerRange range{low, high}; !range.holds(value)) fail(range.refusal(value));
    return static_cast<int>(value);
}

std::uint64_t JsonCursor::unsigned_integer() const {
    const JsonDocument::Value& json = document_->values_[index_];
    if (json.kind == JsonDocument::Kind::whole) return json.whole;
    if (!is_number() || json.real != std::floor(json.real) || json.real < 0 || json.real >= 0x1p64) {
        fail_expecting("a whole number from 0 to 2^64 - 1");
    }
    return static_cast<std::uint64_t>(json.real);
}

bool JsonCursor::boolean() const {
    const JsonDocument::Value& json = document_->values_[index_];
    if (json.kind != JsonDocument::Kind::boolean) fail_expecting("true or false");
    return json.whole != 0;
}

std::string_view JsonCursor::string() const {
    if (!is_string()) fail_expecting("a string");
    return document_->view(document_->values_[index_].text);
}

Vec3d JsonCursor::vec3(const NumberRange& range) const {
    if (!is_array() || size() != 3) fail_expecting("a list of 3 numbers");
    Vec3d result;
    int axis = 0;
    for_each_child([&](const JsonCursor& item) { result[axis++] = item.number(range); });
    return result;
}

Vec3d JsonCursor::number_or_vec3(const NumberRange& range) const {
    if (is_number()) return Vec3d::all(number(range));
    if (!is_array() || size() != 3) fail_expecting("a number or a list of 3 numbers");
    return vec3(range);
}

std::size_t JsonCursor::choice_index(std::span<const std::string_view> names) const {
    if (!is_string()) fail_expecting(fmt::format("one of \"{}\"", fmt::join(names, "\", \"")));
    const std::string_view word = string();
    for (std::size_t i = 0; i < names.size(); ++i) {
        if (same_word(word, names[i])) return i;
    }
    fail(fmt::format("unknown value \"{:.80}\"; {}", word, suggest(word, names)));
}

std::filesystem::path JsonCursor::path() const {
    if (!is_string() || string().empty() || string().find('\0') != std::string_view::npos) {
        fail_expecting("a file name");
    }
    return document_->file_.parent_path() / portable_path(std::string(string()));
}

double JsonCursor::number(std::string_view key, double fallback, const NumberRange& range) const {
    const std::optional<JsonCursor> member = find(key);
    return member ? member->number(range) : fallback;
}

int JsonCursor::integer(std::string_view key, int fallback, int low, int high) const {
    const std::optional<JsonCursor> member = find(key);
    return member ? member->integer(low, high) : fallback;
}

bool JsonCursor::boolean(std::string_view key, bool fallback) const {
    const std::optional<JsonCursor> member = find(key);
    return member ? member->boolean() : fallback;
}

Vec3d JsonCursor::vec3(std::string_view key, const Vec3d& fallback, const NumberRange& range) const {
    const std::optional<JsonCursor> member = find(key);
    return member ? member->vec3(range) : fallback;
}

std::optional<JsonCursor> JsonCursor::parent() const {
    if (index_ == 0) return std::nullopt;
    return JsonCursor(*document_, document_->values_[index_].parent);
}

const std::filesystem::path& JsonCursor::file() const { return document_->file_; }

std::string JsonCursor::pointer() const {
    std::string pointer;
    for (std::uint32_t index = index_; index != 0; index = document_->values_[index].parent) {
        const JsonDocument::Value& value = document_->values_[index];
        std::string step = "/";
        if (JsonCursor(*document_, value.parent).is_array()) {
            step += std::to_string(value.key.start);
        } else {
            // The two escapes of RFC 6901.
            for (const char c : document_->view(value.key)) step += c == '~' ? "~0" : c == '/' ? "~1" : std::string{c};
        }
        pointer.insert(0, step);
    }
    return pointer;
}

std::string JsonCursor::location() const {
    return fmt::format("{}: {}{}", file().string(), document_->values_[index_].is_edited ? "--set " : "",
                       index_ == 0 ? "/" : pointer());
}

Place JsonCursor::place() const {
    return Place([start = *this](std::string_view part) {
        JsonCursor value = start;
        for (const std::string_view step : split(part, "/")) {
            const std::size_t index = parse_number<std::size_t>(step).value_or(SIZE_MAX);
            std::optional<JsonCursor> below;
            if (value.is_object() && !step.empty()) below = value.find(step);
            if (value.is_array() && index < value.size()) below = value.items()[index];
            if (!below) break;
            value = *below;
        }
        return value.location();
    });
}

void JsonCursor::fail(std::string_view cause) const { throw InputError(fmt::format("{}: {}", location(), cause)); }

void JsonCursor::fail_expecting(std::string_view what) const {
    std::string found = "null";
    if (is_object()) {
        found = "an object";
    } else if (is_array()) {
        found = fmt::format("a list of {}", size());
    } else if (is_number()) {
        found = fmt::format("the number {}", number(NumberRange::any()));
    } else if (is_string()) {
        const std::string_view text = string();
        const bool numeric = !text.empty() && text.find_first_not_of("0123456789+-.eE") == std::string_view::npos;
        const bool quoted_by_mistake = numeric ? what.find("number") != std::string_view::npos
                                               : (text == "true" || text == "false") && what.starts_with("true");
        found = fmt::format("the string \"{:.80}\"{}", text, quoted_by_mistake ? "; remove the quotes" : "");
    } else if (!is_null()) {
        found = boolean() ? "true" : "false";
    }
    fail(fmt::format("expected {}, but found {}", what, found));
}

void JsonCursor::warn(std::string_view cause) const {
    document_->warnings_->push_back(fmt::format("{}: {}", location(), cause));
}

}  // namespace smear
