#include "integrator/photon_tracer.hpp"

#include "guiding/caster_boxes.hpp"
#include "integrator/caustic_vertex.hpp"
#include "integrator/interaction.hpp"
#include "integrator/spawn_ray.hpp"
#include "integrator/visibility.hpp"

namespace smear {
namespace {

/// `LandedPhoton::bounces` must have room for them.
constexpr int most_sharp_bounces = 48;

class PhotonTracer {
public:
    PhotonTracer(Wavefront& wavefront, SurfaceBatch& surfaces, const PhotonJob& job)
        : wavefront_(wavefront), surfaces_(surfaces), job_(job) {}

    void run() {
        paths_.rays.size = 0;
        paths_.rays.is_coherent = paths_.are_pinhole_rays = false;
        for (std::uint32_t beam = 0; beam < job_.beams.size(); ++beam) {
            const Aim aim(job_.beams[beam].box);
            for (std::uint32_t first = 0; first < job_.beams[beam].count; first += lane_count) emit(beam, aim, first);
        }
        const int deepest = min(wavefront_.settings.max_depth - 1, most_sharp_bounces);
        for (HitBatch& hits = surfaces_.hits; paths_.rays.size > 0 && wavefront_.depth <= deepest; ++wavefront_.depth) {
            wavefront_.counts.closest += paths_.rays.size;
            for (std::size_t i = 0; has_cutouts() && i < paths_.rays.size; ++i)
                opacities_.set(paths_.slot[i], Rgb::all(1));
            wavefront_.visibility.find_hits(frame_, wavefront_.depth, paths_, hits, &opacities_);
            for (std::size_t first = 0, count = std::exchange(paths_.rays.size, 0); first < count; first += lane_count)
                wavefront_.keep_paths(hits, first,
                                      first_lanes(count - first) & ~equal(hits.instance.load(first), no_index));
            const std::size_t count = std::exchange(paths_.rays.size, 0);
            fetch_surfaces(wavefront_, surfaces_, count, MaterialRow::has_graph);
            for (std::size_t first = 0; first < count; first += lane_count) meet(first, first_lanes(count - first));
        }
    }

private:
    /// The box that a beam's photons go through.
    struct Aim {
        /// A ray that only clips the box that it is aimed at would be very bright, so this has a margin.
        Box3f box;
        /// Its sides that take the three random numbers of a point, from the best stratified on.
        std::array<int, 3> axes{0, 1, 2};

        explicit Aim(const Box3f& casters) : box(casters.padded(min_of(casters.size()) * 0.15F)) {
            std::ranges::stable_sort(axes, std::greater(), [size = box.size()](int axis) { return size[axis]; });
        }
    };

    [[nodiscard]] bool has_cutouts() const { return (frame_.flags() & MaterialRow::see_through) != 0; }

