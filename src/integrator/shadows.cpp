#include "integrator/catcher.hpp"
#include "integrator/media_stage.hpp"
#include "integrator/visibility.hpp"

namespace smear {

void deliver_unshadowed(Wave& wave, ShadowBatch& shadows, std::span<const Interior> starts) {
    LightBatch& light = shadows.light;
    if (light.size == 0) return;
    shadows.rays.side_by_side = wave.paths.rays.side_by_side;
    wave.counts.shadow += shadows.rays.size = light.size;
    const bool catches = wave.depth == 0 && wave.catches_shadows();
    if (catches) count_open_light(wave, light);
    const HitBatch& blockers = wave.visibility.cast_shadows(wave.frame, wave.settings, shadows, starts);
    if (catches) discount_catchers_shadows(wave, light, blockers);

    const std::size_t count = std::exchange(light.size, 0);
    for (std::size_t first = 0; first < count; first += lane_count) {
        const Packing pack(first_lanes(count - first) & equal(blockers.instance.load(first), no_index), light.size);
        pack(light.color, light.color.load(first));
        pack(light.slot, light.slot.load(first));
        if (wave.media != nullptr) pack_rays(pack, shadows.rays, first, shadows.rays);
    }
    if (wave.media != nullptr) wave.media->dim_shadows(wave, shadows);
    wave.deliver_light(light, wave.depth + 1);
}

}  // namespace smear
