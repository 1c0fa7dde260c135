#include "nodes/sky.hpp"

#include <tbb/parallel_for.h>

#include "base/cancel.hpp"
#include "math/exponential.hpp"
#include "nodes/functions.hpp"

namespace smear {
namespace {

// Lengths are in kilometres.

/// Both models have air, aerosols and ozone, whose densities are the components of a `Vec3f`. A band has up to eight
/// wavelengths.
struct SkyBand {
    Float8 sunlight = 0.0F;
    Vec3x8 extinction{};
    Float8 air_scattering = 0.0F;
    Float8 aerosol_scattering = 0.0F;
    /// What each wavelength adds to a colour.
    Rgb8 color{};
    /// The light that has scattered many times by day, over the sunlight.
    Float8 diffuse = 0.0F;

    [[nodiscard]] Float8 transmittance(const Vec3f& columns) const {
        return decay(dot(extinction, broadcast(columns)));
    }
    [[nodiscard]] Rgb seen(Float8 spectrum) const {
        const auto total = [&](Float8 weights) { return prefix_sum(spectrum * sunlight * weights)[lane_count - 1]; };
        return {total(color.x), total(color.y), total(color.z)};
    }
};

SkyBand four_wavelengths() {
    const auto four = [](float a, float b, float c, float d) {
        return Float8::load(std::array<float, 8>{a, b, c, d}.data());
    };
    // At 630, 560, 490 and 430 nm. The aerosols are urban ones.
    const Float8 air = four(6.605e-3F, 1.067e-2F, 1.842e-2F, 3.156e-2F),
                 aerosols = four(0.021764F, 0.02423F, 0.028651F, 0.03288F),
                 absorbed = four(3.929e-4F, 6.316e-4F, 1.0905e-3F, 1.8576e-3F),
                 ozone = four(0.043964F, 0.04956F, 0.017082F, 0.0013967F);
    return {four(1.679F, 1.828F, 1.986F, 1.307F),
            {air, aerosols + absorbed, ozone},
            air,
            aerosols,
            rgb_from_xyz<Float8>({four(53.3869F, 43.9048F, 1.6137F, 20.7627F),
                                  four(22.9813F, 71.3478F, 18.423F, 2.3614F), four(0, 0.1025F, 31.7429F, 110.4801F)}),
            four(0.217F, 0.347F, 0.594F, 1) * 0.02F};
}

/// From 380 to 780 nm, every 20.
std::vector<SkyBand> all_wavelengths() {
    static constexpr std::array ozone{0.033F, 0.059F, 0.198F, 0.731F, 2.008F, 4.038F, 6.355F,
                                      9.671F, 15.48F, 20.9F,  24.61F, 27.36F, 21.51F, 15.91F,
                                      11.24F, 7.353F, 4.645F, 3.31F,  2.251F, 1.488F, 1.683F};
    std::vector<SkyBand> bands(3);
    for (std::size_t i = 0; i < ozone.size(); ++i) {
        SkyBand& band = bands[i / lane_count];
        const auto lane = static_cast<int>(i % lane_count);
        const float microns = 0.38F + 0.02F * static_cast<float>(i), air = 1.1312e-3F / square(square(microns));
        // Planck's law at 5,778 K, at the Earth's distance, for each nanometre.
        band.sunlight.set(lane, 8.0935F / (std::pow(microns, 5.0F) * std::expm1(2.49009F / microns)));
        set_lane(band.extinction, lane, {air, 0.0222F, ozone[i] * 1e-4F});
        band.air_scattering.set(lane, air);
        band.aerosol_scattering.set(lane, 0.02F);
        const Triple xyz = xyz_of_wavelength(microns * 1000);
        set_lane(band.color, lane, rgb_from_xyz<float>({xyz.x.constant, xyz.y.constant, xyz.z.constant}) * 20.0F);
    }
    return bands;
}

class Atmosphere {
public:
    explicit Atmosphere(const SkyModel& model)
        : model_(model),
          is_multiple_(model.scatters_many_times),
          ground_(is_multiple_ ? 6371 : 6360),
          depth_(is_multiple_ ? 100 : 60),
          height_(std::clamp(model.altitude / 1000.0, 1e-3, depth_ - 1e-3)),
          bands_(is_multiple_ ? std::vector{four_wavelengths()} : all_wavelengths()) {}

    [[nodiscard]] Rgb sunlight(double elevation) const {
        Vec3f columns = columns_above(height_, std::sin(is_multiple_ ? elevation : max(elevation, 0.0)));
        if (!is_multiple_) columns.z = 0;
        Rgb sum;
        for (const SkyBand& band : bands_) sum += band.seen(band.transmittance(columns));
        return max_each(sum, {});
    }

