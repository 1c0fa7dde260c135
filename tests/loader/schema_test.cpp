// The loader lists what it expects when it meets a word that is like none of them. The schema must list the same.

#include <nlohmann/json.hpp>
#include <regex>
#include <set>

#include "base/process.hpp"
#include "base/text.hpp"
#include "support/messages.hpp"
#include "support/scene_text.hpp"

namespace smear {
namespace {

using Json = nlohmann::json;
using Words = std::set<std::string>;

/// Has every kind of object, and every key whose value is one of a list.
const Json full_scene = Json::parse(R"({"dialect": "smear", "animation": {"end": 1, "shutter_position": "end"},
    "camera": {"look_from": [0, 0, 1], "look_at": [0, 0, 0], "keyframes": [{"time": 0}], "loop": "clamp", "panorama": {"type": "equisolid"}, "follow": {"look_at": {"target": "t"}}},
    "render": {"image": {}, "filter": "box", "tonemap": "none", "background": "#ffffff", "dither": true, "clamp_by": "mean", "caustics": {}, "max_depths": {}, "fast_gi": {}, "mist": {}, "integrator": "normals", "passes": ["depth"]},
    "environment": {"up": "z", "sun": {"direction": [0, 1, 0], "irradiance": 1}}, "skybox": {"size": 1, "faces": {}},
    "materials": {"a": {"type": "lambertian"}, "b": {"type": "metal"}, "c": {"type": "dielectric"}, "d": {"type": "principled", "model": "blender", "glass_tint": "all",
        "distribution": "ggx", "sheen_model": "velvet", "subsurface_method": "skin"}, "e": {"type": "shadow_catcher"}, "g": {"type": "toon"}, "h": {"type": "holdout"},
        "i": {"type": "hair", "hair_model": "chiang", "displacement_method": "bump", "aovs": {"x": 1}}},
    "media": {"f": {"type": "homogeneous"}}, "atmosphere": "f",
    "graph": [{"name": "t", "type": "group", "transform": {"rotation_path": "auto", "bounce": {}, "keyframes": [{"time": 0, "curve": {"bezier": [0, 0, 1, 1]}}, {"time": 1, "curve": "hold"}]}},
        {"type": "sphere", "transform": {"gate": {"toggles": [], "open": {}}, "aim": {"target": "t"}, "follow": {"target": "t", "spring": {"preset": "fast"}}}},
        {"type": "quad", "vertices": [[0, 0, 0], [1, 0, 0], [1, 1, 0], [0, 1, 0]], "transform": {"keyframes": [{"time": 0}], "spring": {"velocity": {}}}},
        {"type": "box", "repeat": {"count": 2}, "present": {"keyframes": [{"time": 0, "value": true}], "loop": "clamp"}},
        {"type": "cylinder", "transform": {"quaternion": {"keyframes": [{"time": 0, "value": [0, 0, 0, 1]}], "rotation_path": "auto"}}},
        {"type": "point", "intensity": {"keyframes": [{"time": 0, "value": "#ff8800"}], "spring": {"velocity": 1}}},
        {"type": "spot", "rim": "square", "radius": {"gate": {"toggles": [], "closed": 0, "open": 1}}}, {"type": "area", "size": [1, 2], "shape": "ellipse"},
        {"type": "curves", "points": [[0, 0, 0], [0, 1, 0, 1]], "basis": "linear", "shape": "ribbon"}, {"type": "points", "points": [[0, 0, 0]]},
        {"type": "text", "text": "i", "align": "left"}, {"type": "box", "subdivision": {"level": 1, "scheme": "linear", "boundary": "smooth"}},
        {"type": "sun", "visible_to": ["glossy"]}, {"type": "box", "lights": {"only": ["t"]}},
        {"type": "gltf", "loop": "repeat", "animation": [0], "file": ")" SMEAR_SOURCE_DIR R"(/assets/character.glb"},
        {"type": "mesh", "file": ")" SMEAR_SOURCE_DIR R"(/assets/flag.npz"},
        {"type": "instances", "of": [{"type": "box"}, {"type": "box"}], "file": ")" SMEAR_SOURCE_DIR
                                    R"(/assets/ring.npz"},
        {"type": "obj", "file": ")" SMEAR_SOURCE_DIR R"(/assets/box.obj"}]})");

class SchemaWalk {
public:
    void visit(const Json::json_pointer& place, const Json& rule) {
        const Json& value = full_scene[place];
        if (rule.contains("$ref")) return visit(place, resolved(rule));
        for (const Json& choice : rule.value("anyOf", Json::array())) visit(place, choice);
        if (value.is_string() && rule.contains("enum")) compare(place, "zzzzzzzz", rule["enum"].get<Words>());
        for (std::size_t i = 0; value.is_array() && rule.contains("items") && i < value.size(); ++i)
            visit(place / i, rule["items"]);
        if (!value.is_object() || rule.value("type", "") != "object") return;
        const Json properties = rule.value("properties", Json::object());
        Words keys;
        for (const auto& property : properties.items()) {
            // A key that only some types take has their names in a pattern.
            const Json needs =
                resolved(rule.value(Json::json_pointer("/dependencies/" + property.key()), Json::object()));
            if (std::regex_search(value.value("type", ""),
                                  std::regex(needs.value(Json::json_pointer("/properties/type/pattern"), ""))))
                keys.insert(property.key());
        }
        if (!keys.empty()) compare(place / "zzzzzzzz", 1, keys);
        for (const auto& member : value.items())
            visit(place / member.key(), keys.empty() ? rule["additionalProperties"] : properties.at(member.key()));
    }

