#include "gltf/read_nodes.hpp"

#include <fmt/core.h>

#include "gltf/document.hpp"
#include "gltf/read_mesh.hpp"
#include "gltf/read_parts.hpp"

namespace smear::gltf {
namespace {

template <class T>
Quat rotation_of(Document& document, const T* xyzw, const JsonCursor& where) {
    const Vec3d v{xyzw[0], xyzw[1], xyzw[2]};
    const double w = xyzw[3], size = sqrt(dot(v, v) + w * w);
    // Below this length, squaring the components underflows, and it cannot be normalised.
    constexpr double least_size = 1e-100;
    if (size >= least_size) return {w / size, v / size};
    document.warn_once(where, "a rotation that is all zeros or not finite is left out");
    return {};
}

class NodeReader {
public:
    NodeReader(Document& document, Accessors& accessors, const GltfModel& model)
        : document_(document), accessors_(accessors), model_(model), node_count_(document.list("nodes").size()) {
        for (std::size_t i = 0; i < model.meshes.size(); ++i) {
            MeshNeeds& needs = needs_.emplace_back(MeshNeeds{morph_count(document, i)});
            if (!model.meshes[i].mesh) continue;
            for (const Influence& influence : model.meshes[i].mesh->influences)
                needs.joints = max<std::size_t>(needs.joints, influence.joint + 1);
        }
    }

    GltfNode read(std::size_t index) {
        const tinygltf::Node& parsed = document_.parsed().nodes[index];
        const JsonCursor json = document_.list("nodes")[index];
        GltfNode node{parsed.name, {parsed.children.begin(), parsed.children.end()}};
        read_pose(parsed, json, node);
        if (parsed.camera >= 0) node.camera = parsed.camera;
        if (const std::optional<JsonCursor> light = extension_of(json, "KHR_lights_punctual"))
            node.light = index_in(light->at("light"), model_.lights.size(), "lights");
        if (const std::optional<JsonCursor> shown = extension_of(json, "KHR_node_visibility"))
            node.is_visible = shown->boolean("visible", true);
        if (parsed.mesh < 0) return node;
        node.mesh = parsed.mesh;
        read_weights(parsed, json, node);
        if (parsed.skin >= 0) read_skin(json.at("skin"), parsed.skin, node);
        if (const std::optional<JsonCursor> instancing = extension_of(json, "EXT_mesh_gpu_instancing"))
            read_instances(instancing->at("attributes"), node);
        return node;
    }

private:
    struct MeshNeeds {
        std::size_t weights = 0;
        std::size_t joints = 0;
    };

    void read_pose(const tinygltf::Node& parsed, const JsonCursor& json, GltfNode& node) {
        if (!parsed.matrix.empty()) {
            if (json.has("translation") || json.has("rotation") || json.has("scale"))
                document_.warn_once(json, "a translation, rotation or scale beside a matrix is left out");
            const Affine matrix = affine_of(document_, parsed.matrix.data(), json);
            if (matrix != Affine{}) node.matrix = matrix;
        }
        if (const std::vector<double>& t = parsed.translation; !t.empty()) node.pose.translation = {t[0], t[1], t[2]};
        if (const std::vector<double>& s = parsed.scale; !s.empty()) node.pose.scale = {s[0], s[1], s[2]};
        if (!parsed.rotation.empty())
            node.pose.rotation = rotation_of(document_, parsed.rotation.data(), json.at("rotation"));
    }

    void read_weights(const tinygltf::Node& parsed, const JsonCursor& json, GltfNode& node) {
        const std::size_t count = needs_[node.mesh].weights;
        document_.memory.spend(count, sizeof(double), json);
        const bool has_own = !parsed.weights.empty();
        node.weights = has_own ? parsed.weights : document_.parsed().meshes[node.mesh].weights;
        if (!node.weights.empty() && node.weights.size() != count) {
            document_.warn_once((has_own ? json : document_.list("meshes")[node.mesh]).at("weights"),
                                "there is not one weight for each morph target; any that are missing are 0");
        }
        node.weights.resize(count);
    }

    void read_skin(const JsonCursor& json, std::uint32_t skin, GltfNode& node) {
        const std::size_t needed = needs_[node.mesh].joints, there = model_.skins[skin].joints.size();
        if (needed > there) {
            json.fail(fmt::format("mesh {} uses joint {}, but this skin has {}, counted from 0", node.mesh, needed - 1,
                                  there));
        }
        if (needed > 0) {
            node.skin = skin;
        } else if (model_.meshes[node.mesh].mesh) {
            document_.warn_once(json, "a skin on a mesh without joints and weights is left out");
        }
    }

