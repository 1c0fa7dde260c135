#include "scene/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/cancel.hpp"

namespace smear {
namespace {

void add_held(const Pattern& pattern, const Surroundings& within, SceneBuilder& builder) {
    const std::uint32_t volume =
        pattern.volume ? builder.add_volume(*pattern.volume, within.parent, pattern.place) : no_index;
    if (const Object* object = std::get_if<Object>(&pattern.holds)) {
        Object copy = copy_object(*object, within.parent, within.delay);
        copy.volume = volume;
        copy.instance = within.instance;
        builder.add_object(std::move(copy), pattern.place);
    }
    if (const Light* light = std::get_if<Light>(&pattern.holds); light != nullptr && light->kind == LightKind::sun) {
        const NodeId leaf =
            builder.add_node({.parent = within.parent, .composition = Composition::matrix}, pattern.place);
        builder.add_distant_light(copy_light(*light, leaf, within.delay), pattern.place);
    } else if (light != nullptr) {
        builder.add_light(copy_light(*light, within.parent, within.delay), pattern.place);
    }
    if (const PrefabUse* use = std::get_if<PrefabUse>(&pattern.holds))
        add_prefab(*use, within, volume, pattern.place, builder);
}

/// Whether the pattern's node does nothing but carry what it holds, and so can be left out.
bool is_bare(const Pattern& pattern) {
    const NodeSetup &node = pattern.node, unset;
    const auto is_unset = [](const AnimatedValue* own, const AnimatedValue* usual) {
        return !own->motion && own->fixed == usual->fixed;
    };
    return node.name.empty() && !node.follow && !node.aim && is_unset(&node.present, &unset.present) &&
           std::ranges::equal(node.animated_values(), unset.animated_values(), is_unset) && pattern.delay == 0 &&
           !pattern.repeat && pattern.children.empty() && !pattern.instancer;
}

void add_copies(const Pattern& pattern, const Surroundings& above, SceneBuilder& builder);

void add_instances(const Pattern& pattern, const Instancer& instancer, const Surroundings& above,
                   SceneBuilder& builder) {
    for (std::size_t copy = 0; copy < instancer.count; ++copy) {
        throw_if_cancelled();
        Surroundings within = above;
        within.instance = static_cast<std::uint32_t>(copy);
        for (const NodeSetup& node : instancer.nodes_of(copy))
            within.parent = builder.add_node(copy_node(node, within), pattern.place);
        const Pattern& prototype = pattern.prototypes[instancer.prototypes.empty() ? 0 : instancer.prototypes[copy]];
        if (is_bare(prototype)) {
            add_held(prototype, within, builder);
        } else {
            within.indices += fmt::format("[{}]", copy);
            add_copies(prototype, within, builder);
        }
    }
}

void add_copies(const Pattern& pattern, const Surroundings& above, SceneBuilder& builder) {
    const Repeat repeat = pattern.repeat.value_or(Repeat{});
    for (std::uint32_t copy = 0; copy < repeat.count; ++copy) {
        throw_if_cancelled();
        Surroundings within{above.parent, above.delay + pattern.delay + copy * repeat.delay, above.indices,
                            above.instance};
        if (pattern.repeat) within.indices += fmt::format("[{}]", copy);
        NodeSetup node = copy_node(pattern.node, within);
        node.step = repeat.step;
        node.copy = copy;
        within.parent = builder.add_node(std::move(node), pattern.transform_place);
        add_held(pattern, within, builder);
        if (pattern.instancer) add_instances(pattern, *pattern.instancer, within, builder);
        for (const Pattern& child : pattern.children) add_copies(child, within, builder);
    }
}

}  // namespace

void add_pattern(const Pattern& pattern, SceneBuilder& builder) { add_copies(pattern, {}, builder); }

}  // namespace smear
