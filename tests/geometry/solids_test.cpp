#include "geometry/solids.hpp"

#include <gtest/gtest.h>

#include <set>

#include "support/random.hpp"

namespace smear {
namespace {

/// Also that it is closed, and that its normals and UVs face as its triangles do.
void expect_solid(const Mesh& mesh, double area, double volume, double share) {
    std::set<std::pair<std::uint32_t, std::uint32_t>> edges;
    double found_area = 0, found_volume = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.vertices(i);
        const Vec3d span = cross((b - a).as<double>(), (c - a).as<double>());
        found_area += length(span) / 2;
        found_volume += dot(a.as<double>(), span) / 6;
        std::array<Vec3f, 3> uv;
        for (int k = 0; k < 3; ++k) {
            ASSERT_TRUE(edges.emplace(mesh.triangles[i][k], mesh.triangles[i][(k + 1) % 3]).second);
            uv[k] = {mesh.uvs.at(mesh.uv_corners[i][k]).x, mesh.uvs.at(mesh.uv_corners[i][k]).y, 0};
            ASSERT_TRUE(min_of(uv[k]) >= 0 && max_of(uv[k]) <= 1);
            if (mesh.normal_corners.empty() || mesh.normal_corners[i][0] == no_index) continue;
            ASSERT_GT(dot(mesh.normals.at(mesh.normal_corners[i][k]).as<double>(), normalize(span)), 0.99);
        }
        ASSERT_GT(cross(uv[1] - uv[0], uv[2] - uv[0]).z, 0);
    }
    for (const auto& [from, to] : edges) ASSERT_TRUE(edges.contains({to, from}));
    EXPECT_NEAR(found_area / area, 1, share);
    EXPECT_NEAR(found_volume / volume, 1, share);
}

TEST(Solids, ABoxHasSteinersAreaAndVolume) {
    Random random(31);
    for (int trial = 0; trial < 24; ++trial) {
        const Vec3d size = Vec3d::all(2) + random.point(trial % 4 == 0 ? 0 : 1.9);
        const double r = min_of(size) / 2 * std::array{0.0, 1.0, random.between(0.05, 1)}[trial % 3];
        const auto [x, y, z] = size - Vec3d::all(2 * r);
        const double faces = 2 * (x * y + y * z + z * x), edges = pi * (x + y + z);
        expect_solid(make_box(size, r), faces + 2 * edges * r + 4 * pi * r * r,
                     x * y * z + faces * r + edges * r * r + 4 * pi * r * r * r / 3, r == 0 ? 1e-6 : 0.01);
    }
}

TEST(Solids, ACylinderHasItsAreaAndVolume) {
    Random random(32);
    for (int trial = 0; trial < 8; ++trial) {
        const double r = random.between(0.01, 5), h = random.between(0.01, 5);
        expect_solid(make_cylinder(r, h), 2 * pi * r * (r + h), pi * r * r * h, 5e-4);
    }
}

}  // namespace
}  // namespace smear
