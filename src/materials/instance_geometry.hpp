#pragma once

#include "geometry/mesh.hpp"
#include "materials/texture.hpp"

namespace smear {

/// What the instance of the same number is made of.
struct alignas(64) InstanceGeometry {
    // These lie above the flags of `MaterialRow`, and add to them.
    /// Its kind of primitive.
    static constexpr std::uint32_t has_triangles = 1U << 22, is_sphere = 1U << 23;
    static constexpr std::uint32_t has_normals = 1U << 24, has_tangents = 1U << 25, has_second_uvs = 1U << 26,
                                   deforms = 1U << 27;
    /// It is baked under a mirror, which reverses its winding.
    static constexpr std::uint32_t inside_out = 1U << 28;
    /// Its mesh fills more than a few cache lines.
    static constexpr std::uint32_t is_large = 1U << 29;

    /// A sphere's two primitives have these, so that fetching corners takes no branch.
    static constexpr std::array<Corners, 2> no_triangles{};
    static constexpr Vec3f no_position{};

    /// If it `is_mesh`.
    const Mesh* mesh = nullptr;
    const Corners* triangles = no_triangles.data();
    /// In the space that rays meet them in: the mesh's own, or that of the world or the assembly that it is baked into.
    /// Baked normals are not of unit length, so that they mix as they did before.
    const Vec3f* positions = &no_position;
    const Vec3f* normals = nullptr;
    /// Added to `material`, for each triangle; may be null.
    const std::uint32_t* material_slots = nullptr;
    /// The highest of those.
    std::uint32_t last_slot = 0;
    std::uint32_t material = 0;
    std::uint32_t flags = 0;
    /// An index into `Scene::objects`.
    std::uint32_t object = no_index;
    /// The primitive of its first triangle.
    std::uint32_t first_primitive = 0;
    /// Where its triangles start in `EmitterTable::of_triangle`, if any of them ever emits.
    std::uint32_t first_lamp = no_index;

    [[nodiscard]] bool is_mesh() const { return (flags & has_triangles) != 0; }

    [[nodiscard]] std::uint32_t material_of(std::uint32_t triangle) const {
        return material + (material_slots != nullptr ? material_slots[triangle] : 0);
    }

    /// In the space of `positions`. For a body that deforms, this is only its shape at rest.
    [[nodiscard]] std::array<Vec3f, 3> corners_of(std::uint32_t triangle) const {
        const Corners& corners = triangles[triangle];
        return {positions[corners[0]], positions[corners[1]], positions[corners[2]]};
    }

    /// From one of the mesh's lists. A triangle that has none spans half of the unit square.
    [[nodiscard]] std::array<Vec2f, 3> uvs_of(std::uint32_t triangle, std::vector<Vec2f> Mesh::*list) const {
        if (!is_mesh() || mesh->uv_corners.empty() || mesh->uv_corners[triangle][0] == no_index)
            return {{{0, 0}, {1, 0}, {0, 1}}};
        const Corners& corners = mesh->uv_corners[triangle];
        return {(mesh->*list)[corners[0]], (mesh->*list)[corners[1]], (mesh->*list)[corners[2]]};
    }

    /// `weights` are those of the second and third corners.
    [[nodiscard]] Vec2f uv_at(std::uint32_t triangle, Vec2f weights, std::vector<Vec2f> Mesh::*list) const {
        const auto [a, b, c] = uvs_of(triangle, list);
        const float rest = 1 - weights.x - weights.y;
        return {a.x * rest + b.x * weights.x + c.x * weights.y, a.y * rest + b.y * weights.x + c.y * weights.y};
    }

    /// On a triangle, x and y of `local` are the weights of its second and third corners. On a sphere, `local` is the
    /// point in its own space.
    [[nodiscard]] SurfaceCoordinates coordinates_at(std::uint32_t triangle, const Vec3f& local) const;
};

}  // namespace smear
