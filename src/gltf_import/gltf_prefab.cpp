#include "gltf_import/gltf_prefab.hpp"

#include <fmt/core.h>

#include "animation/product.hpp"
#include "animation/turns.hpp"
#include "base/files.hpp"
#include "gltf/material_pointers.hpp"
#include "math/affine_parts.hpp"
#include "scene/extent.hpp"

namespace smear {
namespace {

class PrefabMaker {
public:
    PrefabMaker(const GltfLayout& layout, GltfPlayer& player, double light_scale, const std::optional<Pose>& fit,
                const Warn& warn)
        : layout_(layout), model_(*layout.model), player_(player), light_scale_(light_scale), warn_(warn) {
        prefab_.owner = layout.model;
        const bool faces_backward = model_.is_vrm_0 && extension_of(layout.file) == ".vrm";
        if (!fit && !faces_backward) return;
        const Pose pose = fit.value_or(Pose{});
        prefab_.nodes.push_back({.translate = pose.translation,
                                 .rotate = Vec3d{0, faces_backward ? 180.0 : 0, 0},
                                 .scale = pose.scale,
                                 .from_model = true});
        root_ = 0;
        size_ = pose.scale.x;
    }

    Prefab make() {
        for (const GltfLayout::Entry& entry : layout_.entries) add_node(entry);
        std::vector<std::pair<std::uint32_t, std::uint32_t>> cameras_and_nodes;
        for (const auto& [index, parent, shows] : layout_.entries) {
            const GltfNode& node = model_.nodes[index];
            if (!shows) continue;
            if (const AnimatedValue& shown = shown_[layout_.entry_of[index]]; shown.motion || shown.fixed.x > 0) {
                if (node.mesh != no_index && model_.meshes[node.mesh].mesh) add_part(index, shown);
                if (node.light != no_index) add_light(node.light, id_of(index), shown);
            }
            if (node.camera != no_index) cameras_and_nodes.emplace_back(node.camera, index);
        }
        std::ranges::sort(cameras_and_nodes);
        for (const auto& [camera, index] : cameras_and_nodes) add_camera(camera, id_of(index));
        return std::move(prefab_);
    }

private:
    [[nodiscard]] NodeId id_of_entry(std::uint32_t entry) const {
        return entry == no_index ? root_ : entry + (root_ == no_node ? 0 : 1);
    }
    [[nodiscard]] NodeId id_of(std::uint32_t node) const { return id_of_entry(layout_.entry_of[node]); }

    void add_node(const GltfLayout::Entry& entry) {
        const GltfNode& written = model_.nodes[entry.node];
        NodeSetup& node = prefab_.nodes.emplace_back(NodeSetup{.name = written.name,
                                                               .parent = id_of_entry(entry.parent),
                                                               .composition = Composition::matrix,
                                                               .from_model = true});
        const std::string at = fmt::format("/nodes/{}/", entry.node);
        const AnimatedValue own = player_.animated(at + "extensions/KHR_node_visibility/visible",
                                                   written.is_visible ? 1.0 : 0.0, 1),
                            above = entry.parent == no_index ? 1.0 : shown_[entry.parent];
        const auto is_hidden = [](const AnimatedValue& value) { return !value.motion && value.fixed.x == 0; };
        shown_.push_back(is_hidden(own) || is_hidden(above) ? 0.0
                         : !own.motion                      ? above
                         : !above.motion                    ? own
                                                            : product(above, own));
        const std::string translation = at + "translation", rotation = at + "rotation", scale = at + "scale";
        if (written.matrix && !player_.animates(translation) && !player_.animates(rotation) &&
            !player_.animates(scale)) {
            node.matrix = std::make_shared<const Affine>(*written.matrix);
            return;
        }
        const Pose pose = written.matrix ? without_shear(*written.matrix) : written.pose;
        node.translate = player_.animated(translation, pose.translation, 3);
        node.rotate = player_.animated(rotation, angles_of(pose.rotation), 4);
        node.scale = player_.animated(scale, pose.scale, 3);
    }

    [[nodiscard]] AnimatedValue weight_of(std::uint32_t index, std::size_t morph) {
        const GltfNode& node = model_.nodes[index];
        for (const std::string& all :
             {fmt::format("/nodes/{}/weights", index), fmt::format("/meshes/{}/weights", node.mesh)}) {
            if (const std::string one = fmt::format("{}/{}", all, morph); player_.animates(one))
                return player_.animated(one, {}, 1);
            if (player_.animates(all)) return player_.animated(all, {}, 1, morph);
        }
        return node.weights[morph];
    }

    void add_part(std::uint32_t index, const AnimatedValue& shown) {
        const GltfNode& node = model_.nodes[index];
        Prefab::Part part{{.node = id_of(index), .shape = model_.meshes[node.mesh].mesh, .material = node.mesh}};
        if (shown.motion) {
            part.object.node = static_cast<NodeId>(prefab_.nodes.size());
            prefab_.nodes.push_back(
                {.parent = id_of(index), .composition = Composition::matrix, .present = shown, .from_model = true});
        }
        Deformation deformation;
        for (std::size_t morph = 0; morph < node.weights.size(); ++morph)
            deformation.weights.push_back(weight_of(index, morph));
        if (node.skin == no_index) {
            part.instances = node.instances;
        } else {
            const GltfSkin& skin = model_.skins[node.skin];
            for (std::size_t i = 0; i < skin.joints.size(); ++i)
                deformation.joints.push_back({id_of(skin.joints[i]), skin.joint_from_mesh[i]});
            if (!node.instances.empty())
                warn_(fmt::format("{}: /nodes/{}: its instances are left out, since its joints alone place a skin",
                                  layout_.file.string(), index));
        }
        if (!deformation.joints.empty() || !deformation.weights.empty())
            part.object.deformation = std::make_shared<const Deformation>(std::move(deformation));
        prefab_.parts.push_back(std::move(part));
    }

