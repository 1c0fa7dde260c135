#include "guiding/lobe_mixture.hpp"

#include <gtest/gtest.h>

#include "guiding/point_tree.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

TEST(LobeMixture, DrawsDirectionsAsOftenAsItsPdfSays) {
    Random random(81);
    for (int trial = 0; trial < 8; ++trial) {
        const LobeMixture::Seen lobe(broadcast(random.direction().as<float>()), random.unit(),
                                     std::exp2(-10 * random.unit()), broadcast(random.point(0.5).as<float>()));
        // The mean of 1 / pdf over the samples within a cap is the cap's solid angle.
        constexpr int steps = 64;
        const float height = min(4 * lobe.width[0], 2.0F);
        double solid_angle = 0;
        for (int i = 0; i < steps * steps; ++i) {
            const int row = i / steps;
            const Float8 drop = lobe.drop_toward(lobe.sample({(static_cast<float>(i % steps) + random.unit()) / steps,
                                                              (static_cast<float>(row) + random.unit()) / steps}));
            if (drop[0] <= height) solid_angle += 1.0 / lobe.pdf(drop)[0] / (steps * steps);
        }
        EXPECT_NEAR(solid_angle / (2 * pi * height), 1, 0.03) << trial;
    }
}

TEST(LobeMixture, IsFittedToASmallBrightPlaceFromAnywhereInItsCell) {
    Random random(82);
    const Vec3f place{0, 2, 0};
    std::vector<DirectionSample> samples;
    for (int i = 0; i < 2000; ++i) {
        const Vec3f origin = random.point(0.5).as<float>();
        const bool is_bright = i % 2 == 0;
        const Vec3f way = is_bright ? place + random.point(0.05).as<float>() - origin : random.direction().as<float>();
        samples.push_back({origin, normalize(way), 1 / length(way), 1 / (4 * pi_f), 1, is_bright ? 1000.0F : 1});
    }
    const FittedLobes fit = fit_lobes(samples, {});
    EXPECT_NEAR(fit.share, 0.55, 0.1);
    for (int trial = 0; trial < 20; ++trial) {
        const Vec3f origin = random.point(0.5).as<float>();
        EXPECT_GT(prefix_sum(fit.lobes.pdfs(origin, normalize(place - origin)))[lane_count - 1], 50);
    }
}

TEST(PointTree, FindsTheCellWhoseRegionHoldsAPoint) {
    Random random(83);
    std::vector<OrientedPoint> points(1000);
    for (OrientedPoint& point : points) point.position = square(random.point(3).as<float>());
    const PointTree tree(points, 10);
    EXPECT_GT(tree.cells().size(), 40U);
    for (int trial = 0; trial < 100; ++trial) {
        Vec3x8 eight;
        for (int lane = 0; lane < lane_count; ++lane) set_lane(eight, lane, random.point(10).as<float>());
        const Uint8 cells = tree.cell_of(eight, {}, ~Mask8{});
        for (int lane = 0; lane < lane_count; ++lane)
            ASSERT_TRUE(tree.cells()[cells[lane]].region.contains(lane_of(eight, lane)));
    }
}

}  // namespace
}  // namespace smear
