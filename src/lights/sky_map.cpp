#include "lights/sky_map.hpp"

#include <tbb/parallel_for.h>

#include "base/cancel.hpp"

namespace smear {
namespace {

/// For each texel of row `y`, the mean of the bilinear picture over it.
std::vector<double> row_brightness(const Bitmap& bitmap, int y) {
    const auto spread_evenly = [](double before, double own, double after) {
        return (before + after) / 8 + own * 0.75;
    };
    const auto at = [&](int x, int row) {
        return mean_of(texel_of(bitmap, x, std::clamp(row, 0, bitmap.height - 1), true).color);
    };
    const int width = bitmap.width;
    std::vector<double> columns(width), brightness(width);
    for (int x = 0; x < width; ++x) columns[x] = spread_evenly(at(x, y - 1), at(x, y), at(x, y + 1));
    for (int x = 0; x < width; ++x)
        brightness[x] = spread_evenly(columns[(x + width - 1) % width], columns[x], columns[(x + 1) % width]);
    return brightness;
}

std::vector<Distribution> column_distributions(const Bitmap& bitmap) {
    std::vector<Distribution> rows(bitmap.height, Distribution(std::array{1.0}));
    tbb::parallel_for(0, bitmap.height, [&](int y) {
        throw_if_cancelled();
        rows[y] = Distribution(row_brightness(bitmap, y));
    });
    return rows;
}

std::vector<double> row_weights(std::span<const Distribution> rows) {
    std::vector<double> weights;
    for (const Distribution& row : rows) {
        weights.push_back(row.total() * std::sin(pi * (static_cast<double>(weights.size()) + 0.5) /
                                                 static_cast<double>(rows.size())));
    }
    return weights;
}

SkyLight no_sky_light(const Vec3x8& direction) { return {direction, Rgb8::all(0.0F), 0.0F}; }

}  // namespace

SkyMap::SkyMap(std::shared_ptr<const Bitmap> bitmap)
    : bitmap_(std::move(bitmap)),
      columns_by_row_(column_distributions(*bitmap_)),
      rows_(row_weights(columns_by_row_)) {}

void SkyMap::fill_lane(SkyLight& light, int lane, Vec2f texel, float sine) const {
    const int width = bitmap_->width, height = bitmap_->height;
    const int x = min(static_cast<int>(texel.x), width - 1), y = min(static_cast<int>(texel.y), height - 1);
    const float texel_solid_angle = 2 * pi_f * pi_f * sine / (static_cast<float>(width) * static_cast<float>(height));
    set_lane(light.radiance, lane, bilinear_texel(*bitmap_, texel, {true, false}, true).color);
    light.pdf.set(lane, sine > 0 ? rows_.probability(y) * columns_by_row_[y].probability(x) / texel_solid_angle : 0);
}

SkyLight SkyMap::toward(const Vec3x8& direction, Float8 turns, Mask8 active) const {
    SkyLight light = no_sky_light(direction);
    const Float8 sine = sqrt(mul_add(direction.x, direction.x, direction.z * direction.z));
    const Float8 u = mul_add(arc_tangent(direction.x, -direction.z), 1 / (2 * pi_f), 0.5F + turns),
                 v = arc_tangent(sine, direction.y) * (1 / pi_f);
    for_each_lane(active & is_finite(direction.x + direction.y + direction.z), [&](int lane) {
        fill_lane(light, lane,
                  {(u[lane] - std::floor(u[lane])) * static_cast<float>(bitmap_->width),
                   v[lane] * static_cast<float>(bitmap_->height)},
                  sine[lane]);
    });
    return light;
}

SkyLight SkyMap::sample(Point8 u, Float8 turns, Mask8 active) const {
    SkyLight light = no_sky_light({0.0F, 1.0F, 0.0F});
    // The sum could round up into the next texel.
    const auto place = [](const Distribution::Choice& choice) {
        return min(static_cast<float>(choice.item) + choice.remainder, static_cast<float>(choice.item + 1) * below_one);
    };
    for_each_lane(active, [&](int lane) {
        const Distribution::Choice row = rows_.choose(u.y[lane]);
        const Vec2f texel{place(columns_by_row_[row.item].choose(u.x[lane])), place(row)};
        const float heading = 2 * pi_f * (texel.x / static_cast<float>(bitmap_->width) - 0.5F - turns[lane]);
        const float descent = pi_f * texel.y / static_cast<float>(bitmap_->height), sine = std::sin(descent);
        set_lane(light.direction, lane, {sine * std::sin(heading), std::cos(descent), -sine * std::cos(heading)});
        fill_lane(light, lane, texel, sine);
    });
    return light;
}

}  // namespace smear
