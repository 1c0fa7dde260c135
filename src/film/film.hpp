#pragma once

#include <span>
#include <vector>

#include "film/cryptomatte.hpp"
#include "film/deep_pixel.hpp"
#include "image/pixel_rect.hpp"
#include "integrator/path_tracer.hpp"

namespace smear {

/// Sums of samples for a rectangle of the image. Each pixel takes its samples in order and in double precision, so
/// the result does not depend on how they were grouped. Threads may add to different pixels at once.
class Film {
public:
    Film(const Scene& scene, const RenderSettings& settings, const PixelRect& area);

    [[nodiscard]] bool needs_first_hits() const { return !guides_.empty() || !mattes_.empty() || !deep_.empty(); }
    /// `hits` is empty unless it needs them.
    void add(const PixelSamples& pixel, std::span<const SampleColor> colors, std::span<const FirstHit> hits);

    /// The sums of a pixel's R, G, B and A so far.
    [[nodiscard]] std::array<double, 4> sums_at(int x, int y) const {
        const Sums& sums = sums_[index_of(x, y)];
        return {sums.color.x, sums.color.y, sums.color.z, sums.alpha};
    }

    /// Both are for a part of the film's area.
    [[nodiscard]] Image develop(const PixelRect& part) const;
    [[nodiscard]] DeepImage develop_deep(const PixelRect& part) const;

private:
    struct Sums {
        Vec3d color;
        double alpha = 0;
        std::uint32_t count = 0;
    };
    /// What the passes are made of.
    struct Guides {
        Vec3d albedo;
        Vec3d normal;
        /// The sample that stands for the pixel, where a mean would be of no surface at all.
        FirstHit central;
    };

    [[nodiscard]] std::size_t index_of(int x, int y) const {
        return static_cast<std::size_t>(y - area_.y) * area_.width + (x - area_.x);
    }
    /// Of the pixel's mean, as if its samples were independent. They are stratified, so the truth is usually less.
    [[nodiscard]] Vec3d mean_variance(std::size_t pixel) const;
    void add_first_hit(std::size_t pixel, std::uint32_t taken, const SampleColor& color, const FirstHit& hit);

    const Scene& scene_;
    const RenderSettings& settings_;
    PixelRect area_;
    std::vector<Sums> sums_;
    std::vector<Vec3d> squares_;
    std::vector<Guides> guides_;
    std::optional<MatteNames> matte_names_;
    std::vector<MatteCoverage> mattes_;
    std::vector<DeepPixel> deep_;
};

}  // namespace smear
