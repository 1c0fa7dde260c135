#pragma once

#include <optional>
#include <string>

#include "smear/image.hpp"

namespace smear {

struct CompareOptions {
    /// If set, images pass when neither their colour nor any other channel has a larger RMSE.
    std::optional<double> max_rmse;
    /// How often two honest renders of one picture may fail, when they are judged by their stored variance.
    double false_alarm_rate = 0.001;
};

struct Comparison {
    bool passed = false;
    /// One sentence on the verdict. For a failure it says where, and by how much.
    std::string summary;

    /// These three are over R, G and B. All four figures are NaN if the images cannot be compared.
    double rmse = 0;
    /// The mean of error^2 / (reference^2 + 0.01).
    double relative_mse = 0;
    /// In decibels, for a peak of 1. Infinite for equal colours.
    double psnr = 0;
    /// The largest error in any channel, and where it is.
    double max_error = 0;
    int max_error_x = 0;
    int max_error_y = 0;
    std::string max_error_channel;
};

/// Whether two images are the same picture. Without `max_rmse`, they are judged against the noise in the channels
/// `variance.R` and so on if either has them, and must otherwise be equal.
/// NaN, infinity, a different size and a missing channel never pass.
Comparison compare_images(const Image& image, const Image& reference, const CompareOptions& options = {});

/// Where two images differ: black through red and yellow to white. Throws `InputError` if their sizes differ.
Image heat_map(const Image& image, const Image& reference);

}  // namespace smear
