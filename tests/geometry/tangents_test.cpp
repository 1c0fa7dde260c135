#include "geometry/tangents.hpp"

#include <gtest/gtest.h>

#include "support/random.hpp"

namespace smear {
namespace {

constexpr std::array first_uvs{UvSet::first};

/// Triangles in the plane z = 0 that share no indices. Each corner is x, y, u and v.
Mesh loose_triangles(const std::vector<std::array<float, 4>>& corners) {
    Mesh mesh{.normals = {{0, 0, 1}}};
    for (const auto& [x, y, u, v] : corners) {
        mesh.positions.push_back({x, y, 0});
        mesh.uvs.push_back({u, v});
    }
    for (std::uint32_t i = 0; i < corners.size(); i += 3) mesh.triangles.push_back({i, i + 1, i + 2});
    mesh.uv_corners = mesh.triangles;
    mesh.normal_corners.resize(mesh.triangles.size());
    return mesh;
}

/// In the first, u grows along X, and the angle at the origin is 90 degrees. In the second, u grows along (1, 1), and
/// the angle is 45 degrees.
Mesh unequal_pair() {
    return loose_triangles({{0, 0, 0, 0}, {1, 0, 1, 0}, {0, 1, 0, 1}, {0, 0, 0, 0}, {0, 1, 0, 1}, {-1, 1, -1, 2}});
}
const Vec3d between_unequal_pair = Vec3d{1, 0, 0} * 90.0 + normalize(Vec3d{1, 1, 0}) * 45.0;

Mesh given_tangents(const Mesh& mesh, std::span<const UvSet> sets = first_uvs) {
    return with_tangents(mesh, sets).value_or(Mesh{});
}

testing::AssertionResult has_tangent(const Mesh& mesh, int corner, const Vec3d& direction, float sign = 1) {
    const Tangent& found = mesh.tangents.at(mesh.tangent_corners.at(corner / 3)[corner % 3]);
    const Vec3d wanted = direction == Vec3d{} ? direction : normalize(direction);
    if (length(found.direction.as<double>() - wanted) < 1e-6 && found.sign == sign) return testing::AssertionSuccess();
    return testing::AssertionFailure() << found.direction.x << " " << found.direction.y << " " << found.direction.z
                                       << ", sign " << found.sign;
}

TEST(Tangents, AreWeightedByAngleAcrossEqualVerticesSmoothOrFlat) {
    Mesh mesh = unequal_pair();
    mesh.positions[3].z = -0.0F;
    for (int pass = 0; pass < 2; ++pass, mesh.normal_corners.clear()) {
        const Mesh made = given_tangents(mesh);
        for (const int corner : {0, 3}) EXPECT_TRUE(has_tangent(made, corner, between_unequal_pair));
        EXPECT_TRUE(has_tangent(made, 1, {1, 0, 0}));
        EXPECT_TRUE(has_tangent(made, 5, {1, 1, 0}));
    }
}

TEST(Tangents, SplitAtSeamsCreasesMirrorsAndWhereOnlyAVertexIsShared) {
    Mesh seam = unequal_pair(), crease = seam, mirror = seam, tips = seam;
    for (int i = 3; i < 6; ++i) seam.uvs[i].x += 1;
    crease.normals.push_back({0, 0.6F, 0.8F});
    crease.normal_corners[1] = {1, 1, 1};
    mirror.uvs[5] = {1, 1};
    tips.positions[4].x = -0.25F;
    for (const Mesh& mesh : {seam, crease, mirror, tips}) EXPECT_TRUE(has_tangent(given_tangents(mesh), 0, {1, 0, 0}));
    EXPECT_TRUE(has_tangent(given_tangents(mirror), 3, {-1, 0, 0}, -1));
}

TEST(Tangents, OfDegenerateTrianglesComeFromTheirNeighbours) {
    const Mesh made = given_tangents(loose_triangles({{0, 0, 0, 0},
                                                      {1, 0, 0, 1},
                                                      {0, 1, 1, 0},
                                                      // No area in UV space.
                                                      {0, 0, 0, 0},
                                                      {0, 1, 1, 0},
                                                      {-1, 1, 2, 0},
                                                      // Two equal positions.
                                                      {1, 0, 0, 1},
                                                      {5, 5, 3, 0},
                                                      {5, 5, 0, 7}}));
    for (const int corner : {0, 3, 4, 6}) EXPECT_TRUE(has_tangent(made, corner, {0, 1, 0}, -1)) << corner;
    EXPECT_TRUE(has_tangent(made, 5, {}, -1));
}

TEST(Tangents, AreMadeOnlyWhereAMapNeedsThemAndOverItsUvs) {
    Mesh mesh = unequal_pair();
    mesh.material_slots = {0, 1};
    for (const Vec2f& uv : mesh.uvs) mesh.second_uvs.push_back({uv.y, -uv.x});
    const Mesh second = given_tangents(mesh, std::array{UvSet::second, UvSet::none});
    EXPECT_TRUE(has_tangent(second, 0, {0, 1, 0}));
    EXPECT_TRUE(has_tangent(second, 3, {}));

    mesh.tangents.assign(6, {{0, -1, 0}});
    EXPECT_FALSE(with_tangents(mesh, first_uvs));
    mesh.tangents[0].direction = {};
    mesh.tangents[1].direction = {0, 0, 1};
    const Mesh mended = given_tangents(mesh);
    EXPECT_TRUE(has_tangent(mended, 0, between_unequal_pair));
    EXPECT_TRUE(has_tangent(mended, 1, {1, 0, 0}));
    EXPECT_TRUE(has_tangent(mended, 2, {0, -1, 0}));
}

TEST(Tangents, OfAMorphAreThoseOfItsOwnShape) {
    Random random(5);
    Mesh mesh = unequal_pair(), moved = mesh;
    mesh.morphs = {{std::vector<Vec3f>(6), {{0.6F, 0, -0.2F}}}, {}};
    moved.normals[0] = {0.6F, 0, 0.8F};
    for (const int i : {1, 5}) moved.positions[i] += mesh.morphs[0].positions[i] = random.point(0.4).as<float>();
    const Mesh made = given_tangents(mesh), wanted = given_tangents(moved);
    for (int corner = 0; corner < 6; ++corner) {
        const std::uint32_t index = made.tangent_corners.at(corner / 3)[corner % 3];
        const Vec3f morphed = made.tangents.at(index).direction + made.morphs[0].tangents.at(index);
        EXPECT_TRUE(has_tangent(wanted, corner, morphed.as<double>()));
    }
    EXPECT_TRUE(made.morphs[1].tangents.empty());
}

// A search among the triangles at a vertex, or at an edge, would not end within the tests' time limit.
TEST(Tangents, CopeWithAVertexAndAnEdgeThatAllTrianglesShare) {
    constexpr int count = 200'000;
    std::vector<std::array<float, 4>> corners;
    const auto add = [&](float x, float y) { corners.push_back({x, y, y, -x}); };
    for (int i = 0; i < count; ++i) {
        add(0, 0);
        add(1, static_cast<float>(i % 2 == 0 ? i : 0));
        add(1, static_cast<float>(i + 2));
    }
    EXPECT_TRUE(has_tangent(given_tangents(loose_triangles(corners)), 3 * (count - 1), {0, 1, 0}));
}

}  // namespace
}  // namespace smear
