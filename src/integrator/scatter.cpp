#include "integrator/glints.hpp"
#include "integrator/guided_vertex.hpp"
#include "integrator/subsurface.hpp"
#include "integrator/visibility.hpp"

namespace smear {
namespace {

/// Beyond this depth, a glossy highlight contributes too little to repay RIS.
constexpr int deepest_resampling = 1;

SMEAR_INLINE PathState8 state_after(const Wavefront& wavefront, const Vertex8& vertex, const BsdfSample& bounce,
                                    std::size_t route, Mask8 active) {
    PathState8 state =
        wavefront.paths.state(vertex.first).scattered(wavefront.depth, bounce.kind, bounce.near_field_pdf);
    state.pdf = select(vertex.glossy, bounce.pdf * (1.0F / glossy_candidates), bounce.pdf);
    state.flags =
        state.flags | (bits_of(vertex.caught) & PathFlags::from_catcher) | vertex.receiver << PathFlags::receiver_shift;
    if (wavefront.depth == 0 && wavefront.tags_light()) {
        const Mask8 is_spread = active & is_finite(bounce.pdf);
        const Uint8 kinds = wavefront.frame.prepared().rules().tells_lobes_apart() ? bounce.kind : LobeKind::all,
                    lobes = wavefront.passes->classify(route, wavefront.paths.slot.load(vertex.first), vertex.bsdf,
                                                       bounce.direction, kinds, is_spread);
        state.flags = (state.flags & ~PathFlags::first_lobe) | select(is_spread, lobes, bounce.kind)
                                                                   << PathFlags::first_lobe_shift;
    }
    return state;
}

/// Shadow rays go straight through clear glass. So a path that such glass transmits, or reflects internally, must keep
/// the MIS state of the vertex before the glass. This restores that state, and appends each path's light sampling
/// context.
SMEAR_INLINE void keep_mis_state(Wavefront& wavefront, const Vertex8& vertex, const BsdfSample& bounce,
                                 const Vec3x8& origin, const Packing& pack, PathState8& state, PathBatch& next) {
    const PathBatch& paths = wavefront.paths;
    const PathState8 before = paths.state(vertex.first);
    const Mask8 reflected =
                    ~vertex.bsdf.transmits() | (dot(bounce.direction, vertex.surface.facing.geometric_normal) > 0.0F),
                kept = vertex.covered_by_light_samples & ~(vertex.is_outside() & reflected);
    const Uint8 sharing = (before.flags & PathFlags::mis_bits) ^ (bits_of(reflected) & PathFlags::turned_back);
    state.flags = select(kept, (state.flags & ~PathFlags::mis_bits) | sharing, state.flags);
    state.pdf = select(kept, before.pdf, state.pdf);
    pack(next.normal, select(kept, paths.normal.load(vertex.first), vertex.lit_side));
    pack(next.lit_point, select(kept, paths.lit_point.load(vertex.first), origin));
}

/// Plays Russian roulette with the random number `survival`, and appends the surviving paths with their new rays.
/// Those that enter a surface go below it. They go to `branch`, unless that is null.
SMEAR_INLINE void continue_paths(Wavefront& wavefront, const Vertex8& vertex, const GuidedVertex8& known,
                                 const GuidedSample& bounce, Float8 survival, Mask8 active, BranchBatch* branch) {
    const PathBatch& paths = wavefront.paths;
    const Rgb8 unsteered = paths.throughput.load(vertex.first) * bounce.weight, carried = unsteered * bounce.correction;
    const Mask8 enters = active & equal(bounce.kind, LobeKind::volume);
    const auto plain_chance = [&](Float8 throughput) __attribute__((always_inline)) {
        // A shadow catcher's bounce skips roulette, because the unoccluded estimate that it is compared with has none.
        const Float8 worth = select(vertex.caught & (throughput > 0.0F), 1.0F, throughput * (1 / roulette_threshold));
        return select(enters, 1.0F, roulette_survival(worth, wavefront.depth));
    };
    const Float8 chance = select(
        bounce.is_aimed, 1.0F,
        known.advice ? roulette_survival(advised_worth(wavefront, vertex, *known.advice, bounce), wavefront.depth)
                     : plain_chance(max_of(carried)));
    Mask8 goes_on = active & (survival < chance);
    if (wavefront.clamp_scales.are_tracked) {
        const Uint8 slot = paths.slot.load(vertex.first) & bits_of(active);
        const Float8 before = wavefront.clamp_scale(slot, false);
        put_by_slot(branch != nullptr ? branch->clamp_scale : wavefront.clamp_scales.found, slot,
                    before * chance / (bounce.correction * plain_chance(max_of(unsteered) * before)), goes_on);
    }
    if (wavefront.log != nullptr && wavefront.layer == 0)
        log_vertices(wavefront, vertex, known, bounce, chance, goes_on, active);
    if (any(enters & goes_on)) [[unlikely]] {
        wavefront.subsurface->enter(wavefront, vertex, {bounce.direction, bounce.weight * (bounce.correction / chance)},
                                    enters & goes_on);
        goes_on = goes_on & ~enters;
    }
    const SpawnedRay8 start =
        spawn_ray(wavefront.frame, vertex.surface, bounce.direction, vertex.time, goes_on & ~vertex.bsdf.transmits());

    PathState8 state =
        state_after(wavefront, vertex, bounce, branch != nullptr ? PassRecorder::branch_route : 0, goes_on);
    if (any(known.parts.casts | known.parts.receives))
        state.flags = state.flags | known.photon_flags(paths.state(vertex.first), bounce);
    PathBatch& next = branch != nullptr ? branch->paths : wavefront.paths;
    const Packing pack(goes_on, next.rays.size);
    if (wavefront.has_clear_glass()) {
        keep_mis_state(wavefront, vertex, bounce, start.origin, pack, state, next);
    } else {
        pack(next.normal, vertex.lit_side);
    }
    next.put_state(pack, state);
    if (wavefront.tracks_cones())
        next.put_cone(pack, RayCone8{vertex.surface.cone_width, paths.cone(vertex.first).spread}.scattered(bounce.pdf));
    pack_spawned(pack, vertex.surface, start, vertex.time, next.rays);
    pack(next.rays.direction, bounce.direction);
    pack(next.throughput, carried * (1.0F / chance));
    next.pack_identity(pack, paths, vertex.first);
}

Uint8 receiver_classes(const PreparedScene& prepared, const SurfaceInteraction8& surface, Mask8 active) {
    Uint8 classes = 0U;
    for_each_lane(active, [&](int lane) {
        classes.set(lane, prepared.rules().receiver_class(prepared.geometries()[surface.geometry[lane]].object));
    });
    return classes;
}

/// Where rays of different kinds see different things, a ray must carry the light of its own kind of lobe alone.
void keep_own_kind(const Bsdf8& bsdf, BsdfSample& bounce) {
    const Mask8 lanes = (bounce.pdf > 0.0F) & is_finite(bounce.pdf) & ~equal(bsdf.evaluated_kinds(), bounce.kind);
    if (!any(lanes)) return;
    const BsdfValue own = bsdf.evaluate(bounce.direction, bounce.kind);
    bounce.weight = select(lanes, select(own.pdf > 0.0F, own.value / own.pdf, Rgb8{}), bounce.weight);
}

/// Returns the samples that the paths themselves go on by, and sends off their branches.
GuidedSample sample_and_split(Wavefront& wavefront, const Vertex8& vertex, const GuidedVertex8& known, Point8 u,
                              Float8 side, Float8 survival, Mask8 active) {
    // Splitting doubles a path's cost.
    constexpr float least_split_worth = 2;
    const auto depth = static_cast<std::size_t>(wavefront.depth);
    const Float8 worth = max_of(wavefront.paths.throughput.load(vertex.first)) * known.advice->onward_worth;
    const Mask8 may_split =
        wavefront.branches != nullptr && depth < wavefront.branches->size() ? worth > least_split_worth : Mask8{};
    auto [own, split, branch] =
        wavefront.guide->sample(*known.advice, vertex.surface, vertex.bsdf, u, side, active, may_split);
    if (!any(split)) return own;
    BranchBatch& batch = (*wavefront.branches)[depth];
    if (wavefront.frame.prepared().rules().tells_lobes_apart()) keep_own_kind(vertex.bsdf, branch);
    const Vec3x8& direction = branch.direction;
    for_each_lane(split, [&](int lane) {
        const std::uint32_t slot = wavefront.paths.slot[vertex.first + lane];
        batch.layers[slot] = wavefront.visibility.path_layers().passed[slot];
        if (wavefront.frame.tracks_nested_dielectrics())
            batch.solids[slot] = wavefront.visibility.solids_toward(slot, lane_of(direction, lane));
    });
    continue_paths(wavefront, vertex, known, branch, survival, split, &batch);
    return own;
}

}  // namespace

void scatter(Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active, Mask8 caught) {
    const PathBatch& paths = wavefront.paths;
    const Sampler sampler = paths.sampler(first);
    const auto random = [&](SampleDimension decision, LatticeGenerators at_first_hit) __attribute__((always_inline)) {
        const Uint8 number = dimension_index(decision, wavefront.depth, wavefront.layer);
        return wavefront.depth == 0 && wavefront.layer == 0 ? sampler.joint_pair(number, at_first_hit)
                                                            : sampler.pair(number);
    };
    // These are drawn together, so that their long chains of multiplications overlap in the pipeline.
    const Point8 heading = random(SampleDimension::direction, generators::first_way),
                 light_point = random(SampleDimension::light_point, generators::first_way);
    const auto [light_choice, survival] = random(SampleDimension::light_and_roulette, generators::first_choice);

    const Bsdf8 bsdf(surface.params, surface.facing, active);
    if (wavefront.tags_light() && wavefront.depth == 0 && wavefront.layer == 0)
        wavefront.passes->note_colors(wavefront, surface, bsdf, first, active & ~caught);
    const Lights& lights = wavefront.frame.lights();
    const PreparedScene& prepared = wavefront.frame.prepared();
    Vertex8 vertex{.surface = surface,
                   .bsdf = bsdf,
                   .first = first,
                   .time = paths.rays.time.load(first),
                   .lit_side = select(bsdf.transmits(), Vec3x8::all(0.0F), surface.horizon()),
                   .glossy = wavefront.depth <= deepest_resampling && lights.benefit_from_resampling()
                                 ? bsdf.is_glossy(lights.widest_resampled_lobe(surface.position))
                                 : Mask8{},
                   .caught = caught,
                   .covered_by_light_samples =
                       has_bits(surface.flags, MaterialRow::clear) & paths.state(first).has(PathFlags::sampled_lights),
                   .receiver = prepared.rules().linking().empty() ? 0U : receiver_classes(prepared, surface, active)};
    const GuidedVertex8 known = wavefront.is_guided() ? guide_vertices(wavefront, vertex, active) : GuidedVertex8{};
    if (wavefront.clamp_scales.are_tracked)
        wavefront.clamp_scales.take_light_samples(paths.slot.load(first), vertex.direct_chance, active);
    const bool guides = known.advice && wavefront.guide->guides();
    const auto [side, pick] = guides || any(bsdf.transmits() | vertex.glossy)
                                  ? sampler.pair(dimension_index(SampleDimension::lobe, wavefront.depth))
                                  : Point8{0.0F, 0.0F};

    // Prefetch the environment map's sampling table, to hide the cache miss behind BSDF sampling.
    if (const EnvironmentLight& sky = wavefront.frame.sky(); sky.has_map())
        sky.map().prefetch_sample(select(vertex.glossy, light_point.x * (1.0F / glossy_candidates), light_point.x),
                                  vertex.lit_side, sky.turn_at(vertex.time));

    const GlintSteering8 glints = wavefront.depth == 0 && lights.can_glint() && any(bsdf.is_mixed())
                                      ? steer_toward_glints(lights, vertex, heading, side, active & ~caught)
                                      : GlintSteering8{heading, side};
    if (any(glints.steered)) wavefront.track_clamp_scales();
    GuidedSample bounce =
        guides ? sample_and_split(wavefront, vertex, known, glints.u, glints.side, survival, active & ~glints.steered)
               : GuidedSample{bsdf.sample(glints.u, glints.side)};
    bounce.correction = bounce.correction * glints.correction;
    bounce.is_aimed = glints.reflects;
    if (prepared.rules().tells_lobes_apart()) keep_own_kind(bsdf, bounce);
    if (wavefront.weights.samples_lights() && !wavefront.shadows.empty() &&
        any(bsdf.has_non_delta_lobes() & vertex.takes_direct))
        estimate_next_event(wavefront, vertex, light_choice, light_point, pick);
    continue_paths(wavefront, vertex, known, bounce, survival, active, nullptr);
}

}  // namespace smear
