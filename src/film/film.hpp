#pragma once

#include <span>
#include <vector>

#include "film/caught_shadow.hpp"
#include "film/cryptomatte.hpp"
#include "film/deep_pixel.hpp"
#include "film/feature_sums.hpp"
#include "image/pixel_rect.hpp"
#include "integrator/path_tracer.hpp"

namespace smear {

/// Sums of samples for a rectangle of the image. Each pixel takes its samples in order and in double precision, so
/// the result does not depend on how they were grouped. Threads may add to different pixels at once.
class Film {
public:
    Film(const Scene& scene, const RenderSettings& settings, int frame, const PixelRect& area);

    [[nodiscard]] bool needs_central_samples() const { return !centrals_.empty(); }
    [[nodiscard]] bool needs_first_hits() const {
        return !surfaces_.empty() || !features_.empty() || !mattes_.empty() || !deep_.empty() || !shadows_.empty();
    }
    /// Accumulates one pixel's samples. `hits` is empty unless the film `needs_first_hits`. `values` follow `layout`.
    void add(const PixelSamples& pixel, std::span<const SampleColor> colors, std::span<const FirstHit> hits,
             std::span<const float> values = {});
    [[nodiscard]] const PassLayout& layout() const { return layout_; }
    /// Sets the hit of the pixel's `central_sample`. It gives the feature buffers their depth and motion, and is the
    /// pixel's label unless labels are sharp.
    void set_central_sample(const PixelSamples& pixel, const Label& hit) {
        centrals_[index_of(static_cast<int>(pixel.x), static_cast<int>(pixel.y))] = hit;
    }
    [[nodiscard]] bool has_central_sample_at(int x, int y) const { return centrals_[index_of(x, y)].has_value(); }

    [[nodiscard]] bool needs_sharp_labels() const { return !sharp_labels_.empty(); }
    void set_sharp_label(int x, int y, const Label& hit) { sharp_labels_[index_of(x, y)] = hit; }
    /// The hit that the depth, motion, id and position AOVs describe. It is empty until it has been traced.
    [[nodiscard]] const std::optional<Label>& label_at(int x, int y) const { return label_of(index_of(x, y)); }
    [[nodiscard]] bool needs_occlusion() const { return !occluded_.empty(); }
    void set_occluded(int x, int y, bool is_occluded) { occluded_[index_of(x, y)] = is_occluded ? 1 : 0; }

    [[nodiscard]] std::uint32_t count_at(int x, int y) const { return sums_[index_of(x, y)].count; }
    /// The sums of a pixel's R, G, B and A so far.
    [[nodiscard]] std::array<double, 4> sums_at(int x, int y) const { return sums_of(index_of(x, y)); }

    /// These resolve a part of the film's area into an image. A pixel with no samples yet is black and transparent.
    /// `sharp` is that part rendered without motion blur, if a pass needs it.
    [[nodiscard]] Image develop(const PixelRect& part, const Image& sharp = {}) const;
    [[nodiscard]] DeepImage develop_deep(const PixelRect& part) const;

private:
    struct Sums {
        Vec3d color;
        double alpha = 0;
        std::uint32_t count = 0;
    };
    struct Surfaces {
        Vec3d albedo;
        Vec3d normal;
    };
    /// One Cryptomatte.
    struct Mattes {
        std::size_t row;
        MatteNames names;
        std::vector<MatteCoverage> pixels;
    };
    /// The functions that give each pass its values.
    struct Developer;

    [[nodiscard]] std::size_t index_of(int x, int y) const {
        return static_cast<std::size_t>(y - area_.y) * area_.width + (x - area_.x);
    }
    [[nodiscard]] std::array<double, 4> sums_of(std::size_t pixel) const;
    [[nodiscard]] const std::optional<Label>& label_of(std::size_t pixel) const {
        return (needs_sharp_labels() ? sharp_labels_ : centrals_)[pixel];
    }
    /// Appends the channels of `layout`.
    void develop_samples(const PixelRect& part, std::vector<Channel>& channels) const;
    void add_first_hit(std::size_t pixel, const SampleColor& color, const FirstHit& hit);

    const Scene& scene_;
    const RenderSettings& settings_;
    int frame_;
    PixelRect area_;
    std::vector<Sums> sums_;
    std::vector<Vec3d> squares_;
    std::vector<Surfaces> surfaces_;
    std::vector<FeatureSums> features_;
    std::vector<std::optional<Label>> centrals_;
    std::vector<std::optional<Label>> sharp_labels_;
    std::vector<std::uint8_t> occluded_;
    std::optional<ObjectNames> object_names_;
    std::vector<Mattes> mattes_;
    PassLayout layout_;
    /// Its floats for each pixel.
    std::vector<double> pass_sums_;
    std::vector<DeepPixel> deep_;
    std::vector<CaughtShadow> shadows_;
};

}  // namespace smear
