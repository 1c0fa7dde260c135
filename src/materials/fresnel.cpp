#include "materials/fresnel.hpp"

#include "materials/spectrum.hpp"
#include "math/exponential.hpp"
#include "math/trigonometry.hpp"

namespace smear {
namespace {

struct Complex8 {
    Float8 real = 0.0F;
    Float8 imaginary = 0.0F;

    SMEAR_INLINE Float8 norm() const { return mul_add(real, real, imaginary * imaginary); }
    SMEAR_INLINE Complex8 operator*(Float8 factor) const { return {real * factor, imaginary * factor}; }
    SMEAR_INLINE Complex8 operator*(const Complex8& b) const {
        return {real * b.real - imaginary * b.imaginary, mul_add(real, b.imaginary, imaginary * b.real)};
    }
};

/// (a - b) / (a + b), which is the form of every amplitude of reflection.
SMEAR_INLINE Complex8 contrast_of(const Complex8& a, const Complex8& b) {
    const Complex8 sum{a.real + b.real, -(a.imaginary + b.imaginary)};
    return Complex8{a.real - b.real, a.imaginary - b.imaginary} * sum * (1.0F / max(sum.norm(), 1e-30F));
}

/// The reflected amplitudes of the s and p polarisations, for light that goes from the index `ior` to `below`. By
/// Snell's law, the index times the sine is the same in every layer; `squared_sine` is its square.
SMEAR_INLINE std::array<Complex8, 2> amplitudes_of(Float8 ior, Float8 squared_sine, const Complex8& below) {
    const Complex8 permittivity = below * below,
                   square_across{permittivity.real - squared_sine, permittivity.imaginary};
    const Float8 size = sqrt(square_across.norm()), along = safe_sqrt(square(ior) - squared_sine);
    const Complex8 across{safe_sqrt((size + square_across.real) * 0.5F), safe_sqrt((size - square_across.real) * 0.5F)};
    return {contrast_of({along}, across), contrast_of(permittivity * along, across * square(ior))};
}

/// The orders of interference that are summed. Each is weaker than the last by the product of two amplitudes.
constexpr std::size_t film_orders = 4;

/// For each order m and each channel, the mean of exp(2 pi i m `microns` / wavelength) over the channel's spectrum.
SMEAR_INLINE std::array<std::array<Complex8, 3>, film_orders> phase_means(Float8 microns) {
    std::array<std::array<Complex8, 3>, film_orders> means{};
    for (const auto& [mean, deviation, weight] : spectral_bands) {
        const auto [sine, cosine] = sine_cosine_of_turns(microns * mean);
        const Float8 fading = decay(square(microns * (deviation * pi_f)) * 2.0F);
        // Order m fades by the m²-th power, and successive squares differ by the odd numbers.
        Complex8 step = Complex8{cosine, sine} * fading, term = step;
        for (std::array<Complex8, 3>& order : means) {
            for (int c = 0; c < 3; ++c)
                order[c] = {mul_add(term.real, weight[c], order[c].real),
                            mul_add(term.imaginary, weight[c], order[c].imaginary)};
            step = step * square(fading);
            term = term * step;
        }
    }
    return means;
}

}  // namespace

Rgb8 conductor_reflectance(Float8 cosine, const ComplexIndex8& index) {
    Rgb8 reflectance;
    for (int c = 0; c < 3; ++c) {
        const auto [s, p] = amplitudes_of(1.0F, 1.0F - square(cosine), {index.real[c], index.imaginary[c]});
        reflectance[c] = min((s.norm() + p.norm()) * 0.5F, 1.0F);
    }
    return reflectance;
}

// With the amplitudes a and b of the two faces, and z = a b exp(i phase), the film does not reflect
// (1 - a²) (1 - |b|²) / |1 + z|². That has the Fourier series of (1 + 2 Re(z² - z + ...)) / (1 - |z|²).
Rgb8 film_reflectance(Float8 cosine, const ThinFilm8& film, const ComplexIndex8& below) {
    const Float8 squared_sine = max(1.0F - square(cosine), 0.0F), along = safe_sqrt(square(film.ior) - squared_sine);
    const auto means = phase_means(film.thickness * along * 2e-3F);
    const std::array<Complex8, 2> top = amplitudes_of(1.0F, squared_sine, {film.ior});
    Rgb8 reflectance;
    for (int c = 0; c < 3; ++c) {
        const std::array<Complex8, 2> bottom =
            amplitudes_of(film.ior, squared_sine, {below.real[c], below.imaginary[c]});
        Float8 passed = 0.0F;
        for (std::size_t polarisation = 0; polarisation < top.size(); ++polarisation) {
            const Complex8 ratio = bottom[polarisation] * -top[polarisation].real;
            Complex8 power = ratio;
            Float8 series = 1.0F;
            for (const std::array<Complex8, 3>& order : means) {
                series = mul_add((power * order[c]).real, 2.0F, series);
                power = power * ratio;
            }
            passed = passed + (1.0F - top[polarisation].norm()) * (1.0F - bottom[polarisation].norm()) * series /
                                  max(1.0F - ratio.norm(), 1e-6F);
        }
        reflectance[c] = select(along > 0.0F, min(max(1.0F - passed * 0.5F, 0.0F), 1.0F), 1.0F);
    }
    return reflectance;
}

ComplexIndex8 index_of_colors(const Rgb8& head_on, const Rgb8& rim) {
    ComplexIndex8 index;
    for (int c = 0; c < 3; ++c) {
        const Float8 r = min(head_on[c], 0.999F), highest = (1.0F + sqrt(r)) / (1.0F - sqrt(r));
        const Float8 n = mul_add((1.0F - r) / (1.0F + r) - highest, min(rim[c], 1.0F), highest);
        index.real[c] = n;
        index.imaginary[c] = safe_sqrt((r * square(n + 1.0F) - square(n - 1.0F)) / (1.0F - r));
    }
    return index;
}

}  // namespace smear
