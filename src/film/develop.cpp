#include <tbb/parallel_for.h>

#include <algorithm>
#include <functional>

#include "film/feature_motion.hpp"
#include "film/film.hpp"
#include "film/motion_vector.hpp"

namespace smear {
namespace {

/// One pixel of a pass, in the order of its channels.
using PassValues = std::array<double, 21>;

static_assert(std::ranges::all_of(pass_table, [](const Pass& pass) {
    const auto channels = static_cast<std::size_t>(std::ranges::count(pass.channels, ' ')) + 1;
    return pass.source == PassSource::mattes ? channels == 2 * matte_ranks
                                             : pass.source == PassSource::samples || channels <= PassValues().size();
}));

float finite_float(double value) { return static_cast<float>(min<double>(value, std::numeric_limits<float>::max())); }

}  // namespace

struct Film::Developer {
    const Film& film;
    const Image& sharp_image;
    MotionVectors forward{film.scene_, film.settings_, film.frame_, MotionVectors::Toward::next};
    MotionVectors backward{film.scene_, film.settings_, film.frame_, MotionVectors::Toward::previous};
    FeatureMotion feature_motion{film.scene_, film.frame_, film.settings_.height};
    /// The current pixel's index in the film, and in the output image.
    std::size_t pixel = 0;
    std::size_t out = 0;

    [[nodiscard]] double divisor() const { return max(film.sums_[pixel].count, 1U); }
    [[nodiscard]] static PassValues values_of(const Vec3d& v) { return {v.x, v.y, v.z}; }

    [[nodiscard]] std::array<double, 4> color() const {
        std::array<double, 4> means = film.sums_of(pixel);
        for (double& mean : means) mean /= divisor();
        return means;
    }

    [[nodiscard]] PassValues albedo() const { return values_of(film.surfaces_[pixel].albedo / divisor()); }
    [[nodiscard]] PassValues normal() const { return values_of(film.surfaces_[pixel].normal / divisor()); }
    [[nodiscard]] Label label() const { return film.label_of(pixel).value_or(Label{}); }
    [[nodiscard]] PassValues depth() const { return {label().z()}; }
    [[nodiscard]] PassValues shift_by(MotionVectors& vectors) const {
        const auto arrival = film.label_of(pixel) ? vectors.of(label()) : std::nullopt;
        return arrival ? PassValues{arrival->shift.x, arrival->shift.y} : PassValues{};
    }
    [[nodiscard]] PassValues motion() { return shift_by(forward); }
    [[nodiscard]] PassValues motion_back() { return shift_by(backward); }
    [[nodiscard]] PassValues occlusion() const { return {static_cast<double>(film.occluded_[pixel])}; }
    [[nodiscard]] PassValues id() const {
        return {label().object == no_index ? 0.0 : film.object_names_->number_of(label().object)};
    }
    [[nodiscard]] PassValues position() const {
        return values_of(label().object == no_index ? Vec3d{} : label().position);
    }
    [[nodiscard]] PassValues sharp() const {
        const std::vector<Channel>& channels = sharp_image.channels;
        return {channels[0].values[out], channels[1].values[out], channels[2].values[out]};
    }
    [[nodiscard]] PassValues cryptomatte(const Mattes& mattes) const {
        PassValues values{};
        std::ranges::copy(mattes.pixels[pixel].ranked(divisor()), values.begin());
        return values;
    }
    /// The variance of the pixel's mean, as if its samples were independent. Stratification usually makes it less.
    [[nodiscard]] PassValues variance() const {
        const double count = film.sums_[pixel].count;
        if (count < 2) return {};
        return values_of(max_each(film.squares_[pixel] - square(film.sums_[pixel].color) / count, {}) /
                         (count * (count - 1)));
    }
    [[nodiscard]] PassValues samples() const { return {static_cast<double>(film.sums_[pixel].count)}; }

    [[nodiscard]] PassValues features() {
        const FeatureSums& sums = film.features_[pixel];
        const Vec3d color = sums.albedo / divisor(), facing = sums.normal / divisor(), glow = sums.glow / divisor();
        const std::optional<Label>& central = film.centrals_[pixel];
        const auto [next, previous] = central ? feature_motion.of(*central) : std::array<Vec3d, 2>{};
        return {color.x,
                color.y,
                color.z,
                facing.x,
                facing.y,
                facing.z,
                sums.variance(),
                central.value_or(Label{}).z(),
                next.x,
                next.y,
                next.z,
                previous.x,
                previous.y,
                previous.z,
                glow.x,
                glow.y,
                glow.z,
                sqrt(sums.rough_squares) / divisor(),
                sqrt(sums.glint_squares) / divisor(),
                sums.luminances[0] / divisor(),
                sums.luminances[1] / divisor()};
    }

