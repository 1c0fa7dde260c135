#include "scene/pattern.hpp"

#include <fmt/core.h>

#include "base/cancel.hpp"

namespace smear {
namespace {

void add_held(const Pattern& pattern, const Surroundings& within, SceneBuilder& builder) {
    const std::uint32_t volume =
        pattern.volume ? builder.add_volume(*pattern.volume, within.parent, pattern.place) : no_index;
    if (const Object* object = std::get_if<Object>(&pattern.holds)) {
        Object copy = copy_object(*object, within.parent, within.delay);
        copy.volume = volume;
        builder.add_object(std::move(copy), pattern.place);
    }
    if (const Light* light = std::get_if<Light>(&pattern.holds))
        builder.add_light(copy_light(*light, within.parent, within.delay), pattern.place);
    if (const PrefabUse* use = std::get_if<PrefabUse>(&pattern.holds))
        add_prefab(*use->prefab, within, use->visible, volume, pattern.place, builder);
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
        add_held(pattern, within, builder);
        for (const Pattern& child : pattern.children) add_copies(child, within, builder);
    }
}

}  // namespace

void add_pattern(const Pattern& pattern, SceneBuilder& builder) { add_copies(pattern, {}, builder); }

}  // namespace smear
