#include <gtest/gtest.h>

#include "media/distances.hpp"
#include "media/phase.hpp"
#include "media/tracking.hpp"
#include "sampling/sampler.hpp"
#include "support/chi_square.hpp"
#include "support/grids.hpp"

namespace smear {
namespace {

TEST(Exponential, AgreesWithTheStandardLibrary) {
    Random random(1);
    for (int i = 0; i < 1000; ++i) {
        const auto x = static_cast<float>(std::pow(10, random.between(-6, 1.5)));
        EXPECT_NEAR(decay(x)[0] / std::exp(-x), 1, 1e-5);
        EXPECT_NEAR(logarithm(x)[0], std::log(x), 2e-6);
    }
    EXPECT_EQ(decay(0.0F)[0], 1);
    EXPECT_EQ(decay(infinity_f)[0], 0);
}

TEST(Phase, SamplesPassChiSquareAndHaveTheirMeanCosine) {
    for (const float g : {-0.6F, 0.0F, 1e-4F, 0.8F}) {
        const HenyeyGreenstein8 phase{broadcast(normalize(Vec3f{1, 2, -2})), g};
        double sum = 0, count = 0;
        const auto sample = [&](Random& random) {
            const Vec3x8 direction = phase.sample({random_lanes(random), random_lanes(random)});
            sum += prefix_sum(dot(direction, phase.heading))[lane_count - 1];
            count += lane_count;
            return direction;
        };
        EXPECT_LT(direction_chi_square(sample, [&](const Vec3x8& direction) { return phase.toward(direction); }),
                  chi_square_limit);
        EXPECT_NEAR(sum / count, g, 0.01);
    }
}

TEST(Distances, InvertTheIntegralsOfTheirDensities) {
    Random random(2);
    for (int trial = 0; trial < 50; ++trial) {
        const Interval8 along{random.unit(), 1.5F + 4 * random.unit()};
        const auto check = [&](const auto& distances) {
            const float u = random.unit(), end = distances.sample(u)[0], step = (end - along.start[0]) / 400;
            double sum = 0;
            for (int i = 0; i < 400; ++i)
                sum += distances.pdf(along.start + (static_cast<float>(i) + 0.5F) * step)[0] * step;
            EXPECT_NEAR(sum, u, 1e-3) << trial;
        };
        check(ExponentialDistances(along, static_cast<float>(trial % 5) * random.unit()));
        check(EquiangularDistances(along, broadcast(Vec3f{0, 0, 1}),
                                   broadcast(random.point(trial % 2 == 0 ? 5 : 1e5).as<float>()), 0.1F));
    }
}

TEST(Distances, WithinAConeHoldEveryPointOfTheRayThatIs) {
    Random random(3);
    for (int trial = 0; trial < 500; ++trial) {
        const Vec3f origin = random.point(2).as<float>(), direction = normalize(random.point(1)).as<float>(),
                    axis = normalize(random.point(1)).as<float>();
        const float tangent = 0.05F + 3 * square(random.unit());
        const Interval8 inside =
            within_cone({0.0F, 6.0F}, broadcast(origin), broadcast(direction), broadcast(axis), tangent);
        for (int i = 0; i < 30; ++i) {
            const float distance = 6 * random.unit();
            const Vec3f point = origin + direction * distance;
            const float margin = dot(point, axis) * tangent - length(cross(point, axis));
            if (abs(margin) < 1e-3) continue;
            EXPECT_EQ(distance >= inside.start[0] && distance <= inside.end[0], margin > 0) << trial;
        }
    }
}

TEST(BrickGrid, MixesItsVoxelsLinearlyAndStaysWithinItsRanges) {
    const auto ramp = [](const auto& p) { return 1 + 2 * p.x + 3 * p.y + p.z; };
    const BrickGrid grid(grid_of(2, 1, ramp), 0);
    Random random(4);
    for (int i = 0; i < 2000; ++i) {
        const Vec3f point = (random.point(12) + Vec3d::all(8)).as<float>();
        if (min_of(point) >= 0 && max_of(point) <= 15) {
            EXPECT_NEAR(grid.at(point), ramp(point), 1e-3);
        }
        const ValueRange range = grid.ranges().at(((point - grid.ranges().box().low) / 8.0F).as<int>());
        EXPECT_TRUE(grid.at(point) >= range.low && grid.at(point) <= range.high);
    }
}

TEST(Tracking, ThroughOverlappingColouredMediaMatchesQuadrature) {
    Random random(5);
    const DensityGrid grid(
        grid_of(3, 1, [&](const Vec3i& p) { return p.x < 10 ? random.unit() : 0.5F + 0.1F * random.unit(); }), {}, 1);
    for (int trial = 0; trial < 4; ++trial) {
        std::vector<MediumSegment> segments{{0, 20, 0, 0}, {3, 12, 1, 0}};
        for (MediumSegment& segment : segments) {
            segment.sigma_t = (abs_each(random.point(0.15))).as<float>();
            segment.sigma_s = segment.sigma_t * 0.5F;
        }
        MediumSegment& smoke = segments[0];
        smoke.grid = &grid;
        smoke.ranges = &grid.ranges();
        smoke.origin = (random.point(3) + Vec3d::all(4)).as<float>();
        smoke.direction = normalize(random.point(1) + Vec3d::all(2)).as<float>();
        if (trial % 2 == 1) std::swap(segments[0], segments[1]);

        Rgb depth;
        for (const MediumSegment& segment : segments) {
            const float step = (segment.end - segment.start) / 1000;
            for (int i = 0; i < 1000; ++i)
                depth +=
                    segment.sigma_t * segment.density_at(segment.start + (static_cast<float>(i) + 0.5F) * step) * step;
        }
        constexpr int samples = 40'000;
        Vec3d estimated, flown, scattered;
        for (std::uint32_t i = 0; i < samples; ++i) {
            Transmittance through;
            for (MediumSegment& segment : segments) {
                segment.seed = mix_bits(2 * i + segment.volume);
                apply_transmittance(segment, infinity_f, through);
            }
            estimated += through.value().as<double>() / samples;
            const FreeFlight flight = sample_free_flight(segments, {1, 0.5F, 0.7F}, {random.unit(), random.unit()});
            (flight.segment != nullptr ? scattered : flown) += flight.weight.as<double>() / samples;
        }
        for (int c = 0; c < 3; ++c) {
            EXPECT_NEAR(estimated[c], std::exp(-depth[c]), 0.006);
            EXPECT_NEAR(flown[c], std::exp(-depth[c]), 0.012);
            EXPECT_NEAR(scattered[c], 0.5 * (1 - std::exp(-depth[c])), 0.008);
        }
    }
}

}  // namespace
}  // namespace smear
