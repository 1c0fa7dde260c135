#include "lights/environment_map.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include "lights/environment_tiles.hpp"

namespace smear {
namespace {

constexpr std::uint32_t tile_bits = 10, slot_bits = 11, most_tiles = 1U << tile_bits, slot_count = 1U << slot_bits;
static_assert(tile_bits + 2 * slot_bits <= 32, "a slot is one word");
/// Normals are quantised on an octahedral map, whose grid includes the six axis directions. One more table serves
/// points that receive light from all sides, and the last holds the sun for all normals.
constexpr std::uint32_t normal_steps = 8, all_sides = square(normal_steps + 1), sun_table = all_sides + 1,
                        table_count = sun_table + 1;
/// Allows for that quantisation: the sine of the angle below a table's horizon from which light may still arrive.
constexpr float horizon_margin = 0.5F;
/// MIS compensation subtracts the mean radiance, but a tile keeps at least this fraction of its own.
constexpr double least_kept = 0.05;
/// A tile is guaranteed a slot if its variance under BSDF sampling, times the number of slots, exceeds this.
constexpr double worth_a_slot = 0.05;

SMEAR_INLINE Uint8 table_for(const Vec3x8& world_normal, const EnvironmentRotation& turn) {
    const Vec3x8 normal = turn.to_y_up(world_normal);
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

/// The clamped cosine, smoothed by a quadratic around the horizon.
float facing_share(const Vec3f& normal, const EnvironmentTiles::Tile& tile) {
    const float cosine = dot(normal, tile.direction), margin = horizon_margin + tile.radius;
    return cosine > margin ? cosine : square(max(cosine + margin, 0.0F)) / (4 * margin);
}

/// Slots a quarter of a table apart are stored together, since a glossy hit's resampling candidates read such slots.
template <class Number>
SMEAR_INLINE Number stored_at(Number table, Number slot) {
    return (table << slot_bits) + ((slot << 2 | slot >> (slot_bits - 2)) & (slot_count - 1));
}

SMEAR_INLINE Float8 slot_at(Float8 u) { return min(max(u, 0.0F), below_one) * static_cast<float>(slot_count); }

/// The dome's mean square radiance over the squared mean of the whole map. It is 2 for a uniform sky over black ground.
double contrast_of_dome(const EnvironmentTiles& sky) {
    double power = 0, squares = 0;
    for (const EnvironmentTiles::Tile& tile : sky.tiles) {
        power += tile.solid_angle * tile.mean;
        squares += tile.of_sun ? 0 : tile.solid_angle * square(tile.root_mean_square);
    }
    return power > 0 ? 4 * pi * squares / square(power) : 0;
}

}  // namespace

EnvironmentMap::EnvironmentMap(std::shared_ptr<const Bitmap> bitmap, bool mis_compensation)
    : bitmap_(std::move(bitmap)) {
    const EnvironmentTiles sky(*bitmap_, most_tiles);
    grid_height_ = sky.height;
    index_ = TileIndex(sky);
    for (const EnvironmentTiles::Tile& tile : sky.tiles) {
        tiles_.push_back({static_cast<float>(tile.x), static_cast<float>(tile.y), static_cast<float>(tile.side),
                          static_cast<float>(tile.root_mean_square)});
    }
    slots_.resize(std::size_t{table_count} * slot_count);
    slot_counts_.resize(table_count * most_tiles + 1);
    shows_sun_ = std::ranges::any_of(sky.tiles, &EnvironmentTiles::Tile::of_sun);
    constexpr double least_patchy_contrast = 3;
    is_patchy_ = contrast_of_dome(sky) > least_patchy_contrast;
    if (shows_sun_) fill_table(sun_table, sky, mis_compensation);
    tbb::parallel_for(0U, sun_table, [&](std::uint32_t table) { fill_table(table, sky, mis_compensation); });
}

void EnvironmentMap::fill_table(std::uint32_t table, const EnvironmentTiles& sky, bool mis_compensation) {
    const Vec3f normal = normal_of_table(table);
    std::vector<double> weights;
    double light = 0, extent = 0;
    for (const EnvironmentTiles::Tile& tile : sky.tiles) {
        const bool belongs = tile.of_sun == (table == sun_table);
        weights.push_back(belongs ? tile.solid_angle * (table >= all_sides ? 1 : facing_share(normal, tile)) : 0);
        light += weights.back() * tile.mean;
        extent += weights.back();
    }
    const double even = mis_compensation && table != sun_table ? light / extent : 0;
    for (std::size_t i = 0; i < weights.size(); ++i) {
        const double radiance = light > 0 ? sky.tiles[i].root_mean_square : 1;
        weights[i] *= max(radiance - even, least_kept * radiance);
    }

    // Without BSDF samples, every tile that emits needs a slot. So does a small bright tile that would cause fireflies.
    const double whole = std::accumulate(weights.begin(), weights.end(), 0.0);
    const auto least_slots = [&](std::size_t tile) {
        const double variance = square(weights[tile] / whole) * pi / sky.tiles[tile].solid_angle;
        return weights[tile] > 0 && (!mis_compensation || variance * slot_count > worth_a_slot) ? 1 : 0;
    };
    const auto still_wanted = [&](std::size_t tile) {
        return max(weights[tile] / whole * slot_count - least_slots(tile), 0.0);
    };
    double shared = slot_count, rest = 0;
    for (std::size_t tile = 0; tile < weights.size(); ++tile) {
        shared -= least_slots(tile);
        rest += still_wanted(tile);
    }
    double sum = 0, given = 0;
    for (std::uint32_t tile = 0, first = 0; tile < weights.size(); ++tile) {
        sum += still_wanted(tile);
        given += least_slots(tile);
        const std::uint32_t count = static_cast<std::uint32_t>(given + std::round(sum / rest * shared)) - first;
        const bool is_apart = sky.tiles[tile].of_sun && table != sun_table;
        slot_counts_[table * most_tiles + tile] =
            is_apart ? slot_counts_[sun_table * most_tiles + tile] : static_cast<std::uint16_t>(count);
        for (std::uint32_t k = 0; k < count; ++k)
            slots_[stored_at(table, first++)] = tile | k << tile_bits | (count - 1) << (tile_bits + slot_bits);
    }
}

SMEAR_INLINE Float8 EnvironmentMap::density(Float8 slots, Float8 side, Float8 sine) const {
    const Float8 solid_angle = square(side * (pi_f / static_cast<float>(grid_height_))) * sine;
    return select(sine > 0.0F, slots / (solid_angle * static_cast<float>(slot_count)), 0.0F);
}

EnvironmentLookup EnvironmentMap::find(const Vec3x8& way, const EnvironmentRotation& turn, Mask8 wanted) const {
    const Vec3x8 direction = turn.to_y_up(way);
    const Float8 sine = sqrt(mul_add(direction.x, direction.x, direction.z * direction.z));
    const Float8 heading = mul_add(arc_tangent(direction.x, -direction.z), 1 / (2 * pi_f), 0.5F + turn.turns);
    const auto within = [&](Float8 share) { return select(wanted, min(max(share, 0.0F), below_one), 0.0F); };
    const Point8 place{within(heading - floor(heading)), within(arc_tangent(sine, direction.y) * (1 / pi_f))};
    const BilinearTaps8 taps(
        size_of<Float8>(*bitmap_),
        {place.x * static_cast<float>(bitmap_->width), place.y * static_cast<float>(bitmap_->height)}, {true, false});
    prefetch_texels(texels_, taps);
    return {taps, place, sine};
}

Rgb8 EnvironmentMap::radiance(const EnvironmentLookup& place) const {
    return filter_texels(texels_, place.taps, TexelFilter::color).color;
}

Mask8 EnvironmentMap::is_in_sun(const EnvironmentLookup& place) const {
    return has_bits(gather_words<2>(slot_counts_.data(), index_.at(place.share) + (sun_table << tile_bits)), 0xFFFFU);
}

Float8 EnvironmentMap::pdf(const EnvironmentLookup& place, const Vec3x8& normal,
                           const EnvironmentRotation& turn) const {
    const Uint8 tile = index_.at(place.share),
                slots = gather_words<2>(slot_counts_.data(), (table_for(normal, turn) << tile_bits) + tile) & 0xFFFFU;
    return density(to_float(slots), gather(&tiles_[0][2], tile << 2), place.sine);
}

EnvironmentSample EnvironmentMap::sample(EnvironmentPart part, Point8 u, const Vec3x8& normal,
                                         const EnvironmentRotation& turn) const {
    const Uint8 table = part == EnvironmentPart::sun ? sun_table : table_for(normal, turn);
    const Float8 slot = slot_at(u.x);
    const Uint8 entry = gather_words<4>(slots_.data(), stored_at(table, to_whole(slot)));
    const auto [left, top, side, brightness] = gather_fours(tiles_[0].data(), (entry & (most_tiles - 1)) << 2);
    const Float8 among = to_float(entry >> tile_bits & (slot_count - 1)) + (slot - floor(slot)),
                 slots = to_float(entry >> (tile_bits + slot_bits)) + 1.0F;
    const float per_height = 1 / static_cast<float>(grid_height_);
    const SineCosine heading = sine_cosine_of_turns(mul_add(among / slots, side, left) * (per_height / 2) - 0.5F -
                                                    turn.turns),
                     descent = sine_cosine_of_turns(mul_add(max(u.y, 0.0F), side, top) * (per_height / 2));
    return {turn.from_y_up({descent.sine * heading.sine, descent.cosine, -descent.sine * heading.cosine}),
            Rgb8::all(1.0F), density(slots, side, descent.sine), brightness};
}

void EnvironmentMap::prefetch_sample(Float8 u, const Vec3x8& normal, const EnvironmentRotation& turn) const {
    const Uint8 index = stored_at(table_for(normal, turn), to_whole(slot_at(u)));
#pragma GCC unroll 8
    for (int lane = 0; lane < lane_count; ++lane) prefetch_line(&slots_[index[lane]]);
}

}  // namespace smear
