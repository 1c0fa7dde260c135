#pragma once

#include "geometry/mesh.hpp"
#include "materials/texture.hpp"
#include "math/wide.hpp"

namespace smear {

/// The geometry and materials of the TLAS instance with the same index.
struct alignas(64) InstanceGeometry {
    // These flags use bits that `MaterialRow` does not, and are combined with its flags.
    /// The kind of primitive. Curves and points have neither.
    static constexpr std::uint32_t has_triangles = 1U << 22, is_sphere = 1U << 23;
    static constexpr std::uint32_t has_normals = 1U << 24, has_tangents = 1U << 25, has_second_uvs = 1U << 26,
                                   deforms = 1U << 27;
    /// It was baked with a mirroring transform, which reverses its winding.
    static constexpr std::uint32_t inside_out = 1U << 28;
    /// Its mesh fills more than a few cache lines.
    static constexpr std::uint32_t is_large = 1U << 29;
    /// The same bit, where it has no triangles: it has curves or points that no ray hits from within.
    static constexpr std::uint32_t has_no_inside = is_large;

    SMEAR_INLINE static Mask8 are_curves(Uint8 flags) { return ~has_bits(flags, has_triangles | is_sphere); }

    /// Dummy data for a sphere's two primitives, so that fetching vertices needs no branch.
    static constexpr std::array<Corners, 2> no_triangles{};
    static constexpr Vec3f no_position{};

    /// Valid if `is_mesh`.
    const Mesh* mesh = nullptr;
    const Corners* triangles = no_triangles.data();
    /// In the space of the BVH that holds the triangles: object space or, if baked, world or assembly space. Baked
    /// normals are not normalised, so that they interpolate as they would in object space.
    const Vec3f* positions = &no_position;
    const Vec3f* normals = nullptr;
    /// Added to `material`, for each triangle; may be null.
    const std::uint32_t* material_slots = nullptr;
    /// The highest material slot.
    std::uint32_t last_slot = 0;
    std::uint32_t material = 0;
    std::uint32_t flags = 0;
    /// An index into `Scene::objects`.
    std::uint32_t object = no_index;
    /// The primitive index of its first triangle.
    std::uint32_t first_primitive = 0;
    /// Where its triangles start in `EmitterTable::of_triangle`, if any of them ever emits.
    std::uint32_t first_emitter = no_index;

    [[nodiscard]] bool is_mesh() const { return (flags & has_triangles) != 0; }

    [[nodiscard]] std::uint32_t material_of(std::uint32_t triangle) const {
        return material + (material_slots != nullptr ? material_slots[triangle] : 0);
    }

    /// In the space of `positions`. For deforming geometry, this is the rest pose.
    [[nodiscard]] std::array<Vec3f, 3> corners_of(std::uint32_t triangle) const {
        const Corners& corners = triangles[triangle];
        return {positions[corners[0]], positions[corners[1]], positions[corners[2]]};
    }

    /// Reads one of the mesh's UV sets. A triangle without UVs gets (0, 0), (1, 0) and (0, 1).
    [[nodiscard]] std::array<Vec2f, 3> uvs_of(std::uint32_t triangle, std::vector<Vec2f> Mesh::*list) const {
        if (!is_mesh() || mesh->uv_corners.empty() || mesh->uv_corners[triangle][0] == no_index)
            return {{{0, 0}, {1, 0}, {0, 1}}};
        const Corners& corners = mesh->uv_corners[triangle];
        return {(mesh->*list)[corners[0]], (mesh->*list)[corners[1]], (mesh->*list)[corners[2]]};
    }

    /// `weights` are the barycentric coordinates of the second and third vertices.
    [[nodiscard]] Vec2f uv_at(std::uint32_t triangle, Vec2f weights, std::vector<Vec2f> Mesh::*list) const {
        const auto [a, b, c] = uvs_of(triangle, list);
        const float rest = 1 - weights.x - weights.y;
        return {a.x * rest + b.x * weights.x + c.x * weights.y, a.y * rest + b.y * weights.x + c.y * weights.y};
    }

    /// On a triangle, x and y of `local` are the barycentric coordinates of the second and third vertices. On a sphere,
    /// `local` is the point in object space.
    [[nodiscard]] SurfaceCoordinates coordinates_at(std::uint32_t triangle, const Vec3f& local) const;
};

}  // namespace smear
