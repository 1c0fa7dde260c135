#include "assets/array_mesh.hpp"

#include <fmt/core.h>

#include "scene/checks.hpp"
#include "scene/mesh_sequence.hpp"

namespace smear {
namespace {

void check_numbers(std::span<const double> numbers, std::size_t row, const Place& place, std::string_view list) {
    constexpr NumberRange range;
    for (std::size_t i = 0; i < numbers.size(); ++i) {
        if (!range.holds(numbers[i])) place.fail(fmt::format("{}/{}", list, i / row), range.refusal(numbers[i]));
    }
}

/// Returns the number of points.
std::size_t check_arrays(const MeshArrays& arrays, const Place& place) {
    const std::size_t shapes = max<std::size_t>(arrays.times.size(), 1), count = arrays.points.size() / (3 * shapes);
    if (count == 0 || count >= no_index || count * 3 * shapes != arrays.points.size())
        place.fail("points",
                   "must have three numbers for each of at least one point, and as many points for each time");
    if (arrays.faces.empty() || arrays.faces.size() % 3 != 0)
        place.fail("faces", "must have three numbers for each of at least one triangle");
    if (!arrays.uvs.empty() && arrays.uvs.size() != 2 * count)
        place.fail("uvs", fmt::format("must have two numbers for each of the {} points", count));
    check_numbers(arrays.points, 3, place, "points");
    check_numbers(arrays.uvs, 2, place, "uvs");
    check_numbers(arrays.times, 1, place, "times");
    if (std::ranges::adjacent_find(arrays.times, std::greater_equal()) != arrays.times.end())
        place.fail("times", "each must be later than the one before");
    for (std::size_t i = 0; i < arrays.faces.size(); ++i) {
        if (static_cast<std::uint64_t>(arrays.faces[i]) < count) continue;
        place.fail(
            fmt::format("faces/{}", i / 3),
            fmt::format("index {} is out of range: there are {} points, counted from 0", arrays.faces[i], count));
    }
    return count;
}

/// All but its positions.
Mesh topology_of(const MeshArrays& arrays) {
    Mesh mesh;
    mesh.triangles.resize(arrays.faces.size() / 3);
    for (std::size_t i = 0; i < arrays.faces.size(); ++i)
        mesh.triangles[i / 3][i % 3] = static_cast<std::uint32_t>(arrays.faces[i]);
    for (std::size_t i = 0; i < arrays.uvs.size(); i += 2)
        mesh.uvs.push_back({static_cast<float>(arrays.uvs[i]), static_cast<float>(arrays.uvs[i + 1])});
    if (!mesh.uvs.empty()) mesh.uv_corners = mesh.triangles;
    return mesh;
}

Mesh shaped(Mesh mesh, std::span<const Vec3d> points, bool smooth) {
    set_positions(mesh, points);
    if (smooth) smooth_by_groups(mesh, std::vector<std::uint32_t>(mesh.triangles.size(), 1));
    return mesh;
}

}  // namespace

ArrayMesh::ArrayMesh(const MeshArrays& arrays) {
    const Place place("mesh");
    const std::size_t count = check_arrays(arrays, place);
    std::vector<Vec3d> points(arrays.points.size() / 3);
    for (std::size_t i = 0; i < points.size(); ++i)
        points[i] = {arrays.points[3 * i], arrays.points[3 * i + 1], arrays.points[3 * i + 2]};
    auto shape_at = [topology = topology_of(arrays), points = std::move(points), count,
                     smooth = arrays.smooth](std::size_t number) {
        return shaped(topology, std::span(points).subspan(number * count, count), smooth);
    };
    Shape shape{std::make_shared<const Mesh>(shape_at(0))};
    if (arrays.times.size() > 1) {
        shape.deformation = std::make_shared<const Deformation>(
            Deformation{.sequence = std::make_shared<const MeshSequence>(
                            std::vector(arrays.times.begin(), arrays.times.end()),
                            std::vector<std::size_t>(arrays.times.size()), std::move(shape_at))});
    }
    shape_ = std::make_shared<const Shape>(std::move(shape));
}

}  // namespace smear
