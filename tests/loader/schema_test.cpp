// The loader lists what it expects when it meets a word that is like none of them. The schema must list the same.

#include <nlohmann/json.hpp>
#include <set>

#include "base/text.hpp"
#include "support/messages.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

using Json = nlohmann::json;
using Words = std::set<std::string>;

/// Has every kind of object, and every key whose value is one of a list.
const Json full_scene = Json::parse(R"({"dialect": "smear", "animation": {"end": 1, "shutter_position": "end"},
    "camera": {"look_from": [0, 0, 1], "look_at": [0, 0, 0], "keyframes": [{"time": 0}], "loop": "clamp", "follow": {"look_at": {"target": "t"}}},
    "render": {"image": {}, "filter": "box", "tonemap": "none", "integrator": "normals", "passes": ["depth"]},
    "environment": {"sun": {"direction": [0, 1, 0], "irradiance": 1}}, "skybox": {"size": 1, "faces": {}},
    "materials": {"a": {"type": "lambertian"}, "b": {"type": "metal"}, "c": {"type": "dielectric"}, "d": {"type": "principled"}},
    "graph": [{"name": "t", "type": "group", "transform": {"rotation_path": "auto", "bounce": {}, "keyframes": [{"time": 0, "curve": {"bezier": [0, 0, 1, 1]}}, {"time": 1, "curve": "hold"}]}},
        {"type": "sphere", "transform": {"gate": {"toggles": [], "open": {}}, "aim": {"target": "t"}, "follow": {"target": "t", "spring": {"preset": "fast"}}}},
        {"type": "quad", "vertices": [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], "transform": {"keyframes": [{"time": 0}], "spring": {"velocity": {}}}},
        {"type": "obj", "file": ")" SMEAR_SOURCE_DIR R"(/assets/box.obj"}]})");

class SchemaWalk {
public:
    void visit(const Json::json_pointer& place, const Json& rule) {
        const Json& value = full_scene[place];
        if (rule.contains("$ref"))
            return visit(place, schema[Json::json_pointer(rule["$ref"].get<std::string>().substr(1))]);
        for (const Json& choice : rule.value("anyOf", Json::array())) visit(place, choice);
        if (value.is_string() && rule.contains("enum")) compare(place, "zzzzzzzz", rule["enum"].get<Words>());
        for (std::size_t i = 0; value.is_array() && rule.contains("items") && i < value.size(); ++i)
            visit(place / i, rule["items"]);
        if (!value.is_object() || rule.value("type", "") != "object") return;
        const Json properties = rule.value("properties", Json::object());
        if (properties.contains("type") && properties["type"]["const"] != value["type"]) return;
        Words keys;
        for (const auto& property : properties.items()) keys.insert(property.key());
        keys.erase("comment");
        keys.erase("$schema");
        if (!keys.empty()) compare(place / "zzzzzzzz", 1, keys);
        for (const auto& member : value.items())
            visit(place / member.key(), keys.empty() ? rule["additionalProperties"] : properties.at(member.key()));
    }

    const Json schema = Json::parse(read_file(SMEAR_SOURCE_DIR "/docs/scene.schema.json"));
    int comparisons = 0;

private:
    void compare(const Json::json_pointer& place, const Json& odd_value, const Words& listed) {
        Json scene = full_scene;
        scene[place] = odd_value;
        const std::string message = error_from([&] { load_scene_text(scene.dump()); });
        const std::vector<std::string_view> pieces = split(split(message, "expected one of").back(), "\"");
        Words expected;
        for (std::size_t i = 1; i < pieces.size(); i += 2) expected.emplace(pieces[i]);
        EXPECT_EQ(listed, expected) << message;
        ++comparisons;
    }
};

TEST(Schema, ListsTheKeysAndValuesThatTheLoaderTakes) {
    SchemaWalk walk;
    walk.visit(Json::json_pointer(), walk.schema);
    EXPECT_GE(walk.comparisons, 40);
}

}  // namespace
}  // namespace smear
