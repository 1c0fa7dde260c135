#include "image/significance.hpp"

#include <algorithm>
#include <bit>

#include "base/text.hpp"
#include "math/vec.hpp"

namespace smear {
namespace {

/// Builds round differently, and references are stored with fewer digits. A difference within these is none.
constexpr double relative_rounding = 2e-4, absolute_rounding = 1e-7;
/// A variance that is estimated from 16 batches has 15. One from a render's own samples has at least as many.
constexpr double degrees_of_freedom = 15;

/// Sums over a square of pixels. Pixels are independent, so their variances add.
struct DifferenceSums {
    double image = 0;
    double reference = 0;
    double variance = 0;
    double squared_variances = 0;
    double rounding = 0;

    void operator+=(const DifferenceSums& other) {
        *this = {image + other.image, reference + other.reference, variance + other.variance,
                 squared_variances + other.squared_variances, rounding + other.rounding};
    }
    /// Welch's t.
    [[nodiscard]] double standard_errors() const {
        const double excess = abs(image - reference) - rounding;
        return excess > 0 ? excess / sqrt(variance) : 0;
    }
    /// The normal deviate that is as rare, with Satterthwaite's degrees of freedom and Wallace's (1959) conversion.
    /// A firefly makes up most of its square's variance, which leaves few degrees of freedom and a wide margin.
    [[nodiscard]] double normal_deviate() const {
        const double t = standard_errors();
        if (t == 0 || !(squared_variances > 0)) return t;
        const double freedom = degrees_of_freedom * square(variance) / squared_variances;
        return sqrt(freedom * std::log1p(t * t / freedom)) * (8 * freedom + 1) / (8 * freedom + 3);
    }
};

double recorded_samples(const Image& image) {
    const auto entry = image.metadata.find("smear/samples");
    return entry == image.metadata.end() ? 0 : parse_number<int>(entry->second).value_or(0);
}

std::vector<DifferenceSums> pixel_difference(const Image& image, const Image& reference, const std::string& channel) {
    const std::vector<float>&values = image.find(channel)->values, &expected = reference.find(channel)->values;
    const std::string variance_name = std::string(variance_prefix) + channel;
    const Channel *own = image.find(variance_name), *theirs = reference.find(variance_name);
    const double samples = recorded_samples(image), reference_samples = recorded_samples(reference);
    const double noisier = samples > 0 && reference_samples > 0 ? reference_samples / samples : 1;
    std::vector<DifferenceSums> pixels(values.size());
    for (std::size_t i = 0; i < pixels.size(); ++i) {
        const auto stored = [i](const Channel* variance) {
            return variance != nullptr ? max<double>(variance->values[i], 0) : 0;
        };
        // An image without its own variance is taken to be as noisy as the other for its samples. It may hold a
        // firefly that the other does not know of, so the difference itself counts as noise too.
        const double doubt = square(double{values[i]} - expected[i]) / (own != nullptr || theirs != nullptr ? 1 : 2);
        const double a = own != nullptr ? stored(own) : stored(theirs) * noisier + doubt;
        const double b = theirs != nullptr ? stored(theirs) : stored(own) / noisier + doubt;
        pixels[i] = {values[i], expected[i], a + b, a * a + b * b,
                     relative_rounding * abs(expected[i]) + absolute_rounding};
    }
    return pixels;
}

std::vector<DifferenceSums> merge_squares(const std::vector<DifferenceSums>& squares, int columns) {
    const int rows = static_cast<int>(squares.size() / columns), fewer_columns = (columns + 1) / 2;
    std::vector<DifferenceSums> merged(static_cast<std::size_t>(fewer_columns) * ((rows + 1) / 2));
    for (std::size_t i = 0; i < squares.size(); ++i)
        merged[i / columns / 2 * fewer_columns + i % columns / 2] += squares[i];
    return merged;
}

}  // namespace

bool has_variance(const Image& image) {
    return std::ranges::any_of(image.channels,
                               [](const Channel& channel) { return channel.name.starts_with(variance_prefix); });
}

// Bonferroni correction: the false-alarm rate is divided among the channels and sizes, and then among a size's squares.
Discrepancy worst_discrepancy(const Image& image, const Image& reference, const std::vector<std::string>& channels) {
    const int sizes = static_cast<int>(std::bit_width(static_cast<unsigned>(max(image.width, image.height) - 1))) + 1;
    Discrepancy worst{.chance = infinity};
    for (const std::string& channel : channels) {
        std::vector<DifferenceSums> squares = pixel_difference(image, reference, channel);
        for (int size = 1; size < 1 << sizes; size *= 2) {
            const int columns = (image.width + size - 1) / size;
            const auto rarest = std::ranges::max_element(squares, {}, &DifferenceSums::normal_deviate);
            const double tests = static_cast<double>(squares.size() * channels.size()) * sizes;
            const double chance = std::erfc(rarest->normal_deviate() / std::numbers::sqrt2) * tests;
            if (chance < worst.chance || (chance == worst.chance && size > max(worst.width, worst.height))) {
                const auto index = static_cast<int>(rarest - squares.begin());
                const int x = index % columns * size, y = index / columns * size;
                const int width = min(size, image.width - x), height = min(size, image.height - y);
                worst = {chance,
                         channel,
                         x,
                         y,
                         width,
                         height,
                         rarest->image / width / height,
                         rarest->reference / width / height,
                         rarest->standard_errors()};
            }
            squares = merge_squares(squares, columns);
        }
    }
    return worst;
}

std::vector<float> pixel_standard_errors(const Image& image, const Image& reference, const std::string& channel) {
    std::vector<float> errors;
    for (const DifferenceSums& pixel : pixel_difference(image, reference, channel))
        errors.push_back(static_cast<float>(pixel.standard_errors()));
    return errors;
}

}  // namespace smear
