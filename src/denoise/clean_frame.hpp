#pragma once

#include "denoise/feature_buffers.hpp"
#include "denoise/rim.hpp"
#include "denoise/sparks.hpp"
#include "math/simd.hpp"
#include "smear/image.hpp"

namespace smear {

/// A scale for colours on which equal steps look about alike, and no highlight outweighs its neighbours.
struct ToneScale {
    /// What the exposure multiplies by, unless that leaves the picture far too dark or bright.
    float gain = 1;

    [[nodiscard]] float tone_of(float light) const { return std::log1p(std::sqrt(within(light * gain))); }
    [[nodiscard]] float light_of(float tone) const { return square(std::expm1(max(tone, 0.0F))) / gain; }
};

/// A frame that has been cleaned alone, in as little memory as its neighbours need.
struct CleanFrame {
    ToneScale scale;
    /// The tones of its premultiplied R, G and B without any plain background, and its alpha. Both lack its sparks.
    Grid<std::array<Imath::half, 4>> tones;
    /// The standard deviation that the tones had before, around each pixel.
    Grid<Imath::half> noise;
    /// The base-2 logarithm of the depth.
    Grid<Imath::half> depths;
    /// To the next frame and to the previous: pixels right and down, and the depth there likewise, which is minus
    /// infinity if the point is not there.
    std::array<Grid<Half3>, 2> motions;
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
    /// Whether any point of it is in the frame on that side, which none is across a cut.
    [[nodiscard]] bool leads_to(int side) const;
    /// What a neighbour with another scale needs of it.
    [[nodiscard]] CleanFrame on_scale(const ToneScale& other) const;
};

/// Cleans an image that has guides. It takes those out of the image unless it `keeps_guides`.
CleanFrame clean_frame(Image& image, const Display& display, bool keeps_guides, FrameFilter& filter);

/// Gives the image the colour and alpha of `frame`, with `tones` in place of its own.
void replace_color(Image& image, const Display& display, const CleanFrame& frame, const Grid<Float4>& tones);
/// Copies its colour and alpha into the channels `noisy.*`.
void keep_noisy_color(Image& image);
/// Makes them the colour again, if it has them.
void restore_noisy_color(Image& image);

}  // namespace smear
