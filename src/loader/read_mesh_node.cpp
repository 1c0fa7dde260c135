#include "loader/read_mesh_node.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "loader/read_keys.hpp"
#include "scene/mesh_sequence.hpp"

namespace smear {

namespace {

/// The keys of a stage's changing shape, whose arrays its reader writes when a frame needs them.
std::vector<ArrayKey> read_poses(const JsonCursor& model, const std::shared_ptr<UsdReader>& reader,
                                 const CheckShapes& check) {
    std::vector<ArrayKey> keys;
    const int shape = model.at("shape").integer(0, std::numeric_limits<int>::max());
    for (const JsonCursor& pose : model.at("poses").items()) {
        keys.push_back({pose.at("time").number(), nullptr, 0, pose.at("holds").boolean(), [=, key = keys.size()] {
                            std::shared_ptr<const ArraySet> arrays = reader->pose(shape, key);
                            check(*arrays, 0);
                            return arrays;
                        }});
    }
    return keys;
}

}  // namespace

std::vector<ArrayKey> read_array_keys(const JsonCursor& node, const ReadContext& reading, const CheckShapes& check) {
    if (reading.usd && !node.has("file")) return read_poses(node.at("model"), reading.usd, check);
    const std::optional<JsonCursor> keyframes = node.find("keyframes");
    const ArraySet shared = node.has("file") || !keyframes ? reading.assets.arrays(node.at("file")) : ArraySet{};
    const auto keys_of = [&](const JsonCursor& file, ArraySet arrays, double time) {
        return file.blaming([&] {
            return array_keys_of(std::make_shared<const ArraySet>(std::move(arrays)), time, reading.timeline, check);
        });
    };
    if (!keyframes) return keys_of(node.at("file"), shared, 0);
    std::vector<ArrayKey> keys;
    for (const JsonCursor& key : keyframes->items()) {
        key.allow_keys({"time", "frame", "file", "curve"});
        ArraySet arrays = shared;
        arrays.add(reading.assets.arrays(key.at("file")));
        if (arrays.find("times") != nullptr || arrays.find("frames") != nullptr)
            key.at("file").fail("a key's arrays are of one time, and must not have times or frames");
        const double time = read_key_time(key, reading.timeline);
        keys.push_back(keys_of(key.at("file"), std::move(arrays), time).front());
        keys.back().holds = key.choice("curve", false, {{"linear", false}, {"hold", true}});
        // The digest of motions, by which frames are resumed, has nothing of these keys.
        reading.assets.hash_structure(std::to_string(std::bit_cast<std::uint64_t>(time)) +
                                      (keys.back().holds ? "h" : ""));
    }
    if (keys.empty()) keyframes->fail("needs at least one key; add one, or remove the list");
    std::ranges::stable_sort(keys, {}, &ArrayKey::time);
    return keys;
}

std::shared_ptr<const Subdivision> read_subdivision(const JsonCursor& node, bool welds) {
    const std::optional<JsonCursor> json = node.find("subdivision");
    if (!json) return nullptr;
    Subdivision own{.welds = welds, .place = json->location()};
    if (node.has("name")) own.place += fmt::format(R"( of "{}")", node.at("name").string());
    if (json->is_number()) {
        own.level = json->integer(0, most_subdivision_level);
    } else {
        json->allow_keys({"level", "edge_pixels", "edge_length", "scheme", "boundary", "crease_angle"});
        if (json->has("edge_pixels") && json->has("edge_length"))
            json->at("edge_length").fail("edge_pixels and edge_length exclude each other; keep one of the two");
        own.edge_pixels = json->number("edge_pixels", 0, NumberRange::positive());
        own.edge_length = json->number("edge_length", 0, NumberRange::positive());
        own.level = json->integer("level", own.edge_pixels + own.edge_length > 0 ? 12 : 2, 0, most_subdivision_level);
        own.is_linear = json->choice("scheme", false, {{"catmull-clark", false}, {"linear", true}});
        own.keeps_corners = json->choice("boundary", true, {{"corners", true}, {"smooth", false}});
        own.crease_angle = json->number("crease_angle", 180, {0, 180});
    }
    return own.level > 0 ? std::make_shared<const Subdivision>(std::move(own)) : nullptr;
}

void read_mesh_node(const JsonCursor& node, std::size_t materials, const ReadContext& reading, Object& object) {
    if (const std::optional<JsonCursor> name = node.find("mesh")) {
        for (const std::string_view key : {"file", "keyframes", "smooth"}) {
            if (node.has(key)) node.at(key).fail("is for arrays in files, and not for a mesh that a program gives");
        }
        const ArrayMesh::Shape& given = reading.assets.given_mesh(*name);
        object.shape = given.mesh;
        object.deformation = given.deformation;
        return;
    }
    std::vector<ArrayKey> keys = read_array_keys(node, reading, check_mesh_shapes);
    const MeshReading how{node.boolean("smooth", false), materials};
    if (keys.size() == 1) {
        object.shape = node.blaming([&] { return reading.assets.still_mesh(keys.front(), how); });
        return;
    }
    const std::shared_ptr<const MeshSequence> sequence = mesh_sequence_of(std::move(keys), how);
    object.shape = node.blaming([&] { return sequence->mesh(0); });
    object.deformation = std::make_shared<const Deformation>(Deformation{.sequence = sequence});
}

}  // namespace smear
