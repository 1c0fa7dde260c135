#pragma once

#include "lights/emitter_table.hpp"
#include "scene/scene.hpp"

namespace smear {

/// The `RayRules` of all a scene's shapes, ready to be looked up at hits.
class SceneRules {
public:
    /// `scene` must outlive this.
    explicit SceneRules(const Scene& scene);

    /// The union of the kinds of ray, but for the camera's, that some shape is hidden from.
    [[nodiscard]] std::uint32_t hidden_kinds() const { return hidden_kinds_; }
    /// Whether any shape or light is hidden from some scattered rays.
    [[nodiscard]] bool tells_lobes_apart() const { return tells_lobes_apart_; }
    [[nodiscard]] bool has_holdouts() const { return has_holdouts_; }
    [[nodiscard]] const LightLinking& linking() const { return linking_; }

    // These take an index into `Scene::objects`.
    [[nodiscard]] const RayRules& of(std::uint32_t object) const {
        return objects_[object].rules ? *objects_[object].rules : none_;
    }
    [[nodiscard]] std::uint32_t unseen_by(std::uint32_t object) const {
        return of(object).unseen_by | (objects_[object].visible ? 0 : RayKind::camera);
    }
    [[nodiscard]] std::uint32_t receiver_class(std::uint32_t object) const {
        return node_classes_[objects_[object].node];
    }

private:
    void classify_nodes(const Rig& rig, std::span<const LightLink* const> links);

    std::span<const Object> objects_;
    RayRules none_;
    LightLinking linking_;
    /// Empty if there are no links.
    std::vector<std::uint16_t> node_classes_;
    std::uint32_t hidden_kinds_ = 0;
    bool tells_lobes_apart_ = false;
    bool has_holdouts_ = false;
};

}  // namespace smear
