#include "geometry/polygon.hpp"

#include <gtest/gtest.h>

#include "math/pose.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

TEST(Triangulate, KeepsTheAreaAndWindingOfRandomStarsInAnyPlane) {
    Random random(12);
    for (int trial = 0; trial < 300; ++trial) {
        const int count = 4 + random.below(trial < 200 ? 20 : 400);
        const Pose plane{random.point(trial % 2 == 0 ? 1 : 100), Quat::from_euler(random.point(180))};
        std::vector<double> radii(count);
        std::vector<Vec3d> outline;
        double area = 0;
        for (double& radius : radii) radius = random.between(0.2, 3);
        for (int i = 0; i < count; ++i) {
            outline.push_back(
                plane.apply(Vec3d{std::cos(2 * pi * i / count), std::sin(2 * pi * i / count), 0} * radii[i]));
            area += radii[i] * radii[(i + 1) % count] * std::sin(2 * pi / count) / 2;
        }
        std::vector<Corners> triangles;
        triangulate(outline, triangles);
        ASSERT_EQ(std::ssize(triangles), count - 2);
        double covered = 0;
        for (const auto& [a, b, c] : triangles) {
            const Vec3d normal = cross(outline[b] - outline[a], outline[c] - outline[a]);
            ASSERT_GT(dot(normal, plane.rotation.rotate({0, 0, 1})), -1e-4) << trial;
            covered += length(normal) / 2;
        }
        ASSERT_NEAR(covered, area, 1e-3) << trial;
    }
}

/// Triangles that all run as the outline does, and whose areas add up to its own, cover it exactly.
void expect_covered(std::vector<Vec3d> outline, double area, Random& random) {
    for (int trial = 0; trial < 8; ++trial) {
        std::rotate(outline.begin(), outline.begin() + random.below(static_cast<int>(outline.size())), outline.end());
        const Pose plane{random.point(trial < 4 ? 0 : 100),
                         Quat::from_euler(trial < 4 ? Vec3d{0, 0, 90.0 * trial} : random.point(180))};
        std::vector<Vec3d> placed;
        placed.reserve(outline.size());
        for (const Vec3d& point : outline) placed.push_back(plane.apply(point));
        std::vector<Corners> triangles;
        triangulate(placed, triangles);
        double covered = 0;
        for (const auto& [a, b, c] : triangles) {
            const double piece = cross(outline[b] - outline[a], outline[c] - outline[a]).z / 2;
            ASSERT_GT(piece, -1e-9) << trial;
            covered += piece;
        }
        ASSERT_NEAR(covered, area, 1e-6) << trial;
    }
}

TEST(Triangulate, CoversCombsWithRepeatedCorners) {
    Random random(5);
    std::vector<Vec3d> comb{{0, -1, 0}, {200, -1, 0}};
    double area = 200;
    for (int tooth = 100; tooth > 0; --tooth) {
        const double x = 2 * tooth, height = random.below(4);
        comb.insert(comb.end(), {{x, height, 0}, {x - 1, height, 0}, {x - 1, 0, 0}, {x - 2, 0, 0}});
        area += height;
    }
    expect_covered(comb, area, random);
}

TEST(Triangulate, CoversSpirals) {
    Random random(6);
    constexpr int steps = 300;
    const auto at = [](int i, double extra) {
        return Vec3d{std::cos(i * 0.2), std::sin(i * 0.2), 0} * (1 + i * 0.05 + extra);
    };
    std::vector<Vec3d> spiral;
    double area = 0;
    for (int i = 0; i <= steps; ++i) spiral.push_back(at(i, 0.5));
    for (int i = steps; i >= 0; --i) spiral.push_back(at(i, 0));
    for (int i = 0; i < steps; ++i) area += (cross(at(i, 0.5), at(i + 1, 0.5)).z - cross(at(i, 0), at(i + 1, 0)).z) / 2;
    expect_covered(spiral, area, random);
}

TEST(Triangulate, LeavesOpenTheHolesThatBridgesReach) {
    Random random(7);
    std::vector<Vec3d> wall{{0, 0, 0}};
    for (int window = 0; window < 30; ++window) {
        const double x = 3 * window + 1;
        wall.insert(wall.end(), {{x, 0, 0}, {x, 1, 0}, {x, 2, 0}, {x + 1, 2, 0}, {x + 1, 1, 0}, {x, 1, 0}, {x, 0, 0}});
    }
    wall.insert(wall.end(), {{90, 0, 0}, {90, 3, 0}, {0, 3, 0}});
    expect_covered(wall, 90 * 3 - 30, random);
}

TEST(Triangulate, GivesCornersInRangeForOutlinesThatCrossThemselves) {
    Random random(8);
    for (int trial = 0; trial < 30; ++trial) {
        std::vector<Vec3d> outline(70);
        for (Vec3d& point : outline) point = {1.0 * random.below(9), 1.0 * random.below(9), 0};
        std::vector<Corners> triangles;
        triangulate(outline, triangles);
        ASSERT_FALSE(triangles.empty());
        for (const Corners& corners : triangles) ASSERT_LT(std::ranges::max(corners), outline.size());
    }
}

}  // namespace
}  // namespace smear
