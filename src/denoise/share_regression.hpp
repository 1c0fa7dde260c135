#pragma once

#include <span>

#include "denoise/feature_buffers.hpp"

namespace smear {

/// Smooths many noisy planes at once, by weighted least squares in overlapping windows, as the guided filter does (He,
/// Sun and Tang 2010). Large windows come first. Each smaller size then fits what is left, and keeps as much of that
/// fit as noise would not explain.
///
/// A plane is a layer's share of the light, and the model is layer = a light + b albedo + c + light (d . normal). So a
/// shadow that one lamp casts, or a texture under a highlight, stays sharp.
class ShareFit {
public:
    ShareFit(int width, int height, std::size_t planes);

    /// A pixel's planes, with up to three zeros after them.
    [[nodiscard]] std::span<float> traced_at(std::size_t pixel) { return {&traced_[pixel * stride_], stride_}; }
    [[nodiscard]] std::span<float> fitted_at(std::size_t pixel) { return {&fitted_[pixel * stride_], stride_}; }
    /// How much each pixel counts.
    Grid<float> weights;

    /// Fits the planes of that colour, once they and the weights are set.
    void run(const Grid<Rgb>& clean, const FeatureBuffers& features, int color);

private:
    class Window;

    std::size_t stride_;
    std::vector<float> traced_;
    std::vector<float> fitted_;
};

}  // namespace smear
