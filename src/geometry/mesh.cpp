#include "geometry/mesh.hpp"

namespace smear {

Mesh make_quad(const std::array<Vec3f, 4>& vertices) {
    Mesh mesh;
    mesh.positions.assign(vertices.begin(), vertices.end());
    mesh.uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (const Corners& corners : {Corners{0, 1, 2}, Corners{0, 2, 3}}) {
        const Vec3f &a = vertices[corners[0]], &b = vertices[corners[1]], &c = vertices[corners[2]];
        if (a != b && b != c && c != a) mesh.triangles.push_back(corners);
    }
    mesh.uv_corners = mesh.triangles;
    return mesh;
}

}  // namespace smear
