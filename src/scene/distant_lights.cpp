#include "scene/distant_lights.hpp"

#include "animation/cubic.hpp"
#include "animation/product.hpp"
#include "scene/extent.hpp"

namespace smear {
namespace {

/// The light's distance, as a multiple of the distance from its parent to the farthest object. The relative error of
/// its irradiance is 2 divided by this.
constexpr double wanted_reaches = 1e5;
constexpr double allowed_light_error = 0.01;

}  // namespace

bool move_lights_far_away(std::span<const std::size_t> lights, Scene& scene, Rig& rig) {
    if (lights.empty()) return true;
    const std::vector<double> times = times_over_shot(scene);
    // A rough size will do, with so wide a margin.
    const Box3d box = bounds_at(scene, std::array{times.front(), times[times.size() / 2], times.back()});
    bool accurate = true;
    for (const std::size_t index : lights) {
        Light& light = scene.lights[index];
        Interval stretch{infinity, 0};
        double reach = 0;
        for (const double time : times) {
            const Affine matrix = rig.world_matrix(light.node, time);
            // At a scale of 0 a light is dark.
            if (length(matrix.columns[2]) > 0) stretch.grow(length(matrix.columns[2]));
            if (!box.empty()) reach = max(reach, length(box.center() - matrix.translation) + length(box.size()) / 2);
        }
        if (stretch.high == 0) continue;
        // Its intensity has to stay within the limit on colours.
        const double brightest = max_of(light.color.range(all_time).high);
        const double distance =
            min(wanted_reaches * (reach > 0 ? reach : 1), sqrt(max_magnitude / max(brightest, 1e-9)) / 2);
        accurate &= 2 * (reach / distance + stretch.high / stretch.low - 1) <= allowed_light_error;
        // The tolerance of its motion's fit is relative to its scale, so the scale must be comparable to its distance.
        const double own = distance / stretch.high;
        rig.place_leaf(light.node, {0, 0, light.kind == LightKind::sun ? -own : own}, Vec3d::all(own));
        light.is_distant = true;
        light.color = product(light.color, square(distance));
    }
    return accurate;
}

}  // namespace smear
