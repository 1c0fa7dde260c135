#pragma once

#include <string>
#include <vector>

#include "smear/image.hpp"

namespace smear {

inline constexpr std::string_view variance_prefix = "variance.";

/// The square of one channel in which two images differ by the most, for their noise and for its size.
struct Discrepancy {
    /// The chance that noise alone makes any square of any size and channel differ as much; it may exceed 1.
    double chance = 0;
    std::string channel;
    int x = 0;
    int y = 0;
    int width = 0;
    int height = 0;
    double mean = 0;
    double reference_mean = 0;
    /// The difference in standard errors; infinite where there is no noise.
    double standard_errors = 0;
};

bool has_variance(const Image& image);

/// The images are finite and of one size, and both have `channels`.
Discrepancy worst_discrepancy(const Image& image, const Image& reference, const std::vector<std::string>& channels);

/// For each pixel of a channel, the difference in standard errors.
std::vector<float> pixel_standard_errors(const Image& image, const Image& reference, const std::string& channel);

}  // namespace smear
