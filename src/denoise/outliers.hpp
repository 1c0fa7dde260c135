#pragma once

#include "denoise/feature_buffers.hpp"

namespace smear {

/// What one pixel has beyond the light around it. A filter would lose that or smear it into a blob.
struct Outlier {
    std::size_t pixel = 0;
    /// Several samples agree on this part, so it belongs where it is.
    Rgb highlight;
    /// This part is a rare path's, and stands for a little light in very many pixels.
    Rgb firefly;
    /// The luminance of more such light that is left in the picture, since there is enough around it to filter.
    float left = 0;
};

/// Takes them out of a noisy picture.
std::vector<Outlier> take_outliers(const FeatureBuffers& features, Grid<Rgb>& light);

/// Gives their light to the filtered picture, whose usual brightness is `key`. Each firefly is shared among as many of
/// the pixels around it as make it too faint to see.
void return_outliers(std::span<const Outlier> outliers, const FeatureBuffers& features, float key, Grid<Rgb>& light);

}  // namespace smear
