#include "assets/mesh_arrays.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "base/fingerprint.hpp"
#include "geometry/tessellate.hpp"
#include "scene/mesh_sequence.hpp"

namespace smear {
namespace {

constexpr std::array<std::pair<std::string_view, Domain>, 4> attribute_domains{
    {{"point/", Domain::point}, {"corner/", Domain::corner}, {"face/", Domain::face}, {"mesh/", Domain::mesh}}};

bool is_normal_array(std::string_view name) { return name.substr(name.find('/') + 1) == normal_attribute; }
bool may_move(std::string_view name) {
    return name == "points" || name == "times" || name == "frames" || is_normal_array(name);
}

/// The row to read of an array of vectors, which may have an axis of time.
std::optional<std::size_t> row_at(const NpzArray& array, const ArrayKey& key) {
    return array.shape().size() == 3 ? std::optional(key.row) : std::nullopt;
}

template <class Vector, class Number>
std::vector<Vector> as_vectors(const std::vector<Number>& numbers) {
    std::vector<Vector> vectors(numbers.size() * sizeof(Number) / sizeof(Vector));
    std::ranges::copy(std::as_bytes(std::span(numbers)), std::as_writable_bytes(std::span(vectors)).begin());
    return vectors;
}

template <class Number>
std::vector<Vec3<Number>> read_vectors(const NpzArray& array, const ArrayKey& key) {
    return as_vectors<Vec3<Number>>(array.read<Number>(row_at(array, key)));
}

/// The sizes of a mesh, from the shapes of its arrays.
struct MeshCounts {
    std::size_t points = 0;
    std::size_t corners = 0;
    std::size_t faces = 0;

    MeshCounts(const ArraySet& set, std::size_t times) : points(count_points(set, times)) {
        const NpzArray& of_faces = set.at("faces");
        corners = of_faces.size();
        if (max(points, corners) >= no_index / 2)
            of_faces.fail("the mesh is beyond the limit of 2^31 points or corners");
        const NpzArray* sizes = set.find("face_sizes");
        if (of_faces.shape().size() != (sizes != nullptr ? 1 : 2) || (sizes == nullptr && of_faces.shape()[1] < 3))
            of_faces.fail_shape("(faces, 3 or more), or (corners) beside face_sizes");
        faces = sizes != nullptr ? sizes->size() : of_faces.shape()[0];
    }

