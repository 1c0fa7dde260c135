#include "materials/lobe_mix.hpp"

namespace smear {
namespace {

/// Closer to 1 than this, an index bends no light and a rough boundary has no half vector.
constexpr float least_index_step = 1e-3F;

/// Makes the `layered` lanes a coat or a metal, over a diffuse base that gets what the coat leaves.
void layer_specular_over_diffuse(const Finish8& finish, Float8 view_cosine, Mask8 layered, SpecularLobe& specular,
                                 DiffuseLobe& diffuse) {
    Float8 scale = 0.0F, bias = 0.0F;
    for_each_lane(layered, [&](int lane) {
        const SpecularAlbedo albedo = specular_albedo(view_cosine[lane], finish.roughness[lane]);
        scale.set(lane, albedo.scale);
        bias.set(lane, albedo.bias);
    });
    const Float8 coat = square((finish.ior - 1.0F) / (finish.ior + 1.0F));
    specular.head_on = select(layered, lerp(Rgb8::all(coat), finish.albedo, finish.metallic), specular.head_on);
    specular.grazing = select(layered, Rgb8::all(1.0F), specular.grazing);
    specular.reflected = mul_add(max_of(specular.head_on), scale, bias);
    const Float8 left = (1.0F - finish.metallic) * max(1.0F - mul_add(coat, scale, bias), 0.0F);
    diffuse.color = select(layered, finish.albedo * left, diffuse.color);
}

}  // namespace

LobeMix::LobeMix(const Finish8& finish, Float8 view_cosine, Mask8 outside, Mask8 active, bool /*compensated*/) {
    const auto is = [&](MaterialKind kind) { return active & equal(finish.kind, static_cast<std::uint32_t>(kind)); };
    const Mask8 layered = is(MaterialKind::principled);
    const Mask8 matte = is(MaterialKind::lambertian) | is(MaterialKind::shadow_catcher);
    diffuse = {matte | layered, 1.0F, {finish.albedo}};
    if (!any(active & ~matte)) return;

    const Float8 alpha = max(square(finish.roughness), least_alpha);
    const Mask8 polished = alpha <= least_alpha;
    specular = {
        is(MaterialKind::metal) | layered, 1.0F, {finish.albedo, finish.albedo, alpha, polished & ~layered, 1.0F}};
    if (const Mask8 clear = is(MaterialKind::dielectric); any(clear)) {
        const Float8 eta = select(outside, finish.ior, 1.0F / finish.ior);
        glass = {clear, 1.0F, {finish.albedo, alpha, eta, polished | (abs(eta - 1.0F) < least_index_step)}};
    }
    if (!any(layered)) return;

    layer_specular_over_diffuse(finish, view_cosine, layered, specular.lobe, diffuse.lobe);
    Float8 total = 0.0F;
    for_each(*this, [&](auto& mixed) { total = total + select(mixed.lanes, mixed.lobe.albedo(), 0.0F); });
    for_each(*this, [&](auto& mixed) { mixed.chance = select(layered, mixed.lobe.albedo() / total, 1.0F); });
}

Mask8 LobeMix::is_glossy() const {
    constexpr float least_roughness = 0.12F, most_roughness = 0.45F;
    Mask8 glossy{};
    for_each(*this, [&](const auto& mixed) {
        if constexpr (requires { mixed.lobe.alpha; }) {
            glossy =
                glossy | (mixed.lanes & ~mixed.lobe.sharp() & (mixed.chance > 0.5F) &
                          (mixed.lobe.alpha > square(least_roughness)) & (mixed.lobe.alpha < square(most_roughness)));
        }
    });
    return glossy;
}

Rgb8 straight_through(const Finish8& finish, Float8 cosine, bool /*compensated*/) {
    const Float8 reflectance = fresnel_reflectance(cosine, max(finish.ior, 1.0F / finish.ior));
    const Float8 pane = (1.0F - reflectance) / (1.0F + reflectance);
    return finish.albedo * select(has_bits(finish.flags, MaterialRow::thin), pane,
                                  select(has_bits(finish.flags, MaterialRow::clear), sqrt(pane), 0.0F));
}

}  // namespace smear