    const Json schema = Json::parse(read_file(SMEAR_SOURCE_DIR "/docs/scene.schema.json"));
    int comparisons = 0;

private:
    [[nodiscard]] Json resolved(const Json& rule) const {
        return rule.contains("$ref") ? schema[Json::json_pointer(rule["$ref"].get<std::string>().substr(1))] : rule;
    }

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
    walk.visit(Json::json_pointer(), walk.schema["definitions"]["scene"]);
    EXPECT_GE(walk.comparisons, 40);
}

class SchemaValidator : public testing::Test {
protected:
    void SetUp() override {
        if (!std::filesystem::exists(python) || run_process({python, "-c", "import jsonschema"}).status != 0)
            GTEST_SKIP() << "python3-jsonschema is not installed";
    }

    void expect_verdicts(const std::vector<std::string>& documents, std::string_view verdict) const {
        const std::string script = R"(
import json, sys, jsonschema
schema = json.load(open(sys.argv[1]))
jsonschema.Draft7Validator.check_schema(schema)
for document in json.load(sys.stdin):
    print("valid" if jsonschema.Draft7Validator(schema).is_valid(document) else "invalid")
)";
        Json list = Json::array();
        for (const std::string& text : documents) list.push_back(Json::parse(text, nullptr, true, true));
        const ProcessResult result =
            run_process({python, "-c", script, SMEAR_SOURCE_DIR "/docs/scene.schema.json"}, list.dump());
        const std::vector<std::string_view> lines = split(trim(result.out), "\n");
        ASSERT_EQ(lines.size(), documents.size()) << result.err;
        for (std::size_t i = 0; i < lines.size(); ++i) EXPECT_EQ(lines[i], verdict) << documents[i];
    }

    /// The one that Debian's packages are for.
    const std::string python = "/usr/bin/python3";
};

TEST_F(SchemaValidator, AcceptsEverySceneAndLayerOfTheProject) {
    std::vector<std::string> documents{full_scene.dump()};
    std::vector<std::filesystem::path> files{SMEAR_SOURCE_DIR "/README.md"};
    for (const char* folder : {SMEAR_SOURCE_DIR "/scenes", SMEAR_SOURCE_DIR "/docs"}) {
        for (const auto& entry : std::filesystem::recursive_directory_iterator(folder)) files.push_back(entry.path());
    }
    for (const std::filesystem::path& file : files) {
        if (file.extension() == ".json" && file.filename() != "scene.schema.json") documents.push_back(read_file(file));
        const std::string page = file.extension() == ".md" ? read_file(file) : "";
        for (const std::string_view block : split(page, "```")) {
            if (block.starts_with("json\n")) documents.emplace_back(block.substr(5));
        }
    }
    EXPECT_GE(documents.size(), 18U);
    expect_verdicts(documents, "valid");
}

