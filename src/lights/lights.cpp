#include "lights/lights.hpp"

#include "accel/members_met.hpp"
#include "lights/emitter_bounds.hpp"
#include "lights/environment_tiles.hpp"
#include "lights/posed_emitters.hpp"
#include "materials/shader.hpp"

namespace smear {
namespace {

/// A shadow ray stops short of its emitter by this fraction of its length, plus the rounding error of the sampled
/// point.
constexpr float shadow_shortfall = 1e-5F, target_roundings = 32 * float_rounding;

/// What `Lights::sample_posed` comes to for flat emitters that are in world space and shine evenly.
[[gnu::flatten]] LampSample8 sample_plain(const Emitter8& emitters, const Vec3x8& from, Point8 u) {
    const EmitterSampler view(emitters, nullptr, from);
    const EmitterPoint lamp = view.sample(u);
    return {lamp.position,
            lamp.normal,
            normalize(lamp.position - from),
            select(view.sees_dark_side(emitters), Rgb8::all(0.0F), emitters.radiance),
            lamp.pdf,
            0.0F,
            Mask8{}};
}

}  // namespace

Lights::Lights(const EmitterTable& lamps, const EnvironmentLight& sky, const Tlas& tlas, const MaterialTable& materials,
               TimeSpan shutter, const Box3f& also_lit, const GraphScene& scene)
    : lamps_(lamps),
      sky_(sky),
      tlas_(tlas),
      materials_(materials),
      choice_(lamps, EmitterGroup::near, tlas, shutter),
      distant_choice_(lamps, EmitterGroup::distant, tlas, shutter),
      portal_choice_(lamps, EmitterGroup::portals, tlas, shutter),
      scene_(scene),
      have_rules_(!lamps.rules.empty() || ((sky.dome_unseen_by() | sky.sun_unseen_by()) & ~RayKind::camera) != 0) {
    rows_.reserve(lamps.lights.size());
    for (const Light& light : lamps.lights) {
        vary_ |= rows_.emplace_back(light, light_properties(light.kind), shutter).varies() ||
                 (light.graph && light.graph->varies);
        graphs_.push_back(light.graph
                              ? std::make_unique<const BoundProgram>(*light.graph, shutter.shifted(-light.graph_delay))
                              : nullptr);
    }

    still_ = {lamps, rows_, tlas};

    std::vector<Bvh::Member> sized, portals;
    for (std::uint32_t i = 0; i < lamps.light_count; ++i) {
        const Emitter& emitter = lamps.emitters[i];
        const PosePath* path = tlas.path(emitter.placed_by);
        vary_ |= path != nullptr && !path->is_still();
        const bool is_point = emitter.shape == EmitterShape::sphere && rows_[emitter.triangle].most.radius == 0;
        have_points_ |= is_point;
        if (is_point) continue;
        const LightBounds bounds = EmitterUpperBound(lamps, emitter, shutter).bounds(tlas, 0, 1);
        if (bounds.power > 0)
            (lamps.group_of(emitter) == EmitterGroup::portals ? portals : sized)
                .push_back({make_ref(RefKind::instance, {}, i), with_slack(bounds.box)});
    }
    crossable_ = Bvh::over_members(sized, Level::still);
    // A shadow catcher takes a constant dome's light as it is, and would count it twice.
    if (!sky.dome_shines() || std::ranges::count(lamps.materials, MaterialKind::shadow_catcher, &Material::kind) > 0)
        portals.clear();
    portal_boxes_ = Bvh::over_members(portals, Level::still);

    if (choice_.any_shines()) sources_.push_back(LightSource::lamps);
    if (distant_choice_.any_shines()) sources_.push_back(LightSource::distant_lights);
    if (sky.has_map()) sources_.push_back(LightSource::environment_map);
    if (sky.has_sun_in_map()) sources_.push_back(LightSource::sun_in_map);
    if (sky.has_sun()) sources_.push_back(LightSource::sun);
    if (sky.has_sky_sun()) sources_.push_back(LightSource::sky_sun);
    if (have_portals()) sources_.push_back(LightSource::portals);
    if (sky.has_map() && sky.map().has_high_contrast()) {
        spread_ = infinity_f;
    } else if (const Box3f box = choice_.box(); !box.empty()) {
        lamps_center_ = box.center();
        spread_ = length(box.size());
    }
    Box3f everything = tlas.moving_bounds();
    everything.grow(tlas.still_bounds());
    everything.grow(also_lit);
    beyond_ = everything.empty() ? 1 : 4 * everything.magnitude();
}

SMEAR_INLINE Emitter8 Lights::gather(Uint8 numbers) const {
    const std::span<const Emitter> lights = still_.emitters();
    const auto emitter = [&](std::uint32_t number) __attribute__((always_inline))->const Emitter& {
        return (number < lights.size() ? lights.data() : lamps_.emitters.data())[number];
    };
    if (!any(~equal(numbers, numbers[0]))) return Emitter8::all(emitter(numbers[0]));
    if (lights.empty()) return Emitter8::gather([&](int i) -> const Emitter& { return lamps_.emitters[numbers[i]]; });
    return Emitter8::gather([&](int i) -> const Emitter& { return emitter(numbers[i]); });
}

PosedEmitters Lights::pose(Uint8 emitters, const LightSampleContext8& at) const {
    return {gather(emitters), lamps_, rows_, tlas_, emitters, at};
}

EmitterOutline Lights::outline_of(Uint8 emitters, const LightSampleContext8& near) const {
    return pose(emitters, near).outline();
}

Rgb8 Lights::shaded_radiance(Uint8 numbers, const Emitter8& emitters, const Vec3x8& local, Float8 time,
                             Mask8 active) const {
    const auto geometry_at = [&](int lane) -> const InstanceGeometry& {
        return lamps_.geometries[emitters.shaded_by[lane]];
    };
    Uint8 materials = 0U;
    for_each_lane(active,
                  [&](int lane) { materials.set(lane, geometry_at(lane).material_of(emitters.triangle[lane])); });
    const auto coordinates_at = [&](int lane) {
        const Vec2f place = lamps_.patches[numbers[lane]].place_of({local.x[lane], local.y[lane]});
        return geometry_at(lane).coordinates_at(
            emitters.triangle[lane], geometry_at(lane).is_mesh() ? Vec3f{place.x, place.y, 0} : lane_of(local, lane));
    };
    return evaluate_materials(materials_, ShaderOutput::emission_times_opacity, materials, time, active,
                              [&](Mask8 lanes) { return ShadingPoints8::gather(lanes, coordinates_at); });
}

Rgb8 Lights::graph_factors(Uint8 numbers, const PosedEmitters& posed, const EmitterPoint& point,
                           const LightSampleContext8& at, Mask8 active) const {
    const Emitter8& emitters = posed.emitters();
    const Mask8 is_light = emitters.has(Emitter::is_light), is_round = ~is_light & ~emitters.is(EmitterShape::triangle);
    const Vec3x8 gap = at.point - point.position;
    GraphPoints8 points{.position = point.position, .incoming = normalize(gap), .local = point.local, .time = at.time};
    points.normal = points.true_normal = point.normal * flip_sign(1.0F, dot(point.normal, gap));
    points.ray_length = length(gap);
    points.ray = points.ray | (bits_of(~is_light & ~(posed.view().sees_front() ^ emitters.has(Emitter::reversed))) &
                               RayKind::backfacing);
    points.geometry = select(is_light, emitters.placed_by, emitters.shaded_by);
    points.triangle = emitters.triangle;
    // Lanes are told apart by their light, or by their material after all lights.
    Uint8 owners = emitters.triangle;
    Float8 per_size = 0.0F;
    for_each_lane(active & ~is_round, [&](int lane) {
        const Patch& patch = lamps_.patches[numbers[lane]];
        const Vec2f place = patch.place_of({point.local.x[lane], point.local.y[lane]});
        set_lane(points.local, lane, {place.x, place.y, 0});
        per_size.set(lane, 1 / patch.size);
    });
    points.edges = {emitters.first_edge * per_size, emitters.second_edge * per_size};
    for (Vec3x8& edge : points.edges) edge = posed.pose() != nullptr ? posed.pose()->world_vector(edge) : edge;
    const auto light_count = static_cast<std::uint32_t>(graphs_.size());
    for_each_lane(active & ~is_light, [&](int lane) {
        owners.set(lane,
                   light_count + lamps_.geometries[emitters.shaded_by[lane]].material_of(emitters.triangle[lane]));
    });

    Rgb8 factors = Rgb8::all(1.0F);
    for_each_distinct(owners, active, [&](std::uint32_t owner, Mask8 lanes) {
        const GraphPoints8 own = filled_from(points, lanes);
        if (owner < light_count) {
            factors = select(lanes, evaluate_color(*graphs_[owner], scene_.without_shapes(), own), factors);
        } else if (const std::optional<BoundProgram>& glow = materials_.graph(owner - light_count).glow) {
            factors = select(lanes, evaluate_color(*glow, scene_, own), factors);
        }
    });
    return factors;
}

SMEAR_INLINE LampSample8 Lights::sample_posed(Uint8 emitters, const LightSampleContext8& at, Point8 u,
                                              Mask8 active) const {
    const Emitter8 stored = gather(emitters);
    if (!any(~equal(stored.placed_by, baked_instance) | ~equal(stored.shaded_by, no_index) |
             stored.has(Emitter::has_graph)))
        return sample_plain(stored, at.point, u);
    const PosedEmitters posed(stored, lamps_, rows_, tlas_, emitters, at);
    const Emitter8& eight = posed.emitters();
    EmitterPoint lamp = posed.view().sample(u);
    Float8 size = 0.0F;
    if (const Transform8* placement = posed.pose()) {
        if (const Mask8 point = posed.is_point(); any(point)) {
            const Vec3x8 gap = placement->translation - at.point;
            lamp = {select(point, placement->translation, lamp.position), select(point, normalize(gap), lamp.normal),
                    lamp.local, select(point, dot(gap, gap), lamp.pdf)};
        }
        if (const Mask8 disc = posed.is_disc(); any(disc)) {
            const Vec3x8 way = normalize(lamp.position - at.point);
            const Float8 distance = posed.distance_to_disc(way);
            lamp = {select(disc, mul_add(way, distance, at.point), lamp.position), select(disc, way, lamp.normal),
                    lamp.local, select(disc & ~(distance > 0.0F), 0.0F, lamp.pdf)};
        }
        size = select(equal(eight.placed_by, baked_instance), 0.0F,
                      max_of(abs_each(lamp.position - placement->translation)));
    }

    const Mask8 shaded = active & ~equal(eight.shaded_by, no_index);
    Rgb8 radiance = any(shaded)
                        ? select(shaded, shaded_radiance(emitters, eight, lamp.local, at.time, shaded), eight.radiance)
                        : eight.radiance;
    if (const Mask8 graphed = active & eight.has(Emitter::has_graph); any(graphed))
        radiance = radiance * graph_factors(emitters, posed, lamp, at, graphed);
    const Vec3x8 direction = normalize(lamp.position - at.point);
    return {lamp.position, lamp.normal, direction,       radiance * posed.falloff_along(direction),
            lamp.pdf,      size,        posed.is_point()};
}

LightSample Lights::sample_emitter(const LightChoice& chosen, const LightSampleContext8& at, Point8 u,
                                   Mask8 active) const {
    LampSample8 lamp;
    const Mask8 done = still_.sample_spheres(chosen.emitter, at.point, u, lamp), left = active & ~done;
    if (!any(done)) {
        lamp = sample_posed(chosen.emitter, at, u, active);
    } else if (any(left)) {
        // The other lanes repeat one of these, so that they add no kind of emitter.
        const LampSample8 posed =
            sample_posed(select(left, chosen.emitter, chosen.emitter[std::countr_zero(lanes_of(left))]), at, u, left);
        lamp = {select(done, lamp.position, posed.position),
                select(done, lamp.normal, posed.normal),
                select(done, lamp.direction, posed.direction),
                select(done, lamp.radiance, posed.radiance),
                select(done, lamp.pdf, posed.pdf),
                select(done, lamp.size, posed.size),
                (done & lamp.is_point) | (left & posed.is_point)};
    }

    const Vec3x8 gap = lamp.position - at.point;
    const Float8 clearance =
        (dot(abs_each(lamp.normal), abs_each(lamp.position) + abs_each(at.point)) + lamp.size) * target_roundings;
    const Vec3x8 target = mul_add(lamp.normal, flip_sign(-clearance, dot(lamp.normal, gap)),
                                  mul_add(gap, -shadow_shortfall, lamp.position));
    return {lamp.direction,
            target,
            lamp.radiance,
            select(is_finite(lamp.pdf), lamp.pdf * chosen.probability, 0.0F),
            have_rules_ ? lamp.is_point | has_bits(unlit_kinds(chosen.emitter, 0U, active), RayKind::shadow)
                        : lamp.is_point,
            1.0F,
            chosen.emitter};
}

Uint8 Lights::unlit_kinds(Uint8 emitters, Uint8 receiver, Mask8 active) const {
    Uint8 kinds = 0U;
    for_each_lane(active, [&](int lane) {
        const std::uint32_t emitter = emitters[lane];
        if (emitter >= lamps_.emitters.size())
            return kinds.set(lane, emitter == EmitterId::sun ? sky_.sun_unseen_by() : sky_.dome_unseen_by());
        const EmitterRules rules = lamps_.rules_of(emitter);
        const bool is_lit = lamps_.linking == nullptr || lamps_.linking->lights(rules.link, receiver[lane]);
        kinds.set(lane, rules.unseen_by | (is_lit ? 0 : RayRules::scattered));
    });
    return kinds;
}

Float8 Lights::portal_pdf(const LightSampleContext8& at, const Vec3x8& direction, Mask8 active) const {
    Float8 sum = 0.0F;
    for_each_hit_member(
        portal_boxes_, portal_boxes_.root(), portal_boxes_.bounds(), Slabs8(at.point, direction), infinity_f, active,
        [&](std::uint32_t emitter, Mask8 near) {
            const PosedEmitters posed = pose(emitter, at);
            const Float8 distance = posed.view().distance_along(direction);
            const Mask8 met = near & (distance > 0.0F) & (posed.falloff_along(direction) > 0.0F);
            if (any(met))
                sum = sum + select(met, posed.view().pdf(direction, distance) * chances(emitter, at, met), 0.0F);
        });
    return sum;
}

LightSample Lights::sample_portals(const LightSampleContext8& at, Float8 choice, Point8 u, Mask8 active) const {
    const LightChoice chosen = portal_choice_.choose(at, choice, active);
    const PosedEmitters posed = pose(chosen.emitter, at);
    const Vec3x8 direction = normalize(posed.view().sample(u).position - at.point);
    active = active & (chosen.probability > 0.0F) & (posed.falloff_along(direction) > 0.0F);
    LightSample light{direction, mul_add(direction, beyond_, at.point), sky_.dome_factor(at.time),
                      portal_pdf(at, direction, active)};
    if (sky_.has_map() && any(active))
        light.rival_pdf = select(
            active, sky_.map().pdf(sky_.find_in_dome(direction, at.time, active), at.normal, sky_.turn_at(at.time)),
            0.0F);
    return light;
}

LightSample Lights::sample(LightSource source, const LightSampleContext8& at, Float8 choice, Point8 u,
                           Mask8 active) const {
    if (source == LightSource::lamps) return sample_emitter(choice_.choose(at, choice, active), at, u, active);
    if (source == LightSource::distant_lights)
        return sample_emitter(distant_choice_.choose(at, choice, active), at, u, active);
    if (source == LightSource::portals) return sample_portals(at, choice, u, active);
    const bool is_dome = source == LightSource::environment_map || source == LightSource::sun_in_map;
    const EnvironmentPart part = source == LightSource::sun_in_map ? EnvironmentPart::sun : EnvironmentPart::dome;
    const EnvironmentSample sky = source == LightSource::sun       ? sky_.sun_at(at.time).sample(u)
                                  : source == LightSource::sky_sun ? sky_.sky_sun_at(at.time).sample(u)
                                                                   : sky_.sample_map(part, u, at.normal, at.time);
    const Mask8 unshared = source == LightSource::sun && !sky_.sun_casts_shadows() ? active : Mask8{};
    return {sky.direction,
            mul_add(sky.direction, beyond_, at.point),
            sky.radiance,
            sky.pdf,
            unshared,
            sky.left_out,
            source == LightSource::sun ? EmitterId::sun : EmitterId::environment,
            is_dome && have_portals() ? portal_pdf(at, sky.direction, active) : 0.0F};
}

Float8 Lights::chances(Uint8 emitters, const LightSampleContext8& at, Mask8 active) const {
    Float8 chance = 0.0F;
    for_each_lane(active, [&](int lane) {
        const EmitterGroup group =
            emitters[lane] < lamps_.light_count ? lamps_.group_of(lamps_.emitters[emitters[lane]]) : EmitterGroup::near;
        const LightSampler& own = group == EmitterGroup::near      ? choice_
                                  : group == EmitterGroup::distant ? distant_choice_
                                                                   : portal_choice_;
        chance.set(lane, own.probability(emitters[lane], at, lane));
    });
    return chance;
}

Uint8 Lights::emitters_at(Uint8 geometry, Uint8 triangle, const Vec3x8& local, Mask8 active) const {
    Uint8 numbers = 0U;
    for_each_lane(active, [&](int lane) {
        numbers.set(lane, lamps_.emitter_at(geometry[lane], triangle[lane], lane_of(local, lane)));
    });
    return numbers;
}

Float8 Lights::surface_pdf(const LightSampleContext8& at, const Vec3x8& direction, Float8 distance, Uint8 emitters,
                           Mask8 active) const {
    return pose(emitters, at).view().pdf(direction, distance) * chances(emitters, at, active);
}

/// An analytic light, and the rays that intersect it.
struct LightCrossing {
    std::uint32_t emitter;
    const PosedEmitters& posed;
    Mask8 met;
    Mask8 shadowless;
    /// The distances to the shape that is sampled, and to where it shines.
    Float8 to_light;
    Float8 reach;
};

template <class Visit>
SMEAR_INLINE void Lights::for_each_crossing(const LightSampleContext8& from, const Vec3x8& direction, Float8 distance,
                                            Uint8 kinds, Mask8 active, const Visit& visit) const {
    for_each_hit_member(
        crossable_, crossable_.root(), crossable_.bounds(), Slabs8(from.point, direction), distance, active,
        [&](std::uint32_t emitter, Mask8 near) {
            Mask8 shadowless{};
            if (have_rules_) {
                const Uint8 unlit = unlit_kinds(emitter, from.receiver, near);
                near = near & equal(unlit & kinds, 0U);
                shadowless = has_bits(unlit, RayKind::shadow);
                if (!any(near)) return;
            }
            const PosedEmitters posed = pose(emitter, {from.point, from.normal, from.time});
            const Float8 to_light = posed.view().distance_along(direction);
            const Float8 reach =
                any(posed.is_disc()) ? select(posed.is_disc(), posed.distance_to_disc(direction), to_light) : to_light;
            const Mask8 met = near & ~posed.is_point() & (to_light > 0.0F) & (reach > 0.0F) & (reach <= distance);
            if (any(met)) visit(LightCrossing{emitter, posed, met, shadowless, to_light, reach});
        });
}

void Lights::for_each_crossed(const LightSampleContext8& at, const Vec3x8& origin, const Vec3x8& direction,
                              Float8 distance, Uint8 kinds, const BsdfMisState8& share, MisWeights weights,
                              Mask8 active, const AddCrossed& add) const {
    for_each_crossing(
        {origin, at.normal, at.time, at.receiver}, direction, distance, kinds, active,
        [&](const LightCrossing& crossing) {
            const PosedEmitters& posed = crossing.posed;
            const std::uint32_t emitter = crossing.emitter;
            const Mask8 met = crossing.met;
            Float8 density = posed.view().pdf(direction, crossing.to_light);
            if (const Mask8 bent = met & (max_of(abs_each(origin - at.point)) > 0.0F); any(bent)) {
                Vec3x8 straight = direction;
                Float8 straight_distance = crossing.to_light;
                aim_from(at.point, origin, straight, straight_distance);
                density = select(bent, pose(emitter, at).view().pdf(straight, straight_distance), density);
            }
            const Float8 weight = weights.of_bsdf_sample(
                share, select(crossing.shadowless, infinity_f, density * chances(emitter, at, met)));
            Rgb8 light = posed.emitters().radiance * (posed.falloff_along(direction) * weight);
            if (any(posed.emitters().has(Emitter::has_graph)))
                light = light * graph_factors(emitter, posed,
                                              posed.point_at(mul_add(direction, crossing.reach, origin), direction), at,
                                              met);
            for_each_lane(met & (max_of(light) > 0.0F),
                          [&](int lane) { add(lane, emitter, crossing.reach[lane], lane_of(light, lane)); });
        });
}

Float8 Lights::narrowness_toward(const LightSampleContext8& from, const Vec3x8& direction, Mask8 active) const {
    constexpr auto of_sun_in_map = static_cast<float>(1 / (pi * square(EnvironmentTiles::sun_radius)));
    Float8 most = 0.0F;
    if (sky_.has_sun_in_map())
        most = select(sky_.map().is_in_sun(sky_.find_in_dome(direction, from.time, active)), of_sun_in_map, most);
    if (sky_.has_sky_sun()) most = max(most, sky_.sky_sun_at(from.time).toward(direction).pdf);
    if (sky_.has_sun()) most = max(most, sky_.sun_at(from.time).toward(direction).pdf);
    if (!can_be_crossed()) return most;
    for_each_crossing(
        from, direction, infinity_f, RayKind::glossy | RayKind::singular, active, [&](const LightCrossing& crossing) {
            const Float8 own = crossing.posed.view().pdf(direction, crossing.to_light);
            most = select(crossing.met & (crossing.posed.falloff_along(direction) > 0.0F) & (own > most), own, most);
        });
    return most;
}

}  // namespace smear
