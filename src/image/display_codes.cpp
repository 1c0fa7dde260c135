#include "image/display_codes.hpp"

#include <algorithm>
#include <array>

#include "base/fingerprint.hpp"
#include "image/background.hpp"
#include "image/color.hpp"

namespace smear {
namespace {

/// 0 for NaN.
float clipped_share(float value) { return value > 0 ? min(value, 1.0F) : 0; }

/// For each pixel a number that is uniform in [0, 1), and is the same in any crop.
class DitherNoise {
public:
    explicit DitherNoise(const Image& image) : width_(image.width), corner_(image.placement.value_or(Placement{})) {
        if (const auto frame = image.metadata.find("smear/frame"); frame != image.metadata.end())
            of_frame_.add(frame->second);
    }

    [[nodiscard]] float at(std::size_t pixel) const {
        const std::array<std::size_t, 2> place{corner_.x + pixel % width_, corner_.y + pixel / width_};
        Fingerprint hash = of_frame_;
        hash.add({reinterpret_cast<const char*>(place.data()), sizeof place});
        return static_cast<float>(hash.value() >> 40) * 0x1p-24F;
    }

private:
    std::size_t width_;
    Placement corner_;
    Fingerprint of_frame_;
};

/// Stochastic rounding: it rounds up with a probability equal to the fraction, which keeps the mean. An exact code,
/// such as black or white, is unchanged.
std::uint8_t dithered_code(float share, float noise) {
    constexpr float curve_error = 1e-3F;
    return static_cast<std::uint8_t>(share * 255 + std::clamp(noise, curve_error, 1 - curve_error));
}

}  // namespace

std::vector<std::uint8_t> display_codes(const Image& image, const Display& display) {
    const std::vector<float>&r = image.find("R")->values, &g = image.find("G")->values, &b = image.find("B")->values;
    const Channel* alphas = image.find("A");
    const Channel* foreground = display.background ? image.find(foreground_channel) : nullptr;
    const Rgb background = rgb_of(display.background.value_or(std::array<float, 3>{}));
    const DitherNoise dither(image);
    std::vector<std::uint8_t> codes;
    codes.reserve(4 * image.pixel_count());
    for (std::size_t i = 0; i < image.pixel_count(); ++i) {
        const float alpha = alphas == nullptr ? 1 : clipped_share(alphas->values[i]);
        const float covered = foreground == nullptr ? 1 : clipped_share(foreground->values[i]);
        Rgb color = Rgb{r[i], g[i], b[i]} / (alpha > 0 ? alpha : 1);
        if (covered < 1) {
            const float weight = covered > 0 ? covered : 1;
            color = apply_display(lift_off(color, covered, background) / weight, display) * weight +
                    background * (1 - covered);
        } else {
            color = apply_display(color, display);
        }
        if (display.dither && covered > 0) {
            // One number for all channels, so that greys stay grey.
            const float noise = dither.at(i);
            for (int c = 0; c < 3; ++c)
                codes.push_back(dithered_code(srgb_from_linear(clipped_share(color[c])), noise));
            codes.push_back(dithered_code(alpha, noise));
        } else {
            for (int c = 0; c < 3; ++c) codes.push_back(srgb_code(color[c]));
            codes.push_back(static_cast<std::uint8_t>(std::lround(alpha * 255)));
        }
    }
    return codes;
}

}  // namespace smear
