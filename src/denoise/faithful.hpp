#pragma once

#include "denoise/outliers.hpp"

namespace smear {

// Runs Open Image Denoise and limits its bias: no pixel, and no region's energy, changes by more than noise explains.

/// Returns the image's key: the log-average luminance of its lit regions, which is above 0.
float key_of(const Grid<Rgb>& light);

/// `outliers` are those that were taken out of `noisy`.
Grid<Rgb> filtered_light(const Grid<Rgb>& noisy, std::span<const Outlier> outliers, float key,
                         const FeatureBuffers& features, FrameFilter& filter);
Grid<float> filtered_matte(const Grid<float>& noisy, const FeatureBuffers& features, FrameFilter& filter);

}  // namespace smear
