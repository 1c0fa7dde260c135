#include "integrator/curvature.hpp"

namespace smear {

Vec3x8 interpolate_vertex_normals(const Transform8* placement, Mask8 smooth, SurfaceInteraction8& surface) {
    const Triangle8 triangles = surface.corners->triangles(surface.first);
    const auto normal_at = [&](int k) __attribute__((always_inline)) {
        return select(smooth, surface.corners->normals[k].load(surface.first), Vec3x8::all(0.0F));
    };
    const std::array normals{normal_at(0), normal_at(1), normal_at(2)};
    const Float8 second = surface.local.x, third = surface.local.y, first = 1.0F - second - third;
    const Vec3x8 own = mul_add(normals[0], first, mul_add(normals[1], second, normals[2] * third));
    const Vec3x8 stretched = placement != nullptr ? placement->inverse().world_normal(own) : own,
                 unit = safe_normalize(stretched);

    ShadingFrame8& facing = surface.facing;
    const Float8 side = dot(unit, facing.geometric_normal), cosine = abs(side);
    const Vec3x8 normal = unit * flip_sign(1.0F, side);
    const Mask8 found = is_finite(side);
    facing.shading_normal = select(found, normal, facing.geometric_normal);

    // The dot product of an edge and a normal is invariant under transforms, so both heights use object space.
    const Vec3x8 to_second = triangles.b - triangles.a, to_third = triangles.c - triangles.a;
    // The height of the curved surface, after Hanika (Ray Tracing Gems II, chapter 4). Only an edge that bulges toward
    // the viewer counts, so two triangles agree along the edge that they share.
    const auto bulge = [&](const Vec3x8& edge, const Vec3x8& turn) {
        return max(flip_sign(dot(edge, turn), side), 0.0F);
    };
    const Float8 height = first * second * bulge(to_second, normals[1] - normals[0]) +
                          first * third * bulge(to_third, normals[2] - normals[0]) +
                          second * third * bulge(to_third - to_second, normals[2] - normals[1]);
    // The height of the highest vertex above the shading normal's tangent plane at the hit.
    const Float8 rise_second = flip_sign(dot(to_second, own), side), rise_third = flip_sign(dot(to_third, own), side);
    const Float8 overhang = max(max(rise_second, rise_third), 0.0F) - second * rise_second - third * rise_third;

    // Tilt the horizon from the geometric toward the shading normal, as far as leaves the whole triangle below it.
    const Float8 share = select(overhang > height, height * cosine / (overhang - height * (1.0F - cosine)), 1.0F);
    surface.lifted = found & (height > 0.0F);
    surface.lift = select(surface.lifted, normal * (height / dot(stretched, unit)), Vec3x8::all(0.0F));
    facing.horizon =
        select(surface.lifted, normalize(lerp(facing.geometric_normal, normal, share)), facing.geometric_normal);
    facing.bent = found & ~(surface.lifted & (share >= 1.0F));
    return unit;
}

}  // namespace smear
