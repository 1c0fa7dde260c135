#include "gltf_import/gltf_layout.hpp"

namespace smear {

GltfLayout::GltfLayout(std::filesystem::path name, GltfModel content)
    : file(std::move(name)),
      model(std::make_shared<const GltfModel>(std::move(content))),
      entry_of(model->nodes.size(), no_index) {
    const std::vector<GltfNode>& nodes = model->nodes;
    std::vector<std::uint32_t> parents(nodes.size(), no_index);
    for (std::uint32_t node = 0; node < nodes.size(); ++node) {
        for (const std::uint32_t child : nodes[node].children) parents[child] = node;
    }
    const auto add = [&](std::uint32_t node, bool shows) {
        entry_of[node] = static_cast<std::uint32_t>(entries.size());
        entries.push_back({node, parents[node] == no_index ? no_index : entry_of[parents[node]], shows});
    };

    std::vector<bool> is_used_skin(model->skins.size());
    for (std::vector<std::uint32_t> waiting(model->roots.rbegin(), model->roots.rend()); !waiting.empty();) {
        const std::uint32_t index = waiting.back();
        waiting.pop_back();
        if (entry_of[index] != no_index) continue;
        add(index, true);
        const GltfNode& node = nodes[index];
        waiting.insert(waiting.end(), node.children.rbegin(), node.children.rend());
        if (node.skin != no_index) is_used_skin[node.skin] = true;
        node_count += node.instances.size() + (node.light != no_index ? 1 : 0);
    }
    for (std::size_t skin = 0; skin < is_used_skin.size(); ++skin) {
        if (!is_used_skin[skin]) continue;
        for (std::uint32_t joint : model->skins[skin].joints) {
            std::vector<std::uint32_t> missing;
            for (; joint != no_index && entry_of[joint] == no_index; joint = parents[joint]) missing.push_back(joint);
            for (; !missing.empty(); missing.pop_back()) add(missing.back(), false);
        }
    }
    node_count += entries.size();
}

}  // namespace smear