    [[nodiscard]] Bitmap render() {
        constexpr int width = 128, height = 256;
        tabulate();
        std::vector<float> texels(std::size_t{3} * width * height);
        tbb::parallel_for(0, height, [&](int row) {
            throw_if_cancelled();
            const double root = 1 - (2.0 * row + 1) / height, elevation = root * abs(root) * pi / 2;
            // Single scattering has no ground, and fades the horizon's colour out below it.
            const bool is_faded = !is_multiple_ && elevation < 0;
            const auto fade = static_cast<float>(is_faded ? std::pow(max(1 + 2.5 * std::sin(elevation), 0.0), 3) : 1);
            if (fade == 0) return;
            const double seen = is_faded ? 0 : elevation;
            const std::vector<Step> steps = steps_along(seen);
            for (int column = 0; column < width; ++column) {
                const Rgb color = max_each(radiance(steps, seen, (column + 0.5) / width * pi), {}) * fade;
                for (int c = 0; c < 3; ++c) texels[3 * (row * width + column) + c] = color[c];
            }
        });
        return {width, height, 3, std::move(texels), true};
    }

private:
    static constexpr int table_cosines = 256, table_heights = 64;

    /// A stretch of a view ray, whose light does not depend on the azimuth but for the sun's angle.
    struct Step {
        /// The zenith there, as its parts along the view's azimuth and up.
        Vec2f zenith;
        float height;
        /// The sine of the angle by which the horizon is below the horizontal.
        float horizon;
        /// For each band, what scatters there and reaches the viewer.
        std::array<Float8, 3> by_air;
        std::array<Float8, 3> by_aerosols;
    };

    [[nodiscard]] Vec3f densities(double height) const {
        const auto h = static_cast<float>(max(height, 1e-4));
        const Vec3f usual = is_multiple_
                                ? Vec3f{std::exp(-0.07771971F * std::pow(h, 1.16364243F)), std::exp(-h / 0.73F),
                                        std::exp(-square(std::log(h) - 3.22261F) / 0.18F) / h}
                                : Vec3f{std::exp(-h / 8), std::exp(-h / 1.2F), max(1 - abs(h - 25) / 15, 0.0F)};
        return usual * Vec3f{model_.air, model_.aerosols, model_.ozone};
    }

    /// The height at that distance along a ray, whose angle with the zenith has that cosine.
    [[nodiscard]] double height_along(double height, double cosine, double distance) const {
        const double radius = ground_ + height;
        return std::sqrt(radius * radius + distance * (distance + 2 * radius * cosine)) - ground_;
    }

    [[nodiscard]] double distance_to_space(double height, double cosine) const {
        const double along = (ground_ + height) * cosine;
        return std::sqrt(along * along + (depth_ - height) * (2 * ground_ + depth_ + height)) - along;
    }

    /// The integrals of the densities along a ray. Below the ground they are as on it.
    [[nodiscard]] Vec3f columns_above(double height, double cosine) const {
        constexpr int count = 64;
        const double whole = distance_to_space(height, cosine);
        Vec3f sum;
        for (int i = 0; i < count; ++i) {
            const double t = (i + 0.5) / count;
            sum += densities(height_along(height, cosine, whole * (is_multiple_ ? t : t * t))) *
                   static_cast<float>(whole / count * (is_multiple_ ? 1 : 2 * t));
        }
        return sum;
    }

    /// For single scattering, the rows and columns are closest at the ground and at the horizon.
    [[nodiscard]] float warped(float x) const { return is_multiple_ ? x : std::copysign(std::sqrt(abs(x)), x); }

    void tabulate() {
        const auto unwarped = [&](double x) { return is_multiple_ ? x : x * abs(x); };
        table_.resize(bands_.size() * table_cosines * table_heights);
        tbb::parallel_for(0, table_cosines * table_heights, [&](int cell) {
            const int row = cell / table_cosines, column = cell % table_cosines;
            const Vec3f columns = columns_above(depth_ * unwarped(row / (table_heights - 1.0)),
                                                unwarped(2 * column / (table_cosines - 1.0) - 1));
            for (std::size_t band = 0; band < bands_.size(); ++band)
                table_[cell * bands_.size() + band] = bands_[band].transmittance(columns);
        });
    }

    /// The transmittance to space.
    [[nodiscard]] Float8 toward_space(std::size_t band, float height, float cosine) const {
        const float x = std::clamp((warped(cosine) + 1) / 2, 0.0F, 0.99999F) * (table_cosines - 1),
                    y = std::clamp(warped(height / static_cast<float>(depth_)), 0.0F, 0.99999F) * (table_heights - 1);
        const auto column = static_cast<std::size_t>(x), row = static_cast<std::size_t>(y);
        const auto along = [&](std::size_t own) {
            const Float8* left = &table_[(own * table_cosines + column) * bands_.size() + band];
            return mul_add(left[bands_.size()] - *left, x - static_cast<float>(column), *left);
        };
        return mul_add(along(row + 1) - along(row), y - static_cast<float>(row), along(row));
    }

