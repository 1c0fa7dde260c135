#include "gltf/read_structure.hpp"

#include <limits>

#include "base/text.hpp"

namespace smear::gltf {
namespace {

int natural_in(const JsonCursor& value) { return value.integer(0, std::numeric_limits<int>::max()); }

int component_type_in(const JsonCursor& object) {
    const JsonCursor type = object.at("componentType");
    component_bytes(type);
    return natural_in(type);
}

std::size_t byte_offset_in(const JsonCursor& object) {
    return object.has("byteOffset") ? size_in(object.at("byteOffset")) : 0;
}

std::string name_in(const JsonCursor& object) {
    return object.has("name") ? std::string(object.at("name").string()) : std::string();
}

/// The one of `words` that it is, in any letter case.
std::string word_in(const JsonCursor& value, const std::vector<std::string_view>& words) {
    return std::string(words[value.choice_index(words)]);
}

/// Empty if the key is missing. If it is not, there must be `count` of them, unless that is 0.
std::vector<double> numbers_in(const JsonCursor& object, std::string_view key, std::size_t count = 0) {
    std::vector<double> numbers;
    if (const std::optional<JsonCursor> list = object.find(key)) {
        for (const JsonCursor& item : count > 0 ? list->items(count, "numbers") : list->items())
            numbers.push_back(item.number());
    }
    return numbers;
}

class StructureReader {
public:
    explicit StructureReader(Document& document) : document_(document) {}

    tinygltf::Model read() {
        tinygltf::Model model;
        model.bufferViews = each(document_.list("bufferViews"), &StructureReader::buffer_view);
        model.accessors = each(document_.list("accessors"), &StructureReader::accessor);
        model.meshes = each(document_.list("meshes"), &StructureReader::mesh);
        model.skins = each(document_.list("skins"), &StructureReader::skin);
        for (const JsonCursor& json : document_.list("cameras")) model.cameras.push_back(camera(json));
        model.nodes = each(document_.list("nodes"), &StructureReader::node);
        for (const JsonCursor& json : document_.list("scenes"))
            model.scenes.emplace_back().nodes = node_indices(items_of(json, "nodes"));
        model.defaultScene = optional_index(document_.root(), "scene", "scenes");
        model.animations = each(document_.list("animations"), &StructureReader::animation);
        return model;
    }

private:
    template <class Item>
    std::vector<Item> each(const std::vector<JsonCursor>& list, Item (StructureReader::*read_one)(const JsonCursor&)) {
        std::vector<Item> items;
        items.reserve(list.size());
        for (const JsonCursor& json : list) items.push_back((this->*read_one)(json));
        return items;
    }

    int index(const JsonCursor& value, std::string_view list) { return static_cast<int>(document_.index(value, list)); }

    int optional_index(const JsonCursor& object, std::string_view key, std::string_view list) {
        const std::optional<JsonCursor> value = object.find(key);
        return value ? index(*value, list) : -1;
    }

    std::vector<int> node_indices(const std::vector<JsonCursor>& list) {
        std::vector<int> nodes;
        nodes.reserve(list.size());
        for (const JsonCursor& item : list) nodes.push_back(index(item, "nodes"));
        return nodes;
    }

    tinygltf::BufferView buffer_view(const JsonCursor& json) {
        tinygltf::BufferView view;
        view.buffer = index(json.at("buffer"), "buffers");
        view.byteOffset = byte_offset_in(json);
        view.byteLength = size_in(json.at("byteLength"));
        if (const std::optional<JsonCursor> stride = json.find("byteStride")) {
            view.byteStride = stride->integer(0, 252);
            if (view.byteStride % 4 != 0) stride->fail_expecting("a multiple of 4");
        }
        return view;
    }

    tinygltf::Accessor accessor(const JsonCursor& json) {
        tinygltf::Accessor made;
        made.bufferView = optional_index(json, "bufferView", "bufferViews");
        made.byteOffset = byte_offset_in(json);
        made.componentType = component_type_in(json);
        made.normalized = json.boolean("normalized", false);
        made.count = size_in(json.at("count"));
        made.type = json.at("type").choice<int>({{"SCALAR", TINYGLTF_TYPE_SCALAR},
                                                 {"VEC2", TINYGLTF_TYPE_VEC2},
                                                 {"VEC3", TINYGLTF_TYPE_VEC3},
                                                 {"VEC4", TINYGLTF_TYPE_VEC4},
                                                 {"MAT2", TINYGLTF_TYPE_MAT2},
                                                 {"MAT3", TINYGLTF_TYPE_MAT3},
                                                 {"MAT4", TINYGLTF_TYPE_MAT4}});
        made.sparse = {};
        const std::optional<JsonCursor> sparse = json.find("sparse");
        if (!sparse) return made;
        const auto locate = [&](const JsonCursor& part, auto& to) {
            to.bufferView = index(part.at("bufferView"), "bufferViews");
            to.byteOffset = part.has("byteOffset") ? natural_in(part.at("byteOffset")) : 0;
        };
        made.sparse.isSparse = true;
        made.sparse.count = natural_in(sparse->at("count"));
        locate(sparse->at("indices"), made.sparse.indices);
        made.sparse.indices.componentType = component_type_in(sparse->at("indices"));
        locate(sparse->at("values"), made.sparse.values);
        return made;
    }