    void add_light(std::uint32_t index, NodeId node, const AnimatedValue& shown) {
        const GltfLight& written = model_.lights[index];
        const std::string at = fmt::format("/extensions/KHR_lights_punctual/lights/{}/", index);
        const bool is_distant = written.type == GltfLight::Type::directional;
        // A fitted model is as bright as it was.
        const AnimatedValue intensity = product(player_.animated(at + "intensity", written.intensity, 1),
                                                light_scale_ * (is_distant ? 1 : square(size_)));
        Light light{.node = static_cast<NodeId>(prefab_.nodes.size()),
                    .color = product(player_.animated(at + "color", written.color, 3), intensity)};
        NodeSetup& own = prefab_.nodes.emplace_back(NodeSetup{.parent = node, .present = shown, .from_model = true});
        if (written.type == GltfLight::Type::spot) {
            // glTF's shine along -Z.
            own.rotate = Vec3d{0, 180, 0};
            light.kind = LightKind::spot;
            light.inner_angle =
                product(player_.animated(at + "spot/innerConeAngle", written.inner_angle, 1), degrees(1));
            light.outer_angle =
                product(player_.animated(at + "spot/outerConeAngle", written.outer_angle, 1), degrees(1));
        }
        (is_distant ? prefab_.distant_lights : prefab_.lights).push_back(std::move(light));
    }

    void add_camera(std::uint32_t index, NodeId node) {
        const GltfCamera& written = model_.cameras[index];
        const std::string at = fmt::format("/cameras/{}/", index);
        if (std::string& name = prefab_.nodes[node].name; name.empty()) name = fmt::format("camera_{}", index);
        const bool orthographic = written.yfov == 0;
        const AnimatedValue extent =
            orthographic ? product(player_.animated(at + "orthographic/ymag", written.ymag, 1), 2 * size_)
                         : product(player_.animated(at + "perspective/yfov", written.yfov, 1), degrees(1));
        prefab_.cameras.push_back(
            {node, orthographic, extent, written.aspect_ratio, min(written.znear * size_, max_magnitude)});
    }

    const GltfLayout& layout_;
    const GltfModel& model_;
    GltfPlayer& player_;
    double light_scale_;
    const Warn& warn_;
    Prefab prefab_;
    /// For each entry, whether what it holds is visible. Its node stays present, since it may be a joint or a camera.
    std::vector<AnimatedValue> shown_;
    /// The node that fits it or turns it round, and its scale.
    NodeId root_ = no_node;
    double size_ = 1;
};

}  // namespace

Prefab make_gltf_prefab(const GltfLayout& layout, GltfPlayer& player, double light_scale,
                        const std::optional<Pose>& fit, const Warn& warn) {
    return PrefabMaker(layout, player, light_scale, fit, warn).make();
}

Pose fit_of(Prefab prefab, const Place& place) {
    SceneBuilder builder;
    builder.set_camera({.look_at = Vec3d{0, 0, -1}});
    const std::uint32_t plain = builder.add_material({});
    for (Prefab::Part& part : prefab.parts) part.object.material = plain;
    prefab.distant_lights.clear();
    add_prefab({&prefab}, {}, no_index, place, builder);
    const Box3d box = bounds_at(std::move(builder).finish(), 0.0);
    if (box.empty()) return {};
    const double scale = max_of(box.size()) > 0 ? 2 / max_of(box.size()) : 1;
    return {box.center() * -scale, {}, Vec3d::all(scale)};
}

Material animated_material(const GltfModel& model, std::uint32_t index, GltfPlayer& player) {
    const GltfMaterial& written = model.materials[index];
    Material material = written.material;
    material.name = written.name;
    AnimatedValue emissive_factor = written.emissive_factor, strength = written.emissive_strength;
    for (const auto& [path, width, property, scale] : material_pointers) {
        const std::string pointer = fmt::format("/materials/{}/{}", index, path);
        if (!player.animates(pointer)) continue;
        const AnimatedValue animated = player.animated(pointer, {}, min(static_cast<int>(width), 3));
        if (property == &Material::emission) {
            (width == 1 ? strength : emissive_factor) = animated;
            material.emission = product(emissive_factor, strength);
        } else {
            material.*property = scale == 1 ? animated : product(animated, scale);
        }
        if (width == 4 && written.uses_alpha)
            material.opacity = product(Vec3d::all(1), player.animated(pointer, {}, 1, 3));
    }
    // As for a track, what is out of range is clamped.
    for (const Property<Material>& property : material_properties) {
        Vec3d& value = (material.*property.animated).fixed;
        for (int i = 0; i < property.field.count(); ++i)
            value[i] = std::clamp(value[i], property.field.range.low, property.field.range.high);
    }
    return material;
}

}  // namespace smear
