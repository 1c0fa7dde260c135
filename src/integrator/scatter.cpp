#include "integrator/departure.hpp"
#include "integrator/wave.hpp"

namespace smear {
namespace {

/// A source that gives this share of a hit's light gets its shadow ray for certain.
constexpr float certain_share = 0.25F;
/// Deeper than this, a glint is too faint to repay more than one light sample.
constexpr int deepest_resampling = 1;

/// Appends the chosen lanes' rays, but for their directions.
SMEAR_INLINE void leave(const Surface8& surface, const Departure8& start, Float8 time, const Packing& pack,
                        RayBatch& rays) {
    pack(rays.origin, start.origin);
    pack(rays.time, time);
    pack(rays.from_instance, start.from_instance);
    pack(rays.from_primitive, surface.from_primitive);
}

SMEAR_INLINE void queue_shadow(Wave& wave, std::size_t source, const Surface8& surface, Mask8 opaque, Float8 time,
                               std::size_t first, const DirectLight& light) {
    const Rgb8 color = wave.paths.throughput.load(first) * light.color;
    Mask8 lit = color.x + color.y + color.z > 0.0F;
    const Departure8 start = depart(wave.frame, surface, light.direction, time, lit & opaque);
    Vec3x8 way = light.target - start.origin;
    if (const Mask8 lifted = opaque & surface.lifted; any(lifted)) {
        // The sky lies in one direction from everywhere.
        if (wave.frame.lights().sources()[source] != LightSource::lamps)
            way = select(lifted, light.target - surface.departure(surface.facing.geometric_normal), way);
        // What lies below the horizon of a lifted ray, such as the next facet of a glowing mesh, no bounce could find.
        lit = lit & (~lifted | (dot(way, surface.horizon()) > 0.0F));
    }
    ShadowBatch& shadows = wave.shadows[source];
    const Packing pack(lit, shadows.light.size);
    leave(surface, start, time, pack, shadows.rays);
    pack(shadows.rays.direction, way);
    pack(shadows.light.color, color);
    pack(shadows.light.slot, wave.paths.slot.load(first));
}

/// The light that eight paths have brought to their samples so far, as a share of their throughput.
SMEAR_INLINE Float8 light_so_far(const Wave& wave, std::size_t first, Mask8 active) {
    const Uint8 slot = wave.paths.slot.load(first) & bits_of(active);
    const auto found = lane_by_lane<Float8>([&](int lane) {
        const Rgb& color = wave.colors[slot[lane]].color;
        return color.x + color.y + color.z;
    });
    return found / max_of(wave.paths.throughput.load(first));
}

/// Samples every source, and casts a shadow ray for each with a chance by what it would give. So a faint one costs few
/// rays, and takes none from a bright one. The bright one may be hidden, as a sun is from a closed room, so a source
/// counts as faint only beside light that the path has really found.
SMEAR_INLINE void queue_light(Wave& wave, const Surface8& surface, const Bsdf8& bsdf, const LightQuery& query,
                              Float8 pick, std::size_t first, Mask8 glossy) {
    const std::span<const LightSource> sources = wave.frame.lights().sources();
    const auto sample = [&](std::size_t i) {
        return sample_direct_light(wave.frame.lights(), sources[i], wave.weights, bsdf, query, pick, bsdf.takes_light(),
                                   glossy);
    };
    if (sources.size() == 1 || wave.depth == 0) {
        for (std::size_t i = 0; i < sources.size(); ++i)
            queue_shadow(wave, i, surface, ~bsdf.transmits(), query.at.time, first, sample(i));
        return;
    }

    std::array<DirectLight, light_source_count> found;
    Float8 total = 0.0F;
    for (std::size_t i = 0; i < sources.size(); ++i) total = total + (found[i] = sample(i)).worth();
    const Float8 u = wave.paths.sampler(first).single(decision_number(Decision::shadow, wave.depth));
    const Float8 certain = min(total, light_so_far(wave, first, bsdf.takes_light())) * certain_share;
    for (std::size_t i = 0; i < sources.size(); ++i) {
        const Float8 chance = select(found[i].worth() < certain, found[i].worth() / certain, 1.0F);
        found[i].color = select(u < chance, found[i].color * (1.0F / chance), Rgb8::all(0.0F));
        queue_shadow(wave, i, surface, ~bsdf.transmits(), query.at.time, first, found[i]);
    }
}

}  // namespace

void scatter(Wave& wave, const Surface8& surface, std::size_t first, Mask8 active, Mask8 caught) {
    PathBatch& paths = wave.paths;
    const Sampler sampler = paths.sampler(first);
    const auto random = [&](Decision decision, Slopes at_first_hit) __attribute__((always_inline)) {
        const Uint8 number = decision_number(decision, wave.depth);
        return wave.depth == 0 ? sampler.joint_pair(number, at_first_hit) : sampler.pair(number);
    };
    // Asked for together, so that their long chains of products overlap.
    const Point8 heading = random(Decision::direction, slopes::first_way),
                 light_point = random(Decision::light_point, slopes::first_way);
    const auto [light_choice, survival] = random(Decision::light_and_roulette, slopes::first_choice);
    const Float8 time = paths.rays.time.load(first);

    const Bsdf8 bsdf(surface.finish, surface.facing, active);
    Vec3x8 lit_side = select(bsdf.transmits(), Vec3x8::all(0.0F), surface.horizon());

    const Mask8 glossy =
        wave.depth <= deepest_resampling && wave.frame.lights().are_patchy() ? bsdf.is_glossy() : Mask8{};
    const auto [side, pick] =
        any(bsdf.transmits() | glossy) ? sampler.pair(decision_number(Decision::lobe, wave.depth)) : Point8{0.0F, 0.0F};

    if (const Sky& sky = wave.frame.sky(); sky.has_map())
        sky.map().prefetch_sample(select(glossy, light_point.x * (1.0F / glossy_candidates), light_point.x), lit_side,
                                  sky.turn_at(time));
    const BsdfSample bounce = bsdf.sample(heading, side);

    const Vec3x8& normal = surface.facing.geometric_normal;
    // The light samples of an earlier hit went straight through these, and stand in for what they refract.
    const Mask8 stood_in = wave.has_clear_glass()
                               ? has_bits(surface.flags, MaterialRow::clear) & is_finite(paths.pdf.load(first))
                               : Mask8{};
    // Both sides of a sheet are outside it.
    const Mask8 outside = surface.facing.outside | has_bits(surface.flags, MaterialRow::thin);

    if (wave.weights.samples_lights() && !wave.shadows.empty() && any(bsdf.takes_light())) {
        const LightQuery query{{surface.departure(normal), lit_side, time}, light_choice, light_point, caught, stood_in,
                               select(outside, normal, Vec3x8::all(0.0F))};
        queue_light(wave, surface, bsdf, query, pick, first, glossy);
    }

    const Rgb8 carried = paths.throughput.load(first) * bounce.weight;
    const Float8 worth = select(caught & (max_of(carried) > 0.0F), 1.0F, max_of(carried) * (1 / roulette_threshold));
    const Float8 chance = survival_chance(worth, wave.depth);
    Float8 pdf = select(caught, std::numeric_limits<float>::min(),
                        select(glossy, bounce.pdf * (1.0F / glossy_candidates), bounce.pdf));
    const Mask8 goes_on = active & (survival < chance);
    const Departure8 start = depart(wave.frame, surface, bounce.direction, time, goes_on & ~bsdf.transmits());
    const Packing pack(goes_on, paths.rays.size);
    leave(surface, start, time, pack, paths.rays);
    if (wave.has_clear_glass()) {
        const Mask8 reflected = ~bsdf.transmits() | (dot(bounce.direction, normal) > 0.0F),
                    kept = stood_in & ~(outside & reflected);
        pdf = select(kept, select(reflected, -paths.pdf.load(first), paths.pdf.load(first)), pdf);
        lit_side = select(kept, paths.normal.load(first), lit_side);
        pack(paths.lit_point, select(kept, paths.lit_point.load(first), start.origin));
    }
    pack(paths.rays.direction, bounce.direction);
    pack(paths.throughput, carried * (1.0F / chance));
    pack(paths.pdf, pdf);
    pack(paths.least_pdf, min(paths.least_pdf.load(first), bounce.pdf));
    pack(paths.normal, lit_side);
    paths.pack_identity(pack, paths, first);
}

}  // namespace smear
