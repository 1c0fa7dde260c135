#include "denoise/light_shares.hpp"

#include "base/text.hpp"
#include "denoise/share_regression.hpp"
#include "image/color.hpp"
#include "scene/passes.hpp"

namespace smear {
namespace {

/// A pixel counts in a fit as its traced light over its clean light, up to this, so that a firefly leaves no patch.
constexpr float heaviest_pixel = 8;

std::vector<float>& layer_channel(Image& image, const std::string& layer, int color) {
    return channel_of(image, layer + '.' + "RGB"[color]);
}

std::vector<std::string> layers_of(const Image& image, std::size_t row) {
    std::vector<std::string> layers;
    for (const Channel& channel : image.channels) {
        if (channel.name.ends_with(".R") && pass_of_channel(channel.name) == &pass_table[row])
            layers.emplace_back(layer_of_channel(channel.name));
    }
    std::ranges::sort(layers);
    return layers;
}

/// Scales the values of each of the two passes so that they add up to 1, and returns the larger of their sums before.
float normalize_passes(std::span<float> values, std::size_t first_group) {
    float larger = 0;
    for (const std::span<float> pass : {values.first(first_group), values.subspan(first_group)}) {
        float sum = 0;
        for (const float value : pass) sum += value;
        for (float& value : pass) value = sum > 0 ? value / sum : 0;
        larger = max(larger, sum);
    }
    return larger;
}

/// Sets one colour's traced shares, and the weights of its pixels.
void read_shares(Image& image, const LightShares& shares, const Grid<Rgb>& clean, int color, ShareFit& fit) {
    std::vector<std::vector<float>> planes;
    for (const std::string& layer : shares.layers)
        planes.push_back(std::exchange(layer_channel(image, layer, color), {}));
    for_each_pixel(clean, [&](int x, int y) {
        const std::size_t pixel = clean.index(x, y);
        const std::span<float> own = fit.traced_at(pixel).first(planes.size());
        for (std::size_t i = 0; i < own.size(); ++i) own[i] = within(planes[i][pixel], 0, 1e30F);
        const float noisy = normalize_passes(own, shares.first_group);
        fit.weights.values[pixel] = noisy > 0 ? min(noisy / clean.values[pixel][color], heaviest_pixel) : 0;
    });
}

/// Clears both layers of a kind of scattering where no pixel nearby traced either, so that glass gets no diffuse light
/// from the floor around it. `direct` is followed by its indirect layer.
void clear_absent_lobe(ShareFit& fit, std::size_t direct) {
    const auto is_traced = Grid<std::uint8_t>::of(fit.weights.width, fit.weights.height, [&](std::size_t pixel) {
        return static_cast<std::uint8_t>(fit.traced_at(pixel)[direct] + fit.traced_at(pixel)[direct + 1] > 1e-5F);
    });
    for_each_pixel(is_traced, [&](int x, int y) {
        bool is_near = is_traced(x, y) != 0;
        if (!is_near)
            for_each_around(is_traced, x, y, 1, [&](std::size_t other) { is_near |= is_traced.values[other]; });
        if (!is_near) std::ranges::fill(fit.fitted_at(is_traced.index(x, y)).subspan(direct, 2), 0.0F);
    });
}

/// A layer gets no more light than the pixels around traced for it, and than their noise could hide. So the edge of a
/// bright lamp does not show in the layers of what lies behind it.
void limit_to_neighbours(ShareFit& fit, const Grid<Rgb>& clean, int x, int y, int color, const LightShares& shares) {
    const std::size_t pixel = clean.index(x, y), count = shares.layers.size();
    thread_local std::vector<float> most;
    most.assign(count, 0);
    float hidden = 0;
    for_each_around(clean, x, y, 1, [&](std::size_t other) {
        const float light = fit.weights.values[other] * clean.values[other][color];
        const std::span<const float> traced = fit.traced_at(other);
        for (std::size_t i = 0; i < count; ++i) most[i] = max(most[i], traced[i] * light);
        hidden = max(hidden, shares.peak.values[other]);
    });
    const float per_light = 1 / max(clean.values[pixel][color], 1e-12F);
    const std::span<float> own = fit.fitted_at(pixel);
    for (std::size_t i = 0; i < count; ++i) own[i] = min(own[i], (most[i] + hidden) * per_light);
}

/// Keeps what the fit has missed where that is more than noise. Light that the camera sees directly stays where it was.
void settle_pixel(ShareFit& fit, int x, int y, int color, std::span<const std::size_t> seen_directly,
                  LightShares& shares) {
    const std::size_t pixel = fit.weights.index(x, y), count = shares.layers.size();
    const std::span<float> own = fit.fitted_at(pixel).first(count), traced = fit.traced_at(pixel);
    const float noise = square(2 * shares.spread.values[pixel]);
    for (std::size_t i = 0; i < count; ++i) {
        const float missed = traced[i] - own[i];
        if (fit.weights.values[pixel] > 0 && square(missed) > noise) own[i] += missed - noise / missed;
        // A pixel that is lit only by the filter's guess still needs shares.
        own[i] = within(own[i], 1e-20F, 1);
    }
    for (const std::size_t i : seen_directly) {
        float least = 1, most = 0;
        for_each_around(fit.weights, x, y, 1, [&](std::size_t other) {
            least = min(least, fit.traced_at(other)[i]);
            most = max(most, fit.traced_at(other)[i]);
        });
        own[i] = least == 1 ? 1e20F : std::clamp(own[i], least, most);
    }
    normalize_passes(own, shares.first_group);
    std::ranges::copy(own, &shares.values[(pixel * 3 + color) * count]);
}

}  // namespace

LightShares start_shares(const Image& image, const Grid<Rgb>& noisy, const FeatureBuffers& features) {
    LightShares shares{layers_of(image, row_of_pass("light"))};
    shares.first_group = shares.layers.size();
    std::ranges::move(layers_of(image, row_of_pass("light_groups")), std::back_inserter(shares.layers));
    if (shares.layers.empty()) return shares;
    const auto samples = image.metadata.find("smear/samples");
    const int count = samples != image.metadata.end() ? parse_number<int>(samples->second).value_or(1) : 1;
    const float least = 1 / sqrt(static_cast<float>(max(count, 1)));
    shares.peak = Grid<float>::of(noisy.width, noisy.height, [&](std::size_t i) {
        return std::hypot(features.peak.values[i], features.glint.values[i]);
    });
    // At worst, each sample has given all its light to one layer that it chose at random.
    shares.spread = Grid<Imath::half>::of(noisy.width, noisy.height, [&](std::size_t i) {
        return Imath::half(within(shares.peak.values[i] / luminance(noisy.values[i]), least, 1));
    });
    return shares;
}

void clean_shares(Image& image, const Grid<Rgb>& clean, const FeatureBuffers& features, LightShares& shares) {
    std::vector<std::size_t> seen_directly;
    for (std::size_t i = 0; i < shares.first_group; ++i) {
        if (!shares.layers[i].ends_with("direct")) seen_directly.push_back(i);
    }
    shares.values.resize(clean.values.size() * shares.per_pixel());
    for (int color = 0; color < 3; ++color) {
        ShareFit fit(clean.width, clean.height, shares.layers.size());
        read_shares(image, shares, clean, color, fit);
        fit.run(clean, features, color);
        for (std::size_t i = 0; i + 1 < shares.first_group; ++i) {
            if (shares.layers[i].ends_with("_direct")) clear_absent_lobe(fit, i);
        }
        for_each_pixel(clean, [&](int x, int y) {
            limit_to_neighbours(fit, clean, x, y, color, shares);
            settle_pixel(fit, x, y, color, seen_directly, shares);
        });
    }
    shares.peak = {};
}

void steady_shares(const LightShares& own, int x, int y, std::span<const ShareTap> taps, LightShares& steadied) {
    const std::size_t count = own.per_pixel(), first = own.spread.index(x, y) * count;
    thread_local std::vector<float> sums;
    sums.assign(count, 0);
    float total = 0;
    for (const auto& [frame, place, weight] : taps) {
        const float left = std::floor(place.x), top = std::floor(place.y);
        for (int corner = 0; corner < 4; ++corner) {
            const int right = corner % 2, down = corner / 2;
            const float share = weight * (right == 1 ? place.x - left : 1 - (place.x - left)) *
                                (down == 1 ? place.y - top : 1 - (place.y - top));
            if (share <= 0) continue;
            const Imath::half* other =
                &frame->values[own.spread.index(std::clamp(static_cast<int>(left) + right, 0, own.spread.width - 1),
                                                std::clamp(static_cast<int>(top) + down, 0, own.spread.height - 1)) *
                               count];
            for (std::size_t i = 0; i < count; ++i) sums[i] += other[i] * share;
            total += share;
        }
    }
    for (std::size_t i = 0; i < count; ++i) {
        const float share = own.values[first + i], mean = (share + sums[i]) / (1 + total);
        // Two standard deviations. A share of 0 may be chance too, which only its neighbours in time can tell.
        const float noise = 2 * own.spread(x, y) * sqrt(max(max(share * (1 - share), mean * (1 - mean)), 0.0F));
        steadied.values[first + i] = std::clamp(mean, max(share - noise, 0.0F), share + noise);
    }
}

void share_out(const LightShares& shares, Image& image) {
    const std::size_t count = shares.layers.size();
    for (int color = 0; color < 3; ++color) {
        const std::vector<float>& light = channel_of(image, std::string(1, "RGB"[color]));
        std::vector<float*> planes;
        for (const std::string& layer : shares.layers)
            planes.push_back((layer_channel(image, layer, color) = std::vector<float>(light.size())).data());
        for_each_row(image.height, [&](int y) {
            std::vector<float> own(count);
            for (std::size_t pixel = shares.spread.index(0, y); pixel < shares.spread.index(0, y + 1); ++pixel) {
                std::copy_n(&shares.values[(pixel * 3 + color) * count], count, own.begin());
                normalize_passes(own, shares.first_group);
                for (std::size_t i = 0; i < count; ++i) planes[i][pixel] = own[i] * light[pixel];
            }
        });
    }
}

}  // namespace smear
