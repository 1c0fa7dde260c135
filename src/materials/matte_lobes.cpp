#include "materials/matte_lobes.hpp"

namespace smear {
namespace {

/// The factor that keeps a white Oren-Nayar surface from gaining light.
SMEAR_INLINE Float8 oren_nayar_scale(Float8 roughness) {
    return 1.0F / mul_add(roughness, 0.5F - 2 / (3 * pi_f), 1.0F);
}

/// The directional albedo of its single scattering.
Float8 oren_nayar_albedo(Float8 roughness, Float8 cosine) {
    const Float8 sine = safe_sqrt(1.0F - square(cosine));
    // The last term is (1 - sine³) / cosine, in a form that holds at the horizon.
    const Float8 shape = sine * (arc_tangent(sine, cosine) - 2.0F / 3 - sine * cosine +
                                 cosine * (1.0F + sine + square(sine)) / (1.0F + sine) * (2.0F / 3));
    return oren_nayar_scale(roughness) * mul_add(roughness * (1 / pi_f), shape, 1.0F);
}

}  // namespace

RoughDiffuseLobe RoughDiffuseLobe::of(const Rgb8& color, const Rgb8& albedo, Float8 roughness, Float8 view_cosine) {
    if (!any(roughness > 0.0F)) return {color, 0.0F, {}};
    const Float8 mean = oren_nayar_scale(roughness) * mul_add(roughness, 2.0F / 3 - 28 / (15 * pi_f), 1.0F);
    const Rgb8 kept = min_each(albedo, Rgb8::all(1.0F));
    const Float8 lost = max(1.0F - oren_nayar_albedo(roughness, view_cosine), 0.0F);
    return {color, roughness,
            kept * (lost * mean / max(1.0F - mean, 1e-6F)) / (Rgb8::all(1.0F) - kept * (1.0F - mean))};
}

BsdfValue RoughDiffuseLobe::evaluate(const Vec3x8& view, const Vec3x8& light) const {
    const auto [smooth, pdf] = DiffuseLobe{color}.evaluate(view, light);
    if (!any(roughness > 0.0F)) return {smooth, pdf};
    const Float8 facing = mul_add(view.x, light.x, view.y * light.y), cosine = max(light.z, 0.0F);
    const Float8 single = oren_nayar_scale(roughness) *
                          mul_add(roughness, select(facing > 0.0F, facing / max(cosine, view.z), facing), 1.0F);
    const Rgb8 sum =
        mul_add(multiple, max(1.0F - oren_nayar_albedo(roughness, cosine), 0.0F), Rgb8::all(max(single, 0.0F)));
    return {select(roughness > 0.0F, smooth * sum, smooth), pdf};
}

LobeSample SubsurfaceLobe::sample(const Vec3x8& view, Point8 u, Float8 /*pick*/) const {
    const Mask8 is_diffuse = u.y < diffuse_share;
    u.y = min(select(is_diffuse, u.y / diffuse_share, (u.y - diffuse_share) / (1.0F - diffuse_share)), below_one);
    Vec3x8 light = -sample_cosine_hemisphere(u);
    if (any(~is_diffuse)) light = select(is_diffuse, light, refract(view, sample_ggx_vndf(view, facet_alpha, u), eta));
    return {light, ~Mask8{}, weight};
}

}  // namespace smear
