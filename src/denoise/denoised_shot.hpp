#pragma once

#include "denoise/denoiser.hpp"
#include "render/renderer.hpp"

namespace smear {

/// Renders and denoises frames of one scene, and renders the neighbours that they need.
class DenoisedShot {
public:
    /// `request` applies to every frame, and its settings ask for denoising. `frames` lists in ascending order those
    /// that will be asked for, or is empty for any. `renderer` must outlive this.
    DenoisedShot(Renderer& renderer, FrameRequest request, std::vector<int> frames, bool keeps_noisy);

    /// A crop is cut from the whole denoised frame, and so costs as much.
    [[nodiscard]] RenderedFrame render(int frame);

private:
    [[nodiscard]] Image trace(int frame);

    Renderer& renderer_;
    FrameRequest request_;
    std::vector<int> frames_;
    /// The statistics of traced frames, kept until they leave the temporal window.
    std::map<int, FrameStats> stats_;
    Denoiser denoiser_;
};

}  // namespace smear
