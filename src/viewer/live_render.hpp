#pragma once

#include <thread>

#include "assets/assets.hpp"
#include "base/stopwatch.hpp"
#include "loader/loaded_scene.hpp"
#include "render/renderer.hpp"
#include "scene/editor.hpp"
#include "viewer/mailbox.hpp"

namespace smear {

/// Renders the mailbox's latest view request on a thread of its own, and starts again when that or a scene file
/// changes.
class LiveRender {
public:
    using Load = std::function<LoadedScene(Assets&)>;

    /// `mailbox` must outlive it, and is closed at its end. `threads` overrides the scene's.
    LiveRender(Load load, std::optional<int> threads, Mailbox& mailbox);
    LiveRender(const LiveRender&) = delete;
    LiveRender& operator=(const LiveRender&) = delete;
    ~LiveRender();

    /// Starts again if any file has been saved. Call it often, from one thread.
    void look_for_changes();

private:
    void run();
    void reload();
    /// Gives the editor the scene of the frame that is asked for, with its own camera unless the page orbits.
    void choose_scene(const ViewRequest& view_request);
    void aim_camera(const ViewRequest& view_request);
    void refine(const ViewRequest& view_request);
    [[nodiscard]] Image denoised(Image image);
    void show(const ViewRequest& view_request, const RenderedFrame& frame, bool is_denoised);
    void watch_files();

    Load load_;
    std::optional<int> threads_;
    Mailbox& mailbox_;
    Assets assets_;
    /// The scene as it was loaded, and what of it the editor was last given.
    Scene shot_;
    std::shared_ptr<const Scene> chosen_;
    /// Its scene is empty until there is a renderer.
    SceneEditor editor_{{}};
    std::unique_ptr<Renderer> renderer_;
    /// The page's orbit camera has replaced the scene's own.
    /// Those of the chosen scene.
    std::vector<std::string> views_;
    bool is_orbiting_ = false;
    Stopwatch clock_;

    std::mutex files_mutex_;
    FileVersions files_;
    std::atomic<bool> needs_loading_{true};
    std::thread thread_;
};

}  // namespace smear