    std::map<std::string, int> attributes(const JsonCursor& json) {
        std::map<std::string, int> accessors;
        for (const JsonCursor& member : json.members()) {
            // A primitive may be able to do without any other.
            if (same_word(member.key(), "POSITION") || is_index(member, document_.list("accessors").size()))
                accessors[std::string(member.key())] = index(member, "accessors");
        }
        return accessors;
    }

    tinygltf::Primitive primitive(const JsonCursor& json) {
        tinygltf::Primitive made;
        made.attributes = attributes(json.at("attributes"));
        made.indices = optional_index(json, "indices", "accessors");
        made.material = optional_index(json, "material", "materials");
        made.mode = json.has("mode") ? natural_in(json.at("mode")) : TINYGLTF_MODE_TRIANGLES;
        made.targets = each(items_of(json, "targets"), &StructureReader::attributes);
        return made;
    }

    tinygltf::Mesh mesh(const JsonCursor& json) {
        tinygltf::Mesh made;
        made.primitives = each(json.at("primitives").items(), &StructureReader::primitive);
        made.weights = numbers_in(json, "weights");
        return made;
    }

    tinygltf::Skin skin(const JsonCursor& json) {
        tinygltf::Skin made;
        made.joints = node_indices(json.at("joints").items());
        made.inverseBindMatrices = optional_index(json, "inverseBindMatrices", "accessors");
        return made;
    }

    static tinygltf::Camera camera(const JsonCursor& json) {
        tinygltf::Camera made;
        made.type = word_in(json.at("type"), {"perspective", "orthographic"});
        if (const std::optional<JsonCursor> lens = json.find("perspective")) {
            made.perspective.yfov = lens->at("yfov").number();
            made.perspective.aspectRatio = lens->number("aspectRatio", 0);
            made.perspective.znear = lens->number("znear", 0);
        }
        if (const std::optional<JsonCursor> lens = json.find("orthographic")) {
            made.orthographic.ymag = lens->at("ymag").number();
            made.orthographic.xmag = lens->number("xmag", 0);
            made.orthographic.znear = lens->number("znear", 0);
            made.orthographic.zfar = lens->number("zfar", 1);
        }
        (void)json.at(json.at("type").string());
        return made;
    }

    tinygltf::Node node(const JsonCursor& json) {
        tinygltf::Node made;
        made.name = name_in(json);
        made.children = node_indices(items_of(json, "children"));
        made.mesh = optional_index(json, "mesh", "meshes");
        made.skin = optional_index(json, "skin", "skins");
        made.camera = optional_index(json, "camera", "cameras");
        made.matrix = numbers_in(json, "matrix", 16);
        made.translation = numbers_in(json, "translation", 3);
        made.rotation = numbers_in(json, "rotation", 4);
        made.scale = numbers_in(json, "scale", 3);
        if (!made.matrix.empty()) made.translation = made.rotation = made.scale = {};
        made.weights = numbers_in(json, "weights");
        return made;
    }

    tinygltf::AnimationChannel channel(const JsonCursor& json) {
        tinygltf::AnimationChannel made;
        made.sampler = natural_in(json.at("sampler"));
        made.target_node = optional_index(json.at("target"), "node", "nodes");
        made.target_path = json.at("target").at("path").string();
        return made;
    }

    tinygltf::AnimationSampler sampler(const JsonCursor& json) {
        tinygltf::AnimationSampler made;
        made.input = index(json.at("input"), "accessors");
        made.output = index(json.at("output"), "accessors");
        if (const std::optional<JsonCursor> kind = json.find("interpolation"))
            made.interpolation = word_in(*kind, {"LINEAR", "STEP", "CUBICSPLINE"});
        return made;
    }

    tinygltf::Animation animation(const JsonCursor& json) {
        tinygltf::Animation made;
        made.name = name_in(json);
        made.channels = each(json.at("channels").items(), &StructureReader::channel);
        made.samplers = each(json.at("samplers").items(), &StructureReader::sampler);
        return made;
    }

    Document& document_;
};

}  // namespace

tinygltf::Model read_structure(Document& document) { return StructureReader(document).read(); }

}  // namespace smear::gltf
