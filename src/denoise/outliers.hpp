#pragma once

#include "denoise/feature_buffers.hpp"

namespace smear {

/// A pixel's excess over its neighbourhood. The denoiser would lose it or smear it into a blob.
struct Outlier {
    std::size_t pixel = 0;
    /// The part that several samples agree on: a real highlight, which stays in its pixel.
    Rgb highlight;
    /// The part from a rare path: a firefly, whose energy belongs to very many pixels.
    Rgb firefly;
    /// The luminance of fireflies that stay in the image, because they are dense enough there to be filtered.
    float left = 0;
    /// Most of it came along specular paths.
    bool is_glint = false;
};

/// Finds the outliers of a noisy image, and subtracts them from it.
std::vector<Outlier> take_outliers(const FeatureBuffers& features, Grid<Rgb>& light);

/// Adds the outliers back to the denoised image, whose key is `key`. Each firefly's energy is spread over enough of the
/// surrounding pixels to make it invisible.
void return_outliers(std::span<const Outlier> outliers, const FeatureBuffers& features, float key, Grid<Rgb>& light);

}  // namespace smear
