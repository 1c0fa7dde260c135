#pragma once

#include <optional>

#include "denoise/frame_filter.hpp"
#include "denoise/grid.hpp"
#include "smear/image.hpp"

namespace smear {

/// The `guides` pass of a frame, with every value clamped to its range. docs/denoising.md describes each channel.
struct FeatureBuffers {
    Grid<Half3> albedo;
    Grid<Half3> normal;
    /// As in a `CleanFrame`.
    Grid<Imath::half> depths;
    std::array<Grid<Half3>, 2> motions;
    Grid<Rgb> glow;
    /// These two are needed only to find outliers, and are then freed.
    Grid<float> peak;
    Grid<float> glint;
    /// 1 where the pixel shows a lit surface or medium, and not only the environment or emission.
    Grid<std::uint8_t> lit;
    Grid<float> variance;
    /// A variance of 0 means that there is no noise, and not that there were too few samples to tell.
    bool is_variance_measured = false;

    [[nodiscard]] bool is_lit(std::size_t pixel) const { return lit.values[pixel] != 0; }
};

inline Rgb rgb_of(const Half3& color) { return {color[0], color[1], color[2]}; }

/// Throws an `InputError` if the image has no such channel.
std::vector<float>& channel_of(Image& image, std::string_view name);

/// Throws an `InputError` unless the image has a colour, an alpha and the `guides` pass.
void require_guides(const Image& image);

/// Reads the feature buffers of such an image, and removes their channels from it unless `keeps` is set.
FeatureBuffers read_features(Image& image, bool keeps);

}  // namespace smear
