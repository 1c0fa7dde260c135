// Rays a second on one thread, against Embree by the faster of its single rays and its packets of eight.

#include <fmt/core.h>

#include <deque>

#include "accel/traversal.hpp"
#include "embree_scene.hpp"
#include "harness.hpp"
#include "integrator/camera_rays.hpp"
#include "integrator/surfaces.hpp"
#include "scenes.hpp"
#include "studio/load_scene.hpp"
#include "support/random.hpp"

namespace smear {
namespace {

using Batches = std::deque<RayBatch>;

struct RaySet {
    std::string name;
    Query query;
    bool coherent;
    Batches batches;

    [[nodiscard]] float farthest() const { return query == Query::any ? 1 : infinity_f; }
    void add(const Vec3f& origin, const Vec3f& direction, float time) {
        if (batches.empty() || batches.back().size == batch_capacity) batches.emplace_back();
        RayBatch& rays = batches.back();
        rays.is_coherent = coherent;
        rays.origin.set(rays.size, origin);
        rays.direction.set(rays.size, direction);
        rays.time[rays.size] = time;
        rays.from_instance[rays.size++] = no_index;
    }
};

/// The renderer's own camera rays for patches all over the image, and from their hits, shadow rays toward the lamp,
/// diffuse bounces, and the same bounces as shadow rays.
std::array<RaySet, 4> make_ray_sets(const Frame& frame) {
    std::array<RaySet, 4> sets{{{"closest, coherent", Query::closest, true},
                                {"closest, incoherent", Query::closest, false},
                                {"shadow, coherent", Query::any, true},
                                {"shadow, incoherent", Query::any, false}}};
    const RenderSettings& settings = frame.prepared().scene().settings;
    const auto paths = std::make_unique<PathBatch>();
    const auto hits = std::make_unique<HitBatch>();
    const auto surfaces = std::make_unique<SurfaceBatch>();
    Traversal traversal;
    Random random(4);
    for (std::uint32_t patch = 0; patch < 400; ++patch) {
        std::vector<PixelSamples> pixels(16);
        for (std::uint32_t i = 0; i < 16; ++i) pixels[i] = {patch % 20 * 16 + i % 4, patch / 20 * 9 + i / 4, 0, 64};
        start_paths(frame, settings, 0, pixels, *paths, {});
        const RayBatch& rays = sets[0].batches.emplace_back(paths->rays);
        traversal.trace(frame.tlas(), Query::closest, rays, infinity_f, *hits);
        // Hits stay in their places, and a miss borrows the last of them.
        UintColumn which;
        for (std::uint32_t i = 0, last = no_index; i < 2 * rays.size; ++i)
            which[i % rays.size] = last = hits->instance[i % rays.size] != no_index ? i % rays.size : last;
        if (which[0] == no_index) continue;
        for (std::size_t i = 0; i < rays.size; ++i) surfaces->hits.set(i, (*hits)[which[i]]);
        surfaces->fetch(frame, rays, rays.size);
        for (std::size_t first = 0; first < rays.size; first += lane_count) {
            const SurfaceInteraction8 surface = surfaces->locate(frame, rays, first);
            for_each_lane(~equal(hits->instance.load(first), no_index), [&](int lane) {
                // Far enough off the surface to clear Embree's approximation of a moving one.
                const Vec3f normal = lane_of(surface.facing.geometric_normal, lane),
                            origin = lane_of(surface.position, lane) + normal * 0.02F;
                const Vec3f bounce = normalize(normal + random.direction().as<float>() * 0.999F);
                sets[1].add(origin, bounce, rays.time[first + lane]);
                sets[2].add(origin, Vec3f{-20 + 8 * random.unit(), 27.9F, 8 + 8 * random.unit()} - origin,
                            rays.time[first + lane]);
                sets[3].add(origin, bounce * 30.0F, rays.time[first + lane]);
            });
        }
    }
    return sets;
}

/// Each of these three appends, for every ray, its distance or 0 for a shadow, and infinity for a miss.
void trace_ours(const Tlas& tlas, const RaySet& set, std::vector<float>& results) {
    static Traversal traversal;
    static HitBatch hits;
    for (const RayBatch& rays : set.batches) {
        traversal.trace(tlas, set.query, rays, set.farthest(), hits);
        for (std::size_t i = 0; i < rays.size; ++i)
            results.push_back(hits.instance[i] == no_index ? infinity_f
                              : set.query == Query::any    ? 0
                                                           : hits.distance[i]);
    }
}

float embree_result(const RaySet& set, float far) { return far < 0 ? 0 : set.query == Query::any ? infinity_f : far; }

void trace_embree_singly(RTCScene scene, const RaySet& set, std::vector<float>& results) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    for (const RayBatch& rays : set.batches) {
        for (std::size_t i = 0; i < rays.size; ++i) {
            const Vec3f o = rays.origin[i], d = rays.direction[i];
            RTCRayHit query{{o.x, o.y, o.z, 0, d.x, d.y, d.z, rays.time[i], set.farthest(), ~0U},
                            {.geomID = RTC_INVALID_GEOMETRY_ID}};
            set.query == Query::any ? rtcOccluded1(scene, &context, &query.ray)
                                    : rtcIntersect1(scene, &context, &query);
            results.push_back(embree_result(set, query.ray.tfar));
        }
    }
}

void trace_embree_packets(RTCScene scene, const RaySet& set, RTCIntersectContextFlags flags,
                          std::vector<float>& results) {
    RTCIntersectContext context;
    rtcInitIntersectContext(&context);
    context.flags = flags;
    for (const RayBatch& rays : set.batches) {
        for (std::size_t first = 0; first < rays.size; first += lane_count) {
            RTCRayHit8 query;
            RTCRay8& ray = query.ray;
            const Vec3x8 o = rays.origin.load(first), d = rays.direction.load(first);
            const std::array<std::pair<float*, Float8>, 9> rows{{{ray.org_x, o.x},
                                                                 {ray.org_y, o.y},
                                                                 {ray.org_z, o.z},
                                                                 {ray.dir_x, d.x},
                                                                 {ray.dir_y, d.y},
                                                                 {ray.dir_z, d.z},
                                                                 {ray.time, rays.time.load(first)},
                                                                 {ray.tnear, 0.0F},
                                                                 {ray.tfar, set.farthest()}}};
            for (const auto& [row, values] : rows) values.store(row);
            Uint8(~0U).store(ray.mask);
            Uint8(RTC_INVALID_GEOMETRY_ID).store(query.hit.geomID);
            alignas(32) std::array<int, lane_count> valid{};
            bits_of(first_lanes(rays.size - first)).store(valid.data());
            set.query == Query::any ? rtcOccluded8(valid.data(), scene, &context, &ray)
                                    : rtcIntersect8(valid.data(), scene, &context, &query);
            for (std::size_t i = 0; i < min<std::size_t>(lane_count, rays.size - first); ++i)
                results.push_back(embree_result(set, ray.tfar[i]));
        }
    }
}

/// Returns the geometric mean of its ratios.
double race_rays(const std::string& name, const std::string& json) {
    const LoadedScene loaded = load_scene(workshop().write("scene.json", json));
    const PreparedScene prepared(loaded.whole, {});
    const Frame frame(prepared, loaded.whole.timeline.shutter(0));
    const EmbreeScene embree(loaded.whole);
    double product = 1;
    for (const RaySet& set : make_ray_sets(frame)) {
        std::vector<float> ours, theirs;
        const auto fresh = [](std::vector<float>& results) -> std::vector<float>& { return results.clear(), results; };
        const std::vector<double> seconds = best_seconds(
            {[&] { trace_ours(frame.tlas(), set, fresh(ours)); },
             [&] { trace_embree_singly(embree.get(), set, fresh(theirs)); },
             [&] { trace_embree_packets(embree.get(), set, RTC_INTERSECT_CONTEXT_FLAG_INCOHERENT, fresh(theirs)); },
             [&] {
                 if (set.coherent)
                     trace_embree_packets(embree.get(), set, RTC_INTERSECT_CONTEXT_FLAG_COHERENT, fresh(theirs));
             }});
        std::size_t differing = 0;
        for (std::size_t i = 0; i < ours.size(); ++i)
            differing += ours[i] == theirs[i] || abs(ours[i] - theirs[i]) < 0.05F ? 0 : 1;
        const auto count = static_cast<double>(ours.size());
        require(static_cast<double>(differing) < count * (prepared.movers().empty() ? 1e-4 : 0.03),
                name + ": hits differ from Embree's");
        const double best = *std::min_element(seconds.begin() + 1, seconds.end() - (set.coherent ? 0 : 1));
        report(name + ": " + set.name, best / seconds[0],
               fmt::format("{:.1f} against {:.1f} Mrays/s; {:.3f}% differ", count / seconds[0] / 1e6,
                           count / best / 1e6, 100 * static_cast<double>(differing) / count),
               0);
        product *= best / seconds[0];
    }
    return std::pow(product, 0.25);
}

}  // namespace

void bench_rays() {
    [[maybe_unused]] const FlushDenormals flush;
    const std::string one_mesh =
        outdoor_scene(R"("look_from": [0, 5, 11], "look_at": [0, 3, 0])",
                      R"(, {"type": "obj", "file": "fine.obj", "transform": {"translate": [0, 3, 0], "scale": 4}})");
    const double mesh = race_rays("mesh", one_mesh), crowd = race_rays("crowd", crowd_scene());
    const double herd = race_rays("herd", herd_scene()), rotor = race_rays("rotor", rotor_scene());
    report("rays a second over Embree's, still", sqrt(mesh * crowd), "geometric mean", 0.9);
    report("rays a second over Embree's, moving", sqrt(herd * rotor), "geometric mean", 1.5);
}

}  // namespace smear
