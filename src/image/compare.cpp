#include "smear/compare.hpp"

#include <fmt/core.h>

#include "image/color.hpp"
#include "image/significance.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// Keeps the relative error of dark pixels in bounds.
constexpr double relative_floor = 0.01;

/// These say how a picture was sampled, and are no part of it.
bool is_about_sampling(const Channel& channel) {
    return channel.name.starts_with(variance_prefix) || channel.name == "samples";
}

bool is_rgb(const std::string& channel) { return channel == "R" || channel == "G" || channel == "B"; }

std::vector<std::string> shared_channels(const Image& image, const Image& reference) {
    std::vector<std::string> names;
    for (const Channel& channel : reference.channels) {
        if (!is_about_sampling(channel) && image.find(channel.name) != nullptr) names.push_back(channel.name);
    }
    return names;
}

/// Why `image` cannot be compared with `other` at all, or nothing.
std::string fault_of(const Image& image, std::string_view role, const Image& other) {
    for (const Channel& channel : other.channels) {
        if (!is_about_sampling(channel) && image.find(channel.name) == nullptr)
            return fmt::format("the {} lacks the channel {}", role, channel.name);
    }
    for (const Channel& channel : image.channels) {
        if (channel.values.size() != image.pixel_count())
            return fmt::format("channel {} of the {} does not have one value for each pixel", channel.name, role);
        const auto bad = std::ranges::find_if(channel.values, [](float value) { return !std::isfinite(value); });
        if (bad == channel.values.end()) continue;
        const std::ptrdiff_t i = bad - channel.values.begin();
        return fmt::format("the {} has {} in channel {} at ({}, {})", role, std::isnan(*bad) ? "NaN" : "infinity",
                           channel.name, i % image.width, i / image.width);
    }
    return {};
}

std::string size_fault(const Image& image, const Image& reference) {
    if (image.width == reference.width && image.height == reference.height) return {};
    return fmt::format("the image's size is {}x{}, and the reference's {}x{}", image.width, image.height,
                       reference.width, reference.height);
}

/// Fills in the figures, and returns the largest RMSE of the colour and of each other channel.
double measure(const Image& image, const Image& reference, const std::vector<std::string>& channels,
               Comparison& result) {
    const bool has_color = std::ranges::any_of(channels, is_rgb);
    const auto pixels = static_cast<double>(image.pixel_count());
    double color_mse = 0, color_count = 0, other_mse = 0;
    result.max_error_channel = channels.front();
    for (const std::string& name : channels) {
        const std::vector<float>&values = image.find(name)->values, &expected = reference.find(name)->values;
        double sum = 0, relative_sum = 0;
        for (std::size_t i = 0; i < values.size(); ++i) {
            const double error = abs(double{values[i]} - expected[i]);
            sum += error * error;
            relative_sum += error * error / (square(double{expected[i]}) + relative_floor);
            if (error <= result.max_error) continue;
            result.max_error = error;
            result.max_error_x = static_cast<int>(i % image.width);
            result.max_error_y = static_cast<int>(i / image.width);
            result.max_error_channel = name;
        }
        if (has_color && !is_rgb(name)) {
            other_mse = max(other_mse, sum / pixels);
            continue;
        }
        color_mse += sum / pixels;
        result.relative_mse += relative_sum / pixels;
        ++color_count;
    }
    result.rmse = sqrt(color_mse / color_count);
    result.relative_mse /= color_count;
    result.psnr = -20 * std::log10(result.rmse);
    return max(result.rmse, sqrt(other_mse));
}

std::string describe_discrepancy(const Discrepancy& worst) {
    const std::string share =
        worst.reference_mean != 0 ? fmt::format(" ({:+.3g}%)", 100 * (worst.mean / worst.reference_mean - 1)) : "";
    const std::string noise = std::isfinite(worst.standard_errors)
                                  ? fmt::format("{:.1f} standard errors apart", worst.standard_errors)
                                  : "where neither has any noise";
    return fmt::format("in the {}x{} pixels at ({}, {}), {} is {:.4g} and the reference has {:.4g}{}, {}", worst.width,
                       worst.height, worst.x, worst.y, worst.channel, worst.mean, worst.reference_mean, share, noise);
}

}  // namespace

Comparison compare_images(const Image& image, const Image& reference, const CompareOptions& options) {
    const std::vector<std::string> channels = shared_channels(image, reference);
    for (const std::string& fault :
         {size_fault(image, reference), fault_of(image, "image", reference), fault_of(reference, "reference", image),
          std::string(channels.empty() || image.width < 1 || image.height < 1 ? "there is nothing to compare" : "")}) {
        constexpr double unknown = std::numeric_limits<double>::quiet_NaN();
        if (!fault.empty()) return {false, fault, unknown, unknown, unknown, unknown};
    }
    Comparison result;
    const double largest_rmse = measure(image, reference, channels, result);
    if (options.max_rmse) {
        result.passed = largest_rmse <= *options.max_rmse;
        result.summary = fmt::format("an RMSE of {:.4g} is {} the limit of {}", largest_rmse,
                                     result.passed ? "within" : "over", *options.max_rmse);
    } else if (result.max_error == 0) {
        result.passed = true;
        result.summary = "all pixels are equal";
    } else if (has_variance(image) || has_variance(reference)) {
        const Discrepancy worst = worst_discrepancy(image, reference, channels);
        result.passed = worst.chance >= options.false_alarm_rate;
        result.summary = result.passed ? "the difference is within the noise" : describe_discrepancy(worst);
    } else {
        result.summary =
            fmt::format("{} differs by {:.4g} at ({}, {}), and with no variance or RMSE limit only equal pixels pass",
                        result.max_error_channel, result.max_error, result.max_error_x, result.max_error_y);
    }
    return result;
}

Image heat_map(const Image& image, const Image& reference) {
    if (const std::string fault = size_fault(image, reference); !fault.empty())
        throw InputError("no heat map: " + fault);
    // The heat map reaches white at this many standard errors if both images have variances, and otherwise at this
    // relative error.
    constexpr float white_standard_errors = 9, white_relative_error = 0.3F;
    std::vector<float> heat(image.pixel_count());
    for (const std::string& name : shared_channels(image, reference)) {
        const std::string variance = std::string(variance_prefix) + name;
        const std::vector<float>&values = image.find(name)->values, &expected = reference.find(name)->values;
        if (values.size() != heat.size() || expected.size() != heat.size())
            throw InputError("no heat map: a channel does not have one value for each pixel");
        const bool knows_noise = image.find(variance) != nullptr && reference.find(variance) != nullptr;
        const std::vector<float> errors =
            knows_noise ? pixel_standard_errors(image, reference, name) : std::vector<float>{};
        for (std::size_t i = 0; i < heat.size(); ++i) {
            const float relative =
                abs(values[i] - expected[i]) / sqrt(square(expected[i]) + static_cast<float>(relative_floor));
            heat[i] = max(heat[i], !std::isfinite(relative) ? 1
                                   : knows_noise            ? square(errors[i] / white_standard_errors)
                                                            : relative / white_relative_error);
        }
    }
    Image map{image.width, image.height, {{"R", heat}, {"G", heat}, {"B", heat}}};
    for (int c = 0; c < 3; ++c) {
        for (float& value : map.channels[c].values)
            value = linear_from_srgb(std::clamp(3 * value - static_cast<float>(c), 0.0F, 1.0F));
    }
    return map;
}

}  // namespace smear
