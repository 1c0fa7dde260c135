#include "geometry/polygon.hpp"

#include <gtest/gtest.h>

#include "math/pose.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

TEST(Triangulate, KeepsTheAreaAndWindingOfRandomStarsInAnyPlane) {
    Random random(12);
    for (int trial = 0; trial < 300; ++trial) {
        const int count = 4 + random.below(20);
        const Pose plane{random.point(trial % 2 == 0 ? 1 : 100), Quat::from_euler(random.point(180))};
        std::vector<double> radii(count);
        std::vector<Vec3f> outline;
        double area = 0;
        for (double& radius : radii) radius = random.between(0.2, 3);
        for (int i = 0; i < count; ++i) {
            outline.push_back(
                plane.apply(Vec3d{std::cos(2 * pi * i / count), std::sin(2 * pi * i / count), 0} * radii[i])
                    .as<float>());
            area += radii[i] * radii[(i + 1) % count] * std::sin(2 * pi / count) / 2;
        }
        std::vector<Corners> triangles;
        triangulate(outline, triangles);
        ASSERT_EQ(std::ssize(triangles), count - 2);
        double covered = 0;
        for (const auto& [a, b, c] : triangles) {
            const Vec3d normal = cross(outline[b] - outline[a], outline[c] - outline[a]).as<double>();
            ASSERT_GT(dot(normal, plane.rotation.rotate({0, 0, 1})), -1e-4) << trial;
            covered += length(normal) / 2;
        }
        ASSERT_NEAR(covered, area, 1e-3) << trial;
    }
}

}  // namespace
}  // namespace smear