/// A copy of `full_scene` for each fixed key and word in it that `respell` changes.
std::vector<std::string> respelled_scenes(char (*respell)(char)) {
    std::vector<std::string> scenes;
    const std::string text = full_scene.dump();
    const std::regex word(R"("[a-z_-]{3,}")");
    for (std::sregex_iterator match(text.begin(), text.end(), word); match != std::sregex_iterator(); ++match) {
        std::string scene = text;
        const auto start = scene.begin() + match->position();
        std::transform(start, start + match->length(), start, respell);
        if (scene != text) scenes.push_back(scene);
    }
    return scenes;
}

TEST_F(SchemaValidator, AcceptsEveryDocumentedSpelling) {
    std::vector<std::string> scenes = respelled_scenes([](char c) { return c == 'e' ? 'E' : c == '_' ? '-' : c; });
    scenes.insert(scenes.end(),
                  {scene_with(R"("render": {"filter": "blackman_harris", "integrator": "path-trace", "seed": 4.0})"),
                   scene_with(R"("materials": {"Comment": "x", "M": {"albedo": 0.5, "opacity": 1, "comment": []}})"),
                   scene_with(R"("$schema": "x", "media": {}, "graph": [{"type": "Sphere", "radius": 2}])"),
                   scene_of_transform(R"({"scale": 2, "loop": "ping_pong", "keyframes": [{"Frame": 0}]})")});
    for (const std::string& scene : scenes) EXPECT_NO_THROW(load_scene_text(scene)) << scene;
    expect_verdicts(scenes, "valid");
}

TEST_F(SchemaValidator, RejectsWhatTheLoaderDoes) {
    const std::vector<std::string> scenes{
        scene_of_transform(R"({"keyframes": [{"scale": 2}]})"),
        scene_of_transform(R"({"keyframes": [{"Scale": 2}]})"),
        scene_of_transform(R"({"keyframes": [{"time": 0, "frame": 0}]})"),
        scene_of_transform(R"({"rotat": [0, 0, 0]})"),
        scene_of_transform(R"({"aim": {}})"),
        R"({"camera": {"look_from": [0, 0, 1], "look_at": [0, 0, 0], "keyframes": [{"vfov": 20}]}})",
        R"({"environment": {"color": 1}})",
        scene_with(R"("animated": false)"),
        scene_with(R"("environment": {"color": "#fff"})"),
        scene_with(R"("environment": {"color": {}})"),
        scene_with(R"("graph": [{"type": "area", "size": [1, 1, 1]}])"),
        scene_with(R"("graph": [{"type": "sphere", "radius": 0}])"),
        scene_of_transform(R"({"quaternion": [0, 0, 1]})"),
        scene_with(R"("media": {"fog": {"type": "homogeneous", "grid": "density"}})"),
        scene_with(R"("media": {"fog": {"g": 1}})"),
        scene_with(R"("render": {"filter": "boxy"})"),
        scene_with(R"("render": {"background": "white"})"),
        scene_with(R"("render": {"background": -1})"),
        scene_with(R"("render": {"background": {"keyframes": [{"time": 0, "value": 1}]}})"),
        scene_with(R"("render": {"dither": 1})"),
        scene_with(R"("materials": {"M": {"roughness": 1}})"),
        scene_with(R"("materials": {"m": {"type": "metal", "ior": 2}})"),
        scene_with(R"("materials": {"m": {"albedo": {"node": "noise", "distance": "manhattan"}}})"),
        scene_with(R"("materials": {"m": {"albedo": {"node": "math", "a": {"node": "none"}}}})"),
        scene_with(R"("materials": {"m": {"type": "add", "albedo": 1, "materials": [{}]}})"),
        scene_with(R"("graph": [{"radius": 1}])"),
        scene_with(R"("graph": [{"type": "curves", "points": [[0, 0, 0], [0, 1, 0]], "shape": "ellipse"}])"),
        scene_with(R"("graph": [{"type": "sphere", "subdivision": 2}])"),
        scene_with(R"("graph": [{"type": "text"}])"),
        scene_with(R"("graph": [{"type": "quad"}])")};
    for (const std::string& scene : scenes) EXPECT_THROW(load_scene_text(scene), InputError) << scene;
    expect_verdicts(scenes, "invalid");
}

}  // namespace
}  // namespace smear
