#include "scene/editor.hpp"

#include "scene/checks.hpp"

namespace smear {

void SceneEditor::edit(const std::function<void(SceneBuilder&)>& change) {
    SceneBuilder builder(scene_);
    change(builder);
    replace(std::move(builder).finish());
}

void SceneEditor::replace(Scene scene) {
    scene.revision = scene_.revision + 1;
    scene_ = std::move(scene);
    own_rig_.reset();
}

void SceneEditor::move_camera(CameraSetup camera) {
    const Place place("camera");
    check_camera(camera, place);
    if (camera.parent != no_node || camera.follow[0] || camera.follow[1] || camera.focus)
        place.fail("", "has a parent or a link, and so must be set by an edit");
    if (own_rig_) return own_rig_->set_camera(std::move(camera));
    std::vector<NodeSetup> nodes(scene_.rig->size());
    std::ranges::transform(scene_.rig->nodes(), nodes.begin(), &NodeSetup::clone);
    scene_.rig = own_rig_ = std::make_shared<Rig>(std::move(nodes), std::move(camera));
    ++scene_.revision;
}

}  // namespace smear
