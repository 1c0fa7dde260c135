#include "guiding/lobe_mixture.hpp"

#include <tuple>
#include <vector>

namespace smear {
namespace {

float sum_of(Float8 lanes) { return prefix_sum(lanes)[lane_count - 1]; }

/// Starts each lobe at the brightest sample that the BSDF and the lobes before it are least likely to draw.
void seed_lobes(std::span<const DirectionSample> samples, LobeMixture& lobes) {
    constexpr float first_width = 0.02F;
    lobes.width = first_width;
    lobes.weight = 0.0F;
    for (int lobe = 0; lobe < lane_count; ++lobe) {
        const DirectionSample* worst = samples.data();
        float most = 0;
        for (const DirectionSample& sample : samples) {
            const float need = sample.unguided_weight * sample.bsdf_pdf /
                               (sample.bsdf_pdf + sum_of(lobes.pdfs(sample.origin, sample.direction)));
            if (need > most) std::tie(most, worst) = std::pair{need, &sample};
        }
        const Vec3f way = worst->direction + (worst->origin - lobes.pivot) * worst->nearness;
        set_lane(lobes.axis, lobe, normalize(way));
        lobes.nearness.set(lobe, worst->nearness / length(way));
        lobes.weight.set(lobe, 1.0F / lane_count);
    }
}

/// The weighted sums of one step, for each lobe.
struct LobeSums {
    Float8 mass = 0.0F, squared_mass = 0.0F, drop = 0.0F;
    /// Of the hits from the pivot, each over its distance from its own origin, and of the inverse distances. So a far
    /// hit gives only a direction. Both have the robust weights of the Cauchy distribution.
    Vec3x8 way;
    Float8 nearness = 0.0F;
    float bsdf_mass = 0;

    void add(const DirectionSample& sample, const FittedLobes& fit) {
        constexpr float least_stretch = 0.2F;
        const LobeMixture::Seen seen = fit.lobes.seen_from(sample.origin);
        const Float8 own_drop = seen.drop_toward(broadcast(sample.direction)),
                     pdfs = fit.lobes.weight * seen.pdf(own_drop) * fit.share;
        const float by_bsdf = sample.bsdf_pdf * (1 - fit.share), per_pdf = sample.weight / (by_bsdf + sum_of(pdfs));
        const Float8 own_mass = pdfs * per_pdf, robust = own_mass * 2.0F * seen.width / (seen.width + own_drop),
                     pull = robust / max(seen.stretch, least_stretch);
        bsdf_mass += by_bsdf * per_pdf;
        mass = mass + own_mass;
        squared_mass = mul_add(own_mass, own_mass, squared_mass);
        drop = mul_add(own_drop * square(seen.stretch), robust, drop);
        way = mul_add(broadcast(sample.direction + (sample.origin - fit.lobes.pivot) * sample.nearness), pull, way);
        nearness = mul_add(sample.nearness, pull, nearness);
    }
};

void maximise(const LobeSums& sums, bool is_last, FittedLobes& fit) {
    constexpr float prior_width = 0.02F;
    LobeMixture& lobes = fit.lobes;
    const Float8 count = square(sums.mass) / sums.squared_mass, scale = 1.0F / length(sums.way);
    const Mask8 lives = (sums.mass > 1e-6F) & is_finite(scale * sums.nearness);
    lobes.axis = select(lives, sums.way * scale, lobes.axis);
    lobes.nearness = select(lives, sums.nearness * scale, lobes.nearness);
    lobes.width = select(
        lives, min((count * sums.drop / sums.mass + prior_width) / (count + 1.0F), LobeMixture::widest), lobes.width);
    // A lobe that rests on a few samples may be chance.
    const Float8 mass = select(lives, is_last ? sums.mass * count / (count + 1.0F) : sums.mass, 0.0F) + 1e-9F;
    lobes.weight = mass / sum_of(mass);
    fit.share = sum_of(mass) / (sum_of(sums.mass) + sums.bsdf_mass + 1e-6F);
}

/// A few hundred of the samples, the faint ones by systematic resampling, with weights that add up to about 1.
std::vector<DirectionSample> thinned(std::span<const DirectionSample> samples) {
    constexpr double most = 400;
    double sum = 0, due = 0.5;
    for (const DirectionSample& sample : samples) sum += sample.weight;
    std::vector<DirectionSample> kept;
    for (DirectionSample sample : samples) {
        const double share = sample.weight / sum;
        due += min(share * most, 1.0);
        if (!(due >= 1)) continue;
        due -= 1;
        sample.weight = static_cast<float>(max(share, 1 / most));
        kept.push_back(sample);
    }
    return kept;
}

}  // namespace

FittedLobes fit_lobes(std::span<const DirectionSample> all_samples, const Vec3f& pivot) {
    // Further steps only fit the samples' noise.
    constexpr int steps = 8;
    const std::vector<DirectionSample> samples = thinned(all_samples);
    if (samples.empty()) return {};
    FittedLobes fit{{.pivot = pivot}, 0.5F};
    seed_lobes(samples, fit.lobes);
    for (int step = 1; step <= steps; ++step) {
        LobeSums sums;
        for (const DirectionSample& sample : samples) sums.add(sample, fit);
        maximise(sums, step == steps, fit);
    }
    const bool is_sound =
        !any(~is_finite(dot(fit.lobes.axis, fit.lobes.axis) + fit.lobes.nearness + fit.lobes.width + fit.lobes.weight));
    return is_sound && fit.share > 0 ? fit : FittedLobes{};
}

}  // namespace smear
