#include "film/film.hpp"

#include <tuple>

namespace smear {

Film::Film(const Scene& scene, const RenderSettings& settings, const PixelRect& area)
    : scene_(scene), settings_(settings), area_(area), sums_(static_cast<std::size_t>(area.width) * area.height) {
    const Passes& passes = settings.passes;
    if (passes.need(PassSource::squares)) squares_.resize(sums_.size());
    if (passes.need(PassSource::guides)) guides_.resize(sums_.size());
    if (passes.need(PassSource::central)) centrals_.resize(sums_.size());
    if (passes.need(PassSource::mattes)) {
        matte_names_.emplace(scene);
        mattes_.resize(sums_.size());
    }
    if (settings.deep) deep_.resize(sums_.size());
}

void Film::add(const PixelSamples& pixel, std::span<const SampleColor> colors, std::span<const FirstHit> hits) {
    const std::size_t index = index_of(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
    Sums sums = sums_[index];
    for (const SampleColor& sample : colors) {
        sums.color += sample.color.as<double>();
        sums.alpha += sample.alpha;
    }
    sums.count += pixel.count;
    sums_[index] = sums;
    for (std::size_t i = 0; !squares_.empty() && i < colors.size(); ++i)
        squares_[index] += square(colors[i].color.as<double>());
    for (std::size_t i = 0; i < hits.size(); ++i) add_first_hit(index, colors[i], hits[i]);
    if (needs_central_samples()) add_candidates(pixel, hits);
}

void Film::add_candidates(const PixelSamples& pixel, std::span<const FirstHit> hits) {
    Central& central = centrals_[index_of(static_cast<int>(pixel.x), static_cast<int>(pixel.y))];
    for (std::uint32_t i = 0; i < hits.size() && pixel.first + i < central_candidates; ++i) {
        const std::pair rank{square(hits[i].offset.x) + square(hits[i].offset.y), pixel.first + i};
        if (rank < central.rank) std::tie(central.hit, central.rank) = std::tie(hits[i], rank);
        central.seen |= 1U << (pixel.first + i);
    }
}

void Film::add_first_hit(std::size_t pixel, const SampleColor& color, const FirstHit& hit) {
    if (!guides_.empty()) {
        guides_[pixel].albedo += hit.albedo.as<double>();
        if (is_finite(hit.normal)) guides_[pixel].normal += hit.normal.as<double>();
    }
    if (!mattes_.empty() && hit.object != no_index) mattes_[pixel].add(matte_names_->id_of(hit.object), 1);
    if (!deep_.empty() && color.alpha > 0) deep_[pixel].add(hit.z(), color.color);
}

}  // namespace smear
