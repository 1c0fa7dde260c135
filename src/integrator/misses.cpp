#include <utility>

#include "integrator/features.hpp"
#include "integrator/path_limits.hpp"
#include "integrator/sky_graph.hpp"
#include "integrator/wavefront.hpp"

namespace smear {
namespace {

SMEAR_INLINE EnvironmentLookup find_in_dome(const Wavefront& wavefront, std::size_t first, Mask8 wanted) {
    const RayBatch& rays = wavefront.paths.rays;
    return wavefront.frame.sky().find_in_dome(rays.direction.load(first), rays.time.load(first), wanted);
}

struct SkyRadiance8 {
    Rgb8 dome;
    Rgb8 sun{};
};

/// Returns the environment's radiance, times the MIS weights of the BSDF samples that found it. `by_graph` is what its
/// graph gives, or null.
SMEAR_INLINE SkyRadiance8 sky_radiance(const Wavefront& wavefront, std::size_t first, Mask8 missed,
                                       const EnvironmentLookup& place, const Rgb8* by_graph) {
    const EnvironmentLight& sky = wavefront.frame.sky();
    const Float8 time = wavefront.paths.rays.time.load(first);
    const BsdfMisState8 share = wavefront.paths.state(first).share();
    SkyRadiance8 found{sky.dome_radiance(place, time)};
    const Lights& lights = wavefront.frame.lights();
    if ((sky.has_map() || lights.have_portals()) && wavefront.depth > 0) {
        Float8 pdf = sky.has_map() ? sky.map().pdf(place, wavefront.paths.normal.load(first), sky.turn_at(time)) : 0.0F;
        if (lights.have_portals())
            pdf = pdf + lights.portal_pdf(wavefront.last_light_context(first),
                                          wavefront.paths.rays.direction.load(first), missed & share.is_shared);
        found.dome = found.dome * wavefront.weights.of_bsdf_sample(share, pdf);
    }
    if (by_graph != nullptr) found.dome = found.dome * *by_graph;
    const Mask8 by_photons = wavefront.paths.state(first).has(PathFlags::left_to_photons);
    if (sky.has_sun_in_map() && any(by_photons))
        found.dome = select(by_photons & sky.map().is_in_sun(place), Rgb8{}, found.dome);
    if (sky.has_sky_sun() && wavefront.depth > 0) {
        const EnvironmentSample sun = sky.sky_sun_at(time).toward(wavefront.paths.rays.direction.load(first));
        found.dome += sun.radiance * select(by_photons, 0.0F, wavefront.weights.of_bsdf_sample(share, sun.pdf));
    }
    const Uint8 kind = wavefront.paths.state(first).ray_kind();
    found.dome = select(has_bits(kind, sky.dome_unseen_by()), Rgb8{}, found.dome);
    if (!sky.has_sun()) return found;
    const EnvironmentSample sun = sky.sun_at(time).toward(wavefront.paths.rays.direction.load(first));
    // Light samples of a shadowless sun ignore occlusion, which BSDF samples cannot, so they get all the MIS weight.
    found.sun = sun.radiance * wavefront.weights.of_bsdf_sample(share, sky.sun_casts_shadows() ? sun.pdf : infinity_f);
    found.sun = select(by_photons | has_bits(kind, sky.sun_unseen_by()), Rgb8{}, found.sun);
    return found;
}

/// Rays stop at a glowing veil more often than it covers them. Those that pass it weigh more, and take that much back.
float alpha_behind(const Rgb& throughput) {
    constexpr float rounding = 1e-3F;
    return mean_of(throughput) > 1 + rounding ? 1 - mean_of(throughput) : 0;
}

/// Returns what camera rays that miss show in place of the environment's radiance `sky`, and sets their alpha.
Rgb8 background(Wavefront& wavefront, std::size_t first, Mask8 missed, Rgb8 sky) {
    const PreparedScene& prepared = wavefront.frame.prepared();
    const RayBatch& rays = wavefront.paths.rays;
    const std::optional<Skybox>& skybox = prepared.scene().skybox;
    const bool transparent = wavefront.settings.transparent_background;
    if (skybox || transparent || !wavefront.first_hits.empty()) {
        for_each_lane(missed, [&](int lane) {
            const std::size_t slot = wavefront.paths.slot[first + lane];
            const Vec3d direction = rays.direction[first + lane].as<double>();
            if (!wavefront.first_hits.empty()) wavefront.first_hits[slot].position = direction;
            if (transparent) wavefront.colors[slot].alpha = alpha_behind(wavefront.paths.throughput[first + lane]);
            if (!skybox) return;
            const Texel texel =
                skybox_texel(*skybox, rays.origin[first + lane].as<double>() + prepared.origin().point, direction);
            if (texel.alpha > 0) set_lane(sky, lane, texel.color);
        });
    }
    return transparent || wavefront.settings.integrator == Integrator::normals ? Rgb8::all(0.0F) : sky;
}

/// `shown` is the background, which may have replaced the `sky`.
void note_seen_sun(const Wavefront& wavefront, std::size_t first, Mask8 missed, const SkyRadiance8& sky,
                   const Rgb8& shown) {
    for_each_lane(missed & (max_of(sky.sun) > 0.0F), [&](int lane) {
        const Rgb sun = lane_of(sky.sun, lane), whole = lane_of(sky.dome, lane) + sun;
        if (whole != lane_of(shown, lane)) return;
        wavefront.passes->give_to_sun(
            wavefront.paths.slot[first + lane],
            lane_of(wavefront.limited(broadcast(whole * wavefront.paths.throughput[first + lane]), 0, 1.0F), 0) *
                (sun / max_each(whole, Rgb::all(1e-30F))));
    });
}

/// Adds the environment's radiance to paths that missed. For camera rays the sun is tagged as environment too.
SMEAR_INLINE void add_sky(Wavefront& wavefront, std::size_t first, Mask8 missed, SkyRadiance8 sky) {
    if (wavefront.depth == 0) {
        const Rgb8 shown = background(wavefront, first, missed, sky.dome + sky.sun);
        if (wavefront.tags_light()) note_seen_sun(wavefront, first, missed, sky, shown);
        sky = {shown};
    }
    if (wavefront.records_features()) features_at_environment(wavefront, sky.dome + sky.sun, first, missed);
    const PathBatch& paths = wavefront.paths;
    const Rgb8 throughput = paths.throughput.load(first);
    if (const FastGi& fast_gi = wavefront.settings.fast_gi; fast_gi.depth > 0) [[unlikely]]
        sky.dome = sky.dome * select(is_occlusion_ray(fast_gi, paths.state(first), wavefront.depth),
                                     Float8(static_cast<float>(fast_gi.factor)), 1.0F);
    wavefront.queue_light(Packing(missed & (max_of(sky.dome) > 0.0F), wavefront.light.size), wavefront.light,
                          sky.dome * throughput, paths.slot.load(first), EmitterId::environment,
                          paths.flags.load(first), 0U);
    for_each_lane(missed & (max_of(sky.sun) > 0.0F), [&](int lane) {
        wavefront.add_found_light(first + lane, lane_of(sky.sun * throughput, lane), EmitterId::sun);
    });
}

}  // namespace

Rgb8 backdrop(Wavefront& wavefront, std::size_t first, Mask8 lanes) {
    const EnvironmentLight& sky = wavefront.frame.sky();
    const Rgb8 by_graph = sky.has_graph() ? evaluate_color(sky.graph(), sky.graph_scene(),
                                                           sky_points(wavefront.paths, first, wavefront.depth))
                                          : Rgb8::all(1.0F);
    const auto [dome, sun] = sky_radiance(wavefront, first, lanes, find_in_dome(wavefront, first, lanes), &by_graph);
    return background(wavefront, first, lanes, dome + sun);
}

void end_misses(Wavefront& wavefront, HitBatch& hits) {
    PathBatch& paths = wavefront.paths;
    const std::size_t count = std::exchange(paths.rays.size, 0);
    const auto missed_from = [&](std::size_t first) {
        return first_lanes(count - first) & equal(hits.instance.load(first), no_index);
    };
    const auto find = [&](std::size_t first) {
        const Mask8 missed = missed_from(first);
        return any(missed) ? find_in_dome(wavefront, first, missed) : EnvironmentLookup{};
    };
    const EnvironmentLight& sky = wavefront.frame.sky();
    thread_local const auto by_graph = std::make_unique<std::array<Rgb8, batch_capacity / lane_count>>();
    if (sky.has_graph()) {
        evaluate_sky_graph(
            sky, count, [&](std::size_t first) { return any(missed_from(first)); },
            [&](std::size_t first) { return sky_points(paths, first, wavefront.depth); },
            [&](std::size_t first, const Rgb8& radiance) { (*by_graph)[first / lane_count] = radiance; });
    }
    const auto end = [&](std::size_t first, const EnvironmentLookup& place) {
        const Mask8 missed = missed_from(first);
        // No compaction is needed before the first miss.
        if (paths.rays.size == first && !any(missed)) {
            paths.rays.size = min(first + lane_count, count);
            return;
        }
        if (any(missed)) {
            add_sky(wavefront, first, missed,
                    sky_radiance(wavefront, first, missed, place,
                                 sky.has_graph() ? &(*by_graph)[first / lane_count] : nullptr));
        }
        wavefront.keep_paths(hits, first, first_lanes(count - first) & ~missed);
    };
    if (sky.has_map()) return look_ahead(count, find, end);
    const EnvironmentLookup nowhere{};
    for (std::size_t first = 0; first < count; first += lane_count) end(first, nowhere);
}

}  // namespace smear