    [[nodiscard]] std::vector<Step> steps_along(double elevation) const {
        const double cosine = std::sin(elevation), along = (ground_ + height_) * cosine,
                     squared = along * along - height_ * (2 * ground_ + height_);
        std::vector<Step> steps(is_multiple_ ? 64 : 32);
        const double length =
            (cosine < 0 && squared > 0 ? -along - std::sqrt(squared) : distance_to_space(height_, cosine)) /
            static_cast<double>(steps.size());
        Vec3f before;
        for (std::size_t i = 0; i < steps.size(); ++i) {
            const double distance = (static_cast<double>(i) + 0.5) * length,
                         height = max(height_along(height_, cosine, distance), 0.0), radius = ground_ + height;
            Step& step = steps[i];
            step.zenith = {static_cast<float>(distance * std::cos(elevation) / radius),
                           static_cast<float>((ground_ + height_ + distance * cosine) / radius)};
            step.height = static_cast<float>(height);
            step.horizon = static_cast<float>(std::sqrt(1 - square(ground_ / radius)));
            const Vec3f own = densities(height) * static_cast<float>(length);
            for (std::size_t b = 0; b < bands_.size(); ++b) {
                const SkyBand& band = bands_[b];
                const Float8 depth = dot(band.extinction, broadcast(own));
                // The mean transmittance over the step or, for single scattering, that at its far end.
                const Float8 within = !is_multiple_ ? decay(depth)
                                                    : select(depth > 1e-3F, (1.0F - decay(depth)) / depth, 1.0F),
                             kept = band.transmittance(before) * within;
                step.by_air[b] = kept * band.air_scattering * own.x;
                step.by_aerosols[b] = kept * band.aerosol_scattering * own.y;
            }
            before += own;
        }
        return steps;
    }

    /// What comes from the ground, whose albedo is 0.3, and from the rest of the sky.
    [[nodiscard]] Float8 diffuse_light(const Step& step, float sun_cosine) const {
        const Float8 from_ground =
            toward_space(0, 0, sun_cosine) * toward_space(0, 0, 1) / toward_space(0, step.height, 1);
        return select(is_finite(from_ground), from_ground, 0.0F) * ((1 - step.horizon) / 2 * 0.3F / pi_f * sun_cosine) +
               bands_[0].diffuse * (1 / (1 + 5 * std::exp(-17.92F * sun_cosine)));
    }

    [[nodiscard]] Rgb radiance(std::span<const Step> steps, double elevation, double azimuth) const {
        const Vec2f sun{static_cast<float>(std::cos(model_.sun_elevation) * std::cos(azimuth)),
                        std::sin(model_.sun_elevation)};
        const auto mu = static_cast<float>(sun.x * std::cos(elevation) + sun.y * std::sin(elevation));
        // Rayleigh's phase function, and that of Henyey and Greenstein or of Cornette and Shanks.
        const float g = is_multiple_ ? 0.8F : 0.76F, air_phase = 3 * (1 + mu * mu) / (16 * pi_f);
        const float aerosol_phase = (1 - g * g) / std::pow(1 + g * g - 2 * g * mu, 1.5F) *
                                    (is_multiple_ ? 1 / (4 * pi_f) : 2 * air_phase / (2 + g * g));
        Rgb color;
        for (std::size_t b = 0; b < bands_.size(); ++b) {
            Float8 sum = 0.0F;
            for (const Step& step : steps) {
                const float cosine = step.zenith.x * sun.x + step.zenith.y * sun.y;
                if (is_multiple_) {
                    sum = mul_add(step.by_air[b] + step.by_aerosols[b], diffuse_light(step, cosine), sum);
                } else if (cosine < -step.horizon) {
                    continue;
                }
                sum = mul_add(step.by_air[b] * air_phase + step.by_aerosols[b] * aerosol_phase,
                              toward_space(b, step.height, cosine), sum);
            }
            color += bands_[b].seen(sum);
        }
        return color;
    }

    SkyModel model_;
    bool is_multiple_;
    /// The Earth's radius, the depth of the atmosphere, and the viewer's height.
    double ground_;
    double depth_;
    double height_;
    std::vector<SkyBand> bands_;
    /// By height, then by cosine, then by band.
    std::vector<Float8> table_;
};

}  // namespace

TexturePointer sky_bitmap(const SkyModel& model) { return shared_texture(Atmosphere(model).render()); }

Rgb sun_irradiance(const SkyModel& model, float elevation) { return Atmosphere(model).sunlight(elevation); }

float horizon_sine(const SkyModel& model) {
    return static_cast<float>(std::sqrt(1 - square(6371 / (6371 + model.altitude / 1000.0))));
}

}  // namespace smear
