#include "integrator/path_tracer.hpp"

#include "integrator/camera_rays.hpp"
#include "integrator/direct_light.hpp"
#include "integrator/visibility.hpp"

namespace smear {

static_assert(PathTracer::capacity == batch_capacity);

struct PathTracer::Scratch {
    PathBatch paths;
    HitBatch hits;
    /// Where in `hits` each path's hit is, once the misses are gone.
    UintColumn hit_numbers;
    SurfaceBatch surfaces;
    RayBatch shadow_rays;
    LightBatch light;
    Visibility visibility;
};

namespace {

/// A path goes on for certain while its throughput is above this, and otherwise in proportion to it.
constexpr float roulette_threshold = 0.25F;
/// Past this depth even a bright path is ended now and then, so that none between mirrors goes on for ever.
constexpr int deepest_certain_bounce = 64;
constexpr float deep_survival = 0.98F;
/// Deeper than this, a glint is too faint to repay more than one light sample.
constexpr int deepest_resampling = 1;
/// Sums of 2^24 samples stay finite.
constexpr float brightest_sample = 1e30F;

/// All the paths of one call, taken one scattering at a time.
class Wave {
public:
    Wave(PathTracer::Scratch& scratch, const Frame& frame, const RenderSettings& settings,
         std::span<SampleColor> colors, std::span<FirstHit> first_hits)
        : scratch_(scratch),
          paths_(scratch.paths),
          rays_(scratch.paths.rays),
          light_(scratch.light),
          frame_(frame),
          settings_(settings),
          lighting_(frame, settings.light_strategy),
          colors_(colors),
          first_hits_(first_hits) {}

    RayCounts run() {
        RayCounts counts;
        for (; rays_.size > 0; ++depth_) {
            counts.closest += rays_.size;
            scratch_.visibility.find_hits(frame_, depth_, paths_, scratch_.hits);
            drop_misses();
            deliver_light(depth_);

            const std::size_t count = std::exchange(rays_.size, 0);
            scratch_.surfaces.fetch(frame_.stage(), scratch_.hits, scratch_.hit_numbers, count);
            for (std::size_t first = 0; first < count; first += lane_count) shade(first, first_lanes(count - first));

            scratch_.shadow_rays.side_by_side = std::exchange(rays_.side_by_side, false);
            counts.shadow += scratch_.shadow_rays.size = light_.size;
            if (light_.size > 0) scratch_.visibility.cast_shadows(frame_, scratch_.shadow_rays, light_);
            deliver_light(depth_ + 1);
        }
        return counts;
    }

private:
    /// Light that has scattered more than once is indirect.
    void add_light(std::uint32_t slot, Rgb color, int scatterings) {
        if (settings_.clamp_indirect > 0 && scatterings > 1)
            color = color * min(1.0F, static_cast<float>(settings_.clamp_indirect) / max_of(color));
        colors_[slot].color += color;
    }

    void deliver_light(int scatterings) {
        for (std::size_t i = 0; i < light_.size; ++i) add_light(light_.slot[i], light_.color[i], scatterings);
        light_.size = 0;
    }

    void drop_misses() {
        const std::size_t count = std::exchange(rays_.size, 0);
        for (std::size_t first = 0; first < count; first += lane_count) {
            const Mask8 active = first_lanes(count - first),
                        missed = active & equal(scratch_.hits.instance.load(first), no_index);
            const Rgb8 throughput = paths_.throughput.load(first);
            if (any(missed)) {
                Rgb8 sky = lighting_.from_sky(rays_.direction.load(first), paths_.pdf.load(first), missed);
                if (depth_ == 0) sky = background(first, missed, sky);
                const Packing pack(missed & (max_of(sky) > 0.0F), light_.size);
                pack(light_.color, sky * throughput);
                pack(light_.slot, paths_.slot.load(first));
            }
            const Packing pack(active & ~missed, rays_.size);
            pack(scratch_.hit_numbers, lane_numbers() + static_cast<std::uint32_t>(first));
            pack_rays(pack, rays_, first, rays_);
            pack(paths_.throughput, throughput);
            pack(paths_.pdf, paths_.pdf.load(first));
            pack(paths_.normal, paths_.normal.load(first));
            paths_.pack_identity(pack, first);
        }
    }

