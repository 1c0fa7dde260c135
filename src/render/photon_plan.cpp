#include "render/photon_plan.hpp"

#include <tbb/parallel_for.h>

#include <numeric>

#include "base/cancel.hpp"
#include "integrator/camera_rays.hpp"
#include "integrator/caustic_vertex.hpp"

namespace smear {
namespace {

constexpr int largest_batch = 64;

struct Landings {
    std::vector<std::vector<LandedPhoton>> photons;
    /// For each of those, the index of its beam.
    std::vector<std::vector<std::uint32_t>> beams;
};

enum class Shooting { casters, trial, map };

/// Each `round` has random numbers of its own.
Landings shoot(const TracedFrame& traced, std::span<const PhotonBeam> beams, const PixelFootprint& footprint,
               Shooting purpose, std::uint32_t round) {
    struct Batch {
        std::vector<PhotonBeam> parts;
        std::vector<std::uint32_t> owners;
        std::uint32_t size = 0;
    };
    const std::uint32_t seed = mix_bits(frame_seed(traced.settings, traced.number) +
                                        mix_bits(3 * round + static_cast<std::uint32_t>(purpose)));
    std::vector<Batch> batches(1);
    for (std::uint32_t i = 0; i < beams.size(); ++i) {
        PhotonBeam part = beams[i];
        part.seed = mix_bits(seed + i);
        for (; part.first < beams[i].count; part.first += part.count) {
            if (batches.back().size == PathTracer::capacity) batches.emplace_back();
            Batch& batch = batches.back();
            batch.size += part.count = min(beams[i].count - part.first, PathTracer::capacity - batch.size);
            batch.parts.push_back(part);
            batch.owners.push_back(i);
        }
    }
    Landings landings{decltype(Landings::photons)(batches.size()), decltype(Landings::beams)(batches.size())};
    tbb::parallel_for(std::size_t{0}, batches.size(), [&](std::size_t i) {
        throw_if_cancelled();
        traced.workers.local().tracer.shoot(
            traced.frame, traced.settings,
            {batches[i].parts, footprint, landings.photons[i],
             purpose == Shooting::trial ? &landings.beams[i] : nullptr, purpose == Shooting::casters});
        landings.photons[i].shrink_to_fit();
        for (std::uint32_t& part : landings.beams[i]) part = batches[i].owners[part];
    });
    return landings;
}

/// Paths find the caustics of a lamp that is not much brighter than the picture with little noise. Its few photons
/// would leave blotches, which a denoiser takes for detail.
float dimmest_lamp_for(const PixelWeights& pixels) {
    constexpr double times_the_picture = 12;
    return static_cast<float>(times_the_picture * static_cast<double>(pixels.weights.size()) /
                              std::accumulate(pixels.weights.begin(), pixels.weights.end(), 0.0));
}

/// Adds a beam of `count` photons from each source that sends any.
void add_beams(const Frame& frame, const Box3f& box, std::uint32_t count, float dimmest_lamp,
               std::vector<PhotonBeam>& beams) {
    const std::span<const LightSource> sources = frame.lights().sources();
    for (std::uint32_t source = 0; source < sources.size(); ++source) {
        if (sends_photons(sources[source]))
            beams.push_back({box, source, 0, 0, count, 1 / static_cast<float>(count),
                             sources[source] == LightSource::lamps ? dimmest_lamp : 0});
    }
}

/// The sharp surfaces that the pilot's receivers see, and those that stand between them and the lights.
std::vector<OrientedPoint> find_casters(const TracedFrame& traced, const PilotPaths& pilot,
                                        const PixelFootprint& footprint) {
    constexpr std::size_t probe_count = 1024;
    constexpr std::uint32_t photons_per_probe = lane_count;
    std::vector<OrientedPoint> points;
    std::vector<PhotonBeam> probes;
    const float spacing = 0.5F / pilot.weights.scale.y;
    for (std::size_t i = 0; i < pilot.vertices.size(); ++i) {
        const PathVertex& vertex = pilot.vertices[i];
        if (vertex.casts) points.push_back({vertex.position});
        if (vertex.receives && mix_bits(static_cast<std::uint32_t>(i)) % (pilot.vertices.size() / probe_count + 1) == 0)
            add_beams(traced.frame,
                      Box3f{vertex.position, vertex.position}.padded(footprint.at(vertex.position) * spacing),
                      photons_per_probe, 0, probes);
    }
    for (const std::vector<LandedPhoton>& list : shoot(traced, probes, footprint, Shooting::casters, 0).photons) {
        for (const LandedPhoton& landed : list) points.push_back({landed.place.position});
    }
    return points;
}

/// The pilot's receivers, as importons (Peter and Pietrek 1998): their density says how much a photon matters there.
PhotonMap map_importance(const PilotPaths& pilot, const PixelFootprint& footprint) {
    constexpr float radius_in_cells = 2.5F;
    constexpr std::size_t most_importons = 1 << 14;
    const std::size_t stride = pilot.vertices.size() / most_importons + 1;
    const auto share = static_cast<float>(static_cast<double>(stride) / pilot.path_count());
    std::vector<LandedPhoton> importons;
    for (std::size_t i = 0; i < pilot.vertices.size(); i += stride) {
        const PathVertex& vertex = pilot.vertices[i];
        const float weight = vertex.arriving * pilot.weight_of(vertex);
        if (vertex.receives)
            importons.push_back({{vertex.position, vertex.normal}, 0, {Rgb::all(weight * share), weight}});
    }
    return {{&importons, 1}, footprint, radius_in_cells / pilot.weights.scale.y};
}

/// What a few photons through each box show.
struct Trial {
    /// The caustics' share of the picture's brightness, and the variance that paths would find them with.
    double brightness = 0;
    double path_variance = 0;
    /// For each beam, in proportion to the variance that it adds to the picture.
    std::vector<double> variances;