    /// For each row of `pass_table`, but for mattes and those of a `PassLayout`.
    static inline const std::array<std::function<PassValues(Developer&)>, pass_table.size()> passes{
        &Developer::albedo,
        &Developer::normal,
        &Developer::depth,
        &Developer::motion,
        nullptr,
        &Developer::variance,
        &Developer::samples,
        &Developer::features,
        &Developer::motion_back,
        &Developer::occlusion,
        &Developer::id,
        &Developer::position,
        &Developer::sharp};
};

void Film::develop_samples(const PixelRect& part, std::vector<Channel>& channels) const {
    const std::size_t width = layout_.width(), light_end = layout_.starts[PassLayout::groups_row + 1];
    for (const std::string& name : layout_.channels)
        channels.push_back({name, std::vector<float>(static_cast<std::size_t>(part.width) * part.height)});
    tbb::parallel_for(0, width > 0 ? part.height : 0, [&](int y) {
        std::vector<double> sums(width);
        for (int x = 0; x < part.width; ++x) {
            const std::size_t pixel = index_of(part.x + x, part.y + y);
            std::copy_n(&pass_sums_[pixel * width], width, sums.begin());
            if (!shadows_.empty())
                layout_.add_backdrop(sums.data(), shadows_[pixel].behind * -shadows_[pixel].darkness());
            const double per_count = 1.0 / max(sums_[pixel].count, 1U);
            for (std::size_t i = 0; i < width; ++i)
                channels[i].values[static_cast<std::size_t>(y) * part.width + x] =
                    finite_float((i < light_end ? max(sums[i], 0.0) : sums[i]) * per_count);
        }
    });
}

Image Film::develop(const PixelRect& part, const Image& sharp) const {
    Image image{part.width, part.height};
    Developer developer{*this, sharp};
    const auto add_channels = [&](const std::vector<std::string_view>& names, const auto& values) {
        const std::size_t first = image.channels.size();
        for (const std::string_view name : names)
            image.channels.push_back({std::string(name), std::vector<float>(image.pixel_count())});
        developer.out = 0;
        for (int y = part.y; y < part.y + part.height; ++y) {
            for (int x = part.x; x < part.x + part.width; ++x, ++developer.out) {
                developer.pixel = index_of(x, y);
                const auto pixel = values(developer);
                for (std::size_t i = 0; i < names.size(); ++i)
                    image.channels[first + i].values[developer.out] = finite_float(pixel[i]);
            }
        }
    };
    add_channels({"R", "G", "B", "A"}, std::mem_fn(&Developer::color));
    std::vector<Channel> laid_out;
    develop_samples(part, laid_out);
    for (std::size_t row = 0; row < pass_table.size(); ++row) {
        if (!settings_.passes.has(row)) continue;
        if (const auto mattes = std::ranges::find(mattes_, row, &Mattes::row); mattes != mattes_.end()) {
            add_channels(pass_table[row].channel_names(),
                         [&](const Developer& own) { return own.cryptomatte(*mattes); });
            mattes->names.describe(image);
        } else if (Developer::passes[row]) {
            add_channels(pass_table[row].channel_names(), Developer::passes[row]);
        }
        for (std::size_t i = layout_.starts[row]; i < layout_.starts[row + 1]; ++i)
            image.channels.push_back(std::move(laid_out[i]));
    }
    if (object_names_) image.metadata["smear/ids"] = object_names_->json();
    return image;
}

DeepImage Film::develop_deep(const PixelRect& part) const {
    DeepImage image{part.width, part.height, {0}};
    for (int y = part.y; y < part.y + part.height; ++y) {
        for (int x = part.x; x < part.x + part.width; ++x) {
            DeepPixel pixel = deep_[index_of(x, y)];
            if (const CaughtShadow* shadow = shadows_.empty() ? nullptr : &shadows_[index_of(x, y)];
                shadow != nullptr && shadow->count > 0) {
                const double darkness = shadow->darkness();
                if (darkness > 0)
                    pixel.add(static_cast<float>(shadow->depth / shadow->count), {}, shadow->count * darkness);
                if (!settings_.transparent_background && darkness < 1)
                    pixel.add(Label().z(), (shadow->behind * (1 - darkness)).as<float>(),
                              shadow->count * (1 - darkness));
            }
            pixel.develop(count_at(x, y), image.samples);
            image.first_sample.push_back(image.samples.size());
        }
    }
    return image;
}

}  // namespace smear
