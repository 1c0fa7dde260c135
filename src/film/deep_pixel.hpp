#pragma once

#include <cstdint>
#include <vector>

#include "image/deep_image.hpp"

namespace smear {

/// The samples of one pixel, merged into a few slabs that do not overlap.
class DeepPixel {
public:
    void add(float z, const Rgb& color);
    /// Appends the slabs, weighted so that "over" gives the mean of `count` samples.
    void develop(std::uint32_t count, std::vector<DeepSample>& samples) const;

private:
    struct Slab {
        float front = 0;
        float back = 0;
        std::uint32_t count = 0;
        Vec3d color;
    };

    /// Nearest first.
    std::vector<Slab> slabs_;
};

}  // namespace smear