    /// What camera rays that miss show.
    Rgb8 background(std::size_t first, Mask8 missed, Rgb8 sky) {
        const std::optional<Skybox>& skybox = frame_.stage().scene().skybox;
        if (skybox || settings_.transparent_background || !first_hits_.empty()) {
            for_each_lane(missed, [&](int lane) {
                const std::size_t slot = paths_.slot[first + lane];
                const Vec3d direction = rays_.direction[first + lane].as<double>();
                if (!first_hits_.empty()) first_hits_[slot].position = direction;
                if (settings_.transparent_background) colors_[slot].alpha = 0;
                if (!skybox) return;
                const Texel texel =
                    skybox_texel(*skybox, rays_.origin[first + lane].as<double>() + frame_.stage().origin(), direction);
                if (texel.alpha > 0) set_lane(sky, lane, texel.color);
            });
        }
        return settings_.transparent_background || settings_.integrator == Integrator::normals ? Rgb8::all(0.0F) : sky;
    }

    void shade(std::size_t first, Mask8 active) {
        const Mask8 emitting = active & has_bits(scratch_.surfaces.flags(first), MaterialRow::emits);
        const bool is_last = depth_ >= settings_.max_depth;
        if (is_last && depth_ > 0 && !any(emitting)) return;
        Surface8 surface = scratch_.surfaces.locate(frame_, rays_, first);
        add_detail(frame_, rays_.time.load(first), active, surface);
        if (depth_ == 0 && !first_hits_.empty())
            for_each_lane(active, [&](int lane) { note_first_hit(surface, first, lane); });
        if (settings_.integrator == Integrator::normals) {
            const Rgb8 color = mul_add(surface.facing.shading_normal, 0.5F, Rgb8::all(0.5F));
            return for_each_lane(active,
                                 [&](int lane) { add_light(paths_.slot[first + lane], lane_of(color, lane), 0); });
        }
        for_each_lane(emitting, [&](int lane) {
            const std::size_t i = first + lane;
            const Rgb radiance = lighting_.from_surface(surface, lane, rays_.origin[i], paths_.normal[i],
                                                        scratch_.surfaces.distance(i), rays_.time[i], paths_.pdf[i]);
            add_light(paths_.slot[i], radiance * paths_.throughput[i], depth_);
        });
        if (!is_last) scatter(surface, first, active);
    }

    void note_first_hit(const Surface8& surface, std::size_t first, int lane) {
        const Transform1 camera = transform_of(frame_.camera().at(rays_.time[first + lane]));
        const Vec3f position = lane_of(surface.position, lane);
        FirstHit& hit = first_hits_[paths_.slot[first + lane]];
        hit.object = frame_.stage().bodies()[surface.body[lane]].object;
        hit.depth = dot(position - camera.translation, camera.axes.normal);
        hit.position = position.as<double>() + frame_.stage().origin();
        hit.normal = lane_of(surface.facing.shading_normal, lane);
        hit.albedo = lane_of(surface.finish.albedo, lane);
    }

    /// Appends the chosen lanes' rays, which start clear of the surface on the side that `toward` points to.
    SMEAR_INLINE static Vec3x8 leave(const Surface8& surface, const Vec3x8& toward, Float8 time, const Packing& pack,
                                     RayBatch& rays) {
        const Vec3x8& normal = surface.facing.geometric_normal;
        const Vec3x8 origin = mul_add(normal, flip_sign(surface.clearance, dot(normal, toward)), surface.position);
        pack(rays.origin, origin);
        pack(rays.time, time);
        pack(rays.from_instance, surface.from_instance);
        pack(rays.from_primitive, surface.from_primitive);
        return origin;
    }

