#include "integrator/detail.hpp"

namespace smear {
namespace {

/// A shading normal is leant toward the viewer until it faces them by this cosine.
constexpr float least_facing = 0.01F;

Vec3f vertex_normal(const Mesh& mesh, std::uint32_t triangle, const Vec3f& local) {
    const Corners& corners = mesh.normal_corners[triangle];
    return mesh.normals[corners[0]] * (1 - local.x - local.y) + mesh.normals[corners[1]] * local.x +
           mesh.normals[corners[2]] * local.y;
}

Rgb vertex_color(const Mesh& mesh, std::uint32_t triangle, const Vec3f& local) {
    const auto [a, b, c] = mesh.triangles[triangle];
    // A hit may lie a rounding error outside its triangle.
    return max_each(mesh.colors[a] * (1 - local.x - local.y) + mesh.colors[b] * local.x + mesh.colors[c] * local.y, {});
}

/// The directions in object space in which u and v grow, of any length.
std::pair<Vec3f, Vec3f> uv_directions(const Body& body, std::uint32_t triangle, const Vec3f& local) {
    if (body.mesh == nullptr) return {{local.z, 0, -local.x}, {0, 1, 0}};
    const auto [a, b, c] = body.mesh->vertices(triangle);
    const Vec2f start = body.uv_at(triangle, {0, 0, 0}), first = body.uv_at(triangle, {1, 0, 0}),
                second = body.uv_at(triangle, {0, 1, 0});
    const Vec2f p{first.x - start.x, first.y - start.y}, q{second.x - start.x, second.y - start.y};
    const float sign = p.x * q.y - p.y * q.x < 0 ? -1 : 1;
    return {((b - a) * q.y - (c - a) * p.y) * sign, ((c - a) * p.x - (b - a) * q.x) * sign};
}

/// `normal` is of unit length and outward, as is the result unless the UVs give no directions.
Vec3f mapped_normal(const Material& material, Vec2f uv, const Vec3f& normal, const Vec3f& along_u,
                    const Vec3f& along_v) {
    const Vec3f tilt = material.normal_texture.data_at(uv).color * 2.0F - Vec3f::all(1);
    const Vec3f tangent = normalize(along_u - normal * dot(along_u, normal));
    const Vec3f across = cross(normal, tangent), bitangent = dot(across, along_v) < 0 ? -across : across;
    return normalize((tangent * tilt.x + bitangent * tilt.y) * material.normal_strength + normal * max(tilt.z, 0.0F));
}

}  // namespace

void add_detail(const Frame& frame, Float8 time, Mask8 active, Surface8& surface) {
    const Mask8 detailed = active & has_bits(surface.flags, MaterialRow::textured | Body::has_normals);
    if (!any(detailed)) return;
    Facing8& facing = surface.facing;
    const Vec3x8 outward = select(facing.outside, facing.geometric_normal, -facing.geometric_normal);
    std::array<std::array<float, lane_count>, 3> normals{};
    for_each_lane(detailed, [&](int lane) {
        const Body& body = frame.stage().bodies()[surface.body[lane]];
        const Material& material = frame.materials()[surface.material[lane]];
        const std::uint32_t triangle = surface.triangle[lane];
        const Vec3f local = lane_of(surface.local, lane);
        const Transform1 pose = transform_of(frame.world().placement(surface.body[lane], time[lane]));
        Vec3f normal;
        if ((body.flags & Body::has_normals) != 0 && body.mesh->normal_corners[triangle][0] != no_index) {
            normal = pose.inverse().world_normal(vertex_normal(*body.mesh, triangle, local));
        }
        if ((surface.flags[lane] & MaterialRow::textured) != 0) {
            const Vec2f uv = body.uv_at(triangle, local);
            apply_textures(material, uv, lane, surface.finish);
            if (material.vertex_colors && body.mesh != nullptr && !body.mesh->colors.empty()) {
                set_lane(surface.finish.albedo, lane,
                         lane_of(surface.finish.albedo, lane) * vertex_color(*body.mesh, triangle, local));
            }
            if (material.normal_texture) {
                const auto [along_u, along_v] = uv_directions(body, triangle, local);
                const Vec3f base = normal == Vec3f{} ? lane_of(outward, lane) : normalize(normal);
                const Vec3f mapped =
                    mapped_normal(material, uv, base, pose.world_vector(along_u), pose.world_vector(along_v));
                normal = is_finite(mapped) ? mapped : normal;
            }
        }
        for (int axis = 0; axis < 3; ++axis) normals[axis][lane] = normal[axis];
    });
    // A lane with no normal of its own is NaN from here on, and is not bent.
    Vec3x8 normal = safe_normalize({Float8::load(&normals[0]), Float8::load(&normals[1]), Float8::load(&normals[2])});
    normal = select(dot(normal, facing.geometric_normal) < 0.0F, -normal, normal);
    normal = normalize(mul_add(facing.view, max(least_facing - dot(normal, facing.view), 0.0F), normal));
    facing.bent = is_finite(normal.x + normal.y + normal.z);
    facing.shading_normal = select(facing.bent, normal, facing.geometric_normal);
}

}  // namespace smear
