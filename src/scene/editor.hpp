#pragma once

#include <functional>

#include "scene/builder.hpp"

namespace smear {

/// A scene that changes between frames. A `Renderer` of `scene()` follows the edits, and keeps the BVHs that they leave
/// as they were. No renderer may be at work during an edit, and an edit that throws changes nothing.
class SceneEditor {
public:
    explicit SceneEditor(Scene scene) : scene_(std::move(scene)) {}
    SceneEditor(const SceneEditor&) = delete;
    SceneEditor& operator=(const SceneEditor&) = delete;

    [[nodiscard]] const Scene& scene() const { return scene_; }

    /// `change` gets a builder that holds the scene.
    void edit(const std::function<void(SceneBuilder&)>& change);
    /// Takes another scene in its place, such as one that was loaded again with the same meshes.
    void replace(Scene scene);
    /// The camera must have no parent and no constraints. Nothing that a renderer caches depends on it, so after the
    /// first call the cost is independent of the scene's size.
    void move_camera(CameraSetup camera);

private:
    Scene scene_;
    /// The scene's rig, if it is the editor's own mutable copy, which `move_camera` makes.
    std::shared_ptr<Rig> own_rig_;
};

}  // namespace smear
