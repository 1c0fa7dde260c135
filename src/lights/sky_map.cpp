#include "lights/sky_map.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include "lights/sky_tiles.hpp"
#include "materials/footprint.hpp"

namespace smear {
namespace {

constexpr std::uint32_t most_tiles = 1024, slot_count = 4096;
/// Normals are rounded to a grid on an unfolded octahedron, which has the six axes among its points. One more table
/// serves surfaces that take light from all sides.
constexpr std::uint32_t normal_steps = 8, all_sides = square(normal_steps + 1), table_count = all_sides + 1;
/// How far below the horizon of its table's normal a surface may still take light, as a sine.
constexpr float horizon_margin = 0.5F;
/// The mean radiance is left to bounces, but for this share of a tile's own.
constexpr double least_kept = 0.05;

SMEAR_INLINE Uint8 table_for(const Vec3x8& normal, const SkyTurn& turn) {
    const auto [sine, cosine] = turn.angle;
    const Float8 x = normal.x * cosine - normal.z * sine, z = mul_add(normal.x, sine, normal.z * cosine);
    const Float8 size = abs(x) + abs(normal.y) + abs(z), per_size = 1.0F / size;
    const auto step = [&](Float8 own, Float8 other) __attribute__((always_inline)) {
        const Float8 unfolded = select(normal.y < 0.0F, flip_sign(size - abs(other), own), own) * per_size;
        return to_whole(max(mul_add(unfolded, normal_steps / 2.0F, normal_steps / 2.0F + 0.5F), 0.0F));
    };
    return min(select(size > 0.0F, step(x, z) + step(z, x) * (normal_steps + 1), all_sides), all_sides);
}

Vec3f normal_of_table(std::uint32_t table) {
    const auto place = [](std::uint32_t step) { return static_cast<float>(2 * step) / normal_steps - 1; };
    const float x = place(table % (normal_steps + 1)), z = place(table / (normal_steps + 1)), y = 1 - abs(x) - abs(z);
    return normalize(y < 0 ? Vec3f{std::copysign(1 - abs(z), x), y, std::copysign(1 - abs(x), z)} : Vec3f{x, y, z});
}

/// The cosine, with its corner at the horizon rounded off.
float facing_share(const Vec3f& normal, const SkyTiles::Tile& tile) {
    const float cosine = dot(normal, tile.direction), margin = horizon_margin + tile.radius;
    return cosine > margin ? cosine : square(max(cosine + margin, 0.0F)) / (4 * margin);
}

SMEAR_INLINE Float8 side_of(Uint8 tile) { return float_from_bits(((tile >> 24) + 127U) << 23); }

}  // namespace

SkyMap::SkyMap(std::shared_ptr<const Bitmap> bitmap, bool bounces_help) : bitmap_(std::move(bitmap)) {
    const SkyTiles sky(*bitmap_, most_tiles);
    grid_height_ = sky.height;
    tile_of_cell_.resize(std::size_t{2} * sky.height * sky.height + 1);
    for (const SkyTiles::Tile& tile : sky.tiles) {
        for (std::ptrdiff_t y = tile.y; y < tile.y + tile.side; ++y)
            std::fill_n(&tile_of_cell_[y * 2 * sky.height + tile.x], tile.side,
                        static_cast<std::uint16_t>(tiles_.size()));
        tiles_.push_back(static_cast<std::uint32_t>(tile.x | tile.y << 12 |
                                                    std::countr_zero(static_cast<unsigned>(tile.side)) << 24));
    }
    tile_of_slot_.resize(table_count * slot_count + 1);
    first_slots_.resize(table_count * (most_tiles + 1));
    tbb::parallel_for(0U, table_count, [&](std::uint32_t table) { fill_table(table, sky, bounces_help); });
}

void SkyMap::fill_table(std::uint32_t table, const SkyTiles& sky, bool bounces_help) {
    const Vec3f normal = normal_of_table(table);
    std::vector<double> weights;
    double light = 0, extent = 0;
    for (const SkyTiles::Tile& tile : sky.tiles) {
        weights.push_back(tile.solid_angle * (table == all_sides ? 1 : facing_share(normal, tile)));
        light += weights.back() * tile.mean;
        extent += weights.back();
    }
    const double even = bounces_help ? light / extent : 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double radiance = light > 0 ? sky.tiles[i].root_mean_square : 1;
        weights[i] *= max(radiance - even, least_kept * radiance);
    }

