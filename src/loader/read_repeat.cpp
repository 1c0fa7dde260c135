#include "loader/read_repeat.hpp"

#include "assets/instance_arrays.hpp"
#include "loader/read_usd_node.hpp"
#include "scene/checks.hpp"

namespace smear {
namespace {

std::uint32_t read_copy_count(const JsonCursor& repeat) {
    repeat.allow_keys({"count", "translate", "rotate", "delay"});
    const JsonCursor count = repeat.at("count");
    check_node_count(count.number(NumberRange::any()), count.place());
    return static_cast<std::uint32_t>(count.integer(1, most_nodes));
}

std::size_t count_own_nodes(const JsonCursor& node, Assets& assets);

/// The nodes that a node's file adds. Each instance is counted as a copy of the largest of the nodes to copy.
std::size_t count_model_nodes(const JsonCursor& node, Assets& assets) {
    const std::optional<JsonCursor> type = node.find("type"), file = node.find("file");
    if (!type || !file || !type->is_string()) return 0;
    if (same_word(type->string(), "gltf"))
        return assets.gltf(*file).node_count + (node.boolean("auto_fit", false) ? 1 : 0);
    if (same_word(type->string(), "usd")) {
        const double count = convert_stage(node, assets).scene->root().at("node_count").number(NumberRange::any());
        check_node_count(count, file->place());
        return static_cast<std::size_t>(count);
    }
    if (!same_word(type->string(), "instances")) return 0;
    std::size_t largest = 0;
    for (const JsonCursor& prototype : node.at("of").items())
        largest = max(largest, count_own_nodes(prototype, assets));
    const ArraySet arrays = assets.arrays(*file);
    const std::size_t count = file->blaming([&] { return count_instances(arrays); });
    check_node_count(static_cast<double>(count) * static_cast<double>(largest), file->place());
    return count * largest;
}

std::size_t count_own_nodes(const JsonCursor& node, Assets& assets) {
    const std::optional<JsonCursor> children = node.find("children"), repeat = node.find("repeat");
    std::size_t count = 1 + (children ? count_nodes(*children, assets) : 0);
    count += count_model_nodes(node, assets);
    if (repeat) count *= read_copy_count(*repeat);
    check_node_count(static_cast<double>(count), repeat.value_or(node).place());
    return count;
}

}  // namespace

Repeat read_repeat(const JsonCursor& json) {
    return {read_copy_count(json),
            std::make_shared<const CopyStep>(CopyStep{json.vec3("translate", {}), json.vec3("rotate", {})}),
            json.number("delay", 0)};
}

std::size_t count_nodes(const JsonCursor& list, Assets& assets) {
    std::size_t total = 0;
    for (const JsonCursor& node : list.items()) total += count_own_nodes(node, assets);
    return total;
}

}  // namespace smear
