#include "media/slabs.hpp"

namespace smear {

Rgb SlabGroup::integrate(const Rgb& depth_before, float thickness) {
    Rgb after;
    for (int c = 0; c < 3; ++c) {
        const Float8 own = sigma_t[c] * thickness, through = prefix_sum(own) + depth_before[c];
        depth[c] = select(first_lanes(1), depth_before[c], permute(through, lane_numbers() - 1U));
        reach[c] =
            decay(depth[c]) * select(own < 0.01F, mul_add(own, -0.5F, 1.0F), (1.0F - decay(own)) / own) * thickness;
        after[c] = through[lane_count - 1];
    }
    return after;
}

MediumPoint MediumSlabs::at(float offset) const {
    const std::size_t slab = slab_at(offset);
    const SlabGroup& group = groups[slab / lane_count];
    const auto lane = static_cast<int>(slab % lane_count);
    return {lane_of(group.sigma_t, lane), lane_of(group.sigma_s, lane), group.g[lane]};
}

Rgb MediumSlabs::depth_at(float offset) const {
    const std::size_t slab = slab_at(offset);
    const SlabGroup& group = groups[slab / lane_count];
    const auto lane = static_cast<int>(slab % lane_count);
    return mul_add(lane_of(group.sigma_t, lane),
                   std::clamp(offset - static_cast<float>(slab) * thickness, 0.0F, thickness),
                   lane_of(group.depth, lane));
}

float MediumSlabs::offset_of(float depth, int channel) const {
    float first = 0;
    for (const SlabGroup& group : groups) {
        const Float8 sigma = group.sigma_t[channel], rest = depth - group.depth[channel];
        if (const unsigned ends = lanes_of((sigma > 0.0F) & (rest < sigma * thickness)); ends != 0) {
            // It keeps clear of the slab's faces, so that `at` finds the same one.
            const int lane = std::countr_zero(ends);
            return (first + static_cast<float>(lane) +
                    std::clamp(rest[lane] / (sigma[lane] * thickness), 1e-3F, 0.999F)) *
                   thickness;
        }
        first += lane_count;
    }
    return infinity_f;
}

Rgb MediumSlabs::total(Rgb8 SlabGroup::*coefficient) const {
    Rgb8 sums;
    for (const SlabGroup& group : groups) sums += group.*coefficient * group.reach;
    return lane_of({prefix_sum(sums.x), prefix_sum(sums.y), prefix_sum(sums.z)}, lane_count - 1);
}

MediumSlabs::Choice MediumSlabs::choose(Rgb8 SlabGroup::*coefficient, const Rgb& total, float u) const {
    float rest = u * mean_of(total), first = 0;
    for (const SlabGroup& group : groups) {
        const Rgb8 parts = group.*coefficient * group.reach;
        const Float8 sums = prefix_sum(mean_of(parts));
        if (const unsigned passed = lanes_of((sums > rest) & (mean_of(parts) > 0.0F)); passed != 0) {
            const int lane = std::countr_zero(passed);
            return {(first + static_cast<float>(lane)) * thickness, lane_of(parts, lane),
                    mean_of(parts)[lane] / mean_of(total)};
        }
        rest -= sums[lane_count - 1];
        first += lane_count;
    }
    return {};
}

}  // namespace smear
