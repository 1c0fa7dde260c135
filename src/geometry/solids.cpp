#include "geometry/solids.hpp"

#include <algorithm>
#include <map>

namespace smear {
namespace {

/// Segments in each face's half of a bevelled edge. The error from a true arc is then within 0.3% of the bevel radius.
constexpr int half_edge_steps = 6;
/// The error from a true circle is within 0.03% of the radius.
constexpr std::uint32_t cylinder_sides = 128;

/// A line of a face's grid, on one axis. A vertex is a point of the inner box, `core`, plus the bevel radius along the
/// normalised `direction`.
struct GridLine {
    double core;
    double direction;
};

std::vector<GridLine> grid_lines(double size, double bevel) {
    const int steps = bevel > 0 ? half_edge_steps : 0;
    const auto slope = [&](int step) { return step == steps ? 1 : std::tan(pi / 4 * step / steps); };
    std::vector<GridLine> lines;
    for (int step = steps; step >= 0; --step) lines.push_back({bevel - size / 2, -slope(step)});
    for (int step = 0; step <= steps; ++step) lines.push_back({size / 2 - bevel, slope(step)});
    return lines;
}

/// As seen from outside.
struct BoxFace {
    Vec3d right;
    Vec3d up;
};

constexpr std::array<BoxFace, 6> box_faces{{{{0, 0, -1}, {0, 1, 0}},
                                            {{0, 0, 1}, {0, 1, 0}},
                                            {{1, 0, 0}, {0, 0, -1}},
                                            {{1, 0, 0}, {0, 0, 1}},
                                            {{1, 0, 0}, {0, 1, 0}},
                                            {{-1, 0, 0}, {0, 1, 0}}}};

}  // namespace

Mesh make_box(const Vec3d& size, double bevel) {
    Mesh mesh;
    // Faces share the positions where they meet, but not the UVs.
    std::map<std::array<float, 3>, std::uint32_t> known;
    std::vector<std::uint32_t> position_of;
    const auto add_vertex = [&](const Vec3d& core, const Vec3d& normal, const Vec2f& uv) {
        const Vec3f point = (core + normal * bevel).as<float>();
        const auto [entry, is_new] = known.emplace(std::array{point.x, point.y, point.z}, mesh.positions.size());
        if (is_new) mesh.positions.push_back(point);
        position_of.push_back(entry->second);
        mesh.uvs.push_back(uv);
        if (bevel > 0) mesh.normals.push_back(normal.as<float>());
    };
    const auto add_triangle = [&](const Corners& corners) {
        const std::uint32_t a = position_of[corners[0]], b = position_of[corners[1]], c = position_of[corners[2]];
        // The greatest bevel leaves nothing of a flat part.
        if (a == b || b == c || c == a) return;
        mesh.triangles.push_back({a, b, c});
        mesh.uv_corners.push_back(corners);
    };
    const auto share = [&](const GridLine& line, double side) {
        return static_cast<float>(std::clamp(0.5 + (line.core + bevel * line.direction) / side, 0.0, 1.0));
    };

    for (const auto& [right, up] : box_faces) {
        const Vec3d out = cross(right, up);
        const double width = abs(dot(size, right)), height = abs(dot(size, up)), depth = abs(dot(size, out));
        const std::vector<GridLine> columns = grid_lines(width, bevel), rows = grid_lines(height, bevel);
        const auto count = static_cast<std::uint32_t>(columns.size());
        for (std::uint32_t i = 0; i < count * count; ++i) {
            const GridLine &column = columns[i % count], &row = rows[i / count];
            const auto own = static_cast<std::uint32_t>(mesh.uvs.size());
            add_vertex(right * column.core + up * row.core + out * (depth / 2 - bevel),
                       normalize(right * column.direction + up * row.direction + out),
                       {share(column, width), share(row, height)});
            if (i % count == 0 || i < count) continue;
            const std::size_t before = mesh.triangles.size();
            add_triangle({own - count - 1, own - count, own});
            add_triangle({own - count - 1, own, own - 1});
            if (mesh.triangles.size() == before + 2) mesh.continue_polygon();
        }
    }
    if (bevel > 0) mesh.normal_corners = mesh.uv_corners;
    return mesh;
}

Mesh make_cylinder(double radius, double height) {
    // Each list has an entry for the bottom and then one for the top, at each step around and then at the axis.
    constexpr std::uint32_t axis = 2 * cylinder_sides, first_side_uv = axis + 2;
    Mesh mesh;
    for (std::uint32_t i = 0; i <= cylinder_sides; ++i) {
        const double angle = 2 * pi * i / cylinder_sides - pi;
        const Vec3d out = i < cylinder_sides ? Vec3d{std::cos(angle), 0, -std::sin(angle)} : Vec3d{};
        for (const double end : {-0.5, 0.5}) {
            mesh.positions.push_back((out * radius + Vec3d{0, end * height, 0}).as<float>());
            mesh.normals.push_back(out.as<float>());
            mesh.uvs.push_back({static_cast<float>(0.5 + out.x / 2), static_cast<float>(0.5 - end * out.z)});
        }
    }
    for (std::uint32_t i = 0; i <= cylinder_sides; ++i) {
        for (const float v : {0.0F, 1.0F}) mesh.uvs.push_back({static_cast<float>(i) / cylinder_sides, v});
    }
    for (std::uint32_t low = 0; low < axis; low += 2) {
        for (const auto& [a, b, c] : {Corners{low, low + 2, low + 3}, Corners{low, low + 3, low + 1}}) {
            mesh.triangles.push_back({a % axis, b % axis, c % axis});
            mesh.normal_corners.push_back(mesh.triangles.back());
            mesh.uv_corners.push_back({first_side_uv + a, first_side_uv + b, first_side_uv + c});
        }
        mesh.continue_polygon();
        const std::uint32_t next = (low + 2) % axis;
        for (const Corners& cap : {Corners{axis, next, low}, Corners{axis + 1, low + 1, next + 1}}) {
            mesh.triangles.push_back(cap);
            mesh.normal_corners.push_back({no_index});
            mesh.uv_corners.push_back(cap);
        }
    }
    return mesh;
}

}  // namespace smear
