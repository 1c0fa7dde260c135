#include "integrator/direct_light.hpp"

namespace smear {
namespace {

/// One of `count` samples of the light, which between them stand for all of it.
SMEAR_INLINE DirectLight one_of(float count, const Lights& lights, LightWeights weights, const Bsdf8& bsdf,
                                const LightQuery& query, Mask8 active) {
    const LightSample light = lights.sample(query.at, query.choice, query.u, active);
    const BsdfValue response = bsdf.evaluate(light.direction);
    const Float8 pdf = light.pdf * count;
    const Rgb8 color = response.value * light.radiance * (weights.on_purpose(pdf, response.pdf) / pdf);
    const Mask8 found = active & (pdf > 0.0F) & (color.x + color.y + color.z > 0.0F);
    return {light.direction, light.target, select(found, color, Rgb8::all(0.0F))};
}

}  // namespace

DirectLight sample_direct_light(const Lights& lights, LightWeights weights, const Bsdf8& bsdf, const LightQuery& query,
                                Mask8 active) {
    return one_of(1, lights, weights, bsdf, query, active);
}

// Glossy hits are often few among the eight, so each pass takes two of them and spreads their candidates over the
// lanes.
void resample_direct_light(const Lights& lights, LightWeights weights, const Bsdf8& bsdf, const LightQuery& query,
                           Float8 pick, Mask8 active, DirectLight& light) {
    static_assert(glossy_candidates == 4);
    const Uint8 hits = packing_order(lanes_of(active)), candidate = lane_numbers() & 3U;
    const auto count = static_cast<std::uint32_t>(std::popcount(lanes_of(active)));
    for (std::uint32_t first = 0; first < count; first += 2) {
        const Uint8 turn = (lane_numbers() >> 2) + first, order = permute(hits, turn);
        // The candidates lie on a lattice, which the hit's own numbers shift.
        LightQuery shifted = permute_each(query, order);
        const auto shift = [](Float8 u, Uint8 quarters) {
            const Float8 sum = mul_add(to_float(quarters), 0.25F, u);
            return select(sum < 1.0F, sum, sum - 1.0F);
        };
        shifted.u = {shift(shifted.u.x, candidate), shift(shifted.u.y, (candidate << 1 & 2U) + (candidate >> 1))};
        shifted.choice = shift(shifted.choice, candidate);
        const DirectLight offers =
            one_of(glossy_candidates, lights, weights, permute_each(bsdf, order), shifted, turn < count);

        // Every lane works out the choice among its own four.
        const Float8 worths = offers.color.x + offers.color.y + offers.color.z;
        const Uint8 start = lane_numbers() & 4U;
        std::array<Float8, glossy_candidates> sums;
        for (std::uint32_t k = 0; k < sums.size(); ++k)
            sums[k] = permute(worths, start + k) + (k > 0 ? sums[k - 1] : 0.0F);
        const Float8 target = permute(pick, order) * sums.back();
        Uint8 chosen = start;
        for (std::size_t k = 0; k + 1 < sums.size(); ++k) chosen = chosen + (bits_of(sums[k] <= target) & 1U);

        const Mask8 is_first = equal(lane_numbers(), order[0]),
                    is_second = active & equal(lane_numbers(), order[4]) & (Uint8(first + 1) < count);
        const Uint8 source = select(is_first, Uint8(chosen[0]), chosen[4]);
        const DirectLight kept = permute_each(offers, source);
        const Float8 weight = permute(worths, source),
                     scale = select(weight > 0.0F, permute(sums.back(), source) / weight, 0.0F);
        const Mask8 served = is_first | is_second;
        light = {select(served, kept.direction, light.direction), select(served, kept.target, light.target),
                 select(served, kept.color * scale, light.color)};
    }
}

}  // namespace smear