    void emit(std::uint32_t number, const Aim& through, std::uint32_t first) {
        const PhotonBeam& beam = job_.beams[number];
        const Lights& lights = frame_.lights();
        const LightSource source = lights.sources()[beam.source];
        Mask8 active = first_lanes(beam.count - first);
        const Uint8 index = lane_numbers() + (beam.first + first);
        const CameraSample u = camera_sample(beam.seed, index);
        const Sampler sampler(beam.seed, reverse_bits(index));
        const Box3f& box = through.box;
        const auto [widest, middle, thinnest] = through.axes;
        Vec3x8 aim;
        aim[widest] = u.pixel.x;
        aim[middle] = u.pixel.y;
        aim[thinnest] = u.lens.x;
        aim = broadcast(box.low) + aim * broadcast(box.size());
        const auto joint = [&](SampleDimension decision, LatticeGenerators own) {
            return sampler.joint_pair(dimension_index(decision, 0), own);
        };
        const LightSample light = lights.sample(source, {aim, {}, u.time},
                                                joint(SampleDimension::light_and_roulette, generators::first_choice).x,
                                                joint(SampleDimension::light_point, generators::first_way), active);
        active = active & (light.pdf > 0.0F);
        const Rgb8 radiance = light.radiance * deferred_radiance(frame_.sky(), source, light.direction, u.time, active);
        const Float8 distance = min(length(light.target - aim), lights.beyond());
        const Vec3x8 origin = select(distance < lights.beyond(), light.target, mul_add(light.direction, distance, aim));

        // Any point of the box on the same ray would have sent this photon.
        const Vec3x8 to_low = (broadcast(box.low) - aim) / light.direction,
                     to_high = (broadcast(box.high) - aim) / light.direction;
        const Float8 chord = min(min_of(max_each(to_low, to_high)), distance) - max_of(min_each(to_low, to_high));
        const Vec3f size = box.size();
        const Float8 scale =
            job_.finds_casters ? Float8(1.0F) : size.x * size.y * beam.share * (size.z / chord) / light.pdf;
        active = active & (scale > 0.0F) & is_finite(scale) & (max_of(radiance) > 0.0F) &
                 (light.is_point | (mean_of(radiance) >= beam.dimmest));

        for_each_lane(active, [&, slot = paths_.rays.size](int lane) mutable {
            const bool is_point = (lanes_of(light.is_point) >> lane & 1) != 0;
            sent_[slot++] = {lane_of(radiance * scale, lane), is_point ? infinity_f : mean_of(lane_of(radiance, lane)),
                             light.emitter[lane], number};
        });
        const Packing pack(active, paths_.rays.size);
        paths_.slot.store(pack.at, lane_numbers() + static_cast<std::uint32_t>(pack.at));
        pack(paths_.seed, Uint8(beam.seed));
        pack(paths_.reversed_index, reverse_bits(index));
        pack(paths_.rays.origin, origin);
        pack(paths_.rays.direction, -light.direction);
        pack(paths_.rays.time, u.time);
        pack(paths_.rays.from_instance, Uint8(no_index));
        pack(paths_.throughput, Rgb8::all(1.0F));
        paths_.put_state(pack, {LobeKind::glossy | PathFlags::singular, 0U, 0.0F, 0.0F});
        paths_.put_cone(pack, {job_.footprint.at(beam.box.center()), 0.0F});
    }

    void land(const SurfaceInteraction8& surface, std::size_t first, Mask8 lanes) {
        const SlicePoints8 points =
            at_slice_times(frame_, surface, paths_.rays.time.load(first), job_.footprint.slice_count());
        for_each_lane(lanes, [&](int lane) {
            const std::uint32_t slot = paths_.slot[first + lane];
            const Sent& sent = sent_[slot];
            // The path that gathers it is weighted by the opacity too. The few that stop on a faint veil stay dim.
            constexpr float least_opacity = 0.02F;
            Rgb throughput = paths_.throughput[first + lane];
            if (has_cutouts()) throughput = throughput / max_each(opacities_[slot], Rgb::all(least_opacity));
            const Rgb flux = sent.flux * throughput;
            if (!(mean_of(flux) > 0 && is_finite(flux))) return;
            job_.landed.push_back(
                {points[lane],
                 paths_.bounces[first + lane] | static_cast<std::uint32_t>(wavefront_.depth) << 24,
                 {flux, sent.radiance * mean_of(throughput), lane_of(surface.facing.view, lane), sent.emitter}});
            if (job_.beams_landed != nullptr) job_.beams_landed->push_back(sent.beam);
        });
    }

    /// The lanes whose first scattering their beams cover.
    [[nodiscard]] Mask8 are_covered(const SurfaceInteraction8& surface, std::size_t first, Uint8 kinds,
                                    Mask8 active) const {
        Vec3x8 low, high;
        Uint8 emitters = 0U;
        for_each_lane(active, [&](int lane) {
            const Sent& sent = sent_[paths_.slot[first + lane]];
            set_lane(low, lane, job_.beams[sent.beam].box.low);
            set_lane(high, lane, job_.beams[sent.beam].box.high);
            emitters.set(lane, sent.emitter);
        });
        if (frame_.lights().have_rules())
            active = active & equal(frame_.lights().unlit_kinds(emitters, 0U, active) & kinds, 0U);
        return active & is_within(low, high, surface.position);
    }

