#include "materials/body.hpp"

#include <algorithm>

namespace smear {

Vec2f Body::uv_at(std::uint32_t triangle, const Vec3f& local) const {
    if (mesh == nullptr) {
        return {(std::atan2(-local.z, local.x) + pi_f) / (2 * pi_f),
                std::acos(std::clamp(-local.y, -1.0F, 1.0F)) / pi_f};
    }
    if (mesh->uv_corners.empty() || mesh->uv_corners[triangle][0] == no_index) return {local.x, local.y};
    const Corners& corners = mesh->uv_corners[triangle];
    const Vec2f &a = mesh->uvs[corners[0]], &b = mesh->uvs[corners[1]], &c = mesh->uvs[corners[2]];
    const float rest = 1 - local.x - local.y;
    return {a.x * rest + b.x * local.x + c.x * local.y, a.y * rest + b.y * local.x + c.y * local.y};
}

}  // namespace smear
