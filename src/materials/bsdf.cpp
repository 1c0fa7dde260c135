#include "materials/bsdf.hpp"

#include "materials/microfacet.hpp"

namespace smear {
namespace {

/// Keeps divisions by the viewer's cosine finite.
constexpr float least_view_cosine = 1e-6F;
/// Closer to 1 than this, an index bends no light and a rough boundary has no half vector.
constexpr float least_index_step = 1e-3F;

SMEAR_INLINE Vec3x8 mirror_in_plane(const Vec3x8& v, const Vec3x8& normal) { return -mirror(v, normal); }

}  // namespace

Bsdf8::Bsdf8(const Finish8& finish, const Facing8& facing, Mask8 active)
    : frame_(basis_around(facing.shading_normal)),
      geometric_normal_(facing.geometric_normal),
      view_(frame_.to_local(facing.view)),
      albedo_(finish.albedo),
      head_on_(finish.albedo),
      alpha_(max(square(finish.roughness), least_alpha)),
      eta_(select(facing.outside, finish.ior, 1.0F / finish.ior)) {
    const auto is = [&](MaterialKind kind) { return active & equal(finish.kind, static_cast<std::uint32_t>(kind)); };
    const Mask8 matte = is(MaterialKind::lambertian);
    glass_ = is(MaterialKind::dielectric);
    layered_ = is(MaterialKind::principled);
    smooth_ =
        (active & ~matte & ~layered_ & (alpha_ <= least_alpha)) | (glass_ & (abs(eta_ - 1.0F) < least_index_step));
    rough_ = active & ~matte & ~smooth_;
    folds_ = active & facing.bent & ~glass_;
    view_.z = max(view_.z, least_view_cosine);
    diffuse_ = select(matte, albedo_, Rgb8::all(0.0F));
    diffuse_chance_ = select(matte, Float8(1.0F), 0.0F);
    if (any(layered_)) layer_specular_over_diffuse(finish);
}

void Bsdf8::layer_specular_over_diffuse(const Finish8& finish) {
    Float8 scale = 0.0F, bias = 0.0F;
    for_each_lane(layered_, [&](int lane) {
        const SpecularAlbedo albedo = specular_albedo(view_.z[lane], finish.roughness[lane]);
        scale.set(lane, albedo.scale);
        bias.set(lane, albedo.bias);
    });
    const Float8 coat = square((finish.ior - 1.0F) / (finish.ior + 1.0F));
    head_on_ = select(layered_, lerp(Rgb8::all(coat), albedo_, finish.metallic), head_on_);
    diffuse_ =
        select(layered_, albedo_ * ((1.0F - finish.metallic) * max(1.0F - mul_add(coat, scale, bias), 0.0F)), diffuse_);
    // A faint coat still gets some samples: its highlights are bright.
    constexpr float least_specular_share = 0.1F;
    const Float8 specular = max(mul_add(max_of(head_on_), scale, bias), least_specular_share), matte = max_of(diffuse_);
    diffuse_chance_ = select(layered_, matte / (matte + specular), diffuse_chance_);
}

SMEAR_INLINE BsdfValue Bsdf8::evaluate_microfacets(const Vec3x8& light) const {
    const Mask8 reflected = light.z > 0.0F;
    Vec3x8 half = mul_add(light, select(reflected, 1.0F, eta_), view_);
    half = half * flip_sign(1.0F / length(half), half.z);
    const Float8 view_cosine = dot(view_, half), light_cosine = dot(light, half);
    // The density of visible normals over the viewer's cosine to them, and the share of the light that gets out.
    const Float8 seen = 2.0F * ggx_density(half, alpha_) * ggx_visibility(view_.z, alpha_);
    const Float8 unshadowed = 2.0F * abs(light.z) * ggx_visibility(light.z, alpha_);

    const Rgb8 fresnel = lerp(head_on_, Rgb8::all(1.0F), select(layered_, schlick_weight(view_cosine), 0.0F));
    BsdfValue lobe{fresnel * (seen * 0.25F * unshadowed), seen * 0.25F * (1.0F - diffuse_chance_)};
    Mask8 valid = reflected;
    if (any(glass_ & rough_)) {
        const Float8 reflectance = fresnel_reflectance(view_cosine, eta_);
        const Float8 refraction = view_cosine * -light_cosine * square(eta_ / mul_add(eta_, light_cosine, view_cosine));
        const Float8 pdf = seen * select(reflected, reflectance * 0.25F, (1.0F - reflectance) * refraction);
        lobe = {select(glass_, select(reflected, Rgb8::all(1.0F), albedo_) * (pdf * unshadowed), lobe.value),
                select(glass_, pdf, lobe.pdf)};
        valid = valid | (glass_ & (light_cosine < 0.0F));
    }
    valid = valid & rough_ & (view_cosine > 0.0F);
    return {select(valid, lobe.value, Rgb8::all(0.0F)), select(valid, lobe.pdf, 0.0F)};
}

BsdfValue Bsdf8::evaluate_local(const Vec3x8& light) const {
    const Float8 cosine = max(light.z, 0.0F) * (1 / pi_f);
    const BsdfValue matte{diffuse_ * cosine, diffuse_chance_ * cosine};
    if (!any(rough_)) return matte;
    const BsdfValue glossy = evaluate_microfacets(light);
    return {matte.value + glossy.value, matte.pdf + glossy.pdf};
}

BsdfValue Bsdf8::evaluate(const Vec3x8& direction) const {
    const BsdfValue direct = evaluate_local(frame_.to_local(direction));
    if (!any(folds_)) return direct;
    const BsdfValue folded = evaluate_local(frame_.to_local(mirror_in_plane(direction, geometric_normal_)));
    const Float8 above = select(dot(direction, geometric_normal_) > 0.0F, Float8(1.0F), 0.0F);
    return {select(folds_, (direct.value + folded.value) * above, direct.value),
            select(folds_, (direct.pdf + folded.pdf) * above, direct.pdf)};
}

/// Replaces the lanes that choose a specular lobe, in the local frame. A lane that scatters to the wrong side gets no
/// density. The weights of rough lanes are left to `evaluate`.
SMEAR_INLINE void Bsdf8::sample_specular(Point8 u, Float8 lobe, BsdfSample& sample) const {
    Vec3x8 half{0.0F, 0.0F, 1.0F};
    if (any(rough_)) half = select(rough_, sample_ggx_normal(view_, alpha_, u), half);
    Vec3x8 light = mirror(view_, half);
    Mask8 valid = light.z > 0.0F;
    Rgb8 weight = albedo_;
    if (any(glass_)) {
        const Float8 cosine = dot(view_, half), per_eta = 1.0F / eta_;
        const Mask8 through = glass_ & (lobe >= fresnel_reflectance(cosine, eta_));
        light =
            select(through, mul_add(half, cosine * per_eta - refracted_cosine(cosine, eta_), view_ * -per_eta), light);
        valid = (through & (light.z < 0.0F)) | (~through & valid);
        weight = select(glass_ & ~through, Rgb8::all(1.0F), weight);
    }
    const Mask8 specular = smooth_ | (rough_ & (lobe >= diffuse_chance_));
    sample = {select(specular, light, sample.direction), select(specular, weight, sample.weight),
              select(specular, select(valid, Float8(infinity_f), 0.0F), sample.pdf)};
}

BsdfSample Bsdf8::sample(Point8 u, Float8 lobe) const {
    const Vec3x8 scattered = sample_cosine_hemisphere(u);
    BsdfSample sample{scattered, albedo_, scattered.z * (1 / pi_f)};
    if (any(smooth_ | rough_)) sample_specular(u, lobe, sample);
    Vec3x8 direction = frame_.to_world(sample.direction);
    if (any(folds_)) {
        direction = select(folds_ & (dot(direction, geometric_normal_) < 0.0F),
                           mirror_in_plane(direction, geometric_normal_), direction);
    }
    if (const Mask8 mixed = (rough_ | folds_) & ~smooth_ & (sample.pdf > 0.0F); any(mixed)) {
        const auto [value, pdf] = evaluate(direction);
        sample.weight = select(mixed, value * (1.0F / pdf), sample.weight);
        sample.pdf = select(mixed, pdf, sample.pdf);
    }
    return {direction, select(sample.pdf > 0.0F, sample.weight, Rgb8::all(0.0F)), sample.pdf};
}

}  // namespace smear
