#include "modeling/displacement.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include "base/cancel.hpp"
#include "materials/graph/evaluator.hpp"

namespace smear {
namespace {

Vec3d area_normal(const Mesh& mesh, std::size_t triangle) {
    const auto [a, b, c] = mesh.vertices(triangle);
    return cross((b - a).as<double>(), (c - a).as<double>());
}

bool is_smooth(const Mesh& mesh, std::size_t triangle) {
    return !mesh.normal_corners.empty() && mesh.normal_corners[triangle][0] != no_index;
}

class Displacer {
public:
    Displacer(Mesh& mesh, const DisplacedObject& object, bool is_welded)
        : mesh_(mesh), object_(object), welded_(mesh.positions.size()), offsets_(mesh.positions.size()) {
        std::iota(welded_.begin(), welded_.end(), 0);
        if (!is_welded) welded_ = first_equal_positions(mesh);
        if (!std::isnormal(matrix_.determinant())) matrix_ = {};
        normals_ = mean_normals(true);
        const Box3d box = bounds_of(mesh);
        geometries_[1] = {.mesh = &mesh, .flags = InstanceGeometry::has_triangles, .object = object.number};
        spaces_[1] = {1,
                      mesh.origin.as<float>(),
                      1,
                      {box.low.as<float>(), box.high.as<float>()},
                      object.attributes.get(),
                      object.attribute_row};
        tlas_.instances.push_back({.placement = Placement16::from_values(placement_values(matrix_))});
    }

    void run() {
        // Each position is evaluated once, at the first corner that has a displacement.
        std::vector<std::vector<std::uint32_t>> corners(object_.materials.size());
        std::vector<bool> is_listed(welded_.size());
        for (std::uint32_t corner = 0; corner < 3 * mesh_.triangles.size(); ++corner) {
            if (!object_.materials[slot_of(corner / 3)].displacement || is_listed[position_at(corner)]) continue;
            is_listed[position_at(corner)] = true;
            corners[slot_of(corner / 3)].push_back(corner);
        }
        for (std::size_t slot = 0; slot < corners.size(); ++slot) {
            if (!corners[slot].empty()) evaluate(*object_.materials[slot].displacement, corners[slot]);
        }
        keep_flat_normals();
        for (std::size_t i = 0; i < welded_.size(); ++i) mesh_.positions[i] += offsets_[welded_[i]];
        renew_normals();
    }

private:
    [[nodiscard]] std::size_t slot_of(std::size_t triangle) const {
        return object_.materials.size() == 1 || mesh_.material_slots.empty() ? 0 : mesh_.material_slots[triangle];
    }
    [[nodiscard]] std::uint32_t position_at(std::size_t corner) const {
        return welded_[mesh_.triangles[corner / 3][corner % 3]];
    }

    /// For each welded position, of the triangles around it, weighted by their angles there.
    [[nodiscard]] std::vector<Vec3f> mean_normals(bool of_shading) const {
        std::vector<Vec3f> normals(welded_.size());
        for (std::size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
            const Vec3d across = area_normal(mesh_, triangle);
            const double area = length(across);
            const std::array<Vec3f, 3> points = mesh_.vertices(triangle);
            for (std::size_t k = 0; area > 0 && k < 3; ++k) {
                const double cosine =
                    dot((points[(k + 1) % 3] - points[k]).as<double>(), (points[(k + 2) % 3] - points[k]).as<double>());
                const Vec3f normal = of_shading && is_smooth(mesh_, triangle)
                                         ? mesh_.normals[mesh_.normal_corners[triangle][k]]
                                         : (across / area).as<float>();
                normals[position_at(3 * triangle + k)] += normal * static_cast<float>(std::atan2(area, cosine));
            }
        }
        for (Vec3f& normal : normals) normal = is_finite(normalize(normal)) ? normalize(normal) : Vec3f{};
        return normals;
    }

    void describe(std::uint32_t corner, int lane, GraphPoints8& points) const {
        const std::uint32_t triangle = corner / 3;
        const auto [a, b, c] = mesh_.vertices(triangle);
        const Vec3d first = matrix_.apply_linear((b - a).as<double>()),
                    second = matrix_.apply_linear((c - a).as<double>());
        const auto& [x, y, z] = matrix_.columns;
        const Vec3d normal = normalize(
            Affine{{cross(y, z), cross(z, x), cross(x, y)}}.apply_linear(normals_[position_at(corner)].as<double>()) /
            matrix_.determinant());
        const auto [start, along, across] = geometries_[1].uvs_of(triangle, &Mesh::uvs);
        const double sign =
            (along.x - start.x) * (across.y - start.y) < (along.y - start.y) * (across.x - start.x) ? -1 : 1;
        const Vec3d tangent = normalize(first * double{across.y - start.y} - second * double{along.y - start.y}) * sign;
        set_lane(points.position, lane, matrix_.apply(mesh_.positions[position_at(corner)].as<double>()).as<float>());
        set_lane(points.normal, lane, is_finite(normal) ? normal.as<float>() : Vec3f{});
        set_lane(points.local, lane, {corner % 3 == 1 ? 1.0F : 0.0F, corner % 3 == 2 ? 1.0F : 0.0F, 0});
        set_lane(points.edges[0], lane, first.as<float>());
        set_lane(points.edges[1], lane, second.as<float>());
        set_lane(points.tangent, lane, is_finite(tangent) ? tangent.as<float>() : Vec3f{});
        points.tangent_sign.set(lane, static_cast<float>(matrix_.determinant() < 0 ? -sign : sign));
        points.width.set(lane, static_cast<float>(length(first)));
        points.triangle.set(lane, triangle);
    }

