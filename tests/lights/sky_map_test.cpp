#include "lights/sky_map.hpp"

#include <gtest/gtest.h>

#include "support/chi_square.hpp"

namespace smear {
namespace {

/// Mostly dark, with a few bright texels.
std::shared_ptr<const Bitmap> patchy_sky(Random& random, int width, int height) {
    std::vector<float> texels(static_cast<std::size_t>(width) * height);
    for (float& texel : texels) texel = std::pow(random.unit(), 8.0F);
    return std::make_shared<const Bitmap>(Bitmap{width, height, 1, texels});
}

TEST(SkyMap, PassesChiSquareForAnyNormalSizeAndTurn) {
    Random random(10);
    for (const auto& [width, height] : {std::pair{16, 8}, {37, 11}, {1, 1}}) {
        for (const bool bounces_help : {false, true}) {
            const SkyMap map(patchy_sky(random, width, height), bounces_help);
            const Vec3x8 normal = spread(width == 16 && bounces_help ? Vec3f{} : random.direction().as<float>());
            const SkyTurn turn = SkyTurn::of(random.unit());
            const auto sample = [&](Random& r) {
                return map.sample({random_lanes(r), random_lanes(r)}, normal, turn).direction;
            };
            EXPECT_LT(direction_chi_square(sample, [&](const Vec3x8& d) { return map.toward(d, normal, turn).pdf; }),
                      chi_square_limit)
                << width << ' ' << bounces_help;
        }
    }
}

TEST(SkyMap, WithoutBouncesReachesAllLightAboveTheHorizon) {
    Random random(12);
    const SkyMap map(patchy_sky(random, 128, 64), false);
    for (int i = 0; i < 20'000; ++i) {
        const Vec3f normal = random.direction().as<float>(), direction = random.direction().as<float>();
        const SkyLight light = map.toward(spread(direction), spread(normal), SkyTurn::of(random.unit()));
        ASSERT_TRUE(light.pdf[0] > 0 || dot(normal, direction) < 0 || light.radiance.x[0] == 0);
    }
}

TEST(SkyMap, HasItsCentreAlongMinusZWithPlusXToTheRight) {
    const SkyMap map(std::make_shared<Bitmap>(Bitmap{4, 1, 1, std::vector<float>{0, 1, 2, 3}}));
    const auto seen = [&](float rotate, const Vec3f& direction) {
        return map.toward(spread(direction), {}, SkyTurn::of(rotate / 360)).radiance.x[0];
    };
    EXPECT_NEAR(seen(0, {0, 0, -1}), 1.5, 1e-5);
    EXPECT_NEAR(seen(0, {1, 0, 0}), 2.5, 1e-5);
    EXPECT_NEAR(seen(90, {-1, 0, 0}), 1.5, 1e-5);
}

}  // namespace
}  // namespace smear
