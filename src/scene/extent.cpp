#include "scene/extent.hpp"

#include <map>

#include "base/cancel.hpp"
#include "scene/posed_mesh.hpp"

namespace smear {
namespace {

/// Limits on the number of sample times in a shot. Within them, about `most_looked_at` vertices are posed in all.
constexpr double fewest_looks = 24, most_looks = 2048, looks_per_frame = 4, most_looked_at = 5e6;
/// Posing a node costs about as much as this many vertices.
constexpr double vertices_per_node = 50;

bool changes_in_time(const Scene& scene, const Object& object) {
    return scene.rig->changes(object.node) || object.changes_shape(*scene.rig);
}

class Reacher {
public:
    Reacher(const Scene& scene, std::span<const Vec3d> directions)
        : rig_(*scene.rig), directions_(directions), reach_(directions.size(), -infinity) {}

    [[nodiscard]] const std::vector<double>& reach() const { return reach_; }

    void add(const Object& object, double time) {
        if (object.deformation) return add_deformed(object, time);
        const Affine matrix = rig_.world_matrix(object.node, time);
        if (const CurveShape* curves = std::get_if<CurveShape>(&object.shape))
            return add_box(curves->keys->bounds({time - curves->delay, time - curves->delay}), matrix);
        for (std::size_t i = 0; i < directions_.size(); ++i) {
            const Vec3d& direction = directions_[i];
            const auto& [x, y, z] = matrix.columns;
            const Vec3d own{dot(direction, x), dot(direction, y), dot(direction, z)};
            const double start = dot(direction, matrix.translation);
            if (const Sphere* sphere = std::get_if<Sphere>(&object.shape)) {
                reach_[i] = max(reach_[i], start + dot(own, sphere->center) + sphere->radius * length(own));
            } else {
                add_rigid(*std::get<MeshPointer>(object.shape), own, start, reach_[i]);
            }
        }
    }

private:
    /// The positions that triangles use, and their box.
    struct Used {
        std::vector<std::uint32_t> vertices;
        Box3d box;
        /// Support values by object-space direction, which instances with the same orientation share.
        std::map<std::array<double, 3>, double> reaches;
    };
    /// The cache is cleared beyond this size, since the instances then evidently differ in orientation.
    static constexpr std::size_t most_remembered = 1024;

    static std::vector<std::uint32_t> used_vertices(const Mesh& mesh) {
        std::vector<bool> is_used(mesh.positions.size());
        for (const Corners& corners : mesh.triangles) {
            for (const std::uint32_t corner : corners) is_used[corner] = true;
        }
        std::vector<std::uint32_t> vertices;
        for (std::uint32_t i = 0; i < is_used.size(); ++i) {
            if (is_used[i]) vertices.push_back(i);
        }
        return vertices;
    }

    void add_rigid(const Mesh& mesh, const Vec3d& direction, double start, double& farthest) {
        const auto [entry, is_new] = meshes_.try_emplace(&mesh);
        auto& [vertices, box, reaches] = entry->second;
        if (is_new) vertices = used_vertices(mesh);
        for (std::size_t i = 0; is_new && i < vertices.size(); ++i) box.grow(mesh.positions[vertices[i]].as<double>());
        start += dot(direction, mesh.origin);
        const Vec3d corner = max_each(direction * box.low, direction * box.high);
        if (vertices.empty() || start + corner.x + corner.y + corner.z <= farthest) return;
        if (reaches.size() > most_remembered) reaches.clear();
        const auto [known, is_unknown] = reaches.try_emplace({direction.x, direction.y, direction.z}, -infinity);
        for (std::size_t i = 0; is_unknown && i < vertices.size(); ++i)
            known->second = max(known->second, dot(direction, mesh.positions[vertices[i]].as<double>()));
        farthest = max(farthest, start + known->second);
    }

    void add_box(const Box3d& box, const Affine& matrix) {
        for (int corner = 0; !box.empty() && corner < 8; ++corner) {
            for (std::size_t i = 0; i < directions_.size(); ++i)
                reach_[i] = max(reach_[i], dot(directions_[i], matrix.apply(box.corner(corner))));
        }
    }

