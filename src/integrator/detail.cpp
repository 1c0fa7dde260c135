#include "integrator/detail.hpp"

#include "integrator/curvature.hpp"
#include "integrator/relief.hpp"

namespace smear {
namespace {

/// A shading normal is leant toward the viewer until it faces them by this cosine, and so toward the horizon's.
constexpr float least_facing = 0.01F;

Rgb vertex_color(const Mesh& mesh, std::uint32_t triangle, const Vec3f& local) {
    const auto [a, b, c] = mesh.triangles[triangle];
    // A hit may lie a rounding error outside its triangle.
    return max_each(mesh.colors[a] * (1 - local.x - local.y) + mesh.colors[b] * local.x + mesh.colors[c] * local.y, {});
}

SMEAR_INLINE Vec3x8 leant_toward(const Vec3x8& direction, const Vec3x8& normal) {
    return normalize(mul_add(direction, max(least_facing - dot(normal, direction), 0.0F), normal));
}

/// `outward` is the normal that maps start from.
void apply_maps(const Frame& frame, Float8 time, Mask8 textured, const Vec3x8& outward, Surface8& surface) {
    Vec3x8 normals = outward, coat_normals{};
    Uint8 mapped_lanes = 0U;
    for_each_lane(textured, [&](int lane) {
        const Body& body = frame.stage().bodies()[surface.body[lane]];
        const Material& material = frame.materials()[surface.material[lane]];
        const std::uint32_t triangle = surface.triangle[lane];
        const Vec3f local = lane_of(surface.local, lane);
        const SurfaceCoordinates at = body.coordinates_at(triangle, local);
        apply_textures(material, at, lane, surface.finish);
        if (material.vertex_colors && body.mesh != nullptr && !body.mesh->colors.empty()) {
            set_lane(surface.finish.albedo, lane,
                     lane_of(surface.finish.albedo, lane) * vertex_color(*body.mesh, triangle, local));
        }
        if (!material.normal_texture && !material.bump_texture && !material.clearcoat_normal_texture) return;

        Vec3f normal = lane_of(outward, lane);
        const Relief relief{body,
                            triangle,
                            local,
                            at,
                            transform_of(frame.world().placement(surface.body[lane], time[lane])),
                            (body.flags & Body::deforms) != 0 ? &surface.deformed[lane] : nullptr,
                            normal};
        if ((surface.flags[lane] & MaterialRow::layered) != 0) {
            const Texture& coat_map = material.clearcoat_normal_texture;
            set_lane(coat_normals, lane,
                     coat_map ? relief.mapped(coat_map, material.clearcoat_normal_strength) : normal);
        }
        if (material.normal_texture) normal = relief.mapped(material.normal_texture, material.normal_strength);
        if (material.bump_texture) {
            const float height = frame.materials().at(surface.material[lane], time[lane]).bump_height;
            normal = relief.bumped(normal, material.bump_texture, height);
        }
        set_lane(normals, lane, normal);
        mapped_lanes.set(lane, ~0U);
    });

    const Mask8 mapped = mask_from_bits(mapped_lanes);
    if (!any(mapped)) return;
    Facing8& facing = surface.facing;
    const Float8 side = flip_sign(1.0F, dot(outward, facing.geometric_normal));
    facing.shading_normal = select(mapped, leant_toward(facing.horizon, normals * side), facing.shading_normal);
    if (const Mask8 coated = mapped & has_bits(surface.flags, MaterialRow::layered); any(coated)) {
        facing.coat_normal = select(
            coated, leant_toward(facing.view, leant_toward(facing.horizon, coat_normals * side)), facing.coat_normal);
    }
    facing.bent = facing.bent | mapped;
}

}  // namespace

void add_detail(const Frame& frame, Float8 time, Mask8 active, Surface8& surface) {
    if (!any(active & has_bits(surface.flags, MaterialRow::textured | Body::has_normals))) return;
    Facing8& facing = surface.facing;
    Vec3x8 outward = select(facing.outside, facing.geometric_normal, -facing.geometric_normal);
    if (const Mask8 smooth = active & has_bits(surface.flags, Body::has_normals); any(smooth)) {
        const Vec3x8 normal = follow_vertex_normals(frame, time, smooth, surface);
        outward = select(is_finite(normal.x + normal.y + normal.z), normal, outward);
    }
    if (const Mask8 textured = active & has_bits(surface.flags, MaterialRow::textured); any(textured))
        apply_maps(frame, time, textured, outward, surface);

    const Mask8 averted = (facing.bent | surface.lifted) & (dot(facing.shading_normal, facing.view) < least_facing);
    if (any(averted)) {
        facing.shading_normal =
            select(averted, leant_toward(facing.view, facing.shading_normal), facing.shading_normal);
        facing.bent = facing.bent | averted;
    }
}

}  // namespace smear
