#pragma once

#include <cstddef>
#include <vector>

#include "math/vec.hpp"

namespace smear {

/// A slab of one pixel. Colour is premultiplied, and a pixel's slabs composite front to back with "over".
struct DeepSample {
    Rgb color;
    float alpha = 0;
    float z = 0;
    float z_back = 0;
};

/// Any number of samples for each pixel, row by row from the top left.
struct DeepImage {
    int width = 0;
    int height = 0;
    /// Pixel i owns samples[first_sample[i]] up to samples[first_sample[i + 1]], nearest first.
    std::vector<std::size_t> first_sample;
    std::vector<DeepSample> samples;
};

}  // namespace smear
