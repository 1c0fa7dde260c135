// What depends on wavelength, in a renderer that carries three colours.
#pragma once

#include "math/wide.hpp"

namespace smear {

/// One term of the fit of the colour matching functions, as a normal distribution of wavenumbers in waves per micron.
struct SpectralBand {
    float mean;
    float deviation;
    Rgb weight;
};

/// A least-squares fit to the CIE 1931 observer in Rec.709, scaled so that a flat spectrum is white. A Gaussian's
/// Fourier transform is known, so interference can be integrated in closed form (Belcour and Barla 2017).
inline constexpr std::array<SpectralBand, 5> spectral_bands{{{1.6379F, 0.0696F, {1.0425F, -0.2794F, 0.0225F}},
                                                             {1.7984F, 0.1231F, {0.9297F, 1.0153F, -0.2171F}},
                                                             {1.8789F, 0.0947F, {-0.9892F, 0.3457F, 0.0544F}},
                                                             {2.1137F, 0.0746F, {-0.0849F, 0.0326F, 0.2757F}},
                                                             {2.2483F, 0.0928F, {0.1019F, -0.1142F, 0.8645F}}}};

struct Wavelength8 {
    /// In waves per micron.
    Float8 wavenumber;
    /// Its colour over its pdf. The mean is white.
    Rgb8 weight;
};

Wavelength8 sample_wavelength(Float8 u);

/// The index at a wavenumber by Cauchy's equation, for glass of index `ior` at 587.56 nm whose Abbe number is 20 over
/// `dispersion`.
SMEAR_INLINE Float8 dispersed_ior(Float8 ior, Float8 dispersion, Float8 wavenumber) {
    constexpr float d_line = 1 / square(0.58756F), f_line = 1 / square(0.48613F), c_line = 1 / square(0.65627F);
    return max(mul_add((ior - 1.0F) * dispersion * (1 / (20 * (f_line - c_line))), square(wavenumber) - d_line, ior),
               min(ior, 1.0F) * 0.5F);
}

}  // namespace smear
