#include "modeling/cage.hpp"

#include <algorithm>
#include <numeric>

namespace smear {
namespace {

/// OpenSubdiv's value for a crease that never softens, and its limit on the corners of a face.
constexpr float infinite_sharpness = 10;
constexpr std::size_t most_face_corners = 65535;

struct HalfEdge {
    std::uint32_t from;
    std::uint32_t to;
    /// A corner of a triangle, or a face of the cage.
    std::uint32_t owner;

    [[nodiscard]] std::pair<std::uint32_t, std::uint32_t> ends() const { return {from, to}; }
};

/// The corners around the triangles whose edges those are, or nothing if they have no single, simple outline.
std::vector<HalfEdge> outline_of(std::vector<HalfEdge> edges) {
    std::ranges::sort(edges, {}, &HalfEdge::ends);
    std::vector<HalfEdge> rim, outline;
    std::ranges::copy_if(edges, std::back_inserter(rim), [&](const HalfEdge& edge) {
        return !std::ranges::binary_search(edges, std::pair(edge.to, edge.from), {}, &HalfEdge::ends);
    });
    if (rim.size() < 3 || rim.size() > most_face_corners ||
        std::ranges::adjacent_find(rim, {}, &HalfEdge::from) != rim.end())
        return {};
    outline.push_back(std::ranges::min(rim, {}, &HalfEdge::owner));
    while (outline.back().to != outline.front().from && outline.size() < rim.size()) {
        const auto next = std::ranges::lower_bound(rim, outline.back().to, {}, &HalfEdge::from);
        if (next == rim.end() || next->from != outline.back().to) return {};
        outline.push_back(*next);
    }
    return outline.size() == rim.size() && outline.back().to == outline.front().from ? outline
                                                                                     : std::vector<HalfEdge>{};
}

}  // namespace

Cage::Cage(const Mesh& mesh, const Subdivision& settings) {
    std::vector<std::uint32_t> point_of(mesh.positions.size());
    std::iota(point_of.begin(), point_of.end(), 0);
    if (settings.welds) point_of = first_equal_positions(mesh);
    for (std::uint32_t first = 0, end = 1; first < mesh.triangles.size(); first = end++) {
        while (end < mesh.continues_polygon.size() && mesh.continues_polygon[end]) ++end;
        add_polygon(mesh, point_of, first, end);
    }
    if (!mesh.creases.empty() || settings.crease_angle < 180) add_creases(mesh, point_of, settings.crease_angle);
}

void Cage::add_polygon(const Mesh& mesh, std::span<const std::uint32_t> point_of, std::uint32_t first,
                       std::uint32_t end) {
    std::vector<HalfEdge> edges;
    for (std::uint32_t corner = 3 * first; corner < 3 * end; ++corner) {
        const Corners& corners = mesh.triangles[corner / 3];
        edges.push_back({point_of[corners[corner % 3]], point_of[corners[(corner + 1) % 3]], corner});
    }
    const std::vector<HalfEdge> outline = outline_of(std::move(edges));
    if (outline.empty()) {
        for (std::uint32_t triangle = first; end > first + 1 && triangle < end; ++triangle)
            add_polygon(mesh, point_of, triangle, triangle + 1);
        return;
    }
    face_sizes.push_back(static_cast<int>(outline.size()));
    for (const HalfEdge& edge : outline) {
        points.push_back(static_cast<int>(edge.from));
        sources.push_back(edge.owner);
    }
}

void Cage::add_creases(const Mesh& mesh, std::span<const std::uint32_t> point_of, double angle) {
    std::vector<HalfEdge> edges;
    std::vector<Vec3d> normals;
    std::span<const int> rest = points;
    for (const int size : face_sizes) {
        const auto at = [&](int k) { return (mesh.positions[rest[k % size]] - mesh.positions[rest[0]]).as<double>(); };
        Vec3d normal;
        for (int k = 0; k < size; ++k) {
            const auto from = static_cast<std::uint32_t>(rest[k]),
                       to = static_cast<std::uint32_t>(rest[(k + 1) % size]);
            edges.push_back({min(from, to), max(from, to), static_cast<std::uint32_t>(normals.size())});
            normal += cross(at(k), at(k + 1));
        }
        normals.push_back(normalize(normal));
        rest = rest.subspan(size);
    }
    std::ranges::sort(edges, {}, &HalfEdge::ends);
    for (const Crease& crease : mesh.creases) {
        const std::uint32_t a = point_of[crease.ends[0]], b = point_of[crease.ends[1]];
        if (a == b || std::ranges::binary_search(edges, std::pair(min(a, b), max(a, b)), {}, &HalfEdge::ends))
            creases.push_back({{a, b}, min(crease.sharpness, infinite_sharpness)});
    }
    for (std::size_t i = 1; angle < 180 && i < edges.size(); ++i) {
        if (edges[i].ends() == edges[i - 1].ends() &&
            dot(normals[edges[i].owner], normals[edges[i - 1].owner]) < std::cos(radians(angle)))
            creases.push_back({{edges[i].from, edges[i].to}, infinite_sharpness});
    }
}

}  // namespace smear
