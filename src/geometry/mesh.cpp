#include "geometry/mesh.hpp"

#include <algorithm>
#include <numeric>
#include <unordered_map>

#include "math/box.hpp"

namespace smear {

Vec3d origin_within(const Box3d& box) {
    Vec3d origin;
    // On an axis where the box lies around zero, there is nothing to gain.
    for (int axis = 0; axis < 3; ++axis)
        origin[axis] = !box.empty() && abs(box.center()[axis]) > box.size()[axis] ? box.center()[axis] : 0;
    return origin;
}

void set_positions(Mesh& mesh, std::span<const Vec3d> positions) {
    Box3d box;
    for (const Corners& corners : mesh.triangles) {
        for (const std::uint32_t corner : corners) box.grow(positions[corner]);
    }
    mesh.origin = origin_within(box);
    mesh.positions.resize(positions.size());
    for (std::size_t i = 0; i < positions.size(); ++i) {
        const Vec3d inside = box.empty() ? positions[i] : min_each(max_each(positions[i], box.low), box.high);
        mesh.positions[i] = (inside - mesh.origin).as<float>();
    }
}

Mesh make_quad(const std::array<Vec3d, 4>& vertices) {
    Mesh mesh;

    mesh.uvs = {{0, 0}, {1, 0}, {1, 1}, {0, 1}};
    for (const Corners& corners : {Corners{0, 1, 2}, Corners{0, 2, 3}}) {
        const Vec3d &a = vertices[corners[0]], &b = vertices[corners[1]], &c = vertices[corners[2]];
        if (a != b && b != c && c != a) mesh.triangles.push_back(corners);
    }
    if (mesh.triangles.size() == 2) mesh.continue_polygon();
    mesh.uv_corners = mesh.triangles;
    set_positions(mesh, vertices);
    return mesh;
}

void fit_to_unit_cube(Mesh& mesh) {
    Box3d box;
    for (const Corners& corners : mesh.triangles) {
        for (const std::uint32_t corner : corners) box.grow(mesh.positions[corner].as<double>());
    }
    if (!(max_of(box.size()) > 0)) return;
    mesh.origin = {};
    for (Vec3f& position : mesh.positions) {
        // A position that no triangle uses may lie anywhere.
        const Vec3d inside = min_each(max_each(position.as<double>(), box.low), box.high);
        position = ((inside - box.center()) * (2 / max_of(box.size()))).as<float>();
    }
}

Box3d bounds_of(const Mesh& mesh) {
    Box3d box;
    for (const Corners& corners : mesh.triangles) {
        for (const std::uint32_t corner : corners) box.grow(mesh.origin + mesh.positions[corner].as<double>());
    }
    return box;
}

void fit_to_unit_cube(Mesh& mesh, const Box3d& box) {
    if (!(max_of(box.size()) > 0)) return;
    std::vector<Vec3d> positions(mesh.positions.size());
    for (std::size_t i = 0; i < positions.size(); ++i)
        positions[i] = (mesh.origin - box.center() + mesh.positions[i].as<double>()) * (2 / max_of(box.size()));
    set_positions(mesh, positions);
}

std::vector<std::uint32_t> first_equal_positions(const Mesh& mesh) {
    std::vector<std::uint32_t> order(mesh.positions.size()), firsts(order.size());
    std::iota(order.begin(), order.end(), 0);
    std::ranges::sort(order, {}, [&](std::uint32_t i) {
        return std::tuple(mesh.positions[i].x, mesh.positions[i].y, mesh.positions[i].z, i);
    });
    for (std::size_t i = 0; i < order.size(); ++i) {
        const bool is_again = i > 0 && mesh.positions[order[i]] == mesh.positions[order[i - 1]];
        firsts[order[i]] = is_again ? firsts[order[i - 1]] : order[i];
    }
    return firsts;
}

void separate_normals(Mesh& mesh) {
    std::vector<Vec3f> normals;
    normals.reserve(3 * mesh.normal_corners.size());
    for (Corners& corners : mesh.normal_corners) {
        if (corners[0] == no_index) continue;
        for (std::uint32_t& corner : corners) {
            normals.push_back(mesh.normals[corner]);
            corner = static_cast<std::uint32_t>(normals.size() - 1);
        }
    }
    mesh.normals = std::move(normals);
}

// Face normals are weighted by their angle at the vertex, so the result does not depend on the triangulation.
void smooth_by_groups(Mesh& mesh, std::span<const std::uint32_t> group_of_triangle) {
    std::unordered_map<std::uint64_t, std::uint32_t> normal_of;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        if (group_of_triangle[i] == 0) continue;
        mesh.normal_corners.resize(mesh.triangles.size(), {no_index});
        if (mesh.normal_corners[i][0] != no_index) continue;
        const std::array<Vec3f, 3> points = mesh.vertices(i);
        for (int k = 0; k < 3; ++k) {
            const std::uint64_t key = std::uint64_t{group_of_triangle[i]} << 32 | mesh.triangles[i][k];
            const auto [entry, is_new] = normal_of.emplace(key, mesh.normals.size());
            if (is_new) mesh.normals.emplace_back();
            mesh.normal_corners[i][k] = entry->second;
            const Vec3d a = (points[(k + 1) % 3] - points[k]).as<double>(),
                        b = (points[(k + 2) % 3] - points[k]).as<double>();
            const double area = length(cross(a, b));
            if (area > 0)
                mesh.normals[entry->second] += (cross(a, b) * (std::atan2(area, dot(a, b)) / area)).as<float>();
        }
    }
    for (Vec3f& normal : mesh.normals) {
        if (normal != Vec3f{}) normal = normalize(normal.as<double>()).as<float>();
    }
}

}  // namespace smear
