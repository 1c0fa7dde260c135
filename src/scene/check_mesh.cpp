#include <fmt/core.h>

#include "scene/checks.hpp"

namespace smear {
namespace {

constexpr std::size_t most_mesh_triangles = std::size_t{1} << 31;
/// Far above the rounding of a float, and far below what would show.
constexpr float normal_length_slack = 1e-3F;

void check_element(const Vec3f& value, const Place& place, std::string_view list, std::size_t index) {
    constexpr NumberRange range;
    for (const float number : {value.x, value.y, value.z}) {
        if (!range.holds(number)) place.fail(fmt::format("{}/{}", list, index), range.refusal(number));
    }
}

void check_one_each(std::size_t size, const Mesh& mesh, const Place& place, std::string_view list) {
    if (size == 0 || size == mesh.triangles.size()) return;
    place.fail(list, fmt::format("must be empty or have one entry for each of the {} triangles, but has {}",
                                 mesh.triangles.size(), size));
}

void check_as_long(std::size_t size, std::size_t wanted, const Place& place, std::string_view list) {
    if (size != 0 && size != wanted)
        place.fail(list, fmt::format("must be empty or have {} entries, but has {}", wanted, size));
}

void check_vectors(std::span<const Vec3f> vectors, std::size_t wanted, const Place& place, const std::string& list) {
    check_as_long(vectors.size(), wanted, place, list);
    for (std::size_t i = 0; i < vectors.size(); ++i) check_element(vectors[i], place, list, i);
}

void check_deformation(const Mesh& mesh, const Place& place) {
    for (std::size_t i = 0; i < mesh.morphs.size(); ++i) {
        const MorphTarget& morph = mesh.morphs[i];
        check_vectors(morph.positions, mesh.positions.size(), place, fmt::format("morphs/{}/positions", i));
        check_vectors(morph.normals, mesh.normals.size(), place, fmt::format("morphs/{}/normals", i));
        check_vectors(morph.tangents, mesh.tangents.size(), place, fmt::format("morphs/{}/tangents", i));
    }
    if (mesh.influences.empty()) return;
    if (mesh.positions.empty() || mesh.influences.size() % mesh.positions.size() != 0)
        place.fail("influences", "must be as many for each position");
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) {
        double sum = 0;
        for (const Influence& influence : mesh.influences_on(i)) sum += influence.weight;
        if (!(abs(sum - 1) <= normal_length_slack))
            place.fail("influences", fmt::format("the weights of position {} must sum to 1", i));
    }
}

void check_corners(std::span<const Corners> all, std::size_t count, bool may_be_absent, const Place& place,
                   std::string_view list) {
    for (std::size_t i = 0; i < all.size(); ++i) {
        const std::uint32_t largest = std::ranges::max(all[i]);
        if (largest < count || (may_be_absent && all[i][0] == no_index)) continue;
        place.fail(fmt::format("{}/{}", list, i),
                   fmt::format("index {} is out of range: there are {}, counted from 0", largest, count));
    }
}

}  // namespace

std::size_t check_mesh(const Mesh& mesh, const Place& place) {
    if (mesh.triangles.size() > most_mesh_triangles)
        place.fail("triangles", fmt::format("{} are beyond the limit of 2^31", mesh.triangles.size()));
    for (std::size_t i = 0; i < mesh.positions.size(); ++i) check_element(mesh.positions[i], place, "positions", i);
    for (std::size_t i = 0; i < mesh.uvs.size(); ++i) check_element({mesh.uvs[i].x, mesh.uvs[i].y}, place, "uvs", i);
    for (std::size_t i = 0; i < mesh.normals.size(); ++i) {
        if (mesh.normals[i] != Vec3f{} && !(abs(length(mesh.normals[i]) - 1) <= normal_length_slack))
            place.fail(fmt::format("normals/{}", i), "must be of unit length, or zero");
    }
    for (int axis = 0; axis < 3; ++axis) place.check("origin", mesh.origin[axis], NumberRange{});
    check_as_long(mesh.colors.size(), mesh.positions.size(), place, "colors");
    check_as_long(mesh.alphas.size(), mesh.colors.size(), place, "alphas");
    check_as_long(mesh.second_uvs.size(), mesh.uvs.size(), place, "second_uvs");
    check_as_long(mesh.tangents.size(), mesh.positions.size(), place, "tangents");
    for (std::size_t i = 0; i < mesh.second_uvs.size(); ++i)
        check_element({mesh.second_uvs[i].x, mesh.second_uvs[i].y}, place, "second_uvs", i);
    for (std::size_t i = 0; i < mesh.tangents.size(); ++i)
        check_element(mesh.tangents[i].direction, place, "tangents", i);
    for (std::size_t i = 0; i < mesh.alphas.size(); ++i) {
        if (!(mesh.alphas[i] >= 0 && mesh.alphas[i] <= 1))
            place.fail(fmt::format("alphas/{}", i), "must be from 0 to 1");
    }
    check_deformation(mesh, place);
    for (std::size_t i = 0; i < mesh.colors.size(); ++i) {
        const Rgb& color = mesh.colors[i];
        if (!is_finite(color) || min_of(color) < 0 || max_of(color) > 1)
            place.fail(fmt::format("colors/{}", i), "must be from 0 to 1");
    }
    check_one_each(mesh.normal_corners.size(), mesh, place, "normal_corners");
    check_one_each(mesh.uv_corners.size(), mesh, place, "uv_corners");
    check_one_each(mesh.material_slots.size(), mesh, place, "material_slots");
    check_corners(mesh.triangles, mesh.positions.size(), false, place, "triangles");
    check_corners(mesh.normal_corners, mesh.normals.size(), true, place, "normal_corners");
    check_corners(mesh.uv_corners, mesh.uvs.size(), true, place, "uv_corners");
    for (const auto& [ends, sharpness] : mesh.creases) {
        if (std::ranges::max(ends) >= mesh.positions.size() || !(sharpness >= 0))
            place.fail("creases", "each must join two of the positions, with a sharpness of 0 or more");
    }
    for (const MeshAttribute& attribute : mesh.attributes) {
        const std::string list = "attributes/" + attribute.name;
        if (attribute.width < 1 || attribute.width > 4) place.fail(list, "a value must have 1 to 4 numbers");
        check_one_each(attribute.corners.size(), mesh, place, list);
        check_corners(attribute.corners.empty() ? mesh.triangles : attribute.corners,
                      attribute.values.size() / attribute.width, false, place, list);
    }
    return mesh.material_slots.empty() ? 1 : std::size_t{std::ranges::max(mesh.material_slots)} + 1;
}

}  // namespace smear