    /// Queues a shadow ray toward a light, and carries the path on.
    void scatter(const Surface8& surface, std::size_t first, Mask8 active) {
        const Bsdf8 bsdf(surface.finish, surface.facing, active);
        const Sampler sampler = paths_.sampler(first);
        const auto random = [&](Decision decision) { return sampler.pair(decision_number(decision, depth_)); };
        const Float8 time = rays_.time.load(first);
        const Rgb8 throughput = paths_.throughput.load(first);
        const Vec3x8 lit_side = select(bsdf.transmits(), Vec3x8::all(0.0F), surface.facing.geometric_normal);
        const auto [light_choice, survival] = random(Decision::light_and_roulette);
        const Mask8 lit = active & ~bsdf.is_smooth(),
                    glossy = depth_ <= deepest_resampling ? bsdf.is_glossy() : Mask8{};
        const auto [lobe, pick] = bsdf.chooses_lobe() || any(glossy) ? random(Decision::lobe) : Point8{0.0F, 0.0F};

        if (lighting_.is_sampled() && any(lit)) {
            const LightQuery query{mul_add(surface.facing.geometric_normal, surface.clearance, surface.position),
                                   lit_side, time, light_choice, random(Decision::light_point)};
            DirectLight light =
                any(lit & ~glossy) ? sample_direct_light(lighting_, bsdf, query, lit & ~glossy) : DirectLight{};
            if (any(glossy)) resample_direct_light(lighting_, bsdf, query, pick, glossy, light);
            const Rgb8 color = throughput * light.color;
            const Packing pack(lit & (color.x + color.y + color.z > 0.0F), light_.size);
            pack(scratch_.shadow_rays.direction,
                 light.target - leave(surface, light.direction, time, pack, scratch_.shadow_rays));
            pack(light_.color, color);
            pack(light_.slot, paths_.slot.load(first));
        }

        const BsdfSample bounce = bsdf.sample(random(Decision::direction), lobe);
        const Rgb8 carried = throughput * bounce.weight;
        const Float8 chance =
            min(depth_ < deepest_certain_bounce ? 1.0F : deep_survival, max_of(carried) * (1 / roulette_threshold));
        const Packing pack(active & (survival < chance), rays_.size);
        leave(surface, bounce.direction, time, pack, rays_);
        pack(rays_.direction, bounce.direction);
        pack(paths_.throughput, carried * (1.0F / chance));
        pack(paths_.pdf, select(glossy, bounce.pdf * (1.0F / glossy_candidates), bounce.pdf));
        pack(paths_.normal, lit_side);
        paths_.pack_identity(pack, first);
    }

    PathTracer::Scratch& scratch_;
    PathBatch& paths_;
    RayBatch& rays_;
    LightBatch& light_;
    const Frame& frame_;
    const RenderSettings& settings_;
    Lighting lighting_;
    std::span<SampleColor> colors_;
    std::span<FirstHit> first_hits_;
    /// How often the paths have scattered.
    int depth_ = 0;
};

}  // namespace

PathTracer::PathTracer() : scratch_(std::make_unique<Scratch>()) {}
PathTracer::~PathTracer() = default;

RayCounts PathTracer::trace(const Frame& frame, const RenderSettings& settings, int frame_number,
                            std::span<const PixelSamples> pixels, std::span<SampleColor> colors,
                            std::span<FirstHit> first_hits) {
    [[maybe_unused]] const FlushDenormals flush;
    start_paths(frame, settings, frame_number, pixels, scratch_->paths, first_hits);
    colors = colors.first(scratch_->paths.rays.size);
    std::ranges::fill(colors, SampleColor{{}, 1});
    RayCounts counts = Wave(*scratch_, frame, settings, colors, first_hits).run();
    const auto finite = [](float value) { return value > 0 ? min(value, brightest_sample) : 0; };
    for (SampleColor& sample : colors) {
        counts.scrubbed += sample.color.x >= 0 && sample.color.y >= 0 && sample.color.z >= 0 ? 0 : 1;
        sample.color = {finite(sample.color.x), finite(sample.color.y), finite(sample.color.z)};
    }
    return counts;
}

}  // namespace smear
