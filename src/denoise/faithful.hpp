#pragma once

#include "denoise/outliers.hpp"

namespace smear {

// The filter, held to what was traced: it changes no pixel, and no region's light, by more than noise explains.

/// The usual brightness of a picture's lit parts, which is above 0.
float key_of(const Grid<Rgb>& light);

/// `outliers` are those that were taken out of `noisy`.
Grid<Rgb> filtered_light(const Grid<Rgb>& noisy, std::span<const Outlier> outliers, float key,
                         const FeatureBuffers& features, FrameFilter& filter);
Grid<float> filtered_matte(const Grid<float>& noisy, const FeatureBuffers& features, FrameFilter& filter);

}  // namespace smear
