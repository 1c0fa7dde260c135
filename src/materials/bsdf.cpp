#include "materials/bsdf.hpp"

#include "materials/extended_closures.hpp"
#include "materials/lobe_passes.hpp"

namespace smear {
namespace {

template <class Type>
using LobeOf = typename std::remove_cvref_t<Type>::LobeType;

template <class Type>
constexpr bool is_diffuse_closure = std::is_same_v<LobeOf<Type>, DiffuseLobe>;

template <class Type>
constexpr bool has_diffuse_normal = std::is_same_v<Type, DiffuseLobe> || std::is_same_v<Type, RoughDiffuseLobe> ||
                                    std::is_same_v<Type, MicrofiberLobe> || std::is_same_v<Type, VelvetLobe>;

/// The one bit of `LobeKind` that a lobe has toward a local direction.
template <class Type>
SMEAR_INLINE Uint8 kind_toward(const Vec3x8& light) {
    constexpr std::uint32_t below = Type::kinds & LobeKind::transmission;
    return below != 0 ? select(light.z < 0.0F, Uint8(below), Type::kinds - below) : Type::kinds;
}

template <class Type>
SMEAR_INLINE Mask8 is_narrow_lobe(const Type& lobe, float widest) {
    if constexpr (requires { lobe.alpha; }) return lobe.is_delta() | (lobe.alpha <= widest);
    return {};
}

/// The probability that a sample of a delta lobe is a reflection.
template <class Type>
SMEAR_INLINE Float8 reflected_share(const Type& lobe, Float8 cosine) {
    if constexpr (std::is_same_v<Type, GlassLobe>) return lobe.reflectance_at(cosine).most;
    if constexpr (std::is_same_v<Type, FacetGlassLobe>) return mean_of(lobe.reflectance_at(cosine));
    return Type::kinds == LobeKind::glossy ? 1.0F : 0.0F;
}

constexpr auto count_all = [](Uint8) __attribute__((always_inline)) { return ~Mask8{}; };
constexpr auto note_nothing = [](const auto&...) {};

SMEAR_INLINE void add_to_pass(std::array<Rgb8, 3>& sums, Uint8 pass, const Rgb8& value) {
    for (std::uint32_t i = 0; i < sums.size(); ++i) sums[i] += select(equal(pass, i), value, Rgb8{});
}

}  // namespace

template <class Visit>
SMEAR_INLINE void Bsdf8::for_each_closure(const Visit& visit) const {
    closures_.for_each(visit);
    if (!extended_.empty()) [[unlikely]]
        extended_.for_each(visit);
}

SMEAR_INLINE Vec3x8 Bsdf8::around_diffuse_normal(const Vec3x8& local) const {
    return select(shared_.is_turned, basis_around(shared_.diffuse_normal).to_local(local), local);
}

Bsdf8::Bsdf8(const BsdfParams8& params, const ShadingFrame8& facing, Mask8 active) {
    shared_.frame = basis_around(facing.shading_normal);
    shared_.coat_normal = facing.coat_normal;
    shared_.view = above_horizon(shared_.frame.to_local(facing.view));
    shared_.bump_alpha = facing.bump_alpha;
    shared_.is_bumped = active & (facing.bump_alpha > 0.0F);
    shared_.diffuse_view = shared_.view;
    Mask8 ignores_horizon{};
    if (any(shared_.is_bumped)) {
        shared_.diffuse_normal = shared_.frame.to_local(facing.diffuse_normal);
        shared_.is_turned = shared_.is_bumped & (shared_.diffuse_normal.z < ShadingFrame8::same_normal_cosine);
        if (any(shared_.is_turned)) shared_.diffuse_view = above_horizon(around_diffuse_normal(shared_.view));
        ignores_horizon = shared_.is_bumped & params.lets_light_through();
    }
    const LocalView8 local{facing, shared_.frame, shared_.view, shared_.diffuse_view};
    const Mask8 extended = active & params.has(MaterialRow::extended);
    if (any(extended)) add_extended_closures(params, local, extended, extended_);
    add_closures(params, local, active & ~extended, closures_);

    Mask8 seen{};
    for_each_closure([&](const auto& closure) __attribute__((always_inline)) {
        constexpr std::uint32_t kinds = LobeOf<decltype(closure)>::kinds;
        shared_.evaluated_kinds = shared_.evaluated_kinds | (bits_of(closure.lanes & ~closure.lobe.is_delta()) & kinds);
        if constexpr ((kinds & LobeKind::transmission) != 0) shared_.transmits = shared_.transmits | closure.lanes;
        shared_.is_mixed =
            shared_.is_mixed | (is_diffuse_closure<decltype(closure)> ? closure.lanes & seen : closure.lanes);
        seen = seen | closure.lanes;
    });
    shared_.up = select(transmits() | ignores_horizon, facing.geometric_normal, facing.horizon);
    shared_.squeezes = active & facing.bent & ~transmits() & ~shared_.is_bumped;
}

Bsdf8::Bsdf8(const Bsdf8& other, Uint8 order) : shared_(permute_each(other.shared_, order)) {
    closures_.add_permuted(other.closures_, order);
    extended_.add_permuted(other.extended_, order);
}

Mask8 Bsdf8::is_glossy(Float8 widest) const {
    constexpr float least_roughness = 0.12F, most_roughness = 0.7F, least_chance = 0.2F;
    Mask8 glossy{};
    for_each_closure([&](const auto& closure) {
        if constexpr (requires { closure.lobe.alpha; }) {
            glossy = glossy | (closure.lanes & ~closure.lobe.is_delta() & (closure.chance > least_chance) &
                               (closure.lobe.alpha > square(least_roughness)) &
                               (closure.lobe.alpha < min(widest, square(most_roughness))));
        }
    });
    return glossy;
}

Float8 Bsdf8::broad_share(float narrowest) const {
    Float8 share = 0.0F;
    for_each_closure([&](const auto& closure) {
        share = share + select(closure.lanes & ~closure.lobe.is_delta() & ~is_narrow_lobe(closure.lobe, narrowest),
                               closure.chance, 0.0F);
    });
    return min(share, 1.0F);
}

Mask8 Bsdf8::is_narrow(float widest) const {
    Mask8 broad{};
    for_each_closure([&](const auto& closure) {
        broad = broad | (closure.lanes & (closure.chance > 0.0F) & ~is_narrow_lobe(closure.lobe, widest));
    });
    return ~broad;
}

Mask8 Bsdf8::has_delta_lobes() const {
    Mask8 lanes{};
    for_each_closure([&](const auto& closure) { lanes = lanes | (closure.lanes & closure.lobe.is_delta()); });
    return lanes;
}

MirrorChoice8 Bsdf8::mirror_choice() const {
    MirrorChoice8 best;
    Float8 start = 0.0F;
    for_each_closure([&](const auto& closure) {
        if (const Mask8 sharp = closure.lanes & closure.lobe.is_delta(); any(sharp)) {
            const Float8 share = reflected_share(closure.lobe, shared_.view.z);
            const Mask8 better = sharp & (closure.chance * share > best.chance());
            best = {select(better, start, best.least_u), select(better, closure.chance, best.u_range),
                    select(better, share, best.side_range)};
        }
        start = start + select(closure.lanes, closure.chance, 0.0F);
    });
    return best;
}

SMEAR_INLINE Bsdf8::LocalLight Bsdf8::local_light(const Vec3x8& direction) const {
    const Mask8 squeezes = shared_.squeezes;
    HorizonRemap8::Remapped remapped{direction, 1.0F};
    if (any(squeezes)) {
        const auto [own, stretch] = horizon().unsqueezed(direction);
        remapped = {select(squeezes, own, direction), select(squeezes, stretch, 1.0F)};
    }
    return {shared_.frame.to_local(remapped.direction), remapped.stretch, dot(direction, shared_.up)};
}

template <class Type>
SMEAR_INLINE BsdfValue Bsdf8::evaluate_lobe(const Type& lobe, const Vec3x8& light) const {
    if (has_diffuse_normal<Type> && any(shared_.is_turned))
        return lobe.evaluate(shared_.diffuse_view, around_diffuse_normal(light));
    return lobe.evaluate(shared_.view, light);
}

template <class Type>
SMEAR_INLINE LobeSample Bsdf8::sample_lobe(const Type& lobe, Point8 u, Float8 side) const {
    LobeSample drawn = lobe.sample(shared_.view, u, side);
    if (const Mask8 turned = shared_.is_turned; has_diffuse_normal<Type> && any(turned))
        drawn.direction =
            select(turned, basis_around(shared_.diffuse_normal).to_world(drawn.direction), drawn.direction);
    return drawn;
}

SMEAR_INLINE Mask8 Bsdf8::is_lost(Uint8 kind, Float8 height) const {
    return shared_.is_bumped & (select(equal(kind, LobeKind::transmission), -height, height) <= 0.0F);
}

template <class Counts, class Note>
SMEAR_INLINE BsdfValue Bsdf8::sum_lobes(const LocalLight& local, const Counts& counts, const Note& note) const {
    const Vec3x8& light = local.direction;
    const Float8 unshadowed =
        any(shared_.is_bumped) ? select(shared_.is_bumped, smith_g1(local.height, shared_.bump_alpha), 1.0F) : 1.0F;
    BsdfValue sum{Rgb8::all(0.0F), 0.0F};
    for_each_closure([&](const auto& closure) __attribute__((always_inline)) {
        using Lobe = LobeOf<decltype(closure)>;
        const Uint8 kind = kind_toward<Lobe>(light);
        const Mask8 spread_out = closure.lanes & ~closure.lobe.is_delta() & counts(kind) & ~is_lost(kind, local.height);
        if (!any(spread_out)) return;
        const auto [value, pdf] = evaluate_lobe(closure.lobe, light);
        constexpr bool is_matte = Lobe::kinds == LobeKind::diffuse;
        const BsdfValue share = only_where(spread_out, {is_matte ? value * unshadowed : value, pdf * closure.chance});
        note(closure.lobe, light, share.value);
        sum = {sum.value + share.value, sum.pdf + share.pdf};
    });
    return {sum.value * local.stretch, sum.pdf * local.stretch};
}

BsdfValue Bsdf8::evaluate(const Vec3x8& direction) const {
    return sum_lobes(local_light(direction), count_all, note_nothing);
}

BsdfValue Bsdf8::evaluate(const Vec3x8& direction, Uint8 kinds) const {
    return sum_lobes(
        local_light(direction), [&](Uint8 kind) __attribute__((always_inline)) { return ~equal(kind & kinds, 0U); },
        note_nothing);
}

std::array<Rgb8, 3> Bsdf8::evaluate_by_pass(const Vec3x8& direction, Uint8 kinds) const {
    std::array<Rgb8, 3> sums{};
    std::ignore = sum_lobes(
        local_light(direction), [&](Uint8 kind) __attribute__((always_inline)) { return ~equal(kind & kinds, 0U); },
        [&](const auto& lobe, const Vec3x8& light, const Rgb8& value)
            __attribute__((always_inline)) { add_to_pass(sums, pass_toward(lobe, light), value); });
    return sums;
}

std::array<Rgb8, 3> Bsdf8::colors_by_pass(const BsdfParams8& params) const {
    std::array<Rgb8, 3> sums{};
    for_each_closure([&](const auto& closure) {
        const auto [reflected, transmitted] = colors_of(closure.lobe, params, shared_.view);
        add_to_pass(sums, pass_toward(closure.lobe, shared_.view), select(closure.lanes, reflected, Rgb8{}));
        sums[2] += select(closure.lanes, transmitted, Rgb8{});
    });
    return sums;
}

BsdfSample Bsdf8::sample(Point8 u, Float8 side) const {
    Vec3x8 light = shared_.view;
    Rgb8 weight = Rgb8::all(0.0F);
    Mask8 valid{}, is_delta{};
    Uint8 kind = 0U;
    Float8 pick = u.x, near_field_pdf = 0.0F;
    for_each_closure([&](const auto& closure) __attribute__((always_inline)) {
        const Mask8 chosen = closure.lanes & (pick >= 0.0F) & (pick < closure.chance);
        if (any(chosen)) {
            const Float8 per_chance = any(shared_.is_mixed) ? 1.0F / closure.chance : 1.0F;
            const LobeSample drawn = sample_lobe(closure.lobe, {min(pick * per_chance, below_one), u.y}, side);
            const Mask8 is_sharp = chosen & closure.lobe.is_delta();
            light = select(chosen, drawn.direction, light);
            if constexpr (is_diffuse_closure<decltype(closure)>) {
                weight = select(chosen, closure.lobe.color, weight);
            } else {
                weight = select(is_sharp, drawn.delta_weight * per_chance, weight);
            }
            if constexpr (std::is_same_v<LobeOf<decltype(closure)>, HairLobe>)
                near_field_pdf = select(chosen, drawn.near_field_pdf, 0.0F);
            kind = select(chosen, kind_toward<LobeOf<decltype(closure)>>(drawn.direction), kind);
            valid = valid | (chosen & drawn.valid);
            is_delta = is_delta | is_sharp;
        }
        pick = pick - select(closure.lanes, closure.chance, 0.0F);
    });

    const Mask8 leaves = ~equal(kind, LobeKind::volume), squeezes = shared_.squeezes & leaves;
    Vec3x8 direction = shared_.frame.to_world(light);
    Float8 stretch = 1.0F;
    if (any(squeezes)) {
        const HorizonRemap8::Remapped remapped = horizon().squeezed(direction);
        direction = select(squeezes, remapped.direction, direction);
        stretch = select(squeezes, remapped.stretch, stretch);
    }
    const Float8 height = dot(direction, shared_.up);
    valid = valid & (~squeezes | (height > 0.0F)) & ~(leaves & is_lost(kind, height));
    // A plain Lambertian surface, the commonest case, needs no evaluation: f cos / pdf is its albedo.
    Float8 pdf = select(is_delta, infinity_f, light.z * (1 / pi_f));
    if (const Mask8 mixed = ~is_delta & (squeezes | (shared_.is_bumped & leaves) | shared_.is_mixed); any(mixed)) {
        const BsdfValue response = sum_lobes({light, stretch, height}, count_all, note_nothing);
        weight = select(mixed, response.value * (1.0F / response.pdf), weight);
        pdf = select(mixed, response.pdf, pdf);
    }
    valid = valid & (pdf > 0.0F);
    pdf = select(valid, pdf, 0.0F);
    return {direction, select(valid, weight, Rgb8::all(0.0F)), pdf, kind,
            select(near_field_pdf > 0.0F, near_field_pdf, pdf)};
}

}  // namespace smear
