#include "inspect/survey.hpp"

#include <map>

#include "base/cancel.hpp"

namespace smear {
namespace {

/// A stretch by `scale` multiplies each component of an area vector by the other two scales.
Vec3d area_scale(const Vec3d& scale) {
    return abs_each(Vec3d{scale.y * scale.z, scale.z * scale.x, scale.x * scale.y});
}

double mesh_area(const Mesh& mesh, const Vec3d& stretch) {
    double area = 0;
    for (std::size_t i = 0; i < mesh.triangles.size(); ++i) {
        const auto [a, b, c] = mesh.vertices(i);
        area += length(cross(b.as<double>() - a.as<double>(), c.as<double>() - a.as<double>()) * stretch) / 2;
    }
    return area;
}

/// By the midpoint rule over an eighth of the unit sphere, since an ellipsoid's area has no closed form.
double unit_sphere_area(const Vec3d& stretch) {
    constexpr int steps = 256;
    if (min_of(stretch) == max_of(stretch)) return 4 * pi * stretch.x;
    double sum = 0;
    for (int i = 0; i < steps; ++i) {
        const double angle = (i + 0.5) / steps * pi / 2,
                     level = square(stretch.x * std::cos(angle)) + square(stretch.y * std::sin(angle));
        for (int j = 0; j < steps; ++j) {
            const double z = (j + 0.5) / steps;
            sum += sqrt(level * (1 - z * z) + square(stretch.z * z));
        }
    }
    return 4 * pi * sum / (steps * steps);
}

}  // namespace

Survey survey_scene(const Scene& scene) {
    const double time = scene.timeline.is_sequence ? scene.timeline.start : scene.timeline.still.start;
    Survey survey{.instances = scene.objects.size()};
    // Instances that differ only in size share one sum.
    std::map<std::tuple<const Mesh*, double, double, double>, double> areas;
    for (const Object& object : scene.objects) {
        throw_if_cancelled();
        const MeshPointer* pointer = std::get_if<MeshPointer>(&object.shape);
        const Mesh* mesh = pointer != nullptr ? pointer->get() : nullptr;
        if (scene.rig->is_animated(object.node)) ++survey.animated_instances;
        if (mesh != nullptr) survey.triangles += mesh->triangles.size();
        const Vec3d stretch = area_scale(scene.rig->world_pose(object.node, time).scale *
                                         (mesh != nullptr ? 1 : std::get<Sphere>(object.shape).radius));
        if (!(min_of(stretch) > 0 && is_finite(stretch))) continue;
        const Vec3d shape = stretch / max_of(stretch);
        const auto [known, is_new] = areas.try_emplace({mesh, shape.x, shape.y, shape.z});
        if (is_new) known->second = mesh != nullptr ? mesh_area(*mesh, shape) : unit_sphere_area(shape);
        survey.area += known->second * max_of(stretch);
    }
    return survey;
}

Matrix matrix_of(const Pose& pose) {
    const std::array<Vec3d, 3> axes = pose.rotation.axes();
    Matrix matrix{{{}, {}, {}, {0, 0, 0, 1}}};
    for (int row = 0; row < 3; ++row) {
        // Adding zero turns -0 into 0.
        for (int column = 0; column < 3; ++column) matrix[row][column] = axes[column][row] * pose.scale[column] + 0.0;
        matrix[row][3] = pose.translation[row] + 0.0;
    }
    return matrix;
}

}  // namespace smear
