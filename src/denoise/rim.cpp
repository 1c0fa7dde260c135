#include "denoise/rim.hpp"

namespace smear {

std::vector<RimPixel> find_rim(const Grid<Rgb>& light, const Grid<float>& alpha) {
    constexpr float densest_rim = 0.75F, least_alpha = 1e-6F;
    return collect<RimPixel>(alpha, [&](int x, int y) -> std::optional<RimPixel> {
        if (alpha(x, y) > densest_rim) return std::nullopt;
        RimPixel rim{alpha.index(x, y), Rgb::all(infinity_f), {}};
        // An emissive or thin medium adds light with no alpha, and so has no unpremultiplied colour.
        bool is_additive = false;
        for_each_around(alpha, x, y, rim_radius, [&](std::size_t i) {
            if (alpha.values[i] < least_alpha) {
                is_additive = is_additive || max_of(light.values[i]) > 0;
                return;
            }
            rim.low = min_each(rim.low, light.values[i] / alpha.values[i]);
            rim.high = max_each(rim.high, light.values[i] / alpha.values[i]);
        });
        return is_additive || !is_finite(rim.low) ? std::nullopt : std::optional(rim);
    });
}

}  // namespace smear
