#include <utility>

#include "integrator/guides.hpp"
#include "integrator/wave.hpp"

namespace smear {
namespace {

SMEAR_INLINE SkyPlace find_in_dome(const Wave& wave, std::size_t first, Mask8 wanted) {
    const RayBatch& rays = wave.paths.rays;
    return wave.frame.sky().find_in_dome(rays.direction.load(first), rays.time.load(first), wanted);
}

/// Weighted against the light samples that could have found it too.
SMEAR_INLINE Rgb8 sky_radiance(const Wave& wave, std::size_t first, const SkyPlace& place) {
    const Sky& sky = wave.frame.sky();
    const Float8 time = wave.paths.rays.time.load(first);
    const Vec3x8 direction = wave.paths.rays.direction.load(first);
    const auto weighted = [&](const SkyLight& light) {
        return light.radiance * wave.weights.by_chance(wave.paths.pdf.load(first), light.pdf);
    };
    // No light sample shares what the camera sees.
    const Rgb8 dome = wave.depth == 0
                          ? sky.dome_radiance(place, time)
                          : weighted(sky.dome_toward(direction, place, wave.paths.normal.load(first), time));
    if (!sky.has_sun()) return dome;
    SkyLight sun = sky.sun_at(time).toward(direction);
    // Light samples find a sun without shadows where no bounce can, and so they take all of it.
    if (!sky.sun_casts_shadows()) sun.pdf = infinity_f;
    return dome + weighted(sun);
}

/// What camera rays that miss show in place of `sky`.
Rgb8 background(Wave& wave, std::size_t first, Mask8 missed, Rgb8 sky) {
    const Stage& stage = wave.frame.stage();
    const RayBatch& rays = wave.paths.rays;
    const std::optional<Skybox>& skybox = stage.scene().skybox;
    const bool transparent = wave.settings.transparent_background;
    if (skybox || transparent || !wave.first_hits.empty()) {
        for_each_lane(missed, [&](int lane) {
            const std::size_t slot = wave.paths.slot[first + lane];
            const Vec3d direction = rays.direction[first + lane].as<double>();
            if (!wave.first_hits.empty()) wave.first_hits[slot].position = direction;
            if (transparent) wave.colors[slot].alpha = 0;
            if (!skybox) return;
            const Texel texel =
                skybox_texel(*skybox, rays.origin[first + lane].as<double>() + stage.origin().point, direction);
            if (texel.alpha > 0) set_lane(sky, lane, texel.color);
        });
    }
    return transparent || wave.settings.integrator == Integrator::normals ? Rgb8::all(0.0F) : sky;
}

}  // namespace

Rgb8 backdrop(Wave& wave, std::size_t first, Mask8 lanes) {
    return background(wave, first, lanes, sky_radiance(wave, first, find_in_dome(wave, first, lanes)));
}

void end_misses(Wave& wave, HitBatch& hits) {
    PathBatch& paths = wave.paths;
    const std::size_t count = std::exchange(paths.rays.size, 0);
    const auto missed_from = [&](std::size_t first) {
        return first_lanes(count - first) & equal(hits.instance.load(first), no_index);
    };
    const auto find = [&](std::size_t first) {
        const Mask8 missed = missed_from(first);
        return any(missed) ? find_in_dome(wave, first, missed) : SkyPlace{};
    };
    look_ahead(count, find, [&](std::size_t first, const SkyPlace& place) {
        const Mask8 missed = missed_from(first);
        // Until the first miss, paths stay where they are.
        if (paths.rays.size == first && !any(missed)) {
            paths.rays.size = min(first + lane_count, count);
            return;
        }
        if (any(missed)) {
            Rgb8 sky = sky_radiance(wave, first, place);
            if (wave.depth == 0) sky = background(wave, first, missed, sky);
            if (wave.follows_guides()) guide_at_sky(wave, sky, first, missed);
            const Packing pack(missed & (max_of(sky) > 0.0F), wave.light.size);
            pack(wave.light.color, sky * paths.throughput.load(first));
            pack(wave.light.slot, paths.slot.load(first));
        }
        wave.keep_paths(hits, first, first_lanes(count - first) & ~missed);
    });
}

}  // namespace smear
