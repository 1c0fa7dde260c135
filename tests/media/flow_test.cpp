#include <gtest/gtest.h>

#include "media/tracking.hpp"
#include "sampling/sampler.hpp"
#include "support/grids.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

struct SmokeMoments {
    double mass = 0;
    Vec3d centre;
};

/// Of what lies in `box`, summed at points that fall between the voxels.
SmokeMoments moments_of(const DensityGrid& grid, float lag, const Box3f& box) {
    constexpr float step = 0.75F;
    const Vec3i counts = (box.size() / step).as<int>();
    SmokeMoments sum;
    for (int x = 0; x < counts.x; ++x) {
        for (int y = 0; y < counts.y; ++y) {
            for (int z = 0; z < counts.z; ++z) {
                const Vec3f point = box.low + Vec3i{x, y, z}.as<float>() * step;
                const double mass = grid.at(point, lag) * step * step * step;
                sum.mass += mass;
                sum.centre += point.as<double>() * mass;
            }
        }
    }
    return {sum.mass, sum.centre / sum.mass};
}

TEST(Flow, CarriesAllOfAPuffWhoseVelocitiesCoverItAlone) {
    Random random(9);
    // The velocity's voxels are as large as the density's, larger and smaller.
    for (const double voxel : {1.0, 1.0, 2.0, 0.5}) {
        const Vec3d middle = Vec3d::all(8), flow = normalize(random.point(1)) * random.between(6, 14);
        const auto is_smoke = [&](const Vec3d& point) { return length(point - middle) < 5; };
        // A faint fringe has no velocity.
        const auto density = [&](const Vec3i& p) {
            return is_smoke(p.as<double>()) ? 1 : length(p.as<double>() - middle) < 7 ? 0.005 : 0;
        };
        const auto velocity = [&](const Vec3i& p) {
            return length(p.as<double>() * voxel - middle) < 5 + max(voxel - 1, 0.0) ? flow : Vec3d{};
        };
        const DensityGrid grid(grid_of(2, 1, density), grid_of(static_cast<int>(2 / voxel), voxel, velocity), 1, 1);
        const Box3f all{Vec3f::all(-14), Vec3f::all(30)};
        const SmokeMoments before = moments_of(grid, 0, all);
        for (const float lag : {-1.0F, 0.4F}) {
            const SmokeMoments after = moments_of(grid, lag, all);
            EXPECT_NEAR(after.mass / before.mass, 1, 0.02) << voxel;
            EXPECT_LT(length(after.centre - before.centre - flow * lag), 0.25) << voxel;
        }
    }
}

TEST(Flow, LeavesStillSmokeBesideItsPathAlone) {
    // A cube passes four voxels from one that has no velocity.
    const auto is_in = [](const Vec3i& p, const Vec3i& corner) {
        return min_of(p - corner) >= 0 && max_of(p - corner) < 6;
    };
    const Vec3i fast{1, 1, 1}, still{12, 11, 1};
    const DensityGrid grid(grid_of(3, 1, [&](const Vec3i& p) { return is_in(p, fast) || is_in(p, still) ? 1 : 0; }),
                           grid_of(3, 1,
                                   [&](const Vec3i& p) {
                                       return Vec3d{is_in(p, fast) ? 20.0 : 0, 0, 0};
                                   }),
                           1, 1);
    for (const float lag : {0.5F, 1.0F}) {
        const SmokeMoments moved = moments_of(grid, lag, {{-6, -3, -3}, {48, 9, 9}}),
                           stayed = moments_of(grid, lag, {{-6, 9, -3}, {48, 21, 9}});
        EXPECT_NEAR(moved.mass, 216, 4);
        EXPECT_NEAR(moved.centre.x, 3.5 + 20 * lag, 0.1);
        EXPECT_NEAR(stayed.mass, 216, 4);
        EXPECT_NEAR(stayed.centre.x, 14.5, 0.1);
    }
}

TEST(GridBackground, DimsAndStopsRaysBeforeAndAfterTheVoxels) {
    RawGrid raw = grid_of(1, 1, [](const Vec3i&) { return 2; });
    raw.background.x = 0.5F;
    const DensityGrid grid(raw, {}, 1);
    // The first ray crosses 8 voxels that are denser by 1.5, and the second passes them by.
    for (const auto& [height, depth] : {std::pair{3.0F, 0.02 * (100 * 0.5 + 8 * 1.5)}, {40.0F, 0.02 * 100 * 0.5}}) {
        MediumSegment segment(0, 100, 0, 0);
        segment.sigma_t = Rgb::all(0.02F);
        segment.grid = &grid;
        segment.ranges = &grid.ranges();
        segment.origin = {-40, height, 3};
        segment.direction = {1, 0, 0};
        constexpr int samples = 20'000;
        double estimated = 0, flown = 0, early = 0;
        for (std::uint32_t i = 0; i < samples; ++i) {
            segment.seed = mix_bits(i);
            Transmittance through;
            apply_transmittance(segment, infinity_f, through);
            estimated += through.value().x / samples;
            const FreeFlight flight =
                sample_free_flight({&segment, 1}, Rgb::all(1), {(static_cast<float>(i) + 0.5F) / samples, 0});
            flown += flight.segment == nullptr ? 1.0 / samples : 0;
            early += flight.distance < 36 ? 1.0 / samples : 0;
        }
        EXPECT_NEAR(estimated, std::exp(-depth), 0.01);
        EXPECT_NEAR(flown, std::exp(-depth), 0.01);
        EXPECT_NEAR(early, 1 - std::exp(-0.02 * 36 * 0.5), 0.01);
    }
}

}  // namespace
}  // namespace smear
