#include "integrator/path_guide.hpp"

namespace smear {

void PathGuide::start(const GuidingField& field, std::span<const PixelSamples> pixels) {
    field_ = &field;
    std::size_t first = 0;
    for (const PixelSamples& pixel : pixels) {
        const Float8 weight = field.pixel_weights().at(pixel.x, pixel.y);
        for (std::size_t i = first; i < first + pixel.count; i += lane_count) pixel_weights_.store(i, weight);
        first += pixel.count;
    }
}

Advice8 PathGuide::advise(const SurfaceInteraction8& surface, Uint8 slot, Mask8 active) const {
    const Uint8 cell = field_->tree().cell_of(surface.position, surface.facing.geometric_normal, active);
    const auto [direct, onward, guided, unused] = gather_fours(&field_->advice()[0].direct_worth, cell << 2);
    const Float8 weight = gather(pixel_weights_.values.data(), slot & bits_of(active));
    return {cell, direct * weight, onward * weight, guided};
}

Vec3x8 PathGuide::sample_lobes(Uint8 cell, const Vec3x8& origin, Point8 u, Mask8 active) const {
    // For each lane: its lobe's axis, nearness and width, and its offset from the pivot.
    std::array<std::array<float, lane_count>, lane_count> rows{};
    std::array<float, lane_count> rests{};
    for_each_lane(active, [&](int lane) {
        const LobeMixture& lobes = field_->lobes()[cell[lane]];
        const Float8 sums = prefix_sum(lobes.weight);
        const int k = min(std::popcount(lanes_of(sums <= u.x[lane])), lane_count - 1);
        const Vec3f offset = lane_of(origin, lane) - lobes.pivot;
        rows[lane] = {lobes.axis.x[k], lobes.axis.y[k], lobes.axis.z[k], lobes.nearness[k],
                      lobes.width[k],  offset.x,        offset.y,        offset.z};
        rests[lane] = (sums[k] - u.x[lane]) / lobes.weight[k];
    });
    const auto c = gather_columns([&](int lane) { return &rows[lane]; });
    return LobeMixture::Seen({c[0], c[1], c[2]}, c[3], c[4], {c[5], c[6], c[7]})
        .sample({min(max(Float8::load(&rests), 0.0F), below_one), u.y});
}

BsdfSample PathGuide::sample_guided(Uint8 cell, const SurfaceInteraction8& surface, const Bsdf8& bsdf, Point8 u,
                                    Float8 side, Mask8 active) const {
    const Vec3x8 direction = sample_lobes(cell, surface.position, u, active);
    const BsdfValue response = bsdf.evaluate(direction);
    const Mask8 valid = active & (response.pdf > 0.0F) & (dot(direction, surface.horizon()) > 0.0F);
    // It counts as each kind of scattering as often as the BSDF's own sample in that direction would.
    Mask8 is_diffuse = has_bits(bsdf.evaluated_kinds(), LobeKind::diffuse);
    if (const Mask8 both = valid & is_diffuse & has_bits(bsdf.evaluated_kinds(), LobeKind::glossy); any(both))
        is_diffuse = is_diffuse & (~both | (side * response.pdf < bsdf.evaluate(direction, LobeKind::diffuse).pdf));
    return {direction, select(valid, response.value * (1.0F / response.pdf), Rgb8{}), select(valid, response.pdf, 0.0F),
            select(is_diffuse, Uint8(LobeKind::diffuse), LobeKind::glossy)};
}

Float8 PathGuide::pdf_ratio(Uint8 cell, const Vec3x8& origin, const BsdfSample& drawn, Mask8 active) const {
    active = active & (drawn.pdf > 0.0F) & is_finite(drawn.pdf);
    if (!any(active)) return 0.0F;
    std::array<Float8, lane_count> pdfs;
#pragma GCC unroll 8
    for (int lane = 0; lane < lane_count; ++lane)
        pdfs[lane] = field_->lobes()[cell[lane]].pdfs(lane_of(origin, lane), lane_of(drawn.direction, lane));
    const auto c = transpose(pdfs);
    return select(active, (((c[0] + c[1]) + (c[2] + c[3])) + ((c[4] + c[5]) + (c[6] + c[7]))) / drawn.pdf, 0.0F);
}

// A path that must choose between the two gains weight at every vertex where it takes the BSDF's sample. One that
// matters takes both instead, and the balance heuristic shares the light between them.
GuidedSamples PathGuide::sample(const Advice8& advice, const SurfaceInteraction8& surface, const Bsdf8& bsdf, Point8 u,
                                Float8 side, Mask8 active, Mask8 may_split) const {
    constexpr float least_split_share = 0.15F;
    const Float8 wanted =
        select(active & ~bsdf.transmits(), advice.guided_share * bsdf.broad_share(least_guided_alpha), 0.0F);
    if (!any(wanted > 0.0F)) return {{bsdf.sample(u, side)}};
    const Mask8 split = may_split & (wanted > least_split_share);
    const Float8 share = select(split, 0.0F, wanted);
    const Mask8 guided = u.x < share;
    GuidedSamples drawn{{bsdf.sample({min(max((u.x - share) / (1.0F - share), 0.0F), below_one), u.y}, side)}, split};
    GuidedSample &own = drawn.own, &branch = drawn.branch;
    if (any(guided | split)) {
        branch = {
            sample_guided(advice.cell, surface, bsdf, {select(split, u.x, u.x / share), u.y}, side, guided | split)};
        own = select_each(guided, branch, own);
    }
    own.correction = 1.0F / mul_add(select(split, 1.0F, share),
                                    pdf_ratio(advice.cell, surface.position, own, wanted > 0.0F), 1.0F - share);
    if (any(split)) branch.correction = 1.0F / (1.0F + pdf_ratio(advice.cell, surface.position, branch, split));
    return drawn;
}

}  // namespace smear
