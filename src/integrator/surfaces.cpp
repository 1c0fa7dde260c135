#include "integrator/surfaces.hpp"

namespace smear {
namespace {

/// The rounding errors, each of one float's last place, that may add up between finding a point and leaving it.
constexpr float clearance_roundings = 8 * float_rounding;
/// A shading normal is leant toward the viewer until it faces them by this cosine.
constexpr float least_facing = 0.01F;

/// A hit in the space of its instance, moved onto the surface.
struct LocalHit {
    /// Outward, and of unit length.
    Vec3x8 normal;
    Vec3x8 local;
    /// How far the point was off the surface, and a bound on the sizes that took part in saying so.
    Float8 height;
    Float8 magnitude;
};

SMEAR_INLINE LocalHit on_triangles(const Vec3x8& point, const Vec3x8& a, const Vec3x8& b, const Vec3x8& c,
                                   bool wants_weights) {
    const Vec3x8 first = b - a, second = c - a, offset = point - a;
    const Vec3x8 normal = safe_normalize(cross(first, second));
    LocalHit hit{normal, Vec3x8::all(0.0F), dot(normal, offset),
                 dot(abs_each(normal), abs_each(offset) + abs_each(first) + abs_each(second))};
    if (wants_weights) {
        const Vec3x8 across_second = cross(second, normal), across_first = cross(normal, first);
        const auto weight = [](Float8 share) { return min(max(share, 0.0F), 1.0F); };
        hit.local = {weight(dot(offset, across_second) / dot(first, across_second)),
                     weight(dot(offset, across_first) / dot(second, across_first)), 0.0F};
    }
    return hit;
}

template <class T>
T interpolate(const std::vector<T>& values, const Corners& corners, const Vec3f& local) {
    const float rest = 1 - local.x - local.y;
    const T &a = values[corners[0]], &b = values[corners[1]], &c = values[corners[2]];
    if constexpr (std::is_same_v<T, Vec2f>) {
        return {a.x * rest + b.x * local.x + c.x * local.y, a.y * rest + b.y * local.x + c.y * local.y};
    } else {
        return a * rest + b * local.x + c * local.y;
    }
}

bool has_uvs(const Mesh& mesh, std::uint32_t triangle) {
    return !mesh.uv_corners.empty() && mesh.uv_corners[triangle][0] != no_index;
}

/// The directions in object space in which u and v grow, of any length.
std::pair<Vec3f, Vec3f> uv_directions(const Body& body, std::uint32_t triangle, const Vec3f& local) {
    if (body.mesh == nullptr) return {{local.z, 0, -local.x}, {0, 1, 0}};
    const auto [a, b, c] = body.mesh->vertices(triangle);
    const Vec2f start = uv_at(body, triangle, {0, 0, 0}), first = uv_at(body, triangle, {1, 0, 0}),
                second = uv_at(body, triangle, {0, 1, 0});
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

void apply_textures(const Material& material, Vec2f uv, int lane, Finish8& finish) {
    if (material.albedo_texture) set_lane(finish.albedo, lane, material.albedo_texture.color_at(uv).color);
    if (material.roughness_texture)
        finish.roughness.set(lane, min(material.roughness_texture.data_at(uv).color.x, 1.0F));
    if (material.metallic_texture) finish.metallic.set(lane, min(material.metallic_texture.data_at(uv).color.x, 1.0F));
}

}  // namespace

Vec2f uv_at(const Body& body, std::uint32_t triangle, const Vec3f& local) {
    if (body.mesh == nullptr) {
        return {(std::atan2(-local.z, local.x) + pi_f) / (2 * pi_f),
                std::acos(std::clamp(-local.y, -1.0F, 1.0F)) / pi_f};
    }
    return has_uvs(*body.mesh, triangle) ? interpolate(body.mesh->uvs, body.mesh->uv_corners[triangle], local)
                                         : Vec2f{local.x, local.y};
}

void SurfaceBatch::fetch(const Stage& stage, const HitBatch& hits, const UintColumn& which, std::size_t count) {
    static constexpr TriangleBlock no_triangles{};
    const Body* bodies = stage.bodies().data();
    // The last eight are filled up with copies.
    for (std::size_t i = 0; i < (count + lane_count - 1) / lane_count * lane_count; ++i) {
        const std::uint32_t hit = which[min(i, count - 1)];
        const float* corners = hits.corners[hit] != nullptr ? hits.corners[hit] : no_triangles.vertices[0][0].data();
#pragma GCC unroll 9
        for (std::size_t k = 0; k < corners_.size(); ++k) corners_[k][i] = corners[k * lane_count];
        const std::uint32_t instance = hits.instance[hit], primitive = hits.primitive[hit],
                            id = stage.body_of(instance, primitive);
        const Body& body = bodies[id];
        const std::uint32_t triangle = primitive - body.first_primitive, material = body.material_of(triangle);
        distance_[i] = hits.distance[hit];
        instance_[i] = instance;
        primitive_[i] = primitive;
        body_[i] = id;
        triangle_[i] = triangle;
        material_[i] = material;
        flags_[i] = body.flags | stage.material_row(material).flags;
    }
}

Surface8 SurfaceBatch::locate(const Frame& frame, const RayBatch& rays, std::size_t first) const {
    const Vec3x8 direction = rays.direction.load(first);
    const Vec3x8 point = mul_add(direction, distance_.load(first), rays.origin.load(first));
    const Uint8 flags = flags_.load(first), instance = instance_.load(first);
    const Mask8 placed = ~equal(instance, baked_instance), sphere = has_bits(flags, Body::is_sphere);
    const auto corner = [&](int i) {
        return Vec3x8{corners_[3 * i].load(first), corners_[3 * i + 1].load(first), corners_[3 * i + 2].load(first)};
    };
    const bool wants_weights = any(has_bits(flags, MaterialRow::textured | Body::has_normals));

    LocalHit hit;
    if (!any(placed)) {
        hit = on_triangles(point, corner(0), corner(1), corner(2), wants_weights);
    } else {
        std::array<Placement16, lane_count> placements;
        for (int i = 0; i < lane_count; ++i)
            placements[i] = frame.world().placement(instance_[first + i], rays.time[first + i]);
        const Transform8 pose = gather_transforms(placements.data());
        const Vec3x8 own = pose.object_point(point);
        hit = on_triangles(own, corner(0), corner(1), corner(2), wants_weights);
        if (any(sphere)) {
            const Float8 radius = length(own);
            const Vec3x8 unit = own * (1.0F / radius);
            hit = {select(sphere, unit, hit.normal), select(sphere, unit, hit.local),
                   select(sphere, radius - 1.0F, hit.height), select(sphere, 1.0F, hit.magnitude)};
        }
        // A length along the normal shrinks in world space by as much as the normal itself grows.
        const Vec3x8 normal = pose.world_normal(hit.normal);
        const Float8 shrink = select(placed, 1.0F / length(normal), 1.0F);
        const Basis8 mixing{abs_each(pose.axes.tangent), abs_each(pose.axes.bitangent), abs_each(pose.axes.normal)};
        const Float8 turned =
            dot(abs_each(hit.normal * pose.inverse_scale()), mixing.to_local(abs_each(point - pose.translation)));
        hit = {normal * shrink, hit.local, hit.height * shrink,
               (hit.magnitude + select(placed, turned, 0.0F)) * shrink};
    }

    const Float8 approach = dot(hit.normal, direction);
    const Vec3x8 normal = select(approach > 0.0F, -hit.normal, hit.normal);
    const auto row = gather_columns([&](int i) { return &frame.stage().material_row(material_[first + i]); });
    return {.position = mul_add(hit.normal, -hit.height, point),
            .clearance = (dot(abs_each(normal), abs_each(point)) + hit.magnitude) * clearance_roundings,
            .facing = {-direction, normal, normal, Mask8{}, (approach > 0.0F) ^ ~has_bits(flags, Body::inside_out)},
            .local = hit.local,
            .finish = {{row[0], row[1], row[2]}, row[3], row[4], row[5], bits_of(row[6])},
            .flags = flags,
            .body = body_.load(first),
            .triangle = select(sphere, 0U, triangle_.load(first)),
            .material = material_.load(first),
            .from_instance = instance,
            .from_primitive = select(sphere, on_sphere, primitive_.load(first))};
}

void add_detail(const Frame& frame, Float8 time, Mask8 active, Surface8& surface) {
    const Mask8 detailed = active & has_bits(surface.flags, MaterialRow::textured | Body::has_normals);
    if (!any(detailed)) return;
    Facing8& facing = surface.facing;
    const Vec3x8 outward = select(facing.outside, facing.geometric_normal, -facing.geometric_normal);
    std::array<std::array<float, lane_count>, 3> normals{};
    for_each_lane(detailed, [&](int lane) {
        const Body& body = frame.stage().bodies()[surface.body[lane]];
        const Material& material = frame.stage().scene().materials[surface.material[lane]];
        const std::uint32_t triangle = surface.triangle[lane];
        const Vec3f local = lane_of(surface.local, lane);
        const Transform1 pose = transform_of(frame.world().placement(surface.body[lane], time[lane]));
        Vec3f normal;
        if ((body.flags & Body::has_normals) != 0 && body.mesh->normal_corners[triangle][0] != no_index) {
            normal = pose.world_normal(interpolate(body.mesh->normals, body.mesh->normal_corners[triangle], local));
        }
        if ((surface.flags[lane] & MaterialRow::textured) != 0) {
            const Vec2f uv = uv_at(body, triangle, local);
            apply_textures(material, uv, lane, surface.finish);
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
