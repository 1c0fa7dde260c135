#pragma once

#include <cstddef>
#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "base/number_range.hpp"
#include "base/place.hpp"
#include "base/words.hpp"
#include "math/vec.hpp"
#include "smear/error.hpp"

namespace smear {

class JsonDocument;
struct JsonEdit;

/// A value in a JSON file, read strictly: whatever is not as asked throws `InputError`, as "file: /pointer: cause".
/// Cheap to copy, and valid for as long as its document. Keys are matched by `same_word`.
class JsonCursor {
public:
    JsonCursor(const JsonDocument& document, std::uint32_t index) : document_(&document), index_(index) {}

    [[nodiscard]] bool is_null() const;
    [[nodiscard]] bool is_number() const;
    [[nodiscard]] bool is_string() const;
    [[nodiscard]] bool is_array() const;
    [[nodiscard]] bool is_object() const;
    /// How many items or members there are; 0 for any other value.
    [[nodiscard]] std::size_t size() const;

    /// The list or object that holds it.
    [[nodiscard]] std::optional<JsonCursor> parent() const;

    // Objects.

    /// Refuses anything but an object whose keys are in one of the lists (or are `comment` or `$schema`), once each.
    /// Call it first on every object with fixed keys.
    void allow_keys(std::span<const std::string_view> keys, std::span<const std::string_view> more = {}) const;
    void allow_keys(std::initializer_list<std::string_view> keys, std::span<const std::string_view> more = {}) const {
        allow_keys(std::span(keys.begin(), keys.size()), more);
    }
    [[nodiscard]] std::optional<JsonCursor> find(std::string_view key) const;
    [[nodiscard]] bool has(std::string_view key) const { return find(key).has_value(); }
    /// A member that is required.
    [[nodiscard]] JsonCursor at(std::string_view key) const;
    /// The members of an object whose keys are the user's own names, less comments. A repeated name is refused.
    [[nodiscard]] std::vector<JsonCursor> members() const;
    /// The key of a member, as written.
    [[nodiscard]] std::string_view key() const;

    // This value.

    [[nodiscard]] std::vector<JsonCursor> items() const;
    /// The items of a list that must have exactly `count`; `what` is their plural noun, such as "points".
    [[nodiscard]] std::vector<JsonCursor> items(std::size_t count, std::string_view what) const;
    [[nodiscard]] double number(const NumberRange& range = {}) const;
    /// Takes 64.0 for 64.
    [[nodiscard]] int integer(int low, int high) const;
    [[nodiscard]] std::uint64_t unsigned_integer() const;
    [[nodiscard]] bool boolean() const;
    [[nodiscard]] std::string_view string() const;
    /// A list of three numbers.
    [[nodiscard]] Vec3d vec3(const NumberRange& range = {}) const;
    /// The same, or one number for all three.
    [[nodiscard]] Vec3d number_or_vec3(const NumberRange& range = {}) const;
    /// Which of `names` this string is.
    [[nodiscard]] std::size_t choice_index(std::span<const std::string_view> names) const;
    /// `json.choice<Loop>({{"clamp", Loop::clamp}, {"repeat", Loop::repeat}})`
    template <class T>
    [[nodiscard]] T choice(std::initializer_list<std::pair<std::string_view, T>> options) const {
        std::vector<std::string_view> names;
        names.reserve(options.size());
        for (const auto& option : options) names.push_back(option.first);
        return options.begin()[choice_index(names)].second;
    }
    /// A string, as a path from the folder of this value's file. Backslashes are separators.
    [[nodiscard]] std::filesystem::path path() const;

    // A member of this object, or `fallback` if there is none.

