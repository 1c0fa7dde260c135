#include "lights/environment_tiles.hpp"

#include <tbb/parallel_for.h>

#include <bit>
#include <queue>

#include "base/cancel.hpp"

namespace smear {
namespace {

constexpr int least_grid_height = 64, most_grid_height = 1024;
/// A sun may lie in one texel, across which the filtered radiance varies widely. So tiles may be subdivided this many
/// levels below the base grid.
constexpr int finer_levels = 2;
/// A uniform tile is still worth splitting, since the cosine factor varies across it.
constexpr double width_weight = 0.1;

/// The integrals of 1, of radiance and of squared radiance over a solid angle.
struct Moments {
    double area = 0;
    double power = 0;
    double squares = 0;

    static Moments even(double area, double radiance) { return {area, area * radiance, area * square(radiance)}; }
    void add(const Moments& other) {
        area += other.area;
        power += other.power;
        squares += other.squares;
    }
};

struct Tap {
    int texel;
    double weight;
};

/// Along one axis, each texel's weight in the mean of the bilinearly filtered image over one of `cells` cells.
std::vector<Tap> taps_of(int cell, int cells, int texels, bool repeats) {
    const auto tent_below = [](double x) {
        x = std::clamp(x, -1.0, 1.0);
        return 0.5 + x - x * abs(x) / 2;
    };
    const double width = double{1} * texels / cells, start = cell * width - 0.5, end = start + width;
    std::vector<Tap> taps;
    for (auto i = static_cast<int>(std::floor(start)); i < end + 1; ++i) {
        taps.push_back({repeats ? (i + texels) % texels : std::clamp(i, 0, texels - 1),
                        (tent_below(end - i) - tent_below(start - i)) / width});
    }
    return taps;
}

/// A MIP pyramid of `Moments` over a grid. Levels finer than the grid are computed on demand.
class Pyramid {
public:
    Pyramid(const Bitmap& bitmap, int height) : bitmap_(bitmap), height_(height) {
        std::vector<std::vector<Tap>> across(std::size_t{2} * height);
        for (int x = 0; x < 2 * height; ++x) across[x] = taps_of(x, 2 * height, bitmap.width, true);
        cells_.resize(std::size_t{2} * height * height);
        tbb::parallel_for(0, height, [&](int y) {
            throw_if_cancelled();
            std::vector<double> columns(bitmap.width);
            const auto add_rows = [&](const auto& codes) {
                const TexelReader texel(bitmap, std::span(codes), true);
                for (const auto& [row, weight] : taps_of(y, height, bitmap.height, false)) {
                    for (int x = 0; x < bitmap.width; ++x) columns[x] += weight * radiance_of(texel(x, row));
                }
            };
            std::visit(add_rows, bitmap.texels);
            for (int x = 0; x < 2 * height; ++x) {
                double sum = 0;
                for (const auto& [column, weight] : across[x]) sum += weight * columns[column];
                cells_[index(x, y, 0)] = static_cast<float>(sum);
            }
        });
        for (int y = 0; y < height; ++y) areas_.push_back(area_in_row(y, height));
        for (int level = first_stored; height >> level > 0; ++level) {
            std::vector<Moments> squares(std::size_t{2} * square(height >> level));
            tbb::parallel_for(0, height >> level, [&](int y) {
                for (int x = 0; x < 2 * height >> level; ++x) squares[index(x, y, level)] = of_quarters(x, y, level);
            });
            levels_.push_back(std::move(squares));
        }
    }

    /// A square at that level, which may be negative, is 2^level cells wide.
    [[nodiscard]] Moments at(int x, int y, int level) const {
        return level >= first_stored ? levels_[level - first_stored][index(x, y, level)] : of_quarters(x, y, level);
    }

private:
    static constexpr int first_stored = 2;

    static double radiance_of(const Texel& texel) { return mean_of(texel.color.as<double>()); }
    static double area_in_row(int y, int rows) { return square(pi / rows) * std::sin(pi * (y + 0.5) / rows); }

    [[nodiscard]] std::size_t index(int x, int y, int level) const {
        return static_cast<std::size_t>(y) * (2 * height_ >> level) + x;
    }
    [[nodiscard]] Moments of_quarters(int x, int y, int level) const {
        Moments sum;
        for (int k = 0; k < 4; ++k) {
            const int column = 2 * x + k % 2, row = 2 * y + k / 2;
            if (level > 1) sum.add(at(column, row, level - 1));
            if (level == 1) sum.add(Moments::even(areas_[row], cells_[index(column, row, 0)]));
            if (level < 1) sum.add(of_part(column, row, height_ << (1 - level)));
        }
        return sum;
    }
    /// The moments of a cell of a finer grid, treated as uniform.
    [[nodiscard]] Moments of_part(int x, int y, int rows) const {
        double mean = 0;
        for (const auto& [column, across] : taps_of(x, 2 * rows, bitmap_.width, true)) {
            for (const auto& [row, down] : taps_of(y, rows, bitmap_.height, false))
                mean += across * down * radiance_of(texel_of(bitmap_, column, row, true));
        }
        return Moments::even(area_in_row(y, rows), mean);
    }

