#include "integrator/lighting.hpp"

namespace smear {
namespace {

/// A shadow ray stops short of its emitter by this share of its length, and by the emitter's own rounding errors.
constexpr float shadow_shortfall = 1e-5F, target_roundings = 32 * float_rounding;

}  // namespace

Lighting::Lighting(const Frame& frame, LightStrategy strategy)
    : frame_(frame), stage_(frame.stage()), strategy_(strategy) {
    const int kinds =
        int{!stage_.lamps().emitters.empty()} + int{stage_.sky_map().has_value()} + int{stage_.sun().has_value()};
    if (kinds > 0 && strategy != LightStrategy::bsdf_only) share_ = 1.0F / static_cast<float>(kinds);
    Box3f everything = frame.world().moving_bounds();
    everything.grow(frame.world().still_bounds());
    beyond_ = everything.empty() ? 1 : 4 * everything.magnitude();
}

Float8 Lighting::chance_weight(Float8 bsdf_pdf, Float8 light_pdf) const {
    const Mask8 shared = is_finite(bsdf_pdf) & (light_pdf * share_ > 0.0F);
    return select(shared,
                  strategy_ == LightStrategy::lights_only ? 0.0F : power_heuristic(bsdf_pdf, light_pdf * share_), 1.0F);
}

LightSample Lighting::sample_lamps(const Vec3x8& point, const Vec3x8& normal, Float8 time, Float8 choice, Point8 u,
                                   Mask8 active) const {
    const LightChoice chosen = frame_.light_tree().choose(point, normal, choice, active);
    const Emitter* all = stage_.lamps().emitters.data();
    const Emitter8 emitters = Emitter8::gather([&](int i) -> const Emitter& { return all[chosen.emitter[i]]; });
    EmitterPoint lamp;
    Float8 size = 0.0F;
    if (any(~equal(emitters.placed_by, baked_instance))) {
        std::array<Placement16, lane_count> placements;
        for (int i = 0; i < lane_count; ++i) placements[i] = frame_.world().placement(emitters.placed_by[i], time[i]);
        const Transform8 pose = gather_transforms(placements.data());
        lamp = sample_emitters(emitters, &pose, point, u);
        const Float8 own_size = max_of(abs_each(lamp.position - pose.translation));
        size = select(equal(emitters.placed_by, baked_instance), 0.0F, own_size);
        // At scale 0 an emitter is absent, even if it is flat and has kept its area.
        lamp.pdf = select(min_of(abs_each(pose.scale)) > 0.0F, lamp.pdf, 0.0F);
    } else {
        lamp = sample_emitters(emitters, nullptr, point, u);
    }

    Rgb8 radiance = emitters.radiance;
    for_each_lane(active & ~equal(emitters.textured_body, no_index), [&](int lane) {
        const Body& body = stage_.bodies()[emitters.textured_body[lane]];
        const Material& material = stage_.scene().materials[body.material_of(emitters.triangle[lane])];
        const Vec2f uv = uv_at(body, emitters.triangle[lane], lane_of(lamp.local, lane));
        set_lane(radiance, lane, material.emission_at(uv) * material.opacity_at(uv));
    });
    const Vec3x8 gap = lamp.position - point;
    const Float8 clearance =
        (dot(abs_each(lamp.normal), abs_each(lamp.position) + abs_each(point)) + size) * target_roundings;
    const Vec3x8 target = mul_add(lamp.normal, flip_sign(-clearance, dot(lamp.normal, gap)),
                                  mul_add(gap, -shadow_shortfall, lamp.position));
    return {normalize(gap), target, radiance, select(is_finite(lamp.pdf), lamp.pdf * chosen.probability, 0.0F)};
}

LightSample Lighting::sample(const Vec3x8& point, const Vec3x8& normal, Float8 time, Float8 choice, Point8 u,
                             Mask8 active) const {
    const bool has_lamps = !stage_.lamps().emitters.empty();
    if (has_lamps && share_ == 1) return sample_lamps(point, normal, time, choice, u, active);

    LightSample light{point, point, Rgb8::all(0.0F), 0.0F};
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
        return LightSample{sky.direction, mul_add(sky.direction, beyond_, point), sky.radiance, sky.pdf};
    };
    if (has_lamps) take_turn([&](Mask8 turn) { return sample_lamps(point, normal, time, choice, u, turn); });
    if (stage_.sky_map()) take_turn([&](Mask8 turn) { return from_afar(stage_.sky_map()->sample(u, turn)); });
    if (stage_.sun()) take_turn([&](Mask8) { return from_afar(stage_.sun()->sample(u)); });
    return light;
}

Rgb8 Lighting::from_sky(const Vec3x8& direction, Float8 pdf, Mask8 active) const {
    const auto weighted = [&](const SkyLight& sky) { return sky.radiance * chance_weight(pdf, sky.pdf); };
    const Rgb8 sky = stage_.sky_map() ? weighted(stage_.sky_map()->toward(direction, active))
                                      : spread(stage_.scene().environment.color);
    return stage_.sun() ? sky + weighted(stage_.sun()->toward(direction)) : sky;
}

Rgb Lighting::from_surface(const Surface8& surface, int lane, const Vec3f& origin, const Vec3f& normal, float distance,
                           float time, float pdf) const {
    const Body& body = stage_.bodies()[surface.body[lane]];
    const Material& material = stage_.scene().materials[surface.material[lane]];
    const std::uint32_t triangle = surface.triangle[lane];
    const Rgb radiance = material.emission_texture
                             ? material.emission_at(uv_at(body, triangle, lane_of(surface.local, lane)))
                             : material.emission;
    if (pdf == infinity_f) return radiance;
    const std::uint32_t number = stage_.lamps().of_triangle[body.first_lamp + triangle];
    const Emitter& emitter = stage_.lamps().emitters[number];
    const Transform1 pose = transform_of(frame_.world().placement(emitter.placed_by, time));
    const float light_pdf = frame_.light_tree().probability(number, origin, normal) *
                            emitter_pdf(emitter, pose, origin, -lane_of(surface.facing.view, lane), distance);
    return radiance * chance_weight(pdf, light_pdf)[0];
}

}  // namespace smear