    Trial(const TracedFrame& traced, const PilotPaths& pilot, std::span<const PhotonBeam> beams,
          const PixelFootprint& footprint)
        : variances(beams.size()) {
        constexpr double typical_albedo = 0.5;
        const RenderSettings& settings = traced.settings;
        const double limit = settings.clamps_caustics && settings.clamp_indirect > 0
                                 ? settings.clamp_indirect / typical_albedo
                                 : infinity;
        const PhotonMap importance = map_importance(pilot, footprint);
        const Landings landings = shoot(traced, beams, footprint, Shooting::trial, 0);
        std::vector<std::vector<Vec2<double>>> densities(landings.photons.size());
        tbb::parallel_for(std::size_t{0}, densities.size(), [&](std::size_t i) {
            std::vector<PhotonMap::Found> scratch;
            for (std::size_t first = 0, count = landings.photons[i].size(); first < count; first += lane_count) {
                const SlicePoints8 points = places_of(landings.photons[i], first);
                const PhotonMap::Search search = importance.search(points, ~Mask8{});
                for_each_lane(first_lanes(count - first), [&](int lane) {
                    Vec2<double>& sums = densities[i].emplace_back();
                    for (const auto [density, index] : importance.find(search, lane, false, 0, scratch))
                        sums = {sums.x + density, sums.y + density * importance[index].radiance};
                });
            }
        });
        for (std::size_t i = 0; i < densities.size(); ++i) {
            for (std::size_t k = 0; k < densities[i].size(); ++k) {
                const Photon& photon = landings.photons[i][k].photon;
                const double kept = photon.radiance > limit ? limit / photon.radiance : 1,
                             reflected = mean_of(photon.flux) * kept * typical_albedo / pi,
                             seen = reflected * densities[i][k].x;
                if (!(seen > 0)) continue;
                brightness += seen;
                path_variance += reflected * densities[i][k].y * typical_albedo * min<double>(photon.radiance, limit);
                variances[landings.beams[i][k]] += square(seen);
            }
        }
    }
};

}  // namespace

std::optional<PhotonPlan> PhotonPlan::of(const TracedFrame& traced, const PilotPaths& pilot) {
    constexpr std::uint32_t trial_photons = 128;
    const PixelFootprint footprint(traced.frame, traced.settings.height, 1);
    const std::vector<OrientedPoint> points = find_casters(traced, pilot, footprint);
    if (points.empty()) return std::nullopt;
    PhotonPlan plan(CasterBoxes(points), dimmest_lamp_for(pilot.weights));
    for (std::size_t i = 0; i < plan.casters_.size(); ++i)
        add_beams(traced.frame, plan.casters_[i], trial_photons, plan.dimmest_lamp_, plan.beams_);
    const Trial trial(traced, pilot, plan.beams_, footprint);
    // Photons about double a frame's time, and the trial overrates what paths suffer, since it knows of no strata.
    constexpr double faintest = 1e-4, least_variance_ratio = 8;
    const bool paths_will_do =
        traced.settings.clamps_caustics && trial.path_variance < least_variance_ratio * pilot.variance;
    if (trial.brightness < faintest || paths_will_do) return std::nullopt;

    constexpr double photons_per_path = 0.6, fewest = 1 << 15, most = 1 << 21, radius_in_pixels = 2.5;
    const double per_sample = traced.pixel_count() * photons_per_path, need = max(sqrt(2 * trial.brightness), 0.05);
    plan.batch_size_ = static_cast<int>(
        std::bit_ceil(static_cast<unsigned>(std::clamp(traced.settings.max_samples, 16, largest_batch))));
    // Two maps in turn give twice the photons in the same memory.
    if (plan.batch_size_ == largest_batch && per_sample * largest_batch * need > 1.5 * most) plan.batch_size_ /= 2;
    const double wanted = per_sample * plan.batch_size_ * need, count = std::clamp(wanted, fewest, most);
    // Too few photons widen the radius, but not for the lack of those that a very bright caustic asks for.
    plan.first_radius_ =
        static_cast<float>(radius_in_pixels * sqrt(max(wanted / max(need, 1.0), min(wanted, count)) / count));
    const double whole = std::transform_reduce(trial.variances.begin(), trial.variances.end(), 0.0, std::plus(),
                                               [](double own) { return sqrt(own); });
    if (!std::isnormal(whole)) return std::nullopt;
    // A box that the trial has underrated would send a few bright photons, which show as spots. So some go by how large
    // each box looks.
    constexpr double even_share = 0.1, size_share = 0.3;
    const auto size_of = [&](const PhotonBeam& beam) {
        return min<double>(beam.box.half_area() / square(footprint.at(beam.box.center())), traced.pixel_count());
    };
    const double size = std::transform_reduce(plan.beams_.begin(), plan.beams_.end(), 1e-30, std::plus(), size_of);
    for (std::size_t i = 0; i < plan.beams_.size(); ++i) {
        const double share = even_share / static_cast<double>(plan.beams_.size()) +
                             size_share * size_of(plan.beams_[i]) / size +
                             (1 - even_share - size_share) * sqrt(trial.variances[i]) / whole;
        PhotonBeam& beam = plan.beams_[i];
        beam.count = static_cast<std::uint32_t>(std::ceil(count * share / lane_count)) * lane_count;
        beam.share = static_cast<float>(plan.batch_size_) / static_cast<float>(beam.count);
    }
    return plan;
}

PhotonMap PhotonPlan::map_for(const TracedFrame& traced, int batch) const {
    const PixelFootprint footprint(traced.frame, traced.settings.height, batch_size_);
    const int step = batch * batch_size_ / largest_batch;
    return {shoot(traced, beams_, footprint, Shooting::map, batch).photons, footprint,
            first_radius_ * std::pow(static_cast<float>(step) + 1, -1.0F / 6)};
}

}  // namespace smear
