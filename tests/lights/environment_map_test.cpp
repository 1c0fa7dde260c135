#include "lights/environment_map.hpp"

#include <gtest/gtest.h>

#include <numeric>

#include "lights/environment_tiles.hpp"
#include "support/chi_square.hpp"

namespace smear {
namespace {

/// Mostly dark, with a few bright texels.
std::shared_ptr<const Bitmap> patchy_sky(Random& random, int width, int height) {
    std::vector<float> texels(static_cast<std::size_t>(width) * height);
    for (float& texel : texels) texel = std::pow(random.unit(), 8.0F);
    return std::make_shared<const Bitmap>(Bitmap{width, height, 1, texels});
}

EnvironmentSample toward(const EnvironmentMap& map, const Vec3x8& direction, const Vec3x8& normal,
                         const EnvironmentRotation& turn) {
    const EnvironmentLookup place = map.find(direction, turn, ~Mask8{});
    return {direction, map.radiance(place), map.pdf(place, normal, turn)};
}

TEST(EnvironmentMap, PassesChiSquareForAnyNormalSizeAndTurn) {
    Random random(10);
    for (const auto& [width, height] : {std::pair{16, 8}, {37, 11}, {1, 1}}) {
        for (const bool mis_compensation : {false, true}) {
            const EnvironmentMap map(patchy_sky(random, width, height), mis_compensation);
            const Vec3x8 normal = broadcast(width == 16 && mis_compensation ? Vec3f{} : random.direction().as<float>());
            const EnvironmentRotation turn = EnvironmentRotation::of(random.unit());
            const auto sample = [&](Random& r) {
                return map.sample(EnvironmentPart::dome, {random_lanes(r), random_lanes(r)}, normal, turn).direction;
            };
            EXPECT_LT(direction_chi_square(sample, [&](const Vec3x8& d) { return toward(map, d, normal, turn).pdf; }),
                      chi_square_limit)
                << width << ' ' << mis_compensation;
        }
    }
}

TEST(EnvironmentMap, WithoutBouncesReachesAllLightAboveTheHorizon) {
    Random random(12);
    const EnvironmentMap map(patchy_sky(random, 128, 64), false);
    for (int i = 0; i < 20'000; ++i) {
        const Vec3f normal = random.direction().as<float>(), direction = random.direction().as<float>();
        const EnvironmentSample light =
            toward(map, broadcast(direction), broadcast(normal), EnvironmentRotation::of(random.unit()));
        ASSERT_TRUE(light.pdf[0] > 0 || dot(normal, direction) < 0 || light.radiance.x[0] == 0);
    }
}

TEST(EnvironmentMap, FollowsASunThatLiesInOneTexel) {
    Random random(13);
    for (const auto& [width, height] : {std::pair{256, 128}, {300, 150}, {2048, 1024}}) {
        std::vector<float> texels(static_cast<std::size_t>(width) * height);
        texels[width * (height / 4 + random.below(height / 2)) + random.below(width)] = 1e4;
        const EnvironmentMap map(std::make_shared<const Bitmap>(Bitmap{width, height, 1, texels}));
        constexpr int count = 4000;
        double sum = 0, squares = 0;
        for (int i = 0; i < count; ++i) {
            const EnvironmentSample light = map.sample(EnvironmentPart::sun, {random.unit(), random.unit()}, {}, {});
            const double estimate = toward(map, light.direction, {}, {}).radiance.x[0] / light.pdf[0];
            sum += estimate;
            squares += square(estimate);
        }
        // With tiles no smaller than texels, this variance is about 0.5.
        EXPECT_LT(squares * count / square(sum) - 1, 0.1) << width;
    }
}

/// An even sky with spots of 2x2 texels, which give those `shares` of all its light.
std::shared_ptr<const Bitmap> sky_with_spots(const std::vector<double>& shares) {
    constexpr int width = 512, height = 256;
    std::vector<float> texels(std::size_t{width} * height, 1);
    const double even_share = 1 - std::accumulate(shares.begin(), shares.end(), 0.0);
    for (std::size_t i = 0; i < shares.size(); ++i) {
        for (const int texel : {-width - 1, -width, -1, 0}) {
            texels[width * height / 2 + 100 * (i + 1) + texel] +=
                static_cast<float>(shares[i] / even_share * pi / square(pi / height));
        }
    }
    return std::make_shared<const Bitmap>(Bitmap{width, height, 1, texels});
}

TEST(EnvironmentMap, TellsASunFromASpeckAndAPatchyDomeFromAnEvenOne) {
    const auto kind = [](const std::vector<double>& shares) {
        const EnvironmentMap map(sky_with_spots(shares));
        return std::pair(map.shows_sun(), map.has_high_contrast());
    };
    EXPECT_EQ(kind({}), std::pair(false, false));
    EXPECT_EQ(kind({0.05}), std::pair(false, true));
    EXPECT_EQ(kind({0.5}), std::pair(true, false));
    EXPECT_EQ(kind({0.1, 0.5}), std::pair(true, true));
}

TEST(EnvironmentMap, GivesEachDirectionToOnePartWithTheDensityThatABounceFinds) {
    Random random(15);
    for (const bool mis_compensation : {false, true}) {
        const EnvironmentMap map(sky_with_spots({0.2, 0.5}), mis_compensation);
        const double half_of_power = 0.5 / 0.3 * 4 * pi;
        for (const EnvironmentPart part : {EnvironmentPart::sun, EnvironmentPart::dome}) {
            constexpr int count = 20'000;
            int agreeing = 0;
            double sum = 0;
            for (int i = 0; i < count; ++i) {
                const EnvironmentRotation turn = EnvironmentRotation::of(random.unit());
                const Point8 u{(static_cast<float>(i) + random.unit()) / count, random.unit()};
                const EnvironmentSample light = map.sample(part, u, {}, turn);
                sum += toward(map, light.direction, {}, turn).radiance.x[0] / light.pdf[0] / count;
                const Vec3x8 normal = broadcast(random.direction().as<float>());
                const EnvironmentSample faced = map.sample(part, u, normal, turn);
                agreeing += abs(toward(map, faced.direction, normal, turn).pdf[0] / faced.pdf[0] - 1) < 0.01F ? 1 : 0;
            }
            // A few round into the next tile.
            EXPECT_GT(agreeing, 0.995 * count);
            // With their help, faint tiles are left to bounces.
            EXPECT_TRUE(mis_compensation || abs(sum / half_of_power - 1) < 0.01) << sum / half_of_power;
        }
    }
}

TEST(TileIndex, FindsTheTileThatHoldsAPlace) {
    Random random(14);
    for (const auto& [width, height] : {std::pair{1, 1}, {37, 11}, {512, 256}, {4096, 3}}) {
        std::vector<float> texels(static_cast<std::size_t>(width) * height, 0.1F);
        for (int spot = 0; spot < 5; ++spot) texels[random.below(width * height)] = 1e5;
        const EnvironmentTiles sky(Bitmap{width, height, 1, texels}, 1024);
        const TileIndex index(sky);
        for (std::uint32_t number = 0; number < sky.tiles.size(); ++number) {
            const EnvironmentTiles::Tile& tile = sky.tiles[number];
            const auto within = [&](int start, int cells) {
                return (random_lanes(random) * (0.99F * static_cast<float>(tile.side)) + static_cast<float>(start)) /
                       static_cast<float>(cells);
            };
            ASSERT_EQ(lanes_of(equal(index.at({within(tile.x, 2 * sky.height), within(tile.y, sky.height)}), number)),
                      all_lanes)
                << width;
        }
    }
}

TEST(EnvironmentMap, HasItsCentreAlongMinusZWithPlusXToTheRight) {
    const EnvironmentMap map(std::make_shared<Bitmap>(Bitmap{4, 1, 1, std::vector<float>{0, 1, 2, 3}}));
    const auto seen = [&](float rotate, const Vec3f& direction) {
        return toward(map, broadcast(direction), {}, EnvironmentRotation::of(rotate / 360)).radiance.x[0];
    };
    EXPECT_NEAR(seen(0, {0, 0, -1}), 1.5, 1e-5);
    EXPECT_NEAR(seen(0, {1, 0, 0}), 2.5, 1e-5);
    EXPECT_NEAR(seen(90, {-1, 0, 0}), 1.5, 1e-5);
}

}  // namespace
}  // namespace smear
