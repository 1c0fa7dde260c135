#include "film/film.hpp"

#include "base/memory.hpp"
#include "film/lay_out_passes.hpp"

namespace smear {

Film::Film(const Scene& scene, const RenderSettings& settings, int frame, const PixelRect& area)
    : scene_(scene),
      settings_(settings),
      frame_(frame),
      area_(area),
      sums_(static_cast<std::size_t>(area.width) * area.height),
      layout_(lay_out_passes(scene, settings.passes)) {
    const Passes& passes = settings.passes;
    if (const std::size_t count = sums_.size() * layout_.width(); count > 0) {
        const double of_batch = static_cast<double>(layout_.width()) * PathTracer::capacity * sizeof(float);
        require_memory(static_cast<double>(count) * (sizeof(double) + sizeof(float)) + of_batch, "the passes");
        pass_sums_.resize(count);
    }
    if (passes.need(PassSource::squares)) squares_.resize(sums_.size());
    if (passes.need(PassSource::surfaces)) surfaces_.resize(sums_.size());
    if (passes.need(PassSource::denoising)) features_.resize(sums_.size());
    if (passes.need(PassSource::denoising)) centrals_.resize(sums_.size());
    if (passes.need(PassSource::label))
        (settings.labels == Labels::sharp ? sharp_labels_ : centrals_).resize(sums_.size());
    if (passes.has(row_of_pass("occlusion"))) occluded_.resize(sums_.size());
    if (passes.has(row_of_pass("id"))) object_names_.emplace(scene);
    for (std::size_t row = 0; row < pass_table.size(); ++row) {
        if (passes.has(row) && pass_table[row].source == PassSource::mattes)
            mattes_.push_back({row, MatteNames(scene, row), std::vector<MatteCoverage>(sums_.size())});
    }
    if (settings.deep) deep_.resize(sums_.size());
    if (std::ranges::count(scene.materials, MaterialKind::shadow_catcher, &Material::kind) > 0)
        shadows_.resize(sums_.size());
}

void Film::add(const PixelSamples& pixel, std::span<const SampleColor> colors, std::span<const FirstHit> hits,
               std::span<const float> values) {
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
    for (std::size_t first = 0, width = layout_.width(); first < values.size(); first += width) {
        double* own = &pass_sums_[index * width];
        for (std::size_t i = 0; i < width; ++i) own[i] += values[first + i];
    }
    for (std::size_t i = 0; i < hits.size(); ++i) add_first_hit(index, colors[i], hits[i]);
    for (std::uint32_t i = 0; !features_.empty() && i < pixel.count; ++i)
        features_[index].add(pixel.first + i, colors[i], hits[i]);
}

void Film::add_first_hit(std::size_t pixel, const SampleColor& color, const FirstHit& hit) {
    if (!surfaces_.empty()) {
        surfaces_[pixel].albedo += hit.albedo.as<double>();
        if (is_finite(hit.normal)) surfaces_[pixel].normal += hit.normal.as<double>();
    }
    for (Mattes& own : mattes_) {
        const std::uint32_t index = own.row == row_of_pass("cryptomatte_material") ? hit.material : hit.object;
        if (index != no_index) own.pixels[pixel].add(own.names.id_of(index), 1);
    }
    if (hit.caught) shadows_[pixel].add(hit, *hit.caught);
    if (deep_.empty()) return;
    if (max_of(hit.in_scatter.color) > 0) deep_[pixel].add(hit.in_scatter.depth, hit.in_scatter.color, 0);
    if (!hit.caught && color.alpha > 0)
        deep_[pixel].add(hit.in_medium ? hit.depth : hit.z(), max_each(color.color - hit.in_scatter.color, {}));
}

std::array<double, 4> Film::sums_of(std::size_t pixel) const {
    Sums sums = sums_[pixel];
    if (!shadows_.empty()) {
        const CaughtShadow& shadow = shadows_[pixel];
        sums.color = max_each(sums.color - shadow.behind * shadow.darkness(), {});
        if (settings_.transparent_background) sums.alpha += shadow.count * shadow.darkness();
    }
    return {sums.color.x, sums.color.y, sums.color.z, max(sums.alpha, 0.0)};
}

}  // namespace smear
