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
template <class Code>
Code dithered_code(float share, float noise) {
    constexpr float curve_error = 1e-3F;
    return static_cast<Code>(share * 255 + std::clamp(noise, curve_error, 1 - curve_error));
}

template <class Code>
Code nearest_code(float share) {
    return static_cast<Code>(std::lround(share * std::numeric_limits<Code>::max()));
}

}  // namespace

template <class Code>
std::vector<Code> display_codes(const Image& image, const Display& display) {
    const std::vector<float>&r = image.find("R")->values, &g = image.find("G")->values, &b = image.find("B")->values;
    const Channel* alphas = image.find("A");
    const Channel* foreground = display.background ? image.find(foreground_channel) : nullptr;
    const Rgb background = rgb_of(display.background.value_or(std::array<float, 3>{}));
    const DitherNoise dither(image);
    std::vector<Code> codes;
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
        const auto encoded = [&](int c) { return c < 3 ? srgb_from_linear(clipped_share(color[c])) : alpha; };
        if (sizeof(Code) == 1 && display.dither && covered > 0) {
            // One number for all channels, so that greys stay grey.
            const float noise = dither.at(i);
            for (int c = 0; c < 4; ++c) codes.push_back(dithered_code<Code>(encoded(c), noise));
        } else {
            for (int c = 0; c < 4; ++c) codes.push_back(nearest_code<Code>(encoded(c)));
        }
    }
    return codes;
}

template std::vector<std::uint8_t> display_codes(const Image&, const Display&);
template std::vector<std::uint16_t> display_codes(const Image&, const Display&);

}  // namespace smear
