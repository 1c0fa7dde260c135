#include "geometry/tessellate.hpp"

#include <gtest/gtest.h>

namespace smear {
namespace {

/// A square, a triangle beside it, and a face of no area.
PolygonMesh three_faces() {
    PolygonMesh polygons;
    polygons.points = {{0, 0, 0}, {1, 0, 0}, {1, 1, 0}, {0, 1, 0}, {2, 0, 0}, {3, 0, 0}};
    polygons.corners = {0, 1, 2, 3, 1, 4, 2, 0, 1, 4, 5};
    polygons.face_starts = {0, 4, 7, 11};
    polygons.material_slots = {0, 1, 2};
    return polygons;
}

TEST(Tessellate, ReadsAnAttributeInEachDomain) {
    for (const Domain domain : {Domain::point, Domain::corner, Domain::face, Domain::mesh}) {
        PolygonMesh polygons = three_faces();
        // Each value holds its own point and face, or -1 where the domain has no such thing.
        std::vector<Vec2f> uvs;
        if (domain == Domain::point) uvs = {{0, -1}, {1, -1}, {2, -1}, {3, -1}, {4, -1}, {5, -1}};
        if (domain == Domain::corner)
            uvs = {{0, 0}, {1, 0}, {2, 0}, {3, 0}, {1, 1}, {4, 1}, {2, 1}, {0, 2}, {1, 2}, {4, 2}, {5, 2}};
        if (domain == Domain::face) uvs = {{-1, 0}, {-1, 1}, {-1, 2}};
        if (domain == Domain::mesh) uvs = {{-1, -1}};
        polygons.attributes[uv_attribute] = {domain, uvs};

        const Mesh mesh = tessellate(polygons).mesh;
        ASSERT_EQ(mesh.material_slots, (std::vector<std::uint32_t>{0, 0, 1}));
        const bool by_point = domain == Domain::point || domain == Domain::corner;
        const bool by_face = domain == Domain::face || domain == Domain::corner;
        for (std::size_t triangle = 0; triangle < 3; ++triangle) {
            for (int i = 0; i < 3; ++i) {
                const Vec2f uv = mesh.uvs.at(mesh.uv_corners.at(triangle)[i]);
                EXPECT_EQ(uv.x, by_point ? static_cast<float>(mesh.triangles[triangle][i]) : -1);
                EXPECT_EQ(uv.y, by_face ? static_cast<float>(mesh.material_slots[triangle]) : -1);
            }
        }
    }
}

TEST(Tessellate, LeavesAFaceFlatWhereItsNormalIsMissing) {
    PolygonMesh polygons = three_faces();
    polygons.attributes[normal_attribute] = {Domain::face, std::vector<Vec3f>{{0, 0, 2}}, {no_index, 0, 0}};
    const Mesh mesh = tessellate(polygons).mesh;
    ASSERT_EQ(mesh.normal_corners.size(), 3);
    EXPECT_EQ(mesh.normal_corners[0][0], no_index);
    EXPECT_EQ(mesh.normals.at(mesh.normal_corners[2][0]), (Vec3f{0, 0, 1}));
}

TEST(Tessellate, GivesEveryPoseTheSameTriangles) {
    const Tessellation first = tessellate_pose(three_faces(), {});
    EXPECT_EQ(first.mesh.triangles.size(), 5);
    // Each of these makes the square concave at one corner, so one of them would take the other diagonal.
    for (const int dented : {0, 1}) {
        PolygonMesh moved = three_faces();
        moved.points[dented] = dented == 0 ? Vec3d{0.8, 0.8, 0} : Vec3d{0.2, 0.8, 0};
        EXPECT_EQ(tessellate_pose(moved, first.triangulation).mesh.triangles, first.mesh.triangles);
    }
}

}  // namespace
}  // namespace smear