    void add_deformed(const Object& object, double time) {
        throw_if_cancelled();
        const PosedMesh posed = pose_mesh(rig_, object, time);
        for (const std::uint32_t vertex : used_vertices(*posed.mesh)) {
            for (std::size_t i = 0; i < directions_.size(); ++i)
                reach_[i] = max(reach_[i], dot(directions_[i], posed.positions[vertex]));
        }
    }

    const Rig& rig_;
    std::span<const Vec3d> directions_;
    std::map<const Mesh*, Used> meshes_;
    std::vector<double> reach_;
};

}  // namespace

bool only_catches_shadows(const Scene& scene, const Object& object) {
    return !object.uses_material_slots && scene.materials[object.material].kind == MaterialKind::shadow_catcher;
}

std::vector<double> reach_along(const Scene& scene, std::span<const double> times, std::span<const Vec3d> directions,
                                std::size_t* visits) {
    Reacher reacher(scene, directions);
    const std::vector<Object>& objects = scene.objects;
    // Objects are visited with a stride. The first subset gives nearly the final extent, so most later objects are
    // culled by their boxes without a loop over their vertices.
    constexpr std::size_t thin_choice = 61;
    std::vector<const Object*> chosen;
    for (std::size_t first = 0; first < thin_choice; ++first) {
        chosen.clear();
        for (std::size_t number = first; number < objects.size(); number += thin_choice)
            chosen.push_back(&objects[number]);
        for (const double time : times) {
            throw_if_cancelled();
            if (visits != nullptr) *visits += chosen.size();
            for (const Object* object : chosen) {
                if (scene.rig->is_present(object->node, time) && !only_catches_shadows(scene, *object))
                    reacher.add(*object, time);
            }
            std::erase_if(chosen, [&](const Object* object) { return !changes_in_time(scene, *object); });
        }
    }
    return reacher.reach();
}

Box3d bounds_at(const Scene& scene, std::span<const double> times) {
    static constexpr std::array<Vec3d, 6> axes{{{-1, 0, 0}, {0, -1, 0}, {0, 0, -1}, {1, 0, 0}, {0, 1, 0}, {0, 0, 1}}};
    const std::vector<double> reach = reach_along(scene, times, axes);
    return {Vec3d{} - Vec3d{reach[0], reach[1], reach[2]}, {reach[3], reach[4], reach[5]}};
}

std::vector<double> times_over_shot(const Scene& scene) {
    const Timeline& timeline = scene.timeline;
    const TimeSpan shot{timeline.shutter(timeline.first_frame).span().start,
                        timeline.shutter(timeline.last_frame()).span().end};
    double cost = 0;
    for (const Object& object : scene.objects) {
        if (!changes_in_time(scene, object)) continue;
        const MeshPointer* mesh = std::get_if<MeshPointer>(&object.shape);
        cost += vertices_per_node + (mesh != nullptr ? static_cast<double>((*mesh)->positions.size()) : 0);
    }
    for (const Object& object : scene.objects) {
        if (const CurveShape* curves = std::get_if<CurveShape>(&object.shape);
            curves != nullptr && curves->keys->varies())
            cost += static_cast<double>(curves->keys->curves()->rest->points.size());
    }
    if (shot.duration() == 0) return {shot.start};
    const auto steps = static_cast<int>(
        std::clamp(min(looks_per_frame * timeline.frame_count, most_looked_at / cost), fewest_looks, most_looks));
    std::vector<double> times;
    for (int i = 0; i <= steps; ++i) times.push_back(shot.at(double(i) / steps));
    return times;
}

Box3d bounds_of_everything(const Scene& scene) {
    const std::vector<double> times = times_over_shot(scene);
    const Rig& rig = *scene.rig;
    Box3d box = bounds_at(scene, times);
    for (const double time : times) {
        box.grow(rig.camera(time).look_from);
        for (const Light& light : scene.lights) {
            if (!light.is_distant && light.kind != LightKind::sun && rig.is_present(light.node, time))
                box.grow(rig.world_matrix(light.node, time).translation);
        }
    }
    return box;
}

}  // namespace smear