    [[nodiscard]] std::size_t of(Domain domain) const {
        return std::array<std::size_t, 4>{points, corners, faces, 1}[static_cast<int>(domain)];
    }
};

void check_attribute(const ArraySet& set, std::string_view name, const NpzArray& array, std::size_t count,
                     std::size_t times) {
    std::span<const std::size_t> shape = array.shape();
    const bool is_normal = is_normal_array(name), is_uv = name.substr(name.find('/') + 1) == uv_attribute;
    if (is_normal && times > 0 && shape.size() == 3 && shape[0] == times) shape = shape.subspan(1);
    const bool is_indexed = name.starts_with("corner/") && set.find("corner_indices") != nullptr;
    const std::size_t width = shape.size() == 2 ? shape[1] : 1, wanted = is_normal ? 3 : is_uv ? 2 : 0;
    if (shape.empty() || shape.size() > 2 || (!is_indexed && shape[0] != count) ||
        (wanted > 0 ? width != wanted : width < 1 || width > 4))
        array.fail_shape(fmt::format("({}, {})", is_indexed ? "values" : std::to_string(count),
                                     wanted > 0 ? std::to_string(wanted) : "1 to 4"));
}

void read_creases(const ArraySet& set, PolygonMesh& polygons) {
    const NpzArray *pairs = set.find("creases"), *given = set.find("crease_sharpness");
    if (pairs == nullptr) return;
    const std::vector<std::uint32_t> ends = pairs->read<std::uint32_t>();
    check_below(*pairs, ends, polygons.points.size(), "points");
    const std::vector<float> sharpness = given != nullptr ? given->read<float>() : std::vector(ends.size() / 2, 10.0F);
    for (std::size_t i = 0; i < sharpness.size(); ++i)
        polygons.creases.push_back({{ends[2 * i], ends[2 * i + 1]}, sharpness[i]});
}

void read_faces(const ArraySet& set, PolygonMesh& polygons) {
    const NpzArray& faces = set.at("faces");
    polygons.corners = faces.read<std::uint32_t>();
    check_below(faces, polygons.corners, polygons.points.size(), "points");
    const NpzArray* given = set.find("face_sizes");
    const std::vector<std::uint32_t> sizes =
        given != nullptr ? given->read<std::uint32_t>()
                         : std::vector(faces.shape()[0], static_cast<std::uint32_t>(faces.shape()[1]));
    for (const std::uint32_t size : sizes) polygons.face_starts.push_back(polygons.face_starts.back() + size);
    if (given != nullptr && (polygons.face_starts.back() != faces.size() ||
                             std::ranges::any_of(sizes, [](std::uint32_t size) { return size < 3; })))
        given->fail(fmt::format("each must be at least 3, and they must sum to the {} corners of faces", faces.size()));
}

void read_attributes(const ArrayKey& key, PolygonMesh& polygons) {
    const NpzArray* indexing = key.arrays->find("corner_indices");
    const std::vector<std::uint32_t> indices =
        indexing != nullptr ? indexing->read<std::uint32_t>() : std::vector<std::uint32_t>{};
    for (const auto& [full_name, array] : key.arrays->arrays) {
        for (const auto& [prefix, domain] : attribute_domains) {
            if (!full_name.starts_with(prefix)) continue;
            const std::string name = full_name.substr(prefix.size());
            Attribute& attribute = polygons.attributes[name] = {domain};
            const std::vector<std::size_t>& shape = array.shape();
            if (name == uv_attribute) {
                attribute.values = as_vectors<Vec2f>(array.read<float>());
            } else if (name == normal_attribute) {
                attribute.values = read_vectors<float>(array, key);
            } else {
                attribute.values = array.read<float>();
                attribute.width = static_cast<std::uint32_t>(shape.size() == 2 ? shape[1] : 1);
            }
            if (domain != Domain::corner || indexing == nullptr) continue;
            check_below(*indexing, indices, shape[shape.size() == 3 ? 1 : 0], "values of " + name);
            attribute.indices = indices;
        }
    }
}

PolygonMesh read_polygons(const ArrayKey& key, const MeshReading& reading) {
    PolygonMesh polygons{read_vectors<double>(key.arrays->at("points"), key)};
    read_faces(*key.arrays, polygons);
    if (const NpzArray* slots = key.arrays->find("material_indices"); slots != nullptr && reading.materials > 0)
        check_below(*slots, polygons.material_slots = slots->read<std::uint32_t>(), reading.materials, "materials");
    if (reading.smooth) polygons.smoothing_groups.assign(polygons.face_count(), 1);
    read_attributes(key, polygons);
    read_creases(*key.arrays, polygons);
    return polygons;
}

/// Keys that agree in this can be blended.
std::uint64_t mesh_topology(const ArraySet& set) {
    Fingerprint digest;
    digest.add_word(set.digest(may_move));
    for (const auto& [name, array] : set.arrays) {
        if (name == "points" || is_normal_array(name))
            digest.add(fmt::format("{} {}", name, array.shape()[array.shape().size() - 2]));
    }
    return digest.value();
}

/// The mesh of a run's first key, with another key's points and normals.
Mesh reposed(Mesh mesh, const ArrayKey& key, const MeshReading& reading) {
    set_positions(mesh, read_vectors<double>(key.arrays->at("points"), key));
    const auto normals =
        std::ranges::find_if(key.arrays->arrays, [](const auto& entry) { return is_normal_array(entry.first); });
    if (normals != key.arrays->arrays.end()) {
        mesh.normals = read_vectors<float>(normals->second, key);
    } else {
        mesh.normals = {};
        mesh.normal_corners = {};
    }
    smooth_by_groups(mesh, std::vector<std::uint32_t>(mesh.triangles.size(), reading.smooth ? 1 : 0));
    return mesh;
}

}  // namespace

void check_mesh_shapes(const ArraySet& set, std::size_t times) {
    static constexpr auto names = std::to_array<std::string_view>(
        {"points", "faces", "face_sizes", "material_indices", "corner_indices", "creases", "crease_sharpness", "times",
         "frames", "point/", "corner/", "face/", "mesh/"});
    set.allow(names);
    const MeshCounts counts(set, times);
    const NpzArray* creases = set.find("creases");
    if (creases != nullptr && (creases->shape().size() != 2 || creases->shape()[1] != 2))
        creases->fail_shape("(creases, 2)");
    for (const auto& [name, count] : {std::pair{"material_indices", counts.faces},
                                      {"corner_indices", counts.corners},
                                      {"crease_sharpness", creases != nullptr ? creases->shape()[0] : 0}}) {
        if (const NpzArray* array = set.find(name); array != nullptr && array->size() != count)
            array->fail_shape(fmt::format("({})", count));
    }
    std::map<std::string_view, std::string_view> seen;
    for (const auto& [name, array] : set.arrays) {
        for (const auto& [prefix, domain] : attribute_domains) {
            if (!name.starts_with(prefix)) continue;
            check_attribute(set, name, array, counts.of(domain), times);
            if (const auto [other, is_new] = seen.emplace(std::string_view(name).substr(prefix.size()), name); !is_new)
                array.fail(fmt::format("{} has the same name; keep one of the two", other->second));
        }
    }
}

Mesh read_still_mesh(const ArrayKey& key, const MeshReading& reading) {
    return tessellate(read_polygons(key, reading)).mesh;
}

std::shared_ptr<const MeshSequence> mesh_sequence_of(std::vector<ArrayKey> keys, const MeshReading& reading) {
    const KeyTimes times = key_times_of(keys, mesh_topology);
    const auto firsts = std::make_shared<const RecentFiles<Mesh>>(
        [keys, reading](std::size_t number) {
            return tessellate_pose(read_polygons(keys[number].made(), reading), {}).mesh;
        },
        2);
    auto load = [keys = std::move(keys), run_starts = times.run_starts(), firsts, reading](std::size_t number) {
        const MeshPointer first = (*firsts)[run_starts[number]];
        return number == run_starts[number] ? *first : reposed(*first, keys[number].made(), reading);
    };
    return std::make_shared<const MeshSequence>(times.times(), times.run_starts(), std::move(load));
}

}  // namespace smear
