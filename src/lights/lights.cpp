#include "lights/lights.hpp"

namespace smear {
namespace {

/// A shadow ray stops short of its emitter by this share of its length, and by the emitter's own rounding errors.
constexpr float shadow_shortfall = 1e-5F, target_roundings = 32 * float_rounding;

}  // namespace

Lights::Lights(const Lamps& lamps, const Sky& sky, const World& world, std::span<const Body> bodies,
               const MaterialTable& materials)
    : lamps_(lamps), sky_(sky), world_(world), bodies_(bodies), materials_(materials) {
    if (!lamps.still_tree) own_tree_ = build_light_tree(lamps, world, bodies, materials);
    const int kinds = int{!lamps.emitters.empty()} + int{sky.has_map()} + int{sky.has_sun()};
    if (kinds > 0) share_ = 1.0F / static_cast<float>(kinds);
    Box3f everything = world.moving_bounds();
    everything.grow(world.still_bounds());
    beyond_ = everything.empty() ? 1 : 4 * everything.magnitude();
}

SMEAR_INLINE Emitter8 Lights::emitters(Uint8 numbers) const {
    return Emitter8::gather([&](int i) -> const Emitter& { return lamps_.emitters[numbers[i]]; });
}

SMEAR_INLINE std::optional<Transform8> Lights::poses(const Emitter8& emitters, Float8 time) const {
    if (!any(~equal(emitters.placed_by, baked_instance))) return std::nullopt;
    return world_.transforms([&](int i) { return emitters.placed_by[i]; }, [&](int i) { return time[i]; });
}

LightSample Lights::sample_lamps(const Receiver8& at, Float8 choice, Point8 u, Mask8 active) const {
    const LightChoice chosen = tree().choose(at.point, at.normal, choice, active);
    const Emitter8 eight = emitters(chosen.emitter);
    const std::optional<Transform8> pose = poses(eight, at.time);
    EmitterPoint lamp = EmitterView(eight, pose ? &*pose : nullptr, at.point).sample(u);
    Float8 size = 0.0F;
    if (pose) {
        size =
            select(equal(eight.placed_by, baked_instance), 0.0F, max_of(abs_each(lamp.position - pose->translation)));
        // At scale 0 an emitter is absent, even if it is flat and has kept its area.
        lamp.pdf = select(min_of(abs_each(pose->scale)) > 0.0F, lamp.pdf, 0.0F);
    }

    Rgb8 radiance = eight.radiance;
    for_each_lane(active & ~equal(eight.shaded_by, no_index), [&](int lane) {
        const Body& body = bodies_[eight.shaded_by[lane]];
        const std::uint32_t material = body.material_of(eight.triangle[lane]);
        const MaterialRow row = materials_.at(material, at.time[lane]);
        const Vec2f uv = body.uv_at(eight.triangle[lane], lane_of(lamp.local, lane));
        set_lane(radiance, lane,
                 row.emission * row.opacity * materials_[material].emission_factor(uv) *
                     materials_[material].opacity_factor(uv));
    });

    const Vec3x8 gap = lamp.position - at.point;
    const Float8 clearance =
        (dot(abs_each(lamp.normal), abs_each(lamp.position) + abs_each(at.point)) + size) * target_roundings;
    const Vec3x8 target = mul_add(lamp.normal, flip_sign(-clearance, dot(lamp.normal, gap)),
                                  mul_add(gap, -shadow_shortfall, lamp.position));
    return {normalize(gap), target, radiance, select(is_finite(lamp.pdf), lamp.pdf * chosen.probability, 0.0F)};
}

LightSample Lights::sample(const Receiver8& at, Float8 choice, Point8 u, Mask8 active) const {
    const bool has_lamps = !lamps_.emitters.empty();
    if (has_lamps && share_ == 1) return sample_lamps(at, choice, u, active);

    LightSample light{at.point, at.point, Rgb8::all(0.0F), 0.0F};
    choice = choice / share_;
    const auto take_turn = [&](auto sample_kind) {
        const Mask8 turn = active & (choice >= 0.0F) & (choice < 1.0F);
        if (any(turn)) {
            const LightSample kind = sample_kind(turn);
            light = {select(turn, kind.direction, light.direction), select(turn, kind.target, light.target),
                     select(turn, kind.radiance, light.radiance), select(turn, kind.pdf * share_, light.pdf)};
        }
        choice = choice - 1.0F;
    };
    const auto from_afar = [&](const SkyLight& sky) {
        return LightSample{sky.direction, mul_add(sky.direction, beyond_, at.point), sky.radiance, sky.pdf};
    };
    if (has_lamps) take_turn([&](Mask8 turn) { return sample_lamps(at, choice, u, turn); });
    if (sky_.has_map()) take_turn([&](Mask8 turn) { return from_afar(sky_.sample_map(u, at.time, turn)); });
    if (sky_.has_sun()) take_turn([&](Mask8) { return from_afar(sky_.sun_at(at.time).sample(u)); });
    return light;
}

SkyLight Lights::from_dome(const Receiver8& at, const Vec3x8& direction, Mask8 active) const {
    const SkyLight light = sky_.dome_toward(direction, at.time, active);
    return {direction, light.radiance, light.pdf * share_};
}

SkyLight Lights::from_sun(const Receiver8& at, const Vec3x8& direction) const {
    const SkyLight light = sky_.sun_at(at.time).toward(direction);
    return {direction, light.radiance, light.pdf * share_};
}

Float8 Lights::lamp_pdf(const Receiver8& at, const Vec3x8& direction, Float8 distance, Uint8 body, Uint8 triangle,
                        Mask8 active) const {
    Uint8 numbers = 0U;
    Float8 chance = 0.0F;
    for_each_lane(active, [&](int lane) {
        const std::uint32_t number = lamps_.of_triangle[bodies_[body[lane]].first_lamp + triangle[lane]];
        numbers.set(lane, number);
        chance.set(lane, tree().probability(number, lane_of(at.point, lane), lane_of(at.normal, lane)));
    });
    const Emitter8 eight = emitters(numbers);
    const std::optional<Transform8> pose = poses(eight, at.time);
    return EmitterView(eight, pose ? &*pose : nullptr, at.point).pdf(direction, distance) * chance * share_;
}

}  // namespace smear
