#include "loader/read_repeat.hpp"

#include "scene/checks.hpp"

namespace smear {
namespace {

std::uint32_t read_copy_count(const JsonCursor& repeat) {
    repeat.allow_keys({"count", "translate", "rotate", "delay"});
    const JsonCursor count = repeat.at("count");
    check_node_count(count.number(NumberRange::any()), count.place());
    return static_cast<std::uint32_t>(count.integer(1, most_nodes));
}

std::size_t count_model_nodes(const JsonCursor& node, Assets& assets) {
    const std::optional<JsonCursor> type = node.find("type"), file = node.find("file");
    if (!type || !file || !type->is_string() || !same_word(type->string(), "gltf")) return 0;
    return assets.gltf(*file).node_count + (node.boolean("auto_fit", false) ? 1 : 0);
}

}  // namespace

Repeat read_repeat(const JsonCursor& json) {
    return {read_copy_count(json),
            std::make_shared<const CopyStep>(CopyStep{json.vec3("translate", {}), json.vec3("rotate", {})}),
            json.number("delay", 0)};
}

std::size_t count_nodes(const JsonCursor& list, Assets& assets) {
    std::size_t total = 0;
    for (const JsonCursor& node : list.items()) {
        const std::optional<JsonCursor> children = node.find("children"), repeat = node.find("repeat");
        std::size_t count = 1 + (children ? count_nodes(*children, assets) : 0);
        count += count_model_nodes(node, assets);
        if (repeat) count *= read_copy_count(*repeat);
        check_node_count(static_cast<double>(count), repeat.value_or(node).place());
        total += count;
    }
    return total;
}

}  // namespace smear
