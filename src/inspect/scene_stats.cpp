#include "inspect/scene_stats.hpp"

#include <map>

#include "base/cancel.hpp"
#include "scene/extent.hpp"
#include "scene/posed_mesh.hpp"
#include "scene/view.hpp"

namespace smear {
namespace {

/// What a map does to area vectors, but for a rotation: the lengths of its cofactor matrix's columns, and for each
/// the cosine of the angle between the other two.
struct AreaScale {
    Vec3d lengths;
    Vec3d cosines;

    [[nodiscard]] double area_of(const Vec3d& area_vector) const {
        const Vec3d v = area_vector * lengths;
        return sqrt(max(dot(v, v) + 2 * dot(cosines, Vec3d{v.y * v.z, v.z * v.x, v.x * v.y}), 0.0));
    }
};

AreaScale area_scale(const Rig& rig, NodeId node, double time) {
    if (!rig.shears(node)) {
        const Vec3d scale = rig.world_pose(node, time).scale;
        return {abs_each(Vec3d{scale.y * scale.z, scale.z * scale.x, scale.x * scale.y})};
    }
    const auto [x, y, z] = rig.world_matrix(node, time).columns;
    const Vec3d a = cross(y, z), b = cross(z, x), c = cross(x, y), lengths{length(a), length(b), length(c)};
    return {lengths, Vec3d{dot(b, c) / lengths.y / lengths.z, dot(c, a) / lengths.z / lengths.x,
                           dot(a, b) / lengths.x / lengths.y}};
}

/// A quantised key, which is equal for scales that differ only by the rounding error of a rotation.
std::array<double, 6> shape_key(const AreaScale& shape) {
    constexpr double steps = 0x1p32;
    std::array<double, 6> key{};
    for (int axis = 0; axis < 3; ++axis) {
        key[axis] = std::round(std::log2(shape.lengths[axis]) * steps);
        key[3 + axis] = std::round(shape.cosines[axis] * steps);
    }
    return key;
}

double mesh_area(const Mesh& mesh, const AreaScale& scale) {
    double area = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.vertices(i);
        area += scale.area_of(cross(b.as<double>() - a.as<double>(), c.as<double>() - a.as<double>())) / 2;
    }
    return area;
}

/// By the midpoint rule, since an ellipsoid's area has no closed form: over half of the unit sphere, or an eighth if
/// there is no shear.
double unit_sphere_area(const AreaScale& scale) {
    constexpr int steps = 256;
    const int quarters = scale.cosines == Vec3d{} ? 1 : 4;
    if (quarters == 1 && min_of(scale.lengths) == max_of(scale.lengths)) return 4 * pi * scale.lengths.x;
    double sum = 0;
    for (int i = 0; i < quarters * steps; ++i) {
        const double angle = (i + 0.5) / steps * pi / 2, x = std::cos(angle), y = std::sin(angle);
        for (int j = 0; j < steps; ++j) {
            const double z = (j + 0.5) / steps, level = sqrt(1 - z * z);
            sum += scale.area_of({x * level, y * level, z});
        }
    }
    return 4 * pi * sum / (quarters * steps * steps);
}

double posed_area(const PosedMesh& posed) {
    double area = 0;
    for (const auto& [a, b, c] : posed.mesh->triangles)
        area += length(cross(posed.positions[b] - posed.positions[a], posed.positions[c] - posed.positions[a])) / 2;
    return area;
}

bool is_animated_object(const Rig& rig, const Object& object) {
    if (!object.deformation) return rig.changes(object.node) || object.changes_shape(rig);
    const Deformation& deformation = *object.deformation;
    // Where there are joints, the object's own node only says whether it is present.
    return (deformation.joints.empty() ? rig.changes(object.node) : rig.comes_and_goes(object.node)) ||
           deformation.varies(rig);
}

}  // namespace

SceneStats scene_stats(const Scene& scene) {
    const double time = scene.timeline.is_sequence ? scene.timeline.start : scene.timeline.still.start;
    SceneStats survey{.bounds = bounds_at(scene, time)};
    // Instances that differ only in size share one sum.
    std::map<std::pair<const Mesh*, std::array<double, 6>>, double> areas;
    for (const Object& object : scene.objects) {
        throw_if_cancelled();
        if (!scene.rig->is_ever_present(object.node) || only_catches_shadows(scene, object)) continue;
        ++survey.instances;
        const MeshPointer* pointer = std::get_if<MeshPointer>(&object.shape);
        const Mesh* mesh = pointer != nullptr ? pointer->get() : nullptr;
        if (is_animated_object(*scene.rig, object)) ++survey.animated_instances;
        if (object.deformation) {
            const PosedMesh posed = pose_mesh(*scene.rig, object, time);
            survey.triangles += posed.mesh->triangles.size();
            if (scene.rig->is_present(object.node, time)) survey.area += posed_area(posed);
            continue;
        }
        if (std::holds_alternative<CurveShape>(object.shape)) continue;
        if (mesh != nullptr) survey.triangles += mesh->triangles.size();
        if (!scene.rig->is_present(object.node, time)) continue;
        const AreaScale scale = area_scale(*scene.rig, object.node, time);
        if (!(min_of(scale.lengths) > 0 && is_finite(scale.lengths))) continue;
        const AreaScale shape{scale.lengths / max_of(scale.lengths), scale.cosines};
        const auto [known, is_new] = areas.try_emplace({mesh, shape_key(shape)});
        if (is_new) known->second = mesh != nullptr ? mesh_area(*mesh, shape) : unit_sphere_area(shape);
        const double size = mesh != nullptr ? 1 : square(std::get<Sphere>(object.shape).radius);
        survey.area += known->second * max_of(scale.lengths) * size;
    }
    return survey;
}

Matrix matrix_of(const Affine& map) {
    Matrix matrix{{{}, {}, {}, {0, 0, 0, 1}}};
    for (int row = 0; row < 3; ++row) {
        // Adding zero turns -0 into 0.
        for (int column = 0; column < 3; ++column) matrix[row][column] = map.columns[column][row] + 0.0;
        matrix[row][3] = map.translation[row] + 0.0;
    }
    return matrix;
}

Camera describe_camera(const CameraState& state, int width, int height) {
    const auto numbers = [](const Vec3d& v) { return std::array{v.x, v.y, v.z}; };
    const View view = make_view(state);
    // Adding 0 turns a negative zero into a plain one.
    const auto row = [&](const Vec3d& axis) {
        return std::array{axis.x + 0.0, axis.y + 0.0, axis.z + 0.0, 0.0 - dot(axis, view.origin)};
    };
    const double focal_length = height / (2 * view.half_height), aspect = view.optics.pixel_aspect;
    return {numbers(state.look_from),
            numbers(state.look_at),
            numbers(state.vup),
            state.vfov,
            state.aperture_radius,
            state.focus_distance,
            state.ortho_height,
            {row(view.right), row(-view.up), row(view.forward), {0, 0, 0, 1}},
            {{{focal_length / aspect, 0, (width - 1) / 2.0 - view.shift.x * height / aspect},
              {0, focal_length, (height - 1) / 2.0 + view.shift.y * height},
              {0, 0, 1}}}};
}

}  // namespace smear
