#include "film/film.hpp"

#include "film/motion_vector.hpp"

namespace smear {
namespace {

/// The central sample is one of this many, so that it is the same in a whole render and in its first part.
constexpr std::uint32_t central_candidates = 16;

float finite_float(double value) { return static_cast<float>(min<double>(value, std::numeric_limits<float>::max())); }

}  // namespace

Film::Film(const Scene& scene, const RenderSettings& settings, const PixelRect& area)
    : scene_(scene), settings_(settings), area_(area), sums_(static_cast<std::size_t>(area.width) * area.height) {
    const Passes& passes = settings.passes;
    if (passes.variance) squares_.resize(sums_.size());
    if (passes.albedo || passes.normal || passes.depth || passes.motion) guides_.resize(sums_.size());
    if (settings.deep) deep_.resize(sums_.size());
    if (passes.cryptomatte) {
        matte_names_.emplace(scene);
        mattes_.resize(sums_.size());
    }
}

void Film::add(const PixelSamples& pixel, std::span<const SampleColor> colors, std::span<const FirstHit> hits) {
    const std::size_t index = index_of(static_cast<int>(pixel.x), static_cast<int>(pixel.y));
    Sums sums = sums_[index];
    for (const SampleColor& sample : colors) {
        sums.color += sample.color.as<double>();
        sums.alpha += sample.alpha;
    }
    for (std::size_t i = 0; !squares_.empty() && i < colors.size(); ++i)
        squares_[index] += square(colors[i].color.as<double>());
    for (std::uint32_t i = 0; i < hits.size(); ++i) add_first_hit(index, sums.count + i, colors[i], hits[i]);
    sums.count += pixel.count;
    sums_[index] = sums;
}

void Film::add_first_hit(std::size_t pixel, std::uint32_t taken, const SampleColor& color, const FirstHit& hit) {
    if (!guides_.empty()) {
        Guides& guides = guides_[pixel];
        guides.albedo += hit.albedo.as<double>();
        if (is_finite(hit.normal)) guides.normal += hit.normal.as<double>();
        const auto off_center = [](const FirstHit& sample) {
            return square(sample.offset.x) + square(sample.offset.y);
        };
        if (taken == 0 || (taken < central_candidates && off_center(hit) < off_center(guides.central)))
            guides.central = hit;
    }
    if (!mattes_.empty() && hit.object != no_index) mattes_[pixel].add(matte_names_->id_of(hit.object), 1);
    if (!deep_.empty() && color.alpha > 0) deep_[pixel].add(hit.z(), color.color);
}

Vec3d Film::mean_variance(std::size_t pixel) const {
    const double count = sums_[pixel].count;
    if (count < 2) return {};
    return max_each(squares_[pixel] - square(sums_[pixel].color) / count, {}) / (count * (count - 1));
}

Image Film::develop(const PixelRect& part) const {
    Image image{part.width, part.height};
    // Adds channels whose values for a pixel are `values(pixel)[0]`, `[1]` and so on.
    const auto add_channels = [&](const std::vector<std::string>& names, auto values) {
        const std::size_t first = image.channels.size();
        for (const std::string& name : names) image.channels.push_back({name, std::vector<float>(image.pixel_count())});
        std::size_t out = 0;
        for (int y = part.y; y < part.y + part.height; ++y) {
            for (int x = part.x; x < part.x + part.width; ++x, ++out) {
                const auto pixel = values(index_of(x, y));
                for (int i = 0; i < std::ssize(names); ++i)
                    image.channels[first + i].values[out] = finite_float(pixel[i]);
            }
        }
    };
    const auto mean = [this](std::size_t i, const auto& sum) { return sum / static_cast<double>(sums_[i].count); };
    const Passes& passes = settings_.passes;
    add_channels({"R", "G", "B"}, [&](std::size_t i) { return mean(i, sums_[i].color); });
    add_channels({"A"}, [&](std::size_t i) { return std::array{mean(i, sums_[i].alpha)}; });
    if (passes.albedo)
        add_channels({"albedo.R", "albedo.G", "albedo.B"}, [&](std::size_t i) { return mean(i, guides_[i].albedo); });
    if (passes.normal)
        add_channels({"normal.X", "normal.Y", "normal.Z"}, [&](std::size_t i) { return mean(i, guides_[i].normal); });
    if (passes.depth) add_channels({"Z"}, [&](std::size_t i) { return std::array{guides_[i].central.z()}; });
    if (passes.motion) {
        add_channels({"motion.u", "motion.v"},
                     [&](std::size_t i) { return motion_vector(scene_, settings_.height, guides_[i].central); });
    }
    if (passes.variance)
        add_channels({"variance.R", "variance.G", "variance.B"}, [&](std::size_t i) { return mean_variance(i); });
    if (passes.samples) add_channels({"samples"}, [&](std::size_t i) { return std::array{sums_[i].count}; });
    if (matte_names_) {
        add_channels(matte_channel_names(), [&](std::size_t i) { return mattes_[i].ranked(sums_[i].count); });
        matte_names_->describe(image);
    }
    return image;
}

DeepImage Film::develop_deep(const PixelRect& part) const {
    DeepImage image{part.width, part.height, {0}};
    for (int y = part.y; y < part.y + part.height; ++y) {
        for (int x = part.x; x < part.x + part.width; ++x) {
            deep_[index_of(x, y)].develop(sums_[index_of(x, y)].count, image.samples);
            image.first_sample.push_back(image.samples.size());
        }
    }
    return image;
}

}  // namespace smear
