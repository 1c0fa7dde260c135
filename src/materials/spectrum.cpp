#include "materials/spectrum.hpp"

#include "math/exponential.hpp"

namespace smear {
namespace {

/// From 680 nm to 410 nm, outside which the eye sees little.
constexpr float least_wavenumber = 1.47F, most_wavenumber = 2.44F;

/// The colour of light of one wavelength, without the parts that Rec.709 cannot show.
Rgb8 spectral_color(Float8 wavenumber) {
    Rgb8 sum;
    for (const auto& [mean, deviation, weight] : spectral_bands)
        sum = mul_add(broadcast(weight / deviation), decay(square((wavenumber - mean) * (1 / deviation)) * 0.5F), sum);
    return max_each(sum, {});
}

Float8 wavenumber_at(Float8 u) { return mul_add(u, most_wavenumber - least_wavenumber, least_wavenumber); }

}  // namespace

Wavelength8 sample_wavelength(Float8 u) {
    static const Rgb mean = [] {
        constexpr std::uint32_t steps = 1024;
        Rgb8 sums;
        for (std::uint32_t first = 0; first < steps; first += lane_count)
            sums += spectral_color(wavenumber_at((to_float(lane_numbers() + first) + 0.5F) / steps));
        return lane_of({prefix_sum(sums.x), prefix_sum(sums.y), prefix_sum(sums.z)}, lane_count - 1) / float{steps};
    }();
    return {wavenumber_at(u), spectral_color(wavenumber_at(u)) / broadcast(mean)};
}

}  // namespace smear
