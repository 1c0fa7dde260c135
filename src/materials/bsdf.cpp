#include "materials/bsdf.hpp"

namespace smear {
namespace {

template <class Type>
using LobeOf = typename std::remove_cvref_t<Type>::LobeType;

template <class Type>
constexpr bool is_diffuse_closure = std::is_same_v<LobeOf<Type>, DiffuseLobe>;

}  // namespace

Bsdf8::Bsdf8(const BsdfParams8& params, const ShadingFrame8& facing, Mask8 active)
    : shared_{basis_around(facing.shading_normal), facing.horizon, facing.coat_normal} {
    shared_.view = above_horizon(shared_.frame.to_local(facing.view));
    add_closures(params, {facing, shared_.frame, shared_.view}, active, closures_);
    Mask8 seen{};
    closures_.for_each([&](const auto& closure) __attribute__((always_inline)) {
        constexpr std::uint32_t kinds = LobeOf<decltype(closure)>::kinds;
        shared_.evaluated_kinds = shared_.evaluated_kinds | (bits_of(closure.lanes & ~closure.lobe.is_delta()) & kinds);
        if constexpr ((kinds & LobeKind::transmission) != 0) shared_.transmits = shared_.transmits | closure.lanes;
        shared_.is_mixed =
            shared_.is_mixed | (is_diffuse_closure<decltype(closure)> ? closure.lanes & seen : closure.lanes);
        seen = seen | closure.lanes;
    });
    shared_.squeezes = active & facing.bent & ~transmits();
}

Bsdf8::Bsdf8(const Bsdf8& other, Uint8 order) : shared_(permute_each(other.shared_, order)) {
    closures_.add_permuted(other.closures_, order);
}

Mask8 Bsdf8::is_glossy(Float8 widest) const {
    constexpr float least_roughness = 0.12F, most_roughness = 0.7F, least_chance = 0.2F;
    Mask8 glossy{};
    closures_.for_each([&](const auto& closure) {
        if constexpr (requires { closure.lobe.alpha; }) {
            glossy = glossy | (closure.lanes & ~closure.lobe.is_delta() & (closure.chance > least_chance) &
                               (closure.lobe.alpha > square(least_roughness)) &
                               (closure.lobe.alpha < min(widest, square(most_roughness))));
        }
    });
    return glossy;
}

BsdfValue Bsdf8::evaluate_local(const Vec3x8& light) const {
    BsdfValue sum{Rgb8::all(0.0F), 0.0F};
    closures_.for_each([&](const auto& closure) __attribute__((always_inline)) {
        const Mask8 spread_out = closure.lanes & ~closure.lobe.is_delta();
        if (!any(spread_out)) return;
        const auto [value, pdf] = closure.lobe.evaluate(shared_.view, light);
        const BsdfValue share = only_where(spread_out, {value, pdf * closure.chance});
        sum = {sum.value + share.value, sum.pdf + share.pdf};
    });
    return sum;
}

BsdfValue Bsdf8::evaluate(const Vec3x8& direction) const {
    const Mask8 squeezes = shared_.squeezes;
    if (!any(squeezes)) return evaluate_local(shared_.frame.to_local(direction));
    const HorizonRemap8::Unsqueezed light = horizon().unsqueezed(direction);
    const auto [value, pdf] = evaluate_local(shared_.frame.to_local(select(squeezes, light.direction, direction)));
    const Float8 stretch = select(squeezes, light.stretch, 1.0F);
    return {value * stretch, pdf * stretch};
}

BsdfSample Bsdf8::sample(Point8 u, Float8 side) const {
    Vec3x8 light = shared_.view;
    Rgb8 weight = Rgb8::all(0.0F);
    Mask8 valid{}, is_delta{};
    Uint8 kind = 0U;
    Float8 pick = u.x;
    closures_.for_each([&](const auto& closure) __attribute__((always_inline)) {
        const Mask8 chosen = closure.lanes & (pick >= 0.0F) & (pick < closure.chance);
        if (any(chosen)) {
            const Float8 per_chance = any(shared_.is_mixed) ? 1.0F / closure.chance : 1.0F;
            const LobeSample drawn = closure.lobe.sample(shared_.view, {min(pick * per_chance, below_one), u.y}, side);
            const Mask8 is_sharp = chosen & closure.lobe.is_delta();
            light = select(chosen, drawn.direction, light);
            if constexpr (is_diffuse_closure<decltype(closure)>) {
                weight = select(chosen, closure.lobe.color, weight);
            } else {
                weight = select(is_sharp, drawn.delta_weight * per_chance, weight);
            }
            constexpr std::uint32_t kinds = LobeOf<decltype(closure)>::kinds, below = kinds & LobeKind::transmission;
            kind = select(chosen, below != 0 ? select(drawn.direction.z < 0.0F, Uint8(below), kinds - below) : kinds,
                          kind);
            valid = valid | (chosen & drawn.valid);
            is_delta = is_delta | is_sharp;
        }
        pick = pick - select(closure.lanes, closure.chance, 0.0F);
    });

    const Mask8 squeezes = shared_.squeezes;
    Vec3x8 direction = shared_.frame.to_world(light);
    if (any(squeezes)) {
        direction = select(squeezes, horizon().squeezed(direction), direction);
        valid = valid & (~squeezes | (dot(direction, shared_.up) > 0.0F));
    }
    // A plain Lambertian surface, the commonest case, needs no evaluation: f cos / pdf is its albedo.
    Float8 pdf = select(is_delta, infinity_f, light.z * (1 / pi_f));
    if (const Mask8 mixed = valid & ~is_delta & (squeezes | shared_.is_mixed); any(mixed)) {
        const BsdfValue response = evaluate(direction);
        weight = select(mixed, response.value * (1.0F / response.pdf), weight);
        pdf = select(mixed, response.pdf, pdf);
    }
    valid = valid & (pdf > 0.0F);
    return {direction, select(valid, weight, Rgb8::all(0.0F)), select(valid, pdf, 0.0F), kind};
}

}  // namespace smear
