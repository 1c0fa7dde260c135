#include "materials/instance_geometry.hpp"

#include <algorithm>
#include <cmath>

namespace smear {

SurfaceCoordinates InstanceGeometry::coordinates_at(std::uint32_t triangle, const Vec3f& local) const {
    if ((flags & is_sphere) != 0) {
        return Vec2f{(std::atan2(-local.z, local.x) + pi_f) / (2 * pi_f),
                     std::acos(std::clamp(-local.y, -1.0F, 1.0F)) / pi_f};
    }
    SurfaceCoordinates at = uv_at(triangle, {local.x, local.y}, &Mesh::uvs);
    if (!mesh->second_uvs.empty()) at.second_uv = uv_at(triangle, {local.x, local.y}, &Mesh::second_uvs);
    if (!mesh->alphas.empty()) {
        const auto [a, b, c] = mesh->triangles[triangle];
        const float first = mesh->alphas[a];
        at.alpha =
            std::clamp(first + (mesh->alphas[b] - first) * local.x + (mesh->alphas[c] - first) * local.y, 0.0F, 1.0F);
    }
    return at;
}

}  // namespace smear
