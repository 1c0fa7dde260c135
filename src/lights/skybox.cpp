#include "lights/skybox.hpp"

#include "materials/bilinear.hpp"

namespace smear {

Texel skybox_texel(const Skybox& skybox, const Vec3d& origin, const Vec3d& direction) {
    double entry = 0, exit = infinity;
    int face = 0;
    for (int axis = 0; axis < 3; ++axis) {
        const double low = (skybox.box.low[axis] - origin[axis]) / direction[axis];
        const double high = (skybox.box.high[axis] - origin[axis]) / direction[axis];
        entry = max(entry, min(low, high));
        if (max(low, high) < exit) {
            exit = max(low, high);
            face = 2 * axis + (direction[axis] > 0 ? 0 : 1);
        }
    }
    const TextureBitmap* bitmap = skybox.faces[face].bitmap.get();
    if (!(entry <= exit && exit < infinity) || bitmap == nullptr) return {.alpha = 0};
    const Vec3d place = (mul_add(direction, exit, origin) - skybox.box.low) / skybox.box.size();
    const auto [x, y, z] = min_each(Vec3f::all(1), max_each(Vec3f{}, place.as<float>()));
    const Vec2f uv = std::array<Vec2f, 6>{{{1 - z, y}, {z, y}, {x, 1 - z}, {x, z}, {1 - x, y}, {x, y}}}[face];
    // Clamped, so that no seam shows where two faces meet.
    return {bilinear_texel(bitmap->decoded(),
                           {uv.x * static_cast<float>(bitmap->width), (1 - uv.y) * static_cast<float>(bitmap->height)},
                           {false, false})
                .color};
}

}  // namespace smear
