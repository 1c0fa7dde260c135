#include "materials/bsdf.hpp"

namespace smear {

Bsdf8::Bsdf8(const Finish8& finish, const Facing8& facing, Mask8 active, bool compensated)
    : frame_(basis_around(facing.shading_normal)),
      up_(facing.horizon),
      coat_normal_(facing.coat_normal),
      view_(above_horizon(frame_.to_local(facing.view))),
      lobes_(finish, {facing, frame_, view_}, active, compensated),
      squeezes_(active & facing.bent & ~transmits()) {
    LobeMix::for_each(lobes_,
                      [this](const auto& mixed) { takes_light_ = takes_light_ | (mixed.lanes & ~mixed.lobe.sharp()); });
}

BsdfValue Bsdf8::evaluate_local(const Vec3x8& light) const {
    BsdfValue sum{Rgb8::all(0.0F), 0.0F};
    LobeMix::for_each(
        lobes_, [&](const auto& mixed) __attribute__((always_inline)) {
            const Mask8 spread_out = mixed.lanes & ~mixed.lobe.sharp();
            if (!any(spread_out)) return;
            const auto [value, pdf] = mixed.lobe.evaluate(view_, light);
            const BsdfValue share = only_where(spread_out, {value, pdf * mixed.chance});
            sum = {sum.value + share.value, sum.pdf + share.pdf};
        });
    return sum;
}

BsdfValue Bsdf8::evaluate(const Vec3x8& direction) const {
    if (!any(squeezes_)) return evaluate_local(frame_.to_local(direction));
    const Horizon8::Unsqueezed light = horizon().unsqueezed(direction);
    const auto [value, pdf] = evaluate_local(frame_.to_local(select(squeezes_, light.direction, direction)));
    const Float8 stretch = select(squeezes_, light.stretch, 1.0F);
    return {value * stretch, pdf * stretch};
}

BsdfSample Bsdf8::sample(Point8 u, Float8 side) const {
    if (!any(squeezes_ | lobes_.beyond_diffuse())) {
        const Vec3x8 light = lobes_.diffuse.lobe.sample(view_, u, side).direction;
        const Float8 pdf = select(lobes_.diffuse.lanes & (light.z > 0.0F), light.z * (1 / pi_f), 0.0F);
        return {frame_.to_world(light), select(pdf > 0.0F, lobes_.diffuse.lobe.color, Rgb8::all(0.0F)), pdf};
    }
    Vec3x8 light = view_;
    Rgb8 weight = lobes_.diffuse.lobe.color;
    Mask8 valid{}, sharp{};
    Float8 pick = u.x;
    LobeMix::for_each(
        lobes_, [&](const auto& mixed) __attribute__((always_inline)) {
            const Mask8 chosen = mixed.lanes & (pick >= 0.0F) & (pick < mixed.chance);
            if (any(chosen)) {
                const Float8 per_chance = 1.0F / mixed.chance;
                const LobeSample drawn = mixed.lobe.sample(view_, {min(pick * per_chance, below_one), u.y}, side);
                const Mask8 is_sharp = chosen & mixed.lobe.sharp();
                light = select(chosen, drawn.direction, light);
                weight = select(is_sharp, drawn.sharp_weight * per_chance, weight);
                valid = valid | (chosen & drawn.valid);
                sharp = sharp | is_sharp;
            }
            pick = pick - select(mixed.lanes, mixed.chance, 0.0F);
        });

    Vec3x8 direction = frame_.to_world(light);
    if (any(squeezes_)) {
        direction = select(squeezes_, horizon().squeezed(direction), direction);
        valid = valid & (~squeezes_ | (dot(direction, up_) > 0.0F));
    }
    // A plain matte surface, the commonest of all, needs no evaluation: its weight is its colour.
    Float8 pdf = select(sharp, infinity_f, light.z * (1 / pi_f));
    if (const Mask8 mixed = valid & ~sharp & (squeezes_ | lobes_.beyond_diffuse()); any(mixed)) {
        const BsdfValue response = evaluate(direction);
        weight = select(mixed, response.value * (1.0F / response.pdf), weight);
        pdf = select(mixed, response.pdf, pdf);
    }
    valid = valid & (pdf > 0.0F);
    return {direction, select(valid, weight, Rgb8::all(0.0F)), select(valid, pdf, 0.0F)};
}

}  // namespace smear
