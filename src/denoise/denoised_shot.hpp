#pragma once

#include <tbb/task_group.h>

#include "denoise/denoiser.hpp"
#include "render/renderer.hpp"

namespace smear {

/// Renders and denoises frames of one scene, and renders the neighbours that they need.
class DenoisedShot {
public:
    /// `request` applies to every frame, and its settings ask for denoising. `frames` lists in ascending order those
    /// that will be asked for, or is empty for any. `renderer` must outlive this.
    DenoisedShot(Renderer& renderer, FrameRequest request, std::vector<int> frames, bool keeps_noisy);

    /// A crop is cut from the whole denoised frame, and so costs as much. `goes_on` promises that the renderer's next
    /// use is for the next of `frames`, which is then set up early.
    [[nodiscard]] RenderedFrame render(int frame, bool goes_on = false);

private:
    /// The rows of a frame that are traced together, from `top` on.
    [[nodiscard]] FrameRequest band_of(int frame, int top) const;
    [[nodiscard]] Image trace(int frame);
    /// Sets up the frame that will be traced after `frame`, while that one is denoised.
    void start_next(int frame);

    Renderer& renderer_;
    FrameRequest request_;
    std::vector<int> frames_;
    /// The statistics of traced frames, kept until they leave the temporal window.
    std::map<int, FrameStats> stats_;
    Denoiser denoiser_;
    /// The frame that `render` was last asked for, if it `goes_on`.
    std::optional<int> leading_frame_;
    /// The frame that the renderer is starting early, and what that threw.
    std::optional<int> early_frame_;
    std::exception_ptr early_failure_;
    tbb::task_group early_start_;
};

}  // namespace smear
