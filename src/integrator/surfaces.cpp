#include "integrator/surfaces.hpp"

#include "geometry/vast_sphere.hpp"

namespace smear {
namespace {

/// The rounding errors, each of one float's last place, that may add up between finding a point and leaving it.
constexpr float clearance_roundings = 8 * float_rounding;
/// A hit in the space of its instance, moved onto the surface.
struct LocalHit {
    /// Outward, and of unit length.
    Vec3x8 normal;
    Vec3x8 local;
    /// How far the point was off the surface, and a bound on the sizes that took part in saying so.
    Float8 height;
    Float8 magnitude;
};

SMEAR_INLINE LocalHit on_triangles(const Vec3x8& point, const Triangle8& triangles, const Vec3x8& weights) {
    const Vec3x8 first = triangles.b - triangles.a, second = triangles.c - triangles.a, offset = point - triangles.a;
    const Vec3x8 normal = safe_normalize(cross(first, second));
    return {normal, weights, dot(normal, offset),
            dot(abs_each(normal), abs_each(offset) + abs_each(first) + abs_each(second))};
}

}  // namespace

void SurfaceBatch::fetch(const Frame& frame, const RayBatch& rays, std::size_t count) {
    const Stage& stage = frame.stage();
    const Body* bodies = stage.bodies().data();
    // The last eight are filled up with copies.
    const std::size_t filled = (count + lane_count - 1) / lane_count * lane_count;
    for (std::size_t i = count; i < filled; ++i) hits.set(i, hits[count - 1]);
    for (std::size_t i = 0; i < filled; ++i) {
        const std::uint32_t id = stage.body_of(hits.instance[i], hits.primitive[i]);
        const Body& body = bodies[id];
        const std::uint32_t triangle = hits.primitive[i] - body.first_primitive, material = body.material_of(triangle);
        __builtin_prefetch(&body.triangles[triangle]);
        body_[i] = id;
        triangle_[i] = triangle;
        material_[i] = material;
        flags_[i] = body.flags | frame.materials().flags(material);
    }
    for (std::size_t i = 0; i < filled; ++i) {
        const Body& body = bodies[body_[i]];
        for (const std::uint32_t corner : body.triangles[triangle_[i]]) __builtin_prefetch(&body.positions[corner]);
    }
    for (std::size_t i = 0; i < filled; ++i) {
        const std::array<Vec3f, 3> corners = bodies[body_[i]].corners_of(triangle_[i]);
#pragma GCC unroll 3
        for (std::size_t k = 0; k < corners.size(); ++k) corners_.positions[k].set(i, corners[k]);
    }
    fetch_details(frame, count);
    deform(frame, rays, count);
}

template <class Visit>
SMEAR_INLINE void SurfaceBatch::for_each_with(std::uint32_t flags, const Frame& frame, std::size_t count,
                                              const Visit& visit) {
    if ((frame.flags() & flags) == 0) return;
    const Body* bodies = frame.stage().bodies().data();
    for (std::size_t first = 0; first < count; first += lane_count) {
        for_each_lane(
            first_lanes(count - first) & has_bits(flags_.load(first), flags), [&](int lane) __attribute__((
                                                                                  always_inline)) {
                visit(first + lane, bodies[body_[first + lane]]);
            });
    }
}

void SurfaceBatch::fetch_details(const Frame& frame, std::size_t count) {
    for_each_with(Body::has_normals, frame, count, [&](std::size_t i, const Body& body) {
        const Corners corners = body.mesh->normal_corners[triangle_[i]];
#pragma GCC unroll 3
        for (std::size_t k = 0; k < corners.size(); ++k)
            corners_.normals[k].set(i, corners[0] != no_index ? body.normals[corners[k]] : Vec3f{});
    });
    for_each_with(Body::has_tangents, frame, count, [&](std::size_t i, const Body& body) {
        const Tangent* tangents = frame.stage().tangents_of(body_[i]);
        const Corners corners = body.triangles[triangle_[i]];
        for (std::size_t k = 0; k < corners.size(); ++k) corners_.tangents[k].set(i, tangents[corners[k]].direction);
        corners_.tangent_sign[i] = tangents[corners[0]].sign;
    });
    const auto fetch_uvs = [&](auto list, std::array<Vec2<FloatColumn>, 3>& columns) {
        return [&, list](std::size_t i, const Body& body) {
            const std::array<Vec2f, 3> uvs = body.uvs_of(triangle_[i], list);
#pragma GCC unroll 3
            for (std::size_t k = 0; k < uvs.size(); ++k) {
                columns[k].x[i] = uvs[k].x;
                columns[k].y[i] = uvs[k].y;
            }
        };
    };
    for_each_with(MaterialRow::textured, frame, count, fetch_uvs(&Mesh::uvs, corners_.uvs));
    for_each_with(Body::has_second_uvs, frame, count, fetch_uvs(&Mesh::second_uvs, corners_.second_uvs));
}

void SurfaceBatch::deform(const Frame& frame, const RayBatch& rays, std::size_t count) {
    for_each_with(Body::deforms, frame, count, [&](std::size_t i, const Body& /*body*/) {
        frame.world().deforming(body_[i])->tree().find(triangle_[i]).first.prefetch();
    });
    for_each_with(Body::deforms, frame, count, [&](std::size_t i, const Body& /*body*/) {
        const DeformedTriangle triangle = frame.world().deforming(body_[i])->triangle(triangle_[i], rays.time[i]);
#pragma GCC unroll 3
        for (std::size_t k = 0; k < triangle.corners.size(); ++k) {
            corners_.positions[k].set(i, triangle.corners[k]);
            corners_.normals[k].set(i, triangle.normals[k]);
            corners_.tangents[k].set(i, triangle.tangents[k]);
        }
        if (triangle.mirrored) flags_[i] |= Body::inside_out;
    });
}

Surface8 SurfaceBatch::locate(const Frame& frame, const RayBatch& rays, std::size_t first) const {
    const Vec3x8 direction = rays.direction.load(first);
    const Vec3x8 point = mul_add(direction, hits.distance.load(first), rays.origin.load(first));
    const Uint8 flags = flags_.load(first), instance = hits.instance.load(first);
    const Mask8 placed = ~equal(instance, baked_instance), sphere = has_bits(flags, Body::is_sphere);
    const Triangle8 triangles = corners_.triangles(first);
    const Vec3x8 weights{hits.u.load(first), hits.v.load(first), 0.0F};

    LocalHit hit;
    if (!any(placed)) {
        hit = on_triangles(point, triangles, weights);
    } else {
        const Transform8 placement = frame.world().transforms([&](int i) { return hits.instance[first + i]; },
                                                              [&](int i) { return rays.time[first + i]; });
        const InverseTransform<Float8> pose = placement.inverse();
        const Vec3x8 own = pose.object_point(point);
        // The sizes that took part in finding `own`.
        Vec3x8 lever = abs_each(point - pose.translation);
        hit = on_triangles(own, triangles, weights);
        if (any(sphere)) {
            const SphereLevels vast(placement.origin_level, pose, point);
            const Float8 radius = length(own);
            const Vec3x8 unit = own * (1.0F / radius);
            hit = {select(sphere, unit, hit.normal), select(sphere, unit, hit.local),
                   select(sphere, select(vast.holds, vast.level / (radius + 1.0F), radius - 1.0F), hit.height),
                   select(sphere, select(vast.holds, abs(placement.origin_level), 1.0F), hit.magnitude)};
            lever = select(vast.holds, Vec3x8::all(max_of(abs_each(point))), lever);
        }
        // A length along the normal shrinks in world space by as much as the normal itself grows.
        const Vec3x8 normal = pose.world_normal(hit.normal);
        const Float8 shrink = select(placed, 1.0F / length(normal), 1.0F);
        const Basis8 mixing{abs_each(pose.rows.tangent), abs_each(pose.rows.bitangent), abs_each(pose.rows.normal)};
        const Float8 turned = dot(abs_each(hit.normal * pose.factors), mixing.to_local(lever));
        hit = {normal * shrink, hit.local, hit.height * shrink,
               (hit.magnitude + select(placed, turned, 0.0F)) * shrink};
    }

    const Float8 approach = dot(hit.normal, direction);
    const Vec3x8 normal = select(approach > 0.0F, -hit.normal, hit.normal);
    return {.position = mul_add(hit.normal, -hit.height, point),
            .clearance = (dot(abs_each(normal), abs_each(point)) + hit.magnitude) * clearance_roundings,
            .facing = {-direction, normal, normal, Mask8{}, (approach > 0.0F) ^ ~has_bits(flags, Body::inside_out)},
            .local = hit.local,
            .finish = frame.materials().finishes(&material_.values[first], flags, rays.time.load(first)),
            .flags = flags,
            .body = body_.load(first),
            .triangle = select(sphere, 0U, triangle_.load(first)),
            .material = material_.load(first),
            .from_instance = instance,
            .from_primitive = select(sphere, on_sphere, hits.primitive.load(first)),
            .corners = &corners_,
            .first = first};
}

}  // namespace smear