    void evaluate(const Program& program, std::span<const std::uint32_t> corners) {
        const BoundProgram bound(program, {object_.time, object_.time});
        const GraphScene scene{.geometries = geometries_, .spaces = spaces_, .still = &tlas_};
        tbb::parallel_for(std::size_t{0}, corners.size(), column_length, [&](std::size_t first) {
            throw_if_cancelled();
            const std::span<const std::uint32_t> some =
                corners.subspan(first, min(column_length, corners.size() - first));
            GraphRun run(bound, scene);
            for (std::size_t i = 0; i < some.size(); i += lane_count) {
                GraphPoints8 points{.ray = RayKind::camera, .geometry = 1U};
                for (int lane = 0; lane < lane_count; ++lane)
                    describe(some[min(i + lane, some.size() - 1)], lane, points);
                points.true_normal = points.incoming = points.normal;
                run.add(points);
            }
            run.run();
            const Affine linear{matrix_.columns};
            for (std::size_t i = 0; i < some.size(); ++i) {
                const Vec3f offset = lane_of(run.triple(0, i - i % lane_count), static_cast<int>(i % lane_count));
                const Vec3d own = linear.unapply(offset.as<double>());
                if (is_finite(own) && max_of(abs_each(own)) < max_magnitude)
                    offsets_[position_at(some[i])] = own.as<float>();
            }
        });
    }

    /// Appends a normal, which morphs change as they do the normal `like`, unless that is `no_index`.
    std::uint32_t add_normal(const Vec3f& normal, std::uint32_t like) {
        for (MorphTarget& morph : mesh_.morphs) {
            if (!morph.normals.empty())
                morph.normals.push_back(like == no_index ? Vec3f{} : Vec3f(morph.normals[like]));
        }
        mesh_.normals.push_back(normal);
        return static_cast<std::uint32_t>(mesh_.normals.size() - 1);
    }

    void keep_flat_normals() {
        for (std::size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
            if (!object_.materials[slot_of(triangle)].bumps_displacement || is_smooth(mesh_, triangle)) continue;
            const Vec3d normal = normalize(area_normal(mesh_, triangle));
            mesh_.normal_corners.resize(mesh_.triangles.size(), {no_index});
            mesh_.normal_corners[triangle].fill(add_normal(is_finite(normal) ? normal.as<float>() : Vec3f{}, no_index));
        }
    }

    /// For the smooth triangles that no bump shades.
    void renew_normals() {
        std::vector<std::uint32_t> indices;
        for (std::size_t triangle = 0; triangle < mesh_.triangles.size(); ++triangle) {
            const Material& material = object_.materials[slot_of(triangle)];
            if (!material.displacement || material.bumps_displacement || !is_smooth(mesh_, triangle)) continue;
            if (indices.empty()) {
                normals_ = mean_normals(false);
                indices.assign(welded_.size(), no_index);
            }
            for (std::size_t k = 0; k < 3; ++k) {
                const std::uint32_t position = mesh_.triangles[triangle][k];
                std::uint32_t& corner = mesh_.normal_corners[triangle][k];
                if (indices[position] == no_index) indices[position] = add_normal(normals_[welded_[position]], corner);
                corner = indices[position];
            }
        }
    }

    Mesh& mesh_;
    const DisplacedObject& object_;
    /// From the mesh's positions.
    Affine matrix_ = object_.world_from_object * Affine{.translation = mesh_.origin};
    std::vector<std::uint32_t> welded_;
    std::vector<Vec3f> normals_, offsets_;
    /// A scene of this one mesh, which comes after the entry for baked triangles.
    std::array<InstanceGeometry, 2> geometries_;
    std::array<ShapeSpace, 2> spaces_;
    StaticTlas tlas_;
};

}  // namespace

void add_rest_coordinates(Mesh& mesh, const Mesh& at_rest, std::span<const Material> materials) {
    const auto add = [&](const std::string& name, SourceKind kind, const Box3d& box) {
        const auto reads = [&](const Material& own) {
            return (own.graph && own.graph->reads(kind)) || (own.displacement && own.displacement->reads(kind));
        };
        if (std::ranges::none_of(materials, reads) ||
            std::ranges::count(mesh.attributes, name, &MeshAttribute::name) > 0)
            return;
        MeshAttribute& attribute = mesh.attributes.emplace_back(MeshAttribute{name, 3});
        for (const Vec3f& position : at_rest.positions) {
            const Vec3d offset = at_rest.origin + position.as<double>() - box.low, size = box.size();
            for (int axis = 0; axis < 3; ++axis)
                attribute.values.push_back(static_cast<float>(size[axis] > 0 ? offset[axis] / size[axis] : 0.5));
        }
    };
    add("generated", SourceKind::generated, bounds_of(at_rest));
    add("rest", SourceKind::rest_position, {{}, Vec3d::all(1)});
}

void displace(Mesh& mesh, const DisplacedObject& object, bool is_welded) { Displacer(mesh, object, is_welded).run(); }

}  // namespace smear
