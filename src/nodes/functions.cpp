#include "nodes/functions.hpp"

namespace smear {
namespace {

Value hue_of(const Triple& c) {
    const Value high = max_of(c), range = high - min_of(c);
    const Value sixths = select(equal(c.x, high), (c.y - c.z) / range,
                                select(equal(c.y, high), (c.z - c.x) / range + 2, (c.x - c.y) / range + 4));
    return (sixths / 6) + (sixths < 0);
}

/// The fully saturated colour of a hue in [0, 1].
Triple pure_color(Value hue) {
    const auto from = [&](int sixth) { return abs(mul_add(hue, 6, -sixth)); };
    return saturate(Triple{from(3) - 1, 2 - from(2), 2 - from(4)});
}

}  // namespace

Value power(Value base, Value exponent) {
    constexpr float most_multiplied = 16;
    if (exponent.is_constant() && exponent == floor(exponent) && abs(exponent.constant) <= most_multiplied) {
        Value product = 1;
        for (auto rest = static_cast<unsigned>(abs(exponent.constant)); rest > 0; rest >>= 1, base = base * base) {
            if ((rest & 1) != 0) product = product * base;
        }
        return exponent.constant < 0 ? 1 / product : product;
    }
    // A negative base has a power only for whole exponents.
    const Value of_negative = equal(exponent, floor(exponent)) * mul_add(fraction(exponent * 0.5F), -4, 1);
    const Value sign = select(base > 0, 1, select(base < 0, of_negative, equal(exponent, 0)));
    return exponential(logarithm(abs(base)) * exponent) * sign;
}

Triple hsv_from_rgb(const Triple& rgb) {
    const Value high = max_of(rgb), saturation = (high - min_of(rgb)) / high;
    return {select(equal(saturation, 0), 0, hue_of(rgb)), saturation, high};
}

Triple rgb_from_hsv(const Triple& hsv) {
    // A hue outside [0, 1] repeats the last sixth, as in Blender.
    const Value sixths = hsv.x * 6, is_outside = (hsv.x < 0) + (hsv.x > 1);
    const Triple pure = pure_color(select(is_outside, (fraction(sixths) + 5) / 6, hsv.x));
    return each([&](Value part) { return hsv.z * mul_add(hsv.y, part - 1, 1); }, pure);
}

Triple hsl_from_rgb(const Triple& rgb) {
    const Value high = max_of(rgb), low = min_of(rgb), lightness = min((high + low) * 0.5F, 1);
    return {hue_of(rgb), (high - low) / select(lightness > 0.5F, 2 - high - low, high + low), lightness};
}

Triple rgb_from_hsl(const Triple& hsl) {
    const Value chroma = (1 - abs(mul_add(hsl.z, 2, -1))) * hsl.y;
    return each([&](Value part) { return mul_add(part - 0.5F, chroma, hsl.z); }, pure_color(hsl.x));
}

Triple xyz_of_wavelength(Value wavelength) {
    const auto lobe = [&](float height, float centre, float below, float above) {
        return exponential(square((wavelength - centre) * select(wavelength < centre, below, above)) * -0.5F) * height;
    };
    return {lobe(0.362F, 442, 0.0624F, 0.0374F) + lobe(1.056F, 599.8F, 0.0264F, 0.0323F) -
                lobe(0.065F, 501.1F, 0.049F, 0.0382F),
            lobe(0.821F, 568.8F, 0.0213F, 0.0247F) + lobe(0.286F, 530.9F, 0.0613F, 0.0322F),
            lobe(1.217F, 437, 0.0845F, 0.0278F) + lobe(0.681F, 459, 0.0385F, 0.0725F)};
}

// The Planckian locus in CIE 1960 (u, v), by the rational functions of Krystek (1985).
Triple blackbody_color(Value temperature) {
    const Value t = clamp(temperature, 800, 12'000);
    const auto quadratic = [&](double a, double b, double c) { return mul_add(mul_add(t, c, b), t, a); };
    const Value u = quadratic(0.860117757, 1.54118254e-4, 1.28641212e-7) / quadratic(1, 8.42420235e-4, 7.08145163e-7),
                v = quadratic(0.317398726, 4.22806245e-5, 4.20481691e-8) / quadratic(1, -2.89741816e-5, 1.61456053e-7);
    return max_each(rgb_from_xyz<Value>({u * 1.5F / v, 1, (4 - u - v * 10) / (v * 2)}), {});
}

AffineValue AffineValue::of_euler(const Triple& angles) {
    const auto [sx, sy, sz] = each([](Value angle) { return sine(angle); }, angles);
    const auto [cx, cy, cz] = each([](Value angle) { return cosine(angle); }, angles);
    return {{{cy * cz, cy * sz, -sy},
             {sx * sy * cz - cx * sz, sx * sy * sz + cx * cz, sx * cy},
             {cx * sy * cz + sx * sz, cx * sy * sz - sx * cz, cx * cy}}};
}

AffineValue AffineValue::inverse() const {
    const auto& [x, y, z] = axes;
    const Value per_volume = 1 / dot(x, cross(y, z));
    const Triple a = cross(y, z) * per_volume, b = cross(z, x) * per_volume, c = cross(x, y) * per_volume;
    AffineValue result{{{a.x, b.x, c.x}, {a.y, b.y, c.y}, {a.z, b.z, c.z}}};
    result.translation = -result.vector(translation);
    return result;
}

}  // namespace smear
