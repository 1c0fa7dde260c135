// The reference of shader nodes, and their part of the schema, are written from the table of nodes. To write them anew,
// run this test with SMEAR_UPDATE_DOCS=1.

#include <fmt/format.h>
#include <gtest/gtest.h>

#include <nlohmann/json.hpp>

#include "base/files.hpp"
#include "base/text.hpp"
#include "nodes/node.hpp"

namespace smear {
namespace {

using OrderedJson = nlohmann::ordered_json;

std::string in_backticks(std::span<const std::string_view> words) {
    return fmt::format("`{}`", fmt::join(words, "`, `"));
}

std::string described(const NodeKey& key) {
    using enum NodeKey::Form;
    const Vec3d& v = key.fallback;
    std::string value = v.x == v.y && v.x == v.z ? fmt::format("{}", v.x) : fmt::format("[{}, {}, {}]", v.x, v.y, v.z);
    if (key.form == number || key.form == constant || key.form == whole) value = fmt::format("{}", v.x);
    switch (key.form) {
        case number: return "number | " + value;
        case vector: return "vector | " + (key.implicit.empty() ? value : std::string(key.implicit));
        case color: return "colour | " + value;
        case constant:
        case whole: {
            const std::string range =
                key.range.high < max_magnitude ? fmt::format(" from {:g} to {:g}", key.range.low, key.range.high) : "";
            return fmt::format("fixed {}number{} | {}", key.form == whole ? "whole " : "", range, value);
        }
        case flag: return v.x != 0 ? "`true` or `false` | `true`" : "`true` or `false` | `false`";
        case choice: return fmt::format("{} | `{}`", in_backticks(key.words), key.words.front());
        case text: return "text |";
        case profile:
        case file: return "file name | required";
        default: return "list |";
    }
}

std::string node_reference() {
    std::string page =
        "# Shader nodes\n\n[Shader graphs](graphs.md) says how nodes are used. A number, a vector or a colour may be a "
        "value, a track or "
        "another node,\nunless it is called fixed. A node's first output is its default. Angles are in radians.\n";
    for (const NodeFamily& family : node_families()) {
        page += fmt::format("\n## {}\n", family.title);
        for (const NodeKind& kind : family.kinds) {
            page +=
                fmt::format("\n### {}\n\n{}\n\nOutputs: {}.\n", kind.name, kind.summary, in_backticks(kind.outputs));
            if (!kind.keys.empty()) page += "\n| Key | Takes | Default |\n|---|---|---|\n";
            for (const NodeKey& key : kind.keys) page += fmt::format("| `{}` | {} |\n", key.name, described(key));
        }
    }
    return page;
}

OrderedJson defined(const std::string& name) { return {{"$ref", "#/definitions/" + name}}; }
OrderedJson one_of_words(const std::vector<std::string_view>& words) {
    return {{"anyOf", OrderedJson::array({{{"enum", words}}, {{"type", "string"}, {"pattern", "[A-Z-]"}}})}};
}

OrderedJson rule_of(const NodeKey& key) {
    using enum NodeKey::Form;
    switch (key.form) {
        case number: return defined("number_input");
        case vector:
        case color: return defined("triple_input");
        case constant:
        case whole:
            return {{"type", key.form == whole ? "integer" : "number"},
                    {"minimum", key.range.low},
                    {"maximum", key.range.high}};
        case flag: return {{"type", "boolean"}};
        case choice: return key.takes_other_words ? OrderedJson{{"type", "string"}} : one_of_words(key.words);
        case text:
        case profile: return {{"type", "string"}};
        case file: return {{"type", OrderedJson::array({"string", "object"})}};
        default: return defined(key.form == stops ? "ramp_stops" : "curve_points");
    }
}

/// A line for each definition whose name starts with "kind_".
std::string schema_lines() {
    std::string lines;
    std::vector<std::string_view> names;
    OrderedJson cases = OrderedJson::array();
    for (const NodeFamily& family : node_families()) {
        for (const NodeKind& kind : family.kinds) {
            OrderedJson keys{{"node", true}, {"output", one_of_words(kind.outputs)}};
            for (const NodeKey& key : kind.keys) {
                keys[key.name] = rule_of(key);
                if (key.form == NodeKey::Form::file) keys["frames"] = {{"type", "string"}};
            }
            const OrderedJson rule{{"if", {{"properties", {{"node", {{"const", kind.name}}}}}}},
                                   {"then",
                                    {{"description", kind.summary},
                                     {"additionalProperties", false},
                                     {"patternProperties", {{"[A-Z-]|^(comment|\\$schema)$", true}}},
                                     {"properties", keys}}}};
            lines += fmt::format("    \"kind_{}\": {},\n", kind.name, rule.dump());
            names.push_back(kind.name);
            cases.push_back(defined(fmt::format("kind_{}", kind.name)));
        }
    }
    const OrderedJson any_kind{
        {"required", {"node"}}, {"properties", {{"node", one_of_words(names)}}}, {"allOf", cases}};
    return fmt::format("    \"kind_any\": {},\n", any_kind.dump()) + lines;
}

void expect_file(const std::filesystem::path& file, const std::string& text) {
    if (std::getenv("SMEAR_UPDATE_DOCS") != nullptr) write_file(file, text);
    EXPECT_TRUE(read_file(file) == text) << file << " is out of date; run this test with SMEAR_UPDATE_DOCS=1";
}

TEST(NodeReference, IsWhatTheTableOfNodesGives) {
    expect_file(SMEAR_SOURCE_DIR "/docs/nodes.md", node_reference());
    const std::string schema = read_file(SMEAR_SOURCE_DIR "/docs/scene.schema.json");
    const std::size_t start = schema.find("    \"kind_"), end = schema.find('\n', schema.rfind("    \"kind_")) + 1;
    expect_file(SMEAR_SOURCE_DIR "/docs/scene.schema.json",
                schema.substr(0, start) + schema_lines() + schema.substr(end));
}

}  // namespace
}  // namespace smear
