#include "loader/read_usd_node.hpp"

#include <fmt/format.h>

#include "base/text.hpp"
#include "loader/read_properties.hpp"
#include "scene/fields.hpp"

namespace smear {
namespace {

/// The members of a stage's node that its reader needs, each of which is checked.
std::string request_of(const JsonCursor& node) {
    std::vector<std::string> members;
    const auto add = [&](std::string_view key, const auto& text_of) {
        if (const std::optional<JsonCursor> value = node.find(key))
            members.push_back(fmt::format(R"("{}": {})", key, text_of(*value)));
    };
    const auto quoted = [](const JsonCursor& text) { return json_quote(text.string()); };
    const auto object_of = [](const JsonCursor& object, const auto& text_of) {
        std::vector<std::string> parts;
        for (const JsonCursor& member : object.members())
            parts.push_back(json_quote(member.key()) + ":" + text_of(member));
        return fmt::format("{{{}}}", fmt::join(parts, ","));
    };
    add("prim", quoted);
    add("speed", [](const JsonCursor& value) { return value.number(NumberRange::positive()); });
    add("light_scale", [](const JsonCursor& value) { return value.number(NumberRange::not_negative()); });
    add("auto_fit", [](const JsonCursor& value) { return value.boolean(); });
    add("variants", [&](const JsonCursor& prims) {
        return object_of(prims, [&](const JsonCursor& sets) { return object_of(sets, quoted); });
    });
    add("purposes", [](const JsonCursor& list) {
        static constexpr auto known = std::to_array<std::string_view>({"default", "render", "proxy", "guide"});
        std::vector<std::string> names;
        for (const JsonCursor& name : list.items()) names.push_back(json_quote(known[name.choice_index(known)]));
        return fmt::format("[{}]", fmt::join(names, ","));
    });
    return fmt::format("{{{}}}", fmt::join(members, ","));
}

const Assets::Converted& convert(const JsonCursor& name, const std::string& request, Assets& assets) {
    const std::filesystem::path file = name.path();
    return *name.blaming([&] { return &assets.converted_at(file, request); });
}

/// From three rows of four numbers.
Affine read_affine(const JsonCursor& json) {
    const std::vector<JsonCursor> numbers = json.items(12, "numbers");
    const auto column = [&](std::size_t k) {
        return Vec3d{numbers[k].number(), numbers[4 + k].number(), numbers[8 + k].number()};
    };
    return {{column(0), column(1), column(2)}, column(3)};
}

/// One matrix, or one for each of `times`.
void read_matrices(const JsonCursor& model, Pattern& pattern) {
    Instancer keys{.count = 1, .times = {0}};
    for (const JsonCursor& matrix : model.at("matrices").items()) keys.matrices.push_back(read_affine(matrix));
    if (const std::optional<JsonCursor> times = model.find("times")) {
        keys.times.clear();
        for (const JsonCursor& time : times->items(keys.matrices.size(), "times")) keys.times.push_back(time.number());
    }
    pattern.leading = keys.nodes_of(0);
    NodeSetup& own = pattern.leading.back();
    own.name = std::move(pattern.node.name);
    own.present = pattern.node.present;
    pattern.node = std::move(own);
    pattern.leading.pop_back();
}

std::uint32_t read_number_of(const JsonCursor& json) {
    return static_cast<std::uint32_t>(json.integer(0, std::numeric_limits<int>::max()));
}

void read_skin(const JsonCursor& skin, const ReadContext& reading, Object& object) {
    const ArraySet arrays = reading.assets.arrays(skin.at("file"));
    Mesh mesh = *std::get<MeshPointer>(object.shape);
    Deformation deformation;
    for (const JsonCursor& joint : skin.at("joints").items())
        deformation.joints.push_back({read_number_of(joint.at("node")), read_affine(joint.at("matrix"))});
    if (!deformation.joints.empty()) {
        const std::vector<float> weights = arrays.at("joint_weights").read<float>();
        for (const std::uint32_t joint : arrays.at("joint_indices").read<std::uint32_t>())
            mesh.influences.push_back({joint, weights.at(mesh.influences.size())});
    }
    for (const JsonCursor& weight : skin.at("weights").items()) {
        const std::vector<float> offsets = arrays.at("offsets").read<float>(mesh.morphs.size());
        std::vector<Vec3f>& positions = mesh.morphs.emplace_back().positions;
        for (std::size_t i = 0; i + 2 < offsets.size(); i += 3)
            positions.push_back({offsets[i], offsets[i + 1], offsets[i + 2]});
        deformation.weights.push_back(read_property(weight, number_field("weight", {}), reading));
    }
    object.shape = std::make_shared<const Mesh>(std::move(mesh));
    object.deformation = std::make_shared<const Deformation>(std::move(deformation));
}

NodeCamera read_node_camera(const JsonCursor& json, const ReadContext& reading) {
    const bool orthographic = json.at("orthographic").boolean();
    return {.orthographic = orthographic,
            .extent = read_property(json.at("extent"), orthographic ? ortho_height_field : vfov_field, reading),
            .aspect = json.at("aspect").number(),
            .clip_start = read_property(json.at("clip_start"), number_field("clip_start", {}), reading),
            .is_preferred = json.at("is_preferred").boolean()};
}

}  // namespace

const Assets::Converted& convert_stage(const JsonCursor& node, Assets& assets) {
    return convert(node.at("file"), request_of(node), assets);
}

JsonCursor convert_materialx(const JsonCursor& material, Assets& assets) {
    material.allow_keys({"type", "file", "name"});
    const std::string name = json_quote(material.has("name") ? material.at("name").string() : "");
    return convert(material.at("file"), fmt::format(R"({{"materialx": {}}})", name), assets)
        .scene->root()
        .at("material");
}

StageShot read_stage_shot(const JsonCursor& shot) {
    return {.start = shot.at("start").number(),
            .seconds = shot.at("seconds").number(),
            .fps = shot.at("fps").number(),
            .width = static_cast<int>(shot.number("width", 0)),
            .height = static_cast<int>(shot.number("height", 0)),
            .shutter = std::string(shot.at("shutter").string()),
            .lens = std::string(shot.at("lens").string()),
            .camera = std::string(shot.has("camera") ? shot.at("camera").string() : ""),
            .aspect = shot.number("aspect", 0),
            .has_lights = shot.at("has_lights").boolean(),
            .has_dome = shot.at("has_dome").boolean()};
}

void read_model_keys(const JsonCursor& model, const ReadContext& reading, Pattern& pattern) {
    if (model.has("matrices")) read_matrices(model, pattern);
    if (const std::optional<JsonCursor> joint = model.find("joint")) pattern.joint = read_number_of(*joint);
    pattern.binds_skins = model.has("binds_skins");
    if (const std::optional<JsonCursor> skin = model.find("skin"))
        read_skin(*skin, reading, std::get<Object>(pattern.holds));
    if (const std::optional<JsonCursor> camera = model.find("camera"))
        pattern.camera = read_node_camera(*camera, reading);
}

}  // namespace smear