    [[nodiscard]] double number(std::string_view key, double fallback, const NumberRange& range = {}) const;
    [[nodiscard]] int integer(std::string_view key, int fallback, int low, int high) const;
    [[nodiscard]] int integer(std::string_view key, int fallback, const IntegerRange& range) const {
        return integer(key, fallback, range.low, range.high);
    }
    [[nodiscard]] bool boolean(std::string_view key, bool fallback) const;
    [[nodiscard]] Vec3d vec3(std::string_view key, const Vec3d& fallback, const NumberRange& range = {}) const;
    template <class T>
    [[nodiscard]] T choice(std::string_view key, T fallback,
                           std::initializer_list<std::pair<std::string_view, T>> options) const {
        const std::optional<JsonCursor> member = find(key);
        return member ? member->choice<T>(options) : fallback;
    }

    /// This value as text that is the same however the file is laid out: without comments, and with keys in order.
    /// It leaves out the members that `skips` picks.
    [[nodiscard]] std::string canonical_text(bool (*skips)(const JsonCursor& member)) const;

    // Messages.

    [[nodiscard]] const std::filesystem::path& file() const;
    /// "/graph/0/transform", or nothing for the root.
    [[nodiscard]] std::string pointer() const;
    /// "orbit.json: /graph/0/transform", with "--set" before the pointer if an edit made the value.
    [[nodiscard]] std::string location() const;
    /// For checks that know no JSON. A part that the file leaves out reads as the nearest value above it.
    [[nodiscard]] Place place() const;
    [[noreturn]] void fail(std::string_view cause) const;
    /// Fails with "expected <what>, but found <this value>".
    [[noreturn]] void fail_expecting(std::string_view what) const;
    /// What `action` returns. The message of an `InputError` from it gets this place in front.
    template <class Action>
    auto blaming(Action action) const {
        try {
            return action();
        } catch (const InputError& error) {
            fail(error.what());
        }
    }
    /// Adds "file: /pointer: cause" to the document's warnings.
    void warn(std::string_view cause) const;

private:
    template <class Visit>
    void for_each_child(Visit visit) const;

    const JsonDocument* document_;
    std::uint32_t index_;
};

/// A parsed JSON file, which may have comments and a byte-order mark.
class JsonDocument {
public:
    static constexpr std::size_t max_bytes = std::size_t{256} << 20;
    static constexpr std::size_t max_depth = 512;

    /// Parses `text`, or throws `InputError` with line and column. `file` is for messages and relative paths;
    /// `warnings` must outlive the document.
    JsonDocument(std::filesystem::path file, std::string_view text, std::vector<std::string>& warnings);
    JsonDocument(const JsonDocument&) = delete;
    JsonDocument& operator=(const JsonDocument&) = delete;

    [[nodiscard]] JsonCursor root() const { return {*this, 0}; }

    /// Whether an object's `key` is the one that step `index` of a pointer names.
    using NamesKey = bool (*)(std::span<const std::string> steps, std::size_t index, std::string_view key);
    /// Replaces or adds a value, and makes its missing parents. The step "-" appends to a list.
    /// It invalidates every cursor. If it throws `InputError`, the document must not be used again.
    void set(const JsonEdit& edit, NamesKey names_key);

private:
    friend class JsonCursor;
    class Builder;
    class Editor;

    enum class Kind : std::uint8_t { null, boolean, whole, real, string, array, object };
    /// A piece of `strings_`.
    struct Text {
        std::uint32_t start;
        std::uint32_t size;
    };
    /// The values below a list or object follow it directly, up to `end`.
    struct Children {
        std::uint32_t count;
        std::uint32_t end;
    };
    /// Values are kept in one flat list, which is several times cheaper to build and search than a tree of maps.
    struct Value {
        Kind kind = Kind::null;
        bool is_edited = false;
        std::uint32_t parent = 0;
        /// For an item of a list, `start` is its index.
        Text key{};
        union {
            /// A boolean too.
            std::uint64_t whole = 0;
            double real;
            Text text;
            Children children;
        };
    };

    [[nodiscard]] std::string_view view(Text text) const { return {strings_.data() + text.start, text.size}; }

    std::filesystem::path file_;
    std::vector<Value> values_;
    std::string strings_;
    std::vector<std::string>* warnings_;
};

}  // namespace smear
