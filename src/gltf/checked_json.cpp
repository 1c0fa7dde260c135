#include "gltf/checked_json.hpp"

#include <fmt/format.h>

#include <array>
#include <limits>
#include <map>

#include "base/text.hpp"
#include "gltf/json_values.hpp"

namespace smear::gltf {
namespace {

enum class Kind { text, word, boolean, integer, size, stride, index, number, numbers, named_indices, object };
enum class Need { optional, required };

/// What one key may hold.
struct Rule {
    std::string_view key;
    Kind kind;
    Need need = Need::optional;
    /// It holds a list of these.
    bool many = false;
    /// The list that an index counts in, or the words to choose from.
    std::string_view among;
    /// Of `numbers`.
    std::size_t count = 0;
    std::span<const Rule> members;
    /// The JSON that takes its place if it is missing.
    std::string_view fallback;

    [[nodiscard]] constexpr Rule required() const {
        Rule rule = *this;
        rule.need = Need::required;
        return rule;
    }
    [[nodiscard]] constexpr Rule list() const {
        Rule rule = *this;
        rule.many = true;
        return rule;
    }
    [[nodiscard]] constexpr Rule or_else(std::string_view json) const {
        Rule rule = *this;
        rule.fallback = json;
        return rule;
    }
};

namespace rules {

constexpr Rule plain(std::string_view key, Kind kind) { return {.key = key, .kind = kind}; }
constexpr Rule index(std::string_view key, std::string_view list) {
    return {.key = key, .kind = Kind::index, .among = list};
}
constexpr Rule word(std::string_view key, std::string_view words) {
    return {.key = key, .kind = Kind::word, .among = words};
}
constexpr Rule numbers(std::string_view key, std::size_t count) {
    return {.key = key, .kind = Kind::numbers, .count = count};
}
constexpr Rule object(std::string_view key, std::span<const Rule> members) {
    return {.key = key, .kind = Kind::object, .members = members};
}

constexpr std::string_view spare_view = "(spare)";
constexpr Rule name = plain("name", Kind::text), weights = plain("weights", Kind::number).list();

constexpr std::array view{index("buffer", "buffers").required(), plain("byteOffset", Kind::size),
                          plain("byteLength", Kind::size).required(), plain("byteStride", Kind::stride)};
constexpr std::array sparse_values{index("bufferView", "bufferViews").required(), plain("byteOffset", Kind::integer)};
constexpr std::array sparse_indices{sparse_values[0], sparse_values[1],
                                    plain("componentType", Kind::integer).required()};
constexpr std::array sparse{plain("count", Kind::integer).required(), object("indices", sparse_indices).required(),
                            object("values", sparse_values).required()};
constexpr std::array accessor{index("bufferView", "bufferViews").or_else(spare_view),
                              plain("byteOffset", Kind::size),
                              plain("componentType", Kind::integer).required(),
                              plain("normalized", Kind::boolean),
                              plain("count", Kind::size).required(),
                              word("type", "SCALAR VEC2 VEC3 VEC4 MAT2 MAT3 MAT4").required(),
                              object("sparse", sparse)};

constexpr std::array primitive{plain("attributes", Kind::named_indices).required(), index("indices", "accessors"),
                               index("material", "materials"), plain("mode", Kind::integer),
                               plain("targets", Kind::named_indices).list()};
constexpr std::array mesh{object("primitives", primitive).list().required(), weights};
constexpr std::array skin{index("joints", "nodes").list().required(),
                          index("inverseBindMatrices", "accessors").or_else("-1")};

constexpr std::array perspective{plain("yfov", Kind::number).required(), plain("aspectRatio", Kind::number),
                                 plain("znear", Kind::number).or_else("0")};
constexpr std::array orthographic{plain("ymag", Kind::number).required(), plain("xmag", Kind::number).or_else("0"),
                                  plain("znear", Kind::number).or_else("0"), plain("zfar", Kind::number).or_else("1")};
constexpr std::array camera{word("type", "perspective orthographic").required(), object("perspective", perspective),
                            object("orthographic", orthographic)};

constexpr std::array node{name,
                          index("children", "nodes").list(),
                          index("mesh", "meshes"),
                          index("skin", "skins"),
                          index("camera", "cameras"),
                          numbers("matrix", 16),
                          numbers("translation", 3),
                          numbers("rotation", 4),
                          numbers("scale", 3),
                          weights};
constexpr std::array scene{index("nodes", "nodes").list()};

constexpr std::array target{index("node", "nodes").or_else("-1"), plain("path", Kind::text).required()};
constexpr std::array channel{plain("sampler", Kind::integer).required(), object("target", target).required()};
constexpr std::array sampler{index("input", "accessors").required(), index("output", "accessors").required(),
                             word("interpolation", "LINEAR STEP CUBICSPLINE")};
constexpr std::array animation{name, object("channels", channel).list().required(),
                               object("samplers", sampler).list().required()};

constexpr std::array file{object("accessors", accessor).list(),
                          object("meshes", mesh).list(),
                          object("skins", skin).list(),
                          object("cameras", camera).list(),
                          object("nodes", node).list(),
                          object("scenes", scene).list(),
                          index("scene", "scenes"),
                          object("animations", animation).list()};

}  // namespace rules

/// Each value that it writes has a comma after it, which `close` takes from the last.
class CheckedCopy {
public:
    explicit CheckedCopy(const JsonCursor& root) : root_(root) {}

