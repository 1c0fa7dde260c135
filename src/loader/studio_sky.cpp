#include "loader/studio_sky.hpp"

#include "math/pose.hpp"

namespace smear {
namespace {

struct Softbox {
    /// In degrees: round from the camera toward its right, and up.
    double heading;
    double height;
    /// Half its sides, at a distance of 1.
    Vec2<double> half_size;
    Vec3d radiance;
};

/// The key light, the fill, and a rim from behind. The last two are for reflections, and hardly cast a shadow.
constexpr std::array<Softbox, 3> softboxes{{
    {-42, 46, {0.3, 0.3}, {9.2, 8.9, 8.4}},
    {80, 16, {0.3, 0.45}, {0.55, 0.6, 0.68}},
    {150, 24, {0.12, 0.4}, {2.3, 2.4, 2.6}},
}};

double smooth_rise(double u) {
    u = std::clamp(u, 0.0, 1.0);
    return u * u * (3 - 2 * u);
}

Vec3d studio_radiance(const Vec3d& direction) {
    // The walls are darkest at the horizon, which gives a polished surface a line to reflect.
    constexpr double floor = 0.3, horizon = 0.1, ceiling = 0.32, soft_edge = 0.25;
    Vec3d radiance = Vec3d::all(direction.y > 0 ? std::lerp(horizon, ceiling, smooth_rise(direction.y * 1.3))
                                                : std::lerp(horizon, floor, smooth_rise(direction.y * -8)));
    for (const Softbox& box : softboxes) {
        const Vec3d own = Quat::from_euler({-box.height, box.heading, 0}).inverse().rotate(direction);
        if (own.z <= 0) continue;
        const auto within = [&](double along, double half) {
            return smooth_rise((1 - abs(along) / own.z / half) / soft_edge + 0.5);
        };
        radiance += box.radiance * (within(own.x, box.half_size.x) * within(own.y, box.half_size.y));
    }
    return radiance;
}

Bitmap draw_studio() {
    constexpr int width = 256, height = 128;
    std::vector<float> texels;
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const double down = pi * (y + 0.5) / height, round = 2 * pi * ((x + 0.5) / width - 0.5);
            const Rgb color =
                studio_radiance({std::sin(round) * std::sin(down), std::cos(down), -std::cos(round) * std::sin(down)})
                    .as<float>();
            texels.insert(texels.end(), {color.x, color.y, color.z});
        }
    }
    return {width, height, 3, std::move(texels)};
}

}  // namespace

std::shared_ptr<const Bitmap> studio_sky() {
    static const auto map = std::make_shared<const Bitmap>(draw_studio());
    return map;
}

}  // namespace smear
