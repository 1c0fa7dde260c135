#include "integrator/normal_mapping.hpp"

namespace smear {
namespace {

/// dp/du and dp/dv in world space, both multiplied by `step` to avoid a division. `step` is 0 for degenerate UVs.
struct UvDerivatives {
    Vec3x8 dpdu;
    Vec3x8 dpdv;
    Float8 step;
};

/// As in `NormalMapping8`.
struct MappedPoints {
    const SurfaceInteraction8& surface;
    const Transform8* placement;
    const Vec3x8& normal;
};

SMEAR_INLINE Vec3x8 in_world(const MappedPoints& points, const Vec3x8& own) {
    return points.placement != nullptr ? points.placement->world_vector(own) : own;
}

SMEAR_INLINE UvDerivatives steps_of(const MappedPoints& points, bool on_second_uvs) {
    const SurfaceInteraction8& surface = points.surface;
    const auto [a, b, c] = surface.corners->triangles(surface.first);
    const auto [start, first, second] = surface.corners->uvs_of(surface.first, surface.flags, on_second_uvs);
    const Vec2<Float8> p{first.x - start.x, first.y - start.y}, q{second.x - start.x, second.y - start.y};
    const Float8 area = p.x * q.y - p.y * q.x, sign = select(area < 0.0F, Float8(-1.0F), 1.0F);
    UvDerivatives steps{((b - a) * q.y - (c - a) * p.y) * sign, ((c - a) * p.x - (b - a) * q.x) * sign, abs(area)};
    if (const Mask8 sphere = has_bits(surface.flags, InstanceGeometry::is_sphere); any(sphere)) {
        const Vec3x8& local = surface.local;
        const Float8 ring = sqrt(square(local.x) + square(local.z));
        steps = {select(sphere, Vec3x8{local.z, 0.0F, -local.x} * Float8(2 * pi_f), steps.dpdu),
                 select(sphere, Vec3x8{-local.x * local.y / ring, ring, -local.z * local.y / ring} * Float8(pi_f),
                        steps.dpdv),
                 select(sphere, 1.0F, steps.step)};
    }
    return {in_world(points, steps.dpdu), in_world(points, steps.dpdv), steps.step};
}

/// Replaces dp/du and dp/dv with the mesh's own tangent and bitangent, where it has them.
SMEAR_INLINE void prefer_tangents(const MappedPoints& points, Mask8 lanes, UvDerivatives& steps) {
    const SurfaceInteraction8& surface = points.surface;
    const auto tangent = [&](int k) { return surface.corners->tangents[k].load(surface.first); };
    const Vec3x8 own = tangent(0) * (1.0F - surface.local.x - surface.local.y) + tangent(1) * surface.local.x +
                       tangent(2) * surface.local.y;
    lanes = lanes & (max_of(abs_each(own)) > 0.0F);
    Float8 sign = surface.corners->tangent_sign.load(surface.first);
    sign = select(has_bits(surface.flags, InstanceGeometry::inside_out), -sign, sign);
    if (const Transform8* placement = points.placement) {
        for (const Float8 factor :
             {placement->axes_volume(), placement->scale.x, placement->scale.y, placement->scale.z})
            sign = flip_sign(sign, factor);
    }
    steps.dpdu = select(lanes, in_world(points, own), steps.dpdu);
    steps.dpdv = select(lanes, cross(points.normal, steps.dpdu) * sign, steps.dpdv);
}

SMEAR_INLINE UvDerivatives tangents_of(const MappedPoints& points, bool on_second_uvs) {
    UvDerivatives steps = steps_of(points, on_second_uvs);
    if (const Mask8 given = has_bits(points.surface.flags, InstanceGeometry::has_tangents); any(given))
        prefer_tangents(points, given, steps);
    return steps;
}

SMEAR_INLINE Vec3x8 finite_or(const Vec3x8& wanted, const Vec3x8& otherwise) {
    return select(is_finite(wanted.x + wanted.y + wanted.z), wanted, otherwise);
}

}  // namespace

std::pair<Vec3x8, Float8> tangent_at(const SurfaceInteraction8& surface, const Transform8* placement,
                                     const Vec3x8& normal) {
    const UvDerivatives steps = tangents_of({surface, placement, normal}, false);
    const Vec3x8 tangent = finite_or(safe_normalize(steps.dpdu), {});
    return {tangent, flip_sign(1.0F, dot(cross(normal, tangent), steps.dpdv))};
}

Vec3x8 NormalMapping8::mapped(const Texture& normals, float strength) const {
    const UvDerivatives steps = tangents_of({surface, placement, normal}, normals.on_second_uvs);
    const Vec3x8 tilt = mul_add(reader.data_at(normals).color, 2.0F, Vec3x8::all(-1.0F));
    const Vec3x8 tangent = safe_normalize(mul_add(normal, -dot(steps.dpdu, normal), steps.dpdu)),
                 across = cross(normal, tangent);
    const Float8 up = select(dot(across, steps.dpdv) < 0.0F, -tilt.y, tilt.y);
    return finite_or(
        normalize(Basis8{tangent, across, normal}.to_world({tilt.x * strength, up * strength, max(tilt.z, 0.0F)})),
        normal);
}

Vec3x8 NormalMapping8::bumped(const Vec3x8& tilted, const Texture& heights, Float8 height) const {
    const UvDerivatives steps = steps_of({surface, placement, normal}, heights.on_second_uvs);
    // Rescale, since the cross product of a small triangle's derivatives may underflow.
    const Float8 scale = 1.0F / max_of(abs_each(steps.dpdu) + abs_each(steps.dpdv));
    const Vec3x8 u = steps.dpdu * scale, v = steps.dpdv * scale;
    const Vec2<Float8> slope = reader.slope_at(heights);
    const Vec3x8 gradient = (cross(v, normal) * slope.x + cross(normal, u) * slope.y) *
                            (height * (steps.step * scale) / dot(normal, cross(u, v)));
    return finite_or(safe_normalize(mul_add(gradient, -dot(tilted, normal), tilted)), tilted);
}

}  // namespace smear
