#include "integrator/curvature.hpp"

namespace smear {
namespace {

/// Eight triangles in their meshes' own space, which is the world for one that deforms. A lane with no normals has
/// zeros.
struct Patch8 {
    std::array<Vec3x8, 3> corners;
    std::array<Vec3x8, 3> normals;
};

SMEAR_INLINE Patch8 gather_patches(const Frame& frame, Mask8 smooth, const Surface8& surface) {
    using Columns = std::array<std::array<float, lane_count>, 3>;
    std::array<Columns, 6> values{};
    static_assert(sizeof(values) == sizeof(Patch8));
    for_each_lane(
        smooth, [&](int lane) __attribute__((always_inline)) {
            const Mesh& mesh = *frame.stage().bodies()[surface.body[lane]].mesh;
            const std::uint32_t triangle = surface.triangle[lane];
            const Corners &corners = mesh.triangles[triangle], &normals = mesh.normal_corners[triangle];
            if (normals[0] == no_index) return;
            const auto put = [lane](Columns& columns, const Vec3f& value) {
                columns[0][lane] = value.x;
                columns[1][lane] = value.y;
                columns[2][lane] = value.z;
            };
            const bool deforms = (surface.flags[lane] & Body::deforms) != 0;
#pragma GCC unroll 3
            for (std::size_t k = 0; k < corners.size(); ++k) {
                put(values[k], deforms ? surface.deformed[lane].corners[k] : mesh.positions[corners[k]]);
                put(values[3 + k], deforms ? surface.deformed[lane].normals[k] : mesh.normals[normals[k]]);
            }
        });
    return std::bit_cast<Patch8>(values);
}

}  // namespace

Vec3x8 follow_vertex_normals(const Frame& frame, Float8 time, Mask8 smooth, Surface8& surface) {
    const auto [corners, normals] = gather_patches(frame, smooth, surface);
    const Float8 second = surface.local.x, third = surface.local.y, first = 1.0F - second - third;
    const Vec3x8 own = mul_add(normals[0], first, mul_add(normals[1], second, normals[2] * third));
    const Transform8 placement =
        frame.world().transforms([&](int i) { return surface.body[i]; }, [&](int i) { return time[i]; });
    const Vec3x8 stretched = placement.inverse().world_normal(own), unit = safe_normalize(stretched);

    Facing8& facing = surface.facing;
    const Float8 side = dot(unit, facing.geometric_normal), cosine = abs(side);
    const Vec3x8 normal = unit * flip_sign(1.0F, side);
    const Mask8 found = is_finite(side);
    facing.shading_normal = select(found, normal, facing.geometric_normal);

    // Products of an edge and a normal are the same in any space, so both heights are found in the mesh's.
    const Vec3x8 to_second = corners[1] - corners[0], to_third = corners[2] - corners[0];
    // The height of the curved surface, after Hanika (Ray Tracing Gems II, chapter 4). Only an edge that bulges toward
    // the viewer counts, so two triangles agree along the edge that they share.
    const auto bulge = [&](const Vec3x8& edge, const Vec3x8& turn) {
        return max(flip_sign(dot(edge, turn), side), 0.0F);
    };
    const Float8 height = first * second * bulge(to_second, normals[1] - normals[0]) +
                          first * third * bulge(to_third, normals[2] - normals[0]) +
                          second * third * bulge(to_third - to_second, normals[2] - normals[1]);
    // How far the highest corner stands above the plane through the hit that the normal gives.
    const Float8 rise_second = flip_sign(dot(to_second, own), side), rise_third = flip_sign(dot(to_third, own), side);
    const Float8 overhang = max(max(rise_second, rise_third), 0.0F) - second * rise_second - third * rise_third;

    // The horizon turns from the triangle's toward the normal's as far as it can with the triangle all below it.
    const Float8 share = select(overhang > height, height * cosine / (overhang - height * (1.0F - cosine)), 1.0F);
    surface.lifted = found & (height > 0.0F);
    surface.lift = select(surface.lifted, normal * (height / dot(stretched, unit)), Vec3x8::all(0.0F));
    facing.horizon =
        select(surface.lifted, normalize(lerp(facing.geometric_normal, normal, share)), facing.geometric_normal);
    facing.bent = found & ~(surface.lifted & (share >= 1.0F));
    return unit;
}

}  // namespace smear
