#include "scene/pattern.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/cancel.hpp"

namespace smear {
namespace {

/// Whether the pattern's node does nothing but carry what it holds, and so can be left out.
bool is_bare(const Pattern& pattern) {
    const NodeSetup &node = pattern.node, unset;
    const auto is_unset = [](const AnimatedValue* own, const AnimatedValue* usual) {
        return !own->motion && own->fixed == usual->fixed;
    };
    return node.name.empty() && !node.follow && !node.aim && !node.matrix && is_unset(&node.present, &unset.present) &&
           std::ranges::equal(node.animated_values(), unset.animated_values(), is_unset) && pattern.delay == 0 &&
           !pattern.repeat && pattern.children.empty() && !pattern.instancer && pattern.leading.empty() &&
           !pattern.shared;
}

class PatternPlacer {
public:
    explicit PatternPlacer(SceneBuilder& builder) : builder_(builder) {}

    void add_copies(const Pattern& pattern, const Surroundings& above) {
        const Repeat repeat = pattern.repeat.value_or(Repeat{});
        for (std::uint32_t copy = 0; copy < repeat.count; ++copy) {
            throw_if_cancelled();
            Surroundings within{above.parent, above.delay + pattern.delay + copy * repeat.delay, above.indices,
                                above.instance};
            if (pattern.repeat) within.indices += fmt::format("[{}]", copy);
            add_chain(pattern.leading, pattern.place, within);
            NodeSetup node = copy_node(pattern.node, within);
            node.step = repeat.step;
            node.copy = copy;
            within.parent = builder_.add_node(std::move(node), pattern.transform_place);
            if (pattern.joint != no_index) joints_[pattern.joint] = within.parent;
            const std::size_t earlier_skins = skinned_.size();
            add_held(pattern, within);
            if (pattern.instancer) add_instances(pattern, *pattern.instancer, within);
            for (const Pattern& child : pattern.children) add_copies(child, within);
            if (pattern.shared) add_copies(*pattern.shared, within);
            if (pattern.binds_skins) bind_skins(earlier_skins, pattern.place);
        }
    }

private:
    void add_chain(const std::vector<NodeSetup>& nodes, const Place& place, Surroundings& within) {
        for (const NodeSetup& node : nodes) within.parent = builder_.add_node(copy_node(node, within), place);
    }

    void add_held(const Pattern& pattern, const Surroundings& within) {
        const std::uint32_t volume =
            pattern.volume ? builder_.add_volume(*pattern.volume, within.parent, pattern.place) : no_index;
        if (const Object* object = std::get_if<Object>(&pattern.holds)) {
            Object copy = copy_object(*object, within.parent, within.delay);
            copy.volume = volume;
            copy.instance = within.instance;
            if (copy.deformation && !copy.deformation->joints.empty())
                skinned_.push_back(std::move(copy));
            else
                builder_.add_object(std::move(copy), pattern.place);
        }
        if (const Light* light = std::get_if<Light>(&pattern.holds);
            light != nullptr && light->kind == LightKind::sun) {
            const NodeId leaf =
                builder_.add_node({.parent = within.parent, .composition = Composition::matrix}, pattern.place);
            builder_.add_distant_light(copy_light(*light, leaf, within.delay), pattern.place);
        } else if (light != nullptr) {
            builder_.add_light(copy_light(*light, within.parent, within.delay), pattern.place);
        }
        if (const PrefabUse* use = std::get_if<PrefabUse>(&pattern.holds))
            add_prefab(*use, within, volume, pattern.place, builder_);
        if (pattern.camera)
            builder_.add_node_camera(copy_camera(*pattern.camera, within.parent, within.delay), pattern.place);
    }

    void add_instances(const Pattern& pattern, const Instancer& instancer, const Surroundings& above) {
        std::vector<bool> are_bare(pattern.prototypes.size());
        std::transform(pattern.prototypes.begin(), pattern.prototypes.end(), are_bare.begin(), is_bare);
        for (std::size_t copy = 0; copy < instancer.count; ++copy) {
            throw_if_cancelled();
            Surroundings within = above;
            within.instance = static_cast<std::uint32_t>(copy);
            add_chain(instancer.nodes_of(copy), pattern.place, within);
            const std::size_t number = instancer.prototypes.empty() ? 0 : instancer.prototypes[copy];
            if (are_bare[number]) {
                add_held(pattern.prototypes[number], within);
            } else {
                within.indices += fmt::format("[{}]", copy);
                add_copies(pattern.prototypes[number], within);
            }
        }
    }

    void bind_skins(std::size_t first, const Place& place) {
        for (Object& object : std::span(skinned_).subspan(first)) {
            auto deformation = std::make_shared<Deformation>(*object.deformation);
            for (Joint& joint : deformation->joints) joint.node = joints_.at(joint.node);
            object.deformation = std::move(deformation);
            builder_.add_object(std::move(object), place);
        }
        skinned_.resize(first);
    }

    SceneBuilder& builder_;
    std::map<std::uint32_t, NodeId> joints_;
    /// Those that wait for their joints.
    std::vector<Object> skinned_;
};

}  // namespace

void add_pattern(const Pattern& pattern, SceneBuilder& builder) { PatternPlacer(builder).add_copies(pattern, {}); }

}  // namespace smear
