#include "materials/sheen_lobe.hpp"

#include <cmath>

#include "math/exponential.hpp"

namespace smear {

BsdfValue SheenLobe::evaluate(const Vec3x8& view, const Vec3x8& light) const {
    const Mask8 above = light.z > 0.0F;
    const Float8 squared_sine = max(1.0F - square(normalize(view + light).z), 0.0F);
    Float8 power = 0.0F;
    for_each_lane(above & (reflected > 0.0F),
                  [&](int lane) { power.set(lane, std::pow(squared_sine[lane], exponent[lane] / 2)); });
    const Float8 density = (exponent + 2.0F) * power * (1 / (2 * pi_f)),
                 visibility = 0.25F / (light.z + view.z - light.z * view.z);
    return only_where(above, {color * (density * visibility * light.z), 1 / (2 * pi_f)});
}

// The three functions of the cosine and the roughness are MaterialX's fits to the paper's tables.
MicrofiberLobe MicrofiberLobe::of(const Rgb8& color, Float8 roughness, const Vec3x8& view) {
    const Float8 x = min(view.z, 1.0F), y = max(roughness, 0.01F), y2 = y * y;
    const Float8 width = y * (0.0206607F + 1.58491F * y) / (0.0379424F + 1.32227F * y + y2),
                 peak = y * (-0.193854F - 1.14885F * y + y2 * (1.7932F - 0.95943F * y2)) / (0.046391F + y),
                 base = y * (0.000654023F - 0.0207818F * y + 0.119681F * y2) / (1.26264F - 1.92021F * y + y2);
    const Float8 albedo = max(decay(square((x - peak) / width) * 0.5F) / (width * sqrt(2 * pi_f)) + base, 0.0F);
    const Float8 squeeze = (2.58126F * x + 0.813703F * y) * y / (1.0F + x * (0.310327F * x + 2.60994F * y)),
                 fitted = (y - 1.0F) * y * y2 / (0.0000254053F + x * (1.71228F - 1.71506F * y) + 1.34174F * y2),
                 // A view from behind a bumped normal has a level part that is shorter than its cosine implies.
        shear = fitted * sqrt((1.0F - x) / max(square(view.x) + square(view.y), 1e-12F));
    return {color * albedo, squeeze, {view.x * shear, view.y * shear}};
}

BsdfValue MicrofiberLobe::evaluate(const Vec3x8& /*view*/, const Vec3x8& light) const {
    const Vec3x8 plain{mul_add(light.x, squeeze, light.z * shear.x), mul_add(light.y, squeeze, light.z * shear.y),
                       light.z};
    const Float8 pdf = max(light.z, 0.0F) * square(squeeze / dot(plain, plain)) * (1 / pi_f);
    return {color * pdf, pdf};
}

LobeSample MicrofiberLobe::sample(const Vec3x8& /*view*/, Point8 u, Float8 /*pick*/) const {
    const auto [x, y, z] = sample_cosine_hemisphere(u);
    return {normalize(Vec3x8{x - z * shear.x, y - z * shear.y, z * squeeze}), z > 0.0F};
}

BsdfValue VelvetLobe::evaluate(const Vec3x8& view, const Vec3x8& light) const {
    const Vec3x8 half = normalize(view + light);
    const Float8 squared_sine = max(1.0F - square(half.z), 1e-5F), sharpness = 1.0F / square(roughness);
    const Float8 density = decay(square(half.z) / squared_sine * sharpness) * sharpness / (square(squared_sine) * pi_f),
                 visible = min(2.0F * half.z * min(view.z, light.z) / max(dot(view, half), 1e-5F), 1.0F);
    return only_where(light.z > 0.0F, {color * (density * visible * 0.25F / view.z), 1 / (2 * pi_f)});
}

}  // namespace smear
