#pragma once

#include "denoise/denoiser.hpp"
#include "render/renderer.hpp"

namespace smear {

/// Renders and denoises frames of one scene, and renders the neighbours that they need.
class DenoisedShot {
public:
    /// `request` holds for every frame, and its settings ask for denoising. `frames`, which ascend, are those that will
    /// be asked for, or are empty for any. `renderer` must outlive this.
    DenoisedShot(Renderer& renderer, FrameRequest request, std::vector<int> frames, bool keeps_noisy);

    /// A crop has the very pixels of the whole frame, and so costs as much.
    [[nodiscard]] RenderedFrame render(int frame);

private:
    [[nodiscard]] Image trace(int frame);

    Renderer& renderer_;
    FrameRequest request_;
    std::vector<int> frames_;
    /// Of the frames that have been traced, and not yet asked for.
    std::map<int, FrameStats> stats_;
    Denoiser denoiser_;
};

}  // namespace smear