    void read_instances(const JsonCursor& attributes, GltfNode& node) {
        std::vector<JsonCursor> uses;
        for (const JsonCursor& use : attributes.members()) {
            if (same_word(use.key(), "TRANSLATION") || same_word(use.key(), "ROTATION") ||
                same_word(use.key(), "SCALE")) {
                uses.push_back(use);
            } else {
                document_.warn_once(use, fmt::format("the attribute {:.80} is left out", use.key()));
            }
        }
        if (uses.empty()) return;
        const std::size_t count = accessors_.count(uses[0]);
        if (count == 0) uses[0].fail("its accessor has no elements");
        node_count_ += count;
        if (node_count_ > most_gltf_nodes)
            attributes.fail(fmt::format("{} nodes and instances are beyond the limit of 10^7", node_count_));
        std::optional<Elements> translations, rotations, scales;
        for (const JsonCursor& use : uses) {
            if (accessors_.count(use) != count)
                use.fail(fmt::format("its accessor has {} elements, but another has {}", accessors_.count(use), count));
            if (same_word(use.key(), "TRANSLATION")) {
                translations = accessors_.elements(use, {3});
            } else if (same_word(use.key(), "ROTATION")) {
                rotations = accessors_.elements(use, {4});
            } else {
                scales = accessors_.elements(use, {3});
            }
        }
        document_.memory.spend(count, sizeof(Pose), attributes);
        node.instances.reserve(count);
        for (std::size_t i = 0; i < count; ++i) {
            if ((translations && !translations->is_finite(i)) || (scales && !scales->is_finite(i))) {
                document_.warn_once(attributes, "instances whose place or scale is not finite are left out");
                continue;
            }
            Pose& pose = node.instances.emplace_back();
            if (translations) pose.translation = translations->vec3(i).as<double>();
            if (rotations) pose.rotation = rotation_of(document_, (*rotations)[i], attributes);
            if (scales) pose.scale = scales->vec3(i).as<double>();
        }
        if (node.instances.empty()) node.mesh = node.skin = no_index;
    }

    Document& document_;
    Accessors& accessors_;
    const GltfModel& model_;
    std::size_t node_count_;
    std::vector<MeshNeeds> needs_;
};

/// The parent of each node, once it is sure that they form trees.
std::vector<std::uint32_t> parents_of(Document& document, const std::vector<GltfNode>& nodes) {
    std::vector<std::uint32_t> parents(nodes.size(), no_index);
    for (std::uint32_t i = 0; i < nodes.size(); ++i) {
        for (const std::uint32_t child : nodes[i].children) {
            if (parents[child] != no_index) {
                document.list("nodes")[i]
                    .at("children")
                    .fail(
                        fmt::format("node {} is already a child of node {}; a node can have one parent, and cannot be "
                                    "part of a cycle",
                                    child, parents[child]));
            }
            parents[child] = i;
        }
    }
    // A walk toward the root that meets a node which it has already marked has found a cycle.
    std::vector<std::uint32_t> climbed_from(nodes.size(), no_index);
    for (std::uint32_t start = 0; start < nodes.size(); ++start) {
        std::uint32_t at = start;
        for (; at != no_index && climbed_from[at] == no_index; at = parents[at]) climbed_from[at] = start;
        if (at != no_index && climbed_from[at] == start)
            document.list("nodes")[at].at("children").fail("the nodes form a cycle: this one is its own ancestor");
    }
    return parents;
}

std::vector<std::uint32_t> roots_of(Document& document, const std::vector<std::uint32_t>& parents) {
    const tinygltf::Model& parsed = document.parsed();
    std::vector<std::uint32_t> roots;
    if (parsed.scenes.empty()) {
        for (std::uint32_t i = 0; i < parents.size(); ++i) {
            if (parents[i] == no_index) roots.push_back(i);
        }
        return roots;
    }
    const int scene = max(parsed.defaultScene, 0);
    if (parsed.scenes.size() > 1)
        document.warn_once(document.root().at("scenes"), fmt::format("all scenes but scene {} are left out", scene));
    std::vector<bool> listed(parents.size());
    for (const JsonCursor& json : items_of(document.list("scenes")[scene], "nodes")) {
        const std::uint32_t root = document.index(json, "nodes");
        if (parents[root] != no_index)
            json.fail(fmt::format("node {} cannot be a root, since it is a child of node {}", root, parents[root]));
        if (!listed[root]) roots.push_back(root);
        listed[root] = true;
    }
    return roots;
}

}  // namespace

void read_nodes(Document& document, Accessors& accessors, GltfModel& model) {
    NodeReader reader(document, accessors, model);
    model.nodes.reserve(document.list("nodes").size());
    for (std::size_t i = 0; i < document.list("nodes").size(); ++i) model.nodes.push_back(reader.read(i));
    model.roots = roots_of(document, parents_of(document, model.nodes));
}

}  // namespace smear::gltf
