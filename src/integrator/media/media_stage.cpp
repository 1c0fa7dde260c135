#include "integrator/media/media_stage.hpp"

#include "integrator/features.hpp"
#include "integrator/first_hits.hpp"
#include "integrator/visibility.hpp"

namespace smear {

void MediaStage::find_segments(const Wavefront& wavefront, const HitBatch& hits) {
    const PathBatch& paths = wavefront.paths;
    for (std::size_t first = 0; first < paths.rays.size; first += lane_count) {
        const Uint8 seed =
            mix_bits(mix_bits(paths.reversed_index.load(first) + static_cast<std::uint32_t>(wavefront.depth)) +
                     paths.seed.load(first));
        seeds_.store(first, seed);
        if (wavefront.frame.volumes()->any_has_graph())
            jitters_.store(first,
                           paths.sampler(first).single(dimension_index(SampleDimension::march, wavefront.depth)));
        for_each_lane(first_lanes(paths.rays.size - first),
                      [&](int lane) { streams_[paths.slot[first + lane]] = ~seed[lane]; });
    }
    on_paths_.find(*wavefront.frame.volumes(),
                   {paths.rays, hits.distance, seeds_, wavefront.depth == 0 ? RayKind::camera : RayKind::diffuse,
                    &jitters_, &hits.instance, &paths.flags});
}

void MediaStage::note_collision(Wavefront& wavefront, std::size_t ray, const FreeFlight& flight) {
    const std::uint32_t slot = wavefront.paths.slot[ray];
    Rgb albedo;
    const MediumPoint there = flight.segment->at(flight.distance);
    for (int c = 0; c < 3; ++c) albedo[c] = there.sigma_t[c] > 0 ? there.sigma_s[c] / there.sigma_t[c] : 1;
    if (wavefront.records_features()) features_in_medium(wavefront, slot, albedo);
    if (wavefront.depth > 0) return;
    FirstHit& hit = wavefront.first_hits[slot];
    hit.in_medium = true;
    hit.object = (*wavefront.frame.volumes())[flight.segment->volume].object;
    hit.depth = depth_along(wavefront, ray, flight.distance);
    hit.albedo = albedo;
}

bool MediaStage::advance_path(Wavefront& wavefront, std::size_t ray, Vec2f u) {
    PathBatch& paths = wavefront.paths;
    const ThroughputLog& log = wavefront.visibility.log();
    const FreeFlight flight = sample_free_flight(on_paths_[ray], log.throughput_at(paths, ray, 0), u);
    if (flight.segment == nullptr) {
        paths.throughput.set(ray, paths.throughput[ray] * flight.weight);
        return true;
    }
    if (!wavefront.first_hits.empty()) note_collision(wavefront, ray, flight);
    const Rgb throughput = log.throughput_at(paths, ray, flight.distance) * flight.weight;
    if (!may_scatter(wavefront, ray) || !(max_of(throughput) > 0)) return false;
    if (wavefront.frame.tracks_nested_dielectrics())
        wavefront.visibility.start_within(paths.slot[ray], log.interior_at(ray, flight.distance));
    const std::size_t i = collided_.rays.size++;
    collided_.rays.origin.set(i, mul_add(paths.rays.direction[ray], flight.distance, paths.rays.origin[ray]));
    collided_.rays.direction.set(i, paths.rays.direction[ray]);
    collided_.rays.time[i] = paths.rays.time[ray];
    collided_.throughput.set(i, throughput);
    collided_.flags[i] = paths.flags[ray];
    collided_.bounces[i] = paths.bounces[ray];
    collided_.least_pdf[i] = paths.least_pdf[ray];
    collided_.cone_width[i] = mul_add(paths.cone_spread[ray], flight.distance, paths.cone_width[ray]);
    collided_.cone_spread[i] = paths.cone_spread[ray];
    collided_.slot[i] = paths.slot[ray];
    collided_.seed[i] = paths.seed[ray];
    collided_.reversed_index[i] = paths.reversed_index[ray];
    g_[i] = flight.segment->at(flight.distance).g;
    in_grid_[i] = flight.segment->grid != nullptr ? ~0U : 0;
    return false;
}

void MediaStage::sample_free_flights(Wavefront& wavefront, HitBatch& hits) {
    collided_.rays.size = 0;
    if (on_paths_.empty()) return;
    in_scatter_.add(wavefront, on_paths_);
    const std::size_t count = std::exchange(wavefront.paths.rays.size, 0);
    for (std::size_t first = 0; first < count; first += lane_count) {
        const Point8 u = wavefront.paths.sampler(first).pair(dimension_index(SampleDimension::flight, wavefront.depth));
        Uint8 gets_through = 0U;
        for_each_lane(first_lanes(count - first), [&](int lane) {
            if (on_paths_[first + lane].empty() || advance_path(wavefront, first + lane, {u.x[lane], u.y[lane]}))
                gets_through.set(lane, ~0U);
        });
        wavefront.keep_paths(hits, first, mask_from_bits(gets_through));
    }
}

void MediaStage::scatter_collided(Wavefront& wavefront) {
    PathBatch& paths = wavefront.paths;
    const Lights& lights = wavefront.frame.lights();
    for (std::size_t first = 0; first < collided_.rays.size; first += lane_count) {
        const Mask8 active = first_lanes(collided_.rays.size - first);
        const auto random = [&, sampler = collided_.sampler(first)](SampleDimension decision) {
            return sampler.pair(dimension_index(decision, wavefront.depth));
        };
        const auto [light_choice, survival] = random(SampleDimension::light_and_roulette);
        const LightSampleContext8 at{collided_.rays.origin.load(first), Vec3x8::all(0.0F),
                                     collided_.rays.time.load(first)};
        const HenyeyGreenstein8 phase{collided_.rays.direction.load(first), g_.load(first)};
        const Rgb8 throughput = collided_.throughput.load(first);

        const Mask8 lit = active & mask_from_bits(in_grid_.load(first));
        for (std::size_t i = 0; wavefront.weights.samples_lights() && any(lit) && i < wavefront.shadows.size(); ++i) {
            const LightSample light =
                lights.sample(lights.sources()[i], at, light_choice, random(SampleDimension::light_point), lit);
            queue_from_medium(wavefront, wavefront.shadows[i],
                              {at, phase, throughput, collided_.slot.load(first), collided_.flags.load(first)}, light,
                              lit);
        }

        const Float8 chance = roulette_survival(max_of(throughput) * (1 / roulette_threshold), wavefront.depth);
        const Vec3x8 direction = phase.sample(random(SampleDimension::direction));
        const Packing pack(active & (survival < chance), paths.rays.size);
        leave_medium(pack, at, direction, paths.rays);
        pack(paths.throughput, throughput * (1.0F / chance));
        const Float8 pdf = phase.toward(direction);
        paths.put_state(pack, collided_.state(first).scattered(wavefront.depth, LobeKind::volume, pdf));
        paths.put_cone(pack, collided_.cone(first).scattered(pdf));
        pack(paths.normal, at.normal);
        pack(paths.lit_point, at.point);
        paths.pack_identity(pack, collided_, first);
    }
}

void MediaStage::apply_transmittance(const Wavefront& wavefront, ShadowBatch& shadows) {
    RayBatch& rays = shadows.rays;
    LightBatch& light = shadows.light;
    rays.size = light.size;
    for (std::size_t first = 0; first < rays.size; first += lane_count) {
        const Vec3x8 way = rays.direction.load(first);
        lengths_.store(first, length(way));
        rays.direction.store(first, safe_normalize(way));
    }
    for (std::size_t i = 0; i < rays.size; ++i) seeds_[i] = mix_bits(++streams_[light.slot[i]]);
    on_shadows_.find(*wavefront.frame.volumes(), {rays, lengths_, seeds_, RayKind::shadow});
    for (std::size_t i = 0; !on_shadows_.empty() && i < rays.size; ++i) {
        if (!on_shadows_[i].empty()) light.color.set(i, light.color[i] * on_shadows_.through(i, infinity_f).value());
    }
}

}  // namespace smear