    /// What a BSDF sample's weight lacks when light, and not the eye, arrives along the view (Veach 1996). Paths keep
    /// their radiance across a refraction, so photons lose the squared ratio of the indices.
    SMEAR_INLINE static Float8 adjoint_factor(const SurfaceInteraction8& surface, const BsdfSample& bounce) {
        constexpr float most_for_normals = 8;
        const ShadingFrame8& facing = surface.facing;
        const auto lean = [&](const Vec3x8& way) {
            return abs(dot(way, facing.shading_normal) / dot(way, facing.geometric_normal));
        };
        const Mask8 refracts = equal(bounce.kind, LobeKind::transmission) & surface.params.has(MaterialRow::solid);
        const Float8 squared = square(surface.params.ior);
        return min(lean(facing.view) / lean(bounce.direction), most_for_normals) *
               select(refracts, select(facing.outside, 1.0F / squared, squared), 1.0F);
    }

    void meet(std::size_t first, Mask8 active) {
        const int depth = wavefront_.depth;
        const SurfaceInteraction8 surface = interact(wavefront_, surfaces_, first, active, true);
        active = active & ~has_bits(surface.flags, MaterialRow::unlit) & ~surface.params.is(MaterialKind::holdout);
        const Bsdf8 bsdf(surface.params, surface.facing, active);
        const CausticVertex8 parts(wavefront_.settings, surface, bsdf, active);
        // A path may choose another part of a mixed material than the photon did.
        if (const Mask8 lands = parts.receives | (active & has_bits(surface.flags, MaterialRow::has_graph));
            depth > 0 && any(lands))
            land(surface, first, lands);

        const Sampler sampler = paths_.sampler(first);
        const auto [side, survival] = sampler.pair(dimension_index(SampleDimension::lobe, depth));
        const BsdfSample bounce = bsdf.sample(sampler.pair(dimension_index(SampleDimension::direction, depth)), side);
        active = active & parts.is_sharp(bounce);
        if (job_.finds_casters) return land(surface, first, active);
        if (depth == 0)
            active = are_covered(surface, first, bounce.kind | (bits_of(~is_finite(bounce.pdf)) & RayKind::singular),
                                 active);
        const Rgb8 carried = paths_.throughput.load(first) * part_weight(wavefront_, surface, active) * bounce.weight *
                             adjoint_factor(surface, bounce);
        const Float8 chance = roulette_survival(max_of(carried) * (1 / roulette_threshold), depth),
                     time = paths_.rays.time.load(first);
        active = active & (survival < chance);
        const SpawnedRay8 start = spawn_ray(frame_, surface, bounce.direction, time, active & ~bsdf.transmits());

        PathState8 state = paths_.state(first).scattered(depth, bounce.kind, infinity_f);
        if (depth == 0) state.bounces = 0U;
        const Packing pack(active, paths_.rays.size);
        paths_.put_state(pack, state);
        paths_.put_cone(pack, paths_.cone(first));
        pack_spawned(pack, surface, start, time, paths_.rays);
        pack(paths_.rays.direction, bounce.direction);
        pack(paths_.throughput, carried * (1.0F / chance));
        paths_.pack_identity(pack, paths_, first);
    }

    /// A photon as it left its light.
    struct Sent {
        Rgb flux;
        float radiance;
        std::uint32_t emitter;
        std::uint32_t beam;
    };

    Wavefront& wavefront_;
    const Frame& frame_ = wavefront_.frame;
    PathBatch& paths_ = wavefront_.paths;
    SurfaceBatch& surfaces_;
    const PhotonJob& job_;
    /// By slot.
    std::array<Sent, batch_capacity> sent_;
    VectorColumn opacities_;
};

}  // namespace

void trace_photons(Wavefront& wavefront, SurfaceBatch& surfaces, const PhotonJob& job) {
    PhotonTracer(wavefront, surfaces, job).run();
}

}  // namespace smear
