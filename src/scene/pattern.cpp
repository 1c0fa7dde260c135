#include "scene/pattern.hpp"

#include <fmt/core.h>

#include "animation/delay.hpp"
#include "base/cancel.hpp"
#include "scene/node_names.hpp"

namespace smear {
namespace {

/// What a node takes from those above it.
struct Surroundings {
    NodeId parent = no_node;
    double delay = 0;
    /// As `Link::indices`.
    std::string indices;
};

std::unique_ptr<Link> copy_link(const std::unique_ptr<Link>& link, const Surroundings& within) {
    if (!link) return nullptr;
    auto copy = std::make_unique<Link>(*link);
    copy->chase.start += within.delay;
    copy->indices = within.indices;
    return copy;
}

NodeSetup copy_node(const NodeSetup& node, const Surroundings& within) {
    return {.name = node.name.empty() ? "" : name_in_copy(node.name, within.indices),
            .parent = within.parent,
            .composition = node.composition,
            .translate = delayed(node.translate, within.delay),
            .rotate = delayed(node.rotate, within.delay),
            .scale = delayed(node.scale, within.delay),
            .matrix = node.matrix,
            .follow = copy_link(node.follow, within),
            .aim = copy_link(node.aim, within),
            .present = delayed(node.present, within.delay)};
}

void add_held(const Pattern& pattern, NodeId node, double delay, SceneBuilder& builder) {
    if (const Object* written = std::get_if<Object>(&pattern.holds)) {
        Object object = *written;
        object.node = node;
        builder.add_object(std::move(object), pattern.place);
    }
    if (const Light* written = std::get_if<Light>(&pattern.holds)) {
        Light light = *written;
        light.node = node;
        for (const Property<Light>& property : light_properties(light.kind))
            light.*property.drive = delayed(light.*property.drive, delay);
        builder.add_light(std::move(light), pattern.place);
    }
}

void add_copies(const Pattern& pattern, const Surroundings& above, SceneBuilder& builder) {
    const Repeat repeat = pattern.repeat.value_or(Repeat{});
    for (std::uint32_t copy = 0; copy < repeat.count; ++copy) {
        throw_if_cancelled();
        Surroundings within{above.parent, above.delay + pattern.delay + copy * repeat.delay, above.indices};
        if (pattern.repeat) within.indices += fmt::format("[{}]", copy);
        NodeSetup node = copy_node(pattern.node, within);
        node.step = repeat.step;
        node.copy = copy;
        within.parent = builder.add_node(std::move(node), pattern.transform_place);
        add_held(pattern, within.parent, within.delay, builder);
        for (const Pattern& child : pattern.children) add_copies(child, within, builder);
    }
}

}  // namespace

void add_pattern(const Pattern& pattern, SceneBuilder& builder) { add_copies(pattern, {}, builder); }

}  // namespace smear
