#pragma once

#include "denoise/feature_buffers.hpp"
#include "denoise/light_shares.hpp"
#include "denoise/rim.hpp"
#include "denoise/sparks.hpp"
#include "math/simd.hpp"
#include "smear/image.hpp"

namespace smear {

/// A compressive tone curve, tone = log(1 + sqrt(gain * light)). It is roughly perceptually uniform, and keeps a
/// highlight from outweighing its neighbours.
struct ToneScale {
    /// The exposure's multiplier, corrected if that leaves the image far too dark or bright.
    float gain = 1;

    [[nodiscard]] float tone_of(float light) const { return std::log1p(std::sqrt(within(light * gain))); }
    [[nodiscard]] float light_of(float tone) const { return square(std::expm1(max(tone, 0.0F))) / gain; }
};

/// A spatially denoised frame, stored compactly with what temporal filtering needs.
struct CleanFrame {
    ToneScale scale;
    /// Premultiplied R, G and B on `scale`, without any background colour, and alpha. The sparks have been subtracted.
    Grid<std::array<Imath::half, 4>> tones;
    /// The local standard deviation of the tones before denoising.
    Grid<Imath::half> noise;
    /// The base-2 logarithm of the depth.
    Grid<Imath::half> depths;
    /// Motion vectors to the next and the previous frame: pixels right and down, and log2 of the depth there, which is
    /// minus infinity if the point is absent.
    std::array<Grid<Half3>, 2> motions;
    /// Null unless it has passes that add up to the colour.
    std::shared_ptr<const LightShares> shares;
    std::vector<Spark> sparks;
    std::vector<RimPixel> rim;

    [[nodiscard]] static Float4 floats(const std::array<Imath::half, 4>& tone) {
        // None is negative or infinite, so a half's bits need only be moved, and its exponent's bias corrected.
        using Halves = std::uint16_t __attribute__((vector_size(8)));
        using Bits = std::uint32_t __attribute__((vector_size(16)));
        Halves halves;
        std::memcpy(&halves, tone.data(), sizeof halves);
        return std::bit_cast<Float4>(__builtin_convertvector(halves & 0x7FFF, Bits) << 13) * 0x1p112F;
    }
    /// Whether any pixel reprojects into the frame on that side. None does across a cut.
    [[nodiscard]] bool leads_to(int side) const;
    /// Returns a copy on another tone scale, without sparks or rim, for a neighbouring frame that uses that scale.
    [[nodiscard]] CleanFrame on_scale(const ToneScale& other) const;
};

/// Spatially denoises an image that has the `guides` pass. To save memory, it empties the image's R, G and B for
/// `replace_color` to fill, and removes that pass unless `keeps_guides` is set.
CleanFrame clean_frame(Image& image, const Display& display, bool keeps_guides, FrameFilter& filter);

/// Gives the image the colour, the alpha and the light passes of `frame`, with `tones` and `shares` in place of its
/// own.
void replace_color(Image& image, const Display& display, const CleanFrame& frame, const Grid<Float4>& tones,
                   const LightShares& shares);
/// Copies its colour and alpha into the channels `noisy.*`.
void keep_noisy_color(Image& image);
/// Makes them the colour again, if it has them.
void restore_noisy_color(Image& image);

}  // namespace smear