    std::string text() && {
        text_ = R"({"asset":{"version":"2.0"},"bufferViews":[)";
        for (const JsonCursor& view : items_of(root_, "bufferViews")) copy(view, rules::object("", rules::view));
        text_ += R"({"buffer":0,"byteLength":0}],)";
        copy_members(root_, rules::file);
        text_.back() = '}';
        return std::move(text_);
    }

private:
    template <class T>
    void write(const T& value) {
        fmt::format_to(std::back_inserter(text_), "{},", value);
    }

    void close(char bracket) {
        if (text_.back() == ',') text_.pop_back();
        write(bracket);
    }

    std::size_t size_of(std::string_view list) {
        const auto [entry, is_new] = sizes_.emplace(list, 0);
        if (is_new) entry->second = items_of(root_, list).size();
        return entry->second;
    }

    void copy_members(const JsonCursor& object, std::span<const Rule> members) {
        for (const Rule& rule : members) {
            const auto value = rule.need == Need::required ? object.at(rule.key) : object.find(rule.key);
            if (!value && rule.fallback.empty()) continue;
            text_.append("\"").append(rule.key).append("\":");
            if (!value) {
                rule.fallback == rules::spare_view ? write(size_of("bufferViews")) : write(rule.fallback);
            } else if (rule.many) {
                text_ += '[';
                for (const JsonCursor& item : value->items()) copy(item, rule);
                close(']');
            } else {
                copy(*value, rule);
            }
        }
    }

    void copy(const JsonCursor& value, const Rule& rule) {
        switch (rule.kind) {
            case Kind::text: return write(json_quote(value.string()));
            case Kind::word: {
                const std::vector<std::string_view> words = split(rule.among, " ");
                return write(json_quote(words[value.choice_index(words)]));
            }
            case Kind::boolean: return write(value.boolean());
            case Kind::integer:
                if (rule.key == "componentType") component_bytes(value);
                return write(value.integer(0, std::numeric_limits<int>::max()));
            case Kind::size: return write(size_in(value));
            case Kind::stride:
                if (value.integer(0, 252) % 4 != 0) value.fail_expecting("a multiple of 4");
                return write(size_in(value));
            case Kind::index: return write(index_in(value, size_of(rule.among), rule.among));
            case Kind::number: return write(value.number());
            case Kind::numbers:
                text_ += '[';
                for (const JsonCursor& item : value.items(rule.count, "numbers")) write(item.number());
                return close(']');
            case Kind::named_indices:
                text_ += '{';
                for (const JsonCursor& member : value.members()) {
                    // A primitive may be able to do without it.
                    if (!same_word(member.key(), "POSITION") && !is_index(member, size_of("accessors"))) continue;
                    text_.append(json_quote(member.key())).append(":");
                    copy(member, rules::index("", "accessors"));
                }
                return close('}');
            case Kind::object:
                text_ += '{';
                copy_members(value, rule.members);
                if (rule.key == "cameras") (void)value.at(value.at("type").string());
                return close('}');
        }
    }

    JsonCursor root_;
    std::string text_;
    std::map<std::string_view, std::size_t> sizes_;
};

}  // namespace

bool is_index(const JsonCursor& value, std::size_t count) {
    const double number = value.is_number() ? value.number(NumberRange::any()) : -1;
    return number >= 0 && number < static_cast<double>(count) && number == std::floor(number);
}

std::string checked_json(const JsonCursor& root) { return CheckedCopy(root).text(); }

}  // namespace smear::gltf
