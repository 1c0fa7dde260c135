#pragma once

#include <array>
#include <string_view>

#include "math/vec.hpp"
#include "smear/image.hpp"

namespace smear {

/// The channel that keeps the alpha which an image had before it was laid over a background.
inline constexpr std::string_view foreground_channel = "foreground.A";

inline Rgb rgb_of(const std::array<float, 3>& color) { return {color[0], color[1], color[2]}; }

/// Makes an image opaque, and adds `foreground_channel`. Its first channels are R, G, B and A.
void lay_over(Image& image, const Rgb& background);

/// The premultiplied colour that a pixel had before `lay_over`.
Rgb lift_off(const Rgb& color, float foreground_alpha, const Rgb& background);

/// Adds a multiple of what the background gives each pixel to those of an image's layers that hold it.
void add_background_to_layers(Image& image, std::initializer_list<std::string_view> layers, const Rgb& background,
                              const std::vector<float>& alphas);

}  // namespace smear
