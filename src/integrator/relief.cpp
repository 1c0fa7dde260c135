#include "integrator/relief.hpp"

#include <optional>

namespace smear {
namespace {

/// How far a point moves in the world for a step of `step` in u, and in v. That is 0 if the UVs have no area.
struct UvSteps {
    Vec3f along_u;
    Vec3f along_v;
    float step = 1;
};

UvSteps steps_of(const Relief& point, const Texture& texture) {
    const Body& body = point.body;
    const Vec3f& local = point.local;
    if (body.mesh == nullptr) {
        const float ring = sqrt(square(local.x) + square(local.z));
        return {point.pose.world_vector(Vec3f{local.z, 0, -local.x} * (2 * pi_f)),
                point.pose.world_vector(Vec3f{-local.x * local.y / ring, ring, -local.z * local.y / ring} * pi_f)};
    }
    const Mesh& mesh = *body.mesh;
    const auto [a, b, c] = point.deformed != nullptr ? point.deformed->corners : mesh.vertices(point.triangle);
    Vec2f p{1, 0}, q{0, 1};
    if (!mesh.uv_corners.empty() && mesh.uv_corners[point.triangle][0] != no_index) {
        const std::vector<Vec2f>& uvs = texture.on_second_uvs && !mesh.second_uvs.empty() ? mesh.second_uvs : mesh.uvs;
        const auto [start, first, second] = mesh.uv_corners[point.triangle];
        p = {uvs[first].x - uvs[start].x, uvs[first].y - uvs[start].y};
        q = {uvs[second].x - uvs[start].x, uvs[second].y - uvs[start].y};
    }
    const float area = p.x * q.y - p.y * q.x, sign = area < 0 ? -1 : 1;
    return {point.pose.world_vector(((b - a) * q.y - (c - a) * p.y) * sign),
            point.pose.world_vector(((c - a) * p.x - (b - a) * q.x) * sign), abs(area)};
}

/// The directions that the mesh's own tangents give, if it has any there.
std::optional<UvSteps> given_directions(const Relief& point) {
    if (point.body.mesh == nullptr || point.body.mesh->tangents.empty()) return std::nullopt;
    const Mesh& mesh = *point.body.mesh;
    const Corners& corners = mesh.triangles[point.triangle];
    const auto tangent = [&](int k) {
        return point.deformed != nullptr ? point.deformed->tangents[k] : mesh.tangents[corners[k]].direction;
    };
    const Vec3f own =
        tangent(0) * (1 - point.local.x - point.local.y) + tangent(1) * point.local.x + tangent(2) * point.local.y;
    if (own == Vec3f{}) return std::nullopt;
    const Vec3f along_u = point.pose.world_vector(own), &scale = point.pose.scale;
    const bool mirrored = point.deformed != nullptr
                              ? point.deformed->mirrored
                              : double{point.pose.axes_volume()} * scale.x * scale.y * scale.z < 0;
    return UvSteps{along_u,
                   cross(point.normal, along_u) * (mesh.tangents[corners[0]].sign * (mirrored ? -1.0F : 1.0F))};
}

}  // namespace

Vec3f Relief::mapped(const Texture& normals, float strength) const {
    const std::optional<UvSteps> given = given_directions(*this);
    const UvSteps steps = given ? *given : steps_of(*this, normals);
    const Vec3f tilt = normals.data_at(normals.uv_of(at)).color * 2.0F - Vec3f::all(1);
    const Vec3f tangent = normalize(steps.along_u - normal * dot(steps.along_u, normal));
    const Vec3f across = cross(normal, tangent), bitangent = dot(across, steps.along_v) < 0 ? -across : across;
    const Vec3f tilted = normalize((tangent * tilt.x + bitangent * tilt.y) * strength + normal * max(tilt.z, 0.0F));
    return is_finite(tilted) ? tilted : normal;
}

Vec3f Relief::bumped(const Vec3f& tilted, const Texture& heights, float height) const {
    const UvSteps steps = steps_of(*this, heights);
    // In doubles, since the area that a small triangle's steps span may be no float.
    const Vec3d u = steps.along_u.as<double>(), v = steps.along_v.as<double>(), up = normal.as<double>();
    const Vec2f slope = heights.slope_at(heights.uv_of(at));
    const Vec3d gradient = (cross(v, up) * double{slope.x} + cross(up, u) * double{slope.y}) *
                           (double{height} * steps.step / dot(up, cross(u, v)));
    const Vec3f result = normalize(tilted.as<double>() - gradient * double{dot(tilted, normal)}).as<float>();
    return is_finite(result) ? result : tilted;
}

}  // namespace smear
