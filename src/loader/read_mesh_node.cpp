#include "loader/read_mesh_node.hpp"

#include <algorithm>

#include "loader/read_keys.hpp"
#include "scene/mesh_sequence.hpp"

namespace smear {
namespace {

std::vector<MeshKey> read_mesh_keys(const JsonCursor& node, const ReadContext& reading) {
    const std::optional<JsonCursor> keyframes = node.find("keyframes");
    const ArraySet shared = node.has("file") || !keyframes ? reading.assets.arrays(node.at("file")) : ArraySet{};
    const auto keys_of = [&](const JsonCursor& file, ArraySet arrays, double time) {
        return file.blaming(
            [&] { return mesh_keys_of(std::make_shared<const ArraySet>(std::move(arrays)), time, reading.timeline); });
    };
    if (!keyframes) return keys_of(node.at("file"), shared, 0);
    std::vector<MeshKey> keys;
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
    std::ranges::stable_sort(keys, {}, &MeshKey::time);
    return keys;
}

}  // namespace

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
    std::vector<MeshKey> keys = read_mesh_keys(node, reading);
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
