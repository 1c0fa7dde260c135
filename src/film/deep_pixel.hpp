#pragma once

#include <cstdint>
#include <vector>

#include "image/deep_image.hpp"

namespace smear {

/// The samples of one pixel of a deep image, merged into a few depth intervals (slabs) that do not overlap.
class DeepPixel {
public:
    /// `color` is the sum over `count` samples. Additive light, which has no alpha, has a count of 0.
    void add(float z, const Rgb& color, double count = 1);
    /// Appends the slabs, weighted so that "over" gives the mean of `count` samples.
    void develop(std::uint32_t count, std::vector<DeepSample>& samples) const;

private:
    struct Slab {
        float front = 0;
        float back = 0;
        double count = 0;
        Vec3d color;
    };

    /// Nearest first.
    std::vector<Slab> slabs_;
};

}  // namespace smear