    const Bitmap& bitmap_;
    int height_;
    /// The mean radiance of each cell, and the solid angle of a cell in each row.
    std::vector<float> cells_;
    std::vector<double> areas_;
    std::vector<std::vector<Moments>> levels_;
};

/// A cell's index along a Hilbert curve through the left half of the grid and then through the right.
std::uint32_t hilbert_place(int x, int y, int height) {
    auto place = static_cast<std::uint32_t>(x / height);
    x %= height;
    for (int half = height / 2; half > 0; half /= 2) {
        const bool right = (x & half) != 0, lower = (y & half) != 0;
        place = 4 * place + (right ? (lower ? 2 : 3) : (lower ? 1 : 0));
        if (lower) continue;
        if (right) {
            x = ~x;
            y = ~y;
        }
        std::swap(x, y);
    }
    return place;
}

/// Detects a sun by the power in its core. The glare around it is marked too, or the dome would keep a bright ring.
void mark_sun(std::vector<EnvironmentTiles::Tile>& tiles) {
    constexpr double glare_radius = radians(7.0), least_share = 0.125;
    const Vec3f middle = std::ranges::max_element(tiles, {}, &EnvironmentTiles::Tile::mean)->direction;
    const auto reach = [&](const EnvironmentTiles::Tile& tile) {
        return length(tile.direction - middle) + tile.radius;
    };
    double core = 0, all = 0;
    for (const EnvironmentTiles::Tile& tile : tiles) {
        all += tile.mean * tile.solid_angle;
        core += reach(tile) < EnvironmentTiles::sun_radius ? tile.mean * tile.solid_angle : 0;
    }
    for (EnvironmentTiles::Tile& tile : tiles) tile.of_sun = core > least_share * all && reach(tile) < glare_radius;
}

}  // namespace

EnvironmentTiles::EnvironmentTiles(const Bitmap& bitmap, std::size_t tile_limit)
    : height(std::clamp(static_cast<int>(std::bit_ceil(static_cast<unsigned>(max(bitmap.height, bitmap.width / 2)))),
                        least_grid_height, most_grid_height)
             << finer_levels) {
    const Pyramid pyramid(bitmap, height >> finer_levels);
    // The estimated gain from splitting the square, and then its level, x and y.
    using Square = std::tuple<double, int, int, int>;
    std::priority_queue<Square> squares;
    const auto offer = [&](int x, int y, int level) {
        const auto [area, power, sum_of_squares] = pyramid.at(x, y, level - finer_levels);
        const double gain = sqrt(area * sum_of_squares) - power + width_weight * power * (pi / height * (1 << level));
        squares.emplace(level > 0 ? max(gain, 0.0) : -1, level, x, y);
    };
    constexpr int first_rows = 4;
    for (int k = 0; k < 2 * first_rows * first_rows; ++k)
        offer(k / first_rows, k % first_rows, std::countr_zero(static_cast<unsigned>(height / first_rows)));
    while (squares.size() + 3 <= tile_limit && std::get<0>(squares.top()) > 0) {
        const auto [gain, level, x, y] = squares.top();
        squares.pop();
        for (int k = 0; k < 4; ++k) offer(2 * x + k % 2, 2 * y + k / 2, level - 1);
    }

    for (; !squares.empty(); squares.pop()) {
        const auto [gain, level, x, y] = squares.top();
        const auto [area, power, sum_of_squares] = pyramid.at(x, y, level - finer_levels);
        const double width = pi / height * (1 << level), heading = (x + 0.5) * width - pi, descent = (y + 0.5) * width;
        const Vec3d direction{std::sin(descent) * std::sin(heading), std::cos(descent),
                              -std::sin(descent) * std::cos(heading)};
        tiles.push_back({x << level, y << level, 1 << level, direction.as<float>(),
                         static_cast<float>(width / sqrt(2.0)), static_cast<float>(area), power / area,
                         sqrt(sum_of_squares / area)});
    }
    std::ranges::sort(tiles, {}, [this](const Tile& tile) { return hilbert_place(tile.x, tile.y, height); });
    mark_sun(tiles);
}

}  // namespace smear
