#include "integrator/media/in_scatter.hpp"

#include "integrator/first_hits.hpp"
#include "integrator/visibility.hpp"
#include "media/distances.hpp"

namespace smear {
namespace {

/// The layers of `SampleDimension::in_scatter`. Each light source has two of its own after these.
constexpr std::uint32_t segment_layer = 0, glow_layer = 1, depth_layer = 2, first_source_layer = 8;

Point8 in_scatter_numbers(const Wavefront& wavefront, const Sampler& sampler, std::uint32_t layer) {
    return sampler.pair(dimension_index(SampleDimension::in_scatter, wavefront.depth, layer));
}

/// Distances along eight rays. `weight` is 1 / pdf, or 0 if there is no sample.
struct DistanceSample {
    Float8 distance;
    Float8 weight;
};

DistanceSample sample_by_transmittance(const Interval8& along, Float8 sigma, Float8 u) {
    const ExponentialDistances fading(along, sigma);
    const Float8 distance = fading.sample(u);
    return {distance, 1.0F / fading.pdf(distance)};
}

DistanceSample sample_equiangular_mis(Interval8 along, Float8 sigma, const Vec3x8& origin, const Vec3x8& direction,
                                      const EmitterOutline& lamp, Float8 u) {
    if (any(lamp.has_cone)) {
        const Interval8 lit = within_cone(along, origin - lamp.apex, direction, lamp.axis, lamp.tangent);
        along = {select(lamp.has_cone, lit.start, along.start), select(lamp.has_cone, lit.end, along.end)};
    }
    const Vec3x8 gap = lamp.center - origin;
    const ExponentialDistances fading(along, sigma);
    const EquiangularDistances angular(along, direction, gap, lamp.radius);
    // One-sample MIS of equiangular (Kulla and Fajardo 2012) and transmittance sampling. The greater the optical depth
    // to the emitter, the less often equiangular sampling is chosen.
    const Float8 share = mul_add(decay(0.3F * sigma * length(mul_add(direction, -along.start, gap))), 0.8F, 0.1F);
    const Float8 distance = select(u < share, angular.sample(min(u / share, 1.0F)),
                                   fading.sample(min(max(u - share, 0.0F) / (1.0F - share), below_one)));
    const Float8 pdf = share * angular.pdf(distance) + (1.0F - share) * fading.pdf(distance);
    const Mask8 found = (along.start < along.end) & (pdf > 0.0F);
    return {select(found, distance, along.start), select(found, 1.0F / pdf, 0.0F)};
}

/// The light that a segment's slabs send back along a ray, and the distance of one of them.
std::pair<Rgb, float> glow_of_slabs(const Wavefront& wavefront, std::size_t ray, std::span<const MediumSegment> all,
                                    const MediumSegment& own, float u) {
    const Rgb total = own.slabs.total(&SlabGroup::emission);
    if (!(max_of(total) > 0)) return {};
    const auto [offset, part, probability] = own.slabs.choose(&SlabGroup::emission, total, u);
    const float distance = own.start + offset + own.slabs.thickness / 2;
    const ThroughputLog& log = wavefront.visibility.log();
    const Rgb throughput = log.throughput_at(wavefront.paths, ray, distance);
    if (all.size() == 1 && log.has_none(ray)) return {total * throughput, distance};
    // What else dims the ray is taken at the chosen slab.
    Transmittance others;
    for (const MediumSegment& other : all) {
        if (&other != &own) apply_transmittance(other, distance, others);
    }
    return {probability > 0 ? part * throughput * others.value() / probability : Rgb{}, distance};
}

}  // namespace

void InScatterEstimator::Pick::choose_slab(float u) {
    // The whole is sampled by its mean extinction and by the light's nearness, which outweighs this much unevenness.
    constexpr float most_unevenness = 3;
    const MediumSlabs& slabs = segment->slabs;
    Float8 most = 0.0F, least = infinity_f;
    for (const SlabGroup& group : slabs.groups) {
        most = max(most, max_of(group.sigma_t));
        least = min(least, max_of(group.sigma_t));
    }
    const float mean = max_of(segment->sigma_t);
    if (!any(most > mean * most_unevenness) && (mean * (end - start) < 1 || !any(least * most_unevenness < mean)))
        return;
    const Rgb total = slabs.total(&SlabGroup::sigma_s);
    const MediumSlabs::Choice choice = slabs.choose(&SlabGroup::sigma_s, total, u);
    weight = choice.probability > 0 ? weight / choice.probability : 0;
    start += choice.offset;
    end = start + slabs.thickness;
    sigma = min_of(slabs.at(choice.offset + slabs.thickness / 2).sigma_t);
}

void InScatterEstimator::note_gains(Wavefront& wavefront, std::uint32_t round) {
    const PathBatch& paths = wavefront.paths;
    for (std::size_t first = 0; wavefront.depth == 0 && !wavefront.first_hits.empty() && first < paths.rays.size;
         first += lane_count) {
        const Float8 u = in_scatter_numbers(wavefront, paths.sampler(first), depth_layer + round).x;
        for_each_lane(first_lanes(paths.rays.size - first), [&](int lane) {
            const std::size_t ray = first + lane;
            FirstHit::InScatter& in_scatter = wavefront.first_hits[paths.slot[ray]].in_scatter;
            const Rgb all = wavefront.colors[paths.slot[ray]].color;
            // The AOV has one depth, so reservoir sampling picks that of one contribution, in proportion to its size.
            if (u[lane] * mean_of(all) < mean_of(all - in_scatter.color))
                in_scatter.depth = depth_along(wavefront, ray, distances_[ray]);
            in_scatter.color = all;
        });
    }
}

void InScatterEstimator::add_medium_emission(Wavefront& wavefront, const MediumSegments& segments) {
    const PathBatch& paths = wavefront.paths;
    for (std::size_t first = 0; first < paths.rays.size; first += lane_count) {
        const Float8 u = in_scatter_numbers(wavefront, paths.sampler(first), glow_layer).x;
        for_each_lane(first_lanes(paths.rays.size - first), [&](int lane) {
            const std::size_t ray = first + lane;
            float brightest = 0;
            const auto add = [&](const MediumSegment& segment, const Rgb& light, float distance) {
                wavefront.add_found_light(ray, light, EmitterId::medium,
                                          (*wavefront.frame.volumes())[segment.volume].object);
                if (max_of(light) > brightest) distances_[ray] = distance;
                brightest = max(brightest, max_of(light));
            };
            for (const MediumSegment& segment : segments[ray]) {
                if (!segment.slabs.empty()) {
                    if (const auto [light, distance] = glow_of_slabs(wavefront, ray, segments[ray], segment, u[lane]);
                        max_of(light) > 0)
                        add(segment, light, distance);
                }
                if (!(max_of(segment.emission) > 0)) continue;
                // Sample by the least extinction, since that channel's emission comes from deepest in the medium.
                const DistanceSample sample = sample_by_transmittance(
                    {segment.start, segment.end}, segment.grid != nullptr ? 0 : min_of(segment.sigma_t), u[lane]);
                const float distance = sample.distance[0], length = sample.weight[0] * segment.density_at(distance);
                if (!(length > 0)) continue;
                const Rgb light = wavefront.visibility.log().throughput_at(paths, ray, distance) *
                                  segments.through(ray, distance).value() * segment.emission * length;
                add(segment, light, distance);
            }
        });
    }
}

void InScatterEstimator::pick_segments(const Wavefront& wavefront, const MediumSegments& segments) {
    const PathBatch& paths = wavefront.paths;
    picks_.clear();
    for (std::uint32_t first = 0; first < paths.rays.size; first += lane_count) {
        const Point8 u = in_scatter_numbers(wavefront, paths.sampler(first), segment_layer);
        for_each_lane(first_lanes(paths.rays.size - first), [&](int lane) {
            const std::uint32_t ray = first + lane;
            if (segments[ray].empty() || !may_scatter(wavefront, ray)) return;
            // A rough estimate of the fraction of the ray's throughput that scatters in a segment.
            const auto worth_of = [&](const MediumSegment& segment) {
                if (segment.grid != nullptr) return 0.0F;
                float before = 0;
                for (const MediumSegment& other : segments[ray]) {
                    if (other.grid == nullptr)
                        before += min_of(other.sigma_t) * max(min(other.end, segment.start) - other.start, 0.0F);
                }
                if (!segment.slabs.empty())
                    return max_of(segment.slabs.total(&SlabGroup::sigma_s)) / square(1 + before);
                const float length = segment.end - segment.start;
                return max_of(segment.sigma_s) * length / (1 + min_of(segment.sigma_t) * length) / square(1 + before);
            };
            float total = 0, worth = 0, rest = u.x[lane];
            const MediumSegment* picked = nullptr;
            for (const MediumSegment& segment : segments[ray]) {
                const float own = worth_of(segment);
                if (!(own > 0)) continue;
                const float share = own / (total += own);
                const bool takes = rest < share;
                rest = min(takes ? rest / share : (rest - share) / (1 - share), below_one);
                if (takes) std::tie(picked, worth) = std::pair(&segment, own);
            }
            if (picked == nullptr) return;
            const float brightness = max_of(wavefront.visibility.log().throughput_at(paths, ray, 0));
            const float chance = wavefront.depth == 0 ? 1 : min(total * brightness * (1 / roulette_threshold), 1.0F);
            if (!(u.y[lane] < chance)) return;
            picks_.push_back({ray, total / (worth * chance), picked});
            if (!picked->slabs.empty()) picks_.back().choose_slab(rest);
        });
    }
}

void InScatterEstimator::queue_light(Wavefront& wavefront, const MediumSegments& segments, std::uint32_t source,
                                     std::size_t first) {
    const PathBatch& paths = wavefront.paths;
    const Lights& lights = wavefront.frame.lights();
    const auto pick = [&](int lane) -> const Pick& { return picks_[min(first + lane, picks_.size() - 1)]; };
    const auto floats = [&](auto value) { return lane_by_lane<Float8>([&](int lane) { return value(pick(lane)); }); };
    const auto numbers = [&](const UintColumn& column) {
        return lane_by_lane<Uint8>([&](int lane) { return column[pick(lane).ray]; });
    };
    const auto of_rays = [&](const FloatColumn& column) {
        return floats([&](const Pick& each) { return column[each.ray]; });
    };
    const auto vectors = [&](const VectorColumn& column) {
        return Vec3x8{of_rays(column.x), of_rays(column.y), of_rays(column.z)};
    };
    const Vec3x8 origin = vectors(paths.rays.origin), direction = vectors(paths.rays.direction);
    const Interval8 along{floats([](const Pick& each) { return each.start; }),
                          floats([](const Pick& each) { return each.end; })};
    const Float8 sigma = floats([](const Pick& each) { return each.sigma; });
    const Sampler sampler(numbers(paths.seed), numbers(paths.reversed_index));
    const auto [u_distance, choice] = in_scatter_numbers(wavefront, sampler, first_source_layer + 2 * source);
    const Point8 u = in_scatter_numbers(wavefront, sampler, first_source_layer + 2 * source + 1);

    Mask8 active = first_lanes(picks_.size() - first);
    MediumPoint8 point{{mul_add(direction, along.start, origin), Vec3x8::all(0.0F), of_rays(paths.rays.time)},
                       {direction, 0.0F},
                       Rgb8::all(0.0F),
                       numbers(paths.slot),
                       numbers(paths.flags)};
    DistanceSample sample;
    LightSample light;
    if (lights.sources()[source] == LightSource::lamps) {
        const LightChoice lamp =
            lights.choose_along({point.at.point, direction, along.end - along.start, point.at.time}, choice, active);
        sample = sample_equiangular_mis(along, sigma, origin, direction, lights.outline_of(lamp.emitter, point.at),
                                        u_distance);
        active = active & (sample.weight > 0.0F) & (lamp.probability > 0.0F);
        if (!any(active)) return;
        point.at.point = mul_add(direction, sample.distance, origin);
        // The MIS weight must use the light selection probability at the scattering point, as a phase function sample
        // does. The estimate is then corrected to the probability of the selection along the ray.
        const Float8 at_point = max(lights.chances(lamp.emitter, point.at, active), 1e-10F);
        light = lights.sample_emitter({lamp.emitter, at_point}, point.at, u, active);
        sample.weight = sample.weight * at_point / lamp.probability;
    } else {
        sample = sample_by_transmittance(along, sigma, u_distance);
        point.at.point = mul_add(direction, sample.distance, origin);
        light = lights.sample(lights.sources()[source], point.at, choice, u, active);
    }

    Rgb8 depth = Rgb8::all(0.0F);
    for_each_lane(active & (max_of(light.radiance) > 0.0F), [&](int lane) {
        const std::uint32_t ray = pick(lane).ray;
        const float distance = distances_[ray] = sample.distance[lane];
        const MediumPoint there = pick(lane).segment->at(distance);
        point.phase.g.set(lane, there.g);
        const ThroughputLog& log = wavefront.visibility.log();
        const Transmittance through = segments.through(ray, distance);
        set_lane(depth, lane, through.depth);
        set_lane(point.throughput, lane,
                 log.throughput_at(paths, ray, distance) * through.share * there.sigma_s * pick(lane).weight);
        if (wavefront.frame.tracks_nested_dielectrics()) interiors_[point.slot[lane]] = log.interior_at(ray, distance);
    });
    point.throughput = point.throughput * Rgb8{decay(depth.x), decay(depth.y), decay(depth.z)} * sample.weight;
    queue_from_medium(wavefront, wavefront.shadows[source], point, light, active);
}

void InScatterEstimator::add(Wavefront& wavefront, const MediumSegments& segments) {
    if (wavefront.frame.volumes()->any_glows()) {
        add_medium_emission(wavefront, segments);
        note_gains(wavefront, 0);
    }
    if (wavefront.depth >= wavefront.settings.max_depth || !wavefront.weights.samples_lights() ||
        wavefront.shadows.empty())
        return;
    pick_segments(wavefront, segments);
    for (std::uint32_t source = 0; !picks_.empty() && source < wavefront.shadows.size(); ++source) {
        for (std::size_t first = 0; first < picks_.size(); first += lane_count)
            queue_light(wavefront, segments, source, first);
        trace_shadow_rays(wavefront, source, interiors_);
        note_gains(wavefront, 1 + source);
    }
}

}  // namespace smear
