#include "materials/body.hpp"

#include <algorithm>
#include <cmath>

namespace smear {

SurfaceCoordinates Body::coordinates_at(std::uint32_t triangle, const Vec3f& local) const {
    if (mesh == nullptr) {
        return Vec2f{(std::atan2(-local.z, local.x) + pi_f) / (2 * pi_f),
                     std::acos(std::clamp(-local.y, -1.0F, 1.0F)) / pi_f};
    }
    const float rest = 1 - local.x - local.y;
    SurfaceCoordinates at = Vec2f{local.x, local.y};
    if (!mesh->uv_corners.empty() && mesh->uv_corners[triangle][0] != no_index) {
        const Corners& corners = mesh->uv_corners[triangle];
        const auto mixed = [&](const std::vector<Vec2f>& uvs) {
            const Vec2f &a = uvs[corners[0]], &b = uvs[corners[1]], &c = uvs[corners[2]];
            return Vec2f{a.x * rest + b.x * local.x + c.x * local.y, a.y * rest + b.y * local.x + c.y * local.y};
        };
        at = mixed(mesh->uvs);
        if (!mesh->second_uvs.empty()) at.second_uv = mixed(mesh->second_uvs);
    }
    if (!mesh->alphas.empty()) {
        const auto [a, b, c] = mesh->triangles[triangle];
        const float first = mesh->alphas[a];
        at.alpha =
            std::clamp(first + (mesh->alphas[b] - first) * local.x + (mesh->alphas[c] - first) * local.y, 0.0F, 1.0F);
    }
    return at;
}

}  // namespace smear
