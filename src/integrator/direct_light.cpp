#include "integrator/direct_light.hpp"

#include <utility>

namespace smear {
namespace {

struct Source {
    const Lights& lights;
    LightSource which;
    MisWeights weights;
};

/// Takes one light sample, with the MIS weight for `count` light samples against one BSDF sample.
SMEAR_INLINE DirectLight weighted_light_sample(Float8 count, const Source& source, const Bsdf8& bsdf,
                                               const LightQuery& query, Mask8 active) {
    const LightSample light = source.lights.sample(source.which, query.at, query.choice, query.u, active);
    BsdfValue response = bsdf.evaluate(light.direction);
    if (source.lights.have_rules()) [[unlikely]] {
        const Uint8 unlit = source.lights.unlit_kinds(light.emitter, query.at.receiver, active);
        if (const Mask8 limited = has_bits(unlit, RayRules::scattered); any(limited))
            response.value =
                select(limited, bsdf.evaluate(light.direction, unlit ^ LobeKind::all).value, response.value);
    }
    const Float8 weight =
        select(light.is_point | query.alone, 1.0F / light.pdf,
               count * source.weights.per_light_pdf(light.pdf * count, response.pdf, light.rival_pdf * count));
    const Rgb8 color = response.value * light.radiance * weight;
    if (any(query.one_way)) active = active & (~query.one_way | (dot(light.direction, query.side) > 0.0F));
    const Mask8 found = active & (light.pdf > 0.0F) & (color.x + color.y + color.z > 0.0F);
    return {light.direction, light.target, select(found, color, Rgb8::all(0.0F)), light.left_out, light.emitter};
}

/// Returns the random numbers of one RIS candidate. The candidates lie on a lattice, shifted by the hit's own numbers.
/// They are ordered along the most important dimension, so that resampling preserves stratification (Ciklabakkal et al.
/// 2022).
SMEAR_INLINE LightQuery candidate_query(const Source& source, LightQuery query, Uint8 candidate, Mask8 glossy) {
    const auto shifted = [](Float8 u, Uint8 quarters) {
        const Float8 sum = mul_add(to_float(quarters), 0.25F, u);
        return select(sum < 1.0F, sum, sum - 1.0F);
    };
    const auto in_turn = [&](Float8 u) { return select(glossy, min((u + to_float(candidate)) * 0.25F, below_one), u); };
    const bool chooses = source.which == LightSource::lamps;
    query.u = {chooses ? shifted(query.u.x, candidate) : in_turn(query.u.x),
               shifted(query.u.y, (candidate << 1 & 2U) + (candidate >> 1))};
    query.choice = chooses ? in_turn(query.choice) : shifted(query.choice, candidate);
    return query;
}

/// Applies the RIS weight to the chosen candidate: the mean of all candidates' `worth` over its own.
SMEAR_INLINE DirectLight with_ris_weight(Float8 total_worth, const DirectLight& kept) {
    const Float8 worth = kept.worth(), scale = select(worth > 0.0F, total_worth / worth, 0.0F);
    return {kept.direction, kept.target, kept.color * (scale * (1.0F / glossy_candidates)), kept.left_out,
            kept.emitter};
}

/// RIS for the `glossy` lanes, and one plain sample for the other `active` ones. Each hit fills `lanes_per_hit`
/// adjacent lanes, which evaluate that many of its candidates at once. The result does not depend on that number.
template <std::uint32_t lanes_per_hit>
SMEAR_INLINE DirectLight resample(const Source& source, const Bsdf8& bsdf, const LightQuery& query, Float8 pick,
                                  Mask8 active, Mask8 glossy) {
    const Uint8 within_hit = lane_numbers() & (lanes_per_hit - 1), start = lane_numbers() - within_hit;
    const Float8 count = select(glossy, Float8(glossy_candidates), 1.0F);
    std::array<DirectLight, glossy_candidates / lanes_per_hit> passes;
    for (std::uint32_t i = 0; i < passes.size(); ++i) {
        const LightQuery own = candidate_query(source, query, within_hit + i * lanes_per_hit, glossy);
        passes[i] = weighted_light_sample(count, source, bsdf, own, i == 0 ? active : glossy);
    }
    const auto candidate = [&](std::uint32_t k) __attribute__((always_inline)) {
        const DirectLight& pass = passes[k / lanes_per_hit];
        return lanes_per_hit == 1 ? pass : permute_each(pass, start + k % lanes_per_hit);
    };

    // Builds the CDF of each hit's candidates, and inverts it.
    std::array<Float8, glossy_candidates> sums;
    for (std::uint32_t k = 0; k < sums.size(); ++k) sums[k] = candidate(k).worth() + (k > 0 ? sums[k - 1] : 0.0F);
    DirectLight kept = candidate(0);
    for (std::uint32_t k = 1; k < sums.size(); ++k)
        kept = select_each(sums[k - 1] <= pick * sums.back(), candidate(k), kept);
    return select_each(glossy, with_ris_weight(sums.back(), kept), passes[0]);
}

/// Where few lanes are `glossy`, it is quicker to resample two of them at a time, with their candidates side by side.
void resample_in_pairs(const Source& source, const Bsdf8& bsdf, const LightQuery& query, Float8 pick, Mask8 glossy,
                       DirectLight& light) {
    static_assert(2 * glossy_candidates == lane_count);
    const Uint8 hits = packing_order(lanes_of(glossy));
    const auto count = static_cast<std::uint32_t>(std::popcount(lanes_of(glossy)));
    for (std::uint32_t first = 0; first < count; first += 2) {
        const Uint8 turn = (lane_numbers() >> 2) + first, order = permute(hits, turn);
        const DirectLight pair = resample<glossy_candidates>(source, Bsdf8(bsdf, order), permute_each(query, order),
                                                             permute(pick, order), turn < count, ~Mask8{});
        const Mask8 is_first = equal(lane_numbers(), order[0]),
                    is_second = glossy & equal(lane_numbers(), order[4]) & (Uint8(first + 1) < count);
        light = select_each(is_first | is_second, permute_each(pair, select(is_first, Uint8(0U), 4U)), light);
    }
}

[[gnu::noinline]] DirectLight resample_glossy(const Source& from, const Bsdf8& bsdf, LightQuery query, Float8 pick,
                                              Mask8 active, Mask8 glossy) {
    // `u.y` only places a sample within its tile of the map, so `pick` gains more from being stratified with `u.x`.
    if (from.which == LightSource::environment_map) {
        const Float8 second = std::exchange(pick, query.u.y);
        query.u.y = select(glossy, second, query.u.y);
    }
    if (std::popcount(lanes_of(glossy)) > lane_count / 2) return resample<1>(from, bsdf, query, pick, active, glossy);
    DirectLight light =
        any(active & ~glossy) ? weighted_light_sample(1.0F, from, bsdf, query, active & ~glossy) : DirectLight{};
    resample_in_pairs(from, bsdf, query, pick, glossy, light);
    return light;
}

}  // namespace

DirectLight sample_direct_light(const Lights& lights, LightSource source, MisWeights weights, const Bsdf8& bsdf,
                                const LightQuery& query, Float8 pick, Mask8 active, Mask8 glossy) {
    const Source from{lights, source, weights};
    // Suns, distant lights and portals are not resampled, since each lies in nearly one direction. The MIS weight still
    // uses the glossy sample count, to match the BSDF sample's.
    if (any(glossy) && (source == LightSource::lamps || source == LightSource::environment_map))
        return resample_glossy(from, bsdf, query, pick, active, glossy);
    if (!any(active)) return {};
    return weighted_light_sample(select(glossy, Float8(glossy_candidates), 1.0F), from, bsdf, query, active);
}

}  // namespace smear
