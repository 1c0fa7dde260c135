#pragma once

#include <memory>

#include "base/cancel.hpp"
#include "render/request.hpp"
#include "scene/scene.hpp"

namespace smear {

class Arena;

/// Renders any frames of one scene, in any order, building what they share once. A frame is begun with `start`, refined
/// with `step` and looked at with `snapshot`. Only the stop token may be used by another thread during a call.
class Renderer {
public:
    /// `scene` must outlive the renderer. It may be that of a `SceneEditor`, whose edits end the current frame.
    /// `threads` is as in `RenderSettings`, and holds for all its work.
    Renderer(const Scene& scene, int threads);
    ~Renderer();

    /// Drops the current frame, and sets up this one with no samples.
    void start(const FrameRequest& request);
    /// Gives each unconverged pixel up to `samples` more, and returns whether the frame needs another step. The
    /// finished frame does not depend on the steps. After a cancelled step, the next call finishes that step instead.
    bool step(int samples = max_samples_per_pixel);
    /// The current frame so far, also after a stop.
    [[nodiscard]] RenderedFrame snapshot() const;

    /// Steps the current frame to its end and hands it over, which leaves no current frame.
    [[nodiscard]] RenderedFrame finish();
    /// Starts a frame and finishes it.
    [[nodiscard]] RenderedFrame render(const FrameRequest& request);

    /// Within a fraction of a second of a request to stop, and until that is cleared, `start`, `step` and `render`
    /// throw `Cancelled`. No samples are lost, and no other renderer is affected.
    [[nodiscard]] StopToken& stop_token();
    /// How many BVHs over triangles it has built, not counting those that it refits for each frame.
    [[nodiscard]] std::size_t bvh_builds() const;
    /// Its threads, for other work on its frames.
    [[nodiscard]] Arena& arena();

private:
    struct State;
    std::unique_ptr<State> state_;
};

}  // namespace smear
