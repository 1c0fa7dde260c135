// The passes that add up to the colour are not denoised as pictures. What is cleaned is each layer's share of the
// colour, so that they still add up, and keep the detail and the steadiness that the colour has.
#pragma once

#include <span>

#include "denoise/feature_buffers.hpp"

namespace smear {

/// For each pixel and each of R, G and B, the share of the light that each layer has.
struct LightShares {
    /// Those of `light`, and then those of `light_groups`, each in the order of their names.
    std::vector<std::string> layers;
    /// Where the groups start among them.
    std::size_t first_group = 0;
    /// By pixel, then by colour, then by layer.
    std::vector<Imath::half> values;
    /// A bound on the noise in each pixel's traced shares.
    Grid<Imath::half> spread;
    /// What one sample adds to a pixel's scattered light, at most. It is needed only to fit the values.
    Grid<float> peak;

    [[nodiscard]] std::size_t per_pixel() const { return 3 * layers.size(); }
};

/// The layers of an image and their `spread`, with no values yet. It has no layers if the image has neither pass.
LightShares start_shares(const Image& image, const Grid<Rgb>& noisy, const FeatureBuffers& features);

/// Fits the values, by local regression on the denoised colour and the feature buffers. It empties the layers'
/// channels.
void clean_shares(Image& image, const Grid<Rgb>& clean, const FeatureBuffers& features, LightShares& shares);

/// A place in a neighbouring frame, in pixels, and its weight beside the pixel's own 1.
struct ShareTap {
    const LightShares* frame;
    Vec2<float> place;
    float weight;
};

/// Sets one pixel of `steadied` to the blend of `own` with those places, as far as its noise explains the change.
void steady_shares(const LightShares& own, int x, int y, std::span<const ShareTap> taps, LightShares& steadied);

/// Fills the layers' channels with their shares of the image's R, G and B.
void share_out(const LightShares& shares, Image& image);

}  // namespace smear