    // Without help, every tile that gives any light must have a slot.
    const double least_slots = bounces_help ? 0 : 1;
    const double total = std::accumulate(weights.begin(), weights.end(), 0.0),
                 shared = slot_count -
                          least_slots * static_cast<double>(std::ssize(weights) - std::ranges::count(weights, 0.0));
    std::uint16_t *firsts = &first_slots_[std::size_t{table} * (most_tiles + 1)],
                  *slots = &tile_of_slot_[std::size_t{table} * slot_count];
    double sum = 0, given = 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        sum += weights[i];
        given += weights[i] > 0 ? least_slots : 0;
        firsts[i + 1] = static_cast<std::uint16_t>(given + std::round(sum / total * shared));
        std::fill(slots + firsts[i], slots + firsts[i + 1], static_cast<std::uint16_t>(i));
    }
}

SMEAR_INLINE SkyLight SkyMap::light_at(const Vec3x8& direction, Point8 place, Float8 sine, Float8 slots,
                                       Float8 side) const {
    const Footprint8 footprint(
        *bitmap_, {place.x * static_cast<float>(bitmap_->width), place.y * static_cast<float>(bitmap_->height)},
        {true, false});
    const Float8 solid_angle = square(side * (pi_f / static_cast<float>(grid_height_))) * sine;
    return {direction, filter_texels(*bitmap_, footprint, Mixing::color).color,
            select(sine > 0.0F, slots / (solid_angle * static_cast<float>(slot_count)), 0.0F)};
}

SkyLight SkyMap::toward(const Vec3x8& direction, const Vec3x8& normal, const SkyTurn& turn) const {
    const Float8 sine = sqrt(mul_add(direction.x, direction.x, direction.z * direction.z));
    const Float8 heading = mul_add(arc_tangent(direction.x, -direction.z), 1 / (2 * pi_f), 0.5F + turn.turns);
    const auto within = [](Float8 share) { return min(max(share, 0.0F), below_one); };
    const Point8 place{within(heading - floor(heading)), within(arc_tangent(sine, direction.y) * (1 / pi_f))};

    const auto height = static_cast<float>(grid_height_);
    const Uint8 cell = to_whole(mul_add(floor(place.y * height), 2 * height, floor(place.x * (2 * height)))),
                tile = gather_words<2>(tile_of_cell_.data(), cell) & 0xFFFFU,
                ends = gather_words<2>(first_slots_.data(), table_for(normal, turn) * (most_tiles + 1) + tile);
    return light_at(direction, place, sine, to_float((ends >> 16) - (ends & 0xFFFFU)),
                    side_of(gather_words<4>(tiles_.data(), tile)));
}

SkyLight SkyMap::sample(Point8 u, const Vec3x8& normal, const SkyTurn& turn) const {
    const Float8 slot = min(max(u.x, 0.0F), below_one) * static_cast<float>(slot_count);
    const Uint8 table = table_for(normal, turn),
                tile = gather_words<2>(tile_of_slot_.data(), table * slot_count + to_whole(slot)) & 0xFFFFU,
                ends = gather_words<2>(first_slots_.data(), table * (most_tiles + 1) + tile),
                square = gather_words<4>(tiles_.data(), tile);
    const Float8 first = to_float(ends & 0xFFFFU), slots = to_float(ends >> 16) - first, side = side_of(square);
    const float per_height = 1 / static_cast<float>(grid_height_);
    const Point8 place{mul_add((slot - first) / slots, side, to_float(square & 0xFFFU)) * (per_height / 2),
                       mul_add(max(u.y, 0.0F), side, to_float(square >> 12 & 0xFFFU)) * per_height};
    const SineCosine heading = sine_cosine_of_turns(place.x - 0.5F - turn.turns),
                     descent = sine_cosine_of_turns(place.y * 0.5F);
    return light_at({descent.sine * heading.sine, descent.cosine, -descent.sine * heading.cosine}, place, descent.sine,
                    slots, side);
}

}  // namespace smear
