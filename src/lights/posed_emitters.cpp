#include "lights/posed_emitters.hpp"

namespace smear {
namespace {

/// 1 - cos of an angle from 0 to 180 degrees, without cancellation for small angles.
SMEAR_INLINE Float8 one_minus_cos(Float8 angle_degrees) {
    return 2.0F * square(sine_cosine(angle_degrees * (pi_f / 720)).doubled().sine);
}

}  // namespace

PosedEmitters::PosedEmitters(const Emitter8& emitters, const EmitterTable& lamps,
                             std::span<const VaryingRow<LightRow>> rows, const Tlas& tlas, Uint8 numbers,
                             const LightSampleContext8& at)
    : emitters_(emitters),
      is_placed_(any(~equal(emitters_.placed_by, baked_instance))),
      view_(emitters_, place(lamps, rows, tlas, numbers, at), at.point) {}

SMEAR_INLINE const Transform8* PosedEmitters::place(const EmitterTable& lamps,
                                                    std::span<const VaryingRow<LightRow>> rows, const Tlas& tlas,
                                                    Uint8 numbers, const LightSampleContext8& at) {
    if (!is_placed_) return nullptr;
    pose_ = tlas.transforms(emitters_.placed_by, at.time);
    // With a scale of 0 on any axis an emitter is absent, even if it is planar and has kept its area.
    absent_ = ~(min_of(abs_each(pose_.scale)) > 0.0F);
    if (any(emitters_.has(Emitter::is_light))) shape_lights(rows, at);
    if (any(emitters_.has(Emitter::deforms))) deform(lamps, tlas, numbers, at.time);
    return &pose_;
}

void PosedEmitters::deform(const EmitterTable& lamps, const Tlas& tlas, Uint8 numbers, Float8 time) {
    for_each_lane(emitters_.has(Emitter::deforms), [&](int lane) {
        const DeformedTriangle triangle =
            tlas.deforming(emitters_.placed_by[lane])->triangle(emitters_.triangle[lane], time[lane]);
        const auto& [a, b, c] = triangle.corners;
        const Patch& patch = lamps.patches[numbers[lane]];
        set_lane(emitters_.corner, lane, a + (b - a) * patch.corner.x + (c - a) * patch.corner.y);
        set_lane(emitters_.first_edge, lane, (b - a) * patch.size);
        set_lane(emitters_.second_edge, lane, (c - a) * patch.size);
        if (triangle.mirrored)
            emitters_.shape.set(lane, emitters_.shape[lane] | std::uint32_t{Emitter::reversed} << 16);
    });
}

void PosedEmitters::shape_lights(std::span<const VaryingRow<LightRow>> rows, const LightSampleContext8& at) {
    const Mask8 light = emitters_.has(Emitter::is_light), round = light & emitters_.is(EmitterShape::sphere);
    std::array<LightRow, lane_count> own;
    for_each_lane(light, [&](int lane) { own[lane] = rows[emitters_.triangle[lane]].at(at.time[lane]); });
    static_assert(sizeof(LightRow) == row_bytes);
    const auto [red, green, blue, own_radius, inner_angle, outer_angle, width, height] =
        gather_columns([&](int lane) { return &own[lane]; });

    if (any(emitters_.has(Emitter::is_spot)))
        beam_ = {pose_.axes.normal * flip_sign(1.0F, pose_.scale.z),
                 pose_.axes.tangent / width,
                 pose_.axes.bitangent / height,
                 max(width, height),
                 one_minus_cos(inner_angle),
                 one_minus_cos(outer_angle)};
    const auto [left, bottom, size] = emitters_.corner;
    emitters_.corner = select(light, Vec3x8{width * (left - 0.5F), height * (bottom - 0.5F), 0.0F}, emitters_.corner);
    emitters_.first_edge = select(light, Vec3x8{width * size, 0.0F, 0.0F}, emitters_.first_edge);
    emitters_.second_edge = select(light, Vec3x8{0.0F, height * size, 0.0F}, emitters_.second_edge);

    if (any(emitters_.has(Emitter::has_spread))) narrow_areas(outer_angle, at.point);

    // A spherical light stays spherical under any scale. If its radius is below the precision of its position, it is a
    // delta light.
    constexpr float least_radius = 1e-9F;
    const Float8 radius = radius_ =
        select(emitters_.has(Emitter::is_sun), sine_cosine(own_radius * (pi_f / 720)).doubled().sine, own_radius) *
        min_of(abs_each(pose_.scale));
    is_point_ = round & (radius <= max(max_of(abs_each(pose_.translation)) * (64 * float_rounding), least_radius));
    const Float8 per_area = select(round & ~is_point_, 1.0F / (pi_f * radius * radius), 1.0F);
    emitters_.radiance = select(light, Rgb8{red, green, blue} * per_area, emitters_.radiance);
    // A disc of radius r at a distance d fills the same cone as a sphere of radius r d / sqrt(d² + r²).
    is_disc_ = emitters_.has(Emitter::soft_falloff) & ~is_point_;
    Float8 sphere_radius = radius;
    if (any(is_disc_)) {
        to_centre_ = pose_.translation - at.point;
        const Float8 squared = max(dot(to_centre_, to_centre_), square(least_radius));
        sphere_radius = select(is_disc_, radius * sqrt(squared / mul_add(radius, radius, squared)), radius);
    }
    pose_.scale = select(round, Vec3x8::all(sphere_radius), pose_.scale);
    pose_.axes = {select(round, Vec3x8{1.0F, 0.0F, 0.0F}, pose_.axes.tangent),
                  select(round, Vec3x8{0.0F, 1.0F, 0.0F}, pose_.axes.bitangent),
                  select(round, Vec3x8{0.0F, 0.0F, 1.0F}, pose_.axes.normal)};
}

// Such a light has a grid of slats before it, so its radiance falls with the tangent of the angle, as in Cycles.
void PosedEmitters::narrow_areas(Float8 spread, const Vec3x8& point) {
    const Mask8 lanes = emitters_.has(Emitter::has_spread) & (spread < 180.0F);
    const Float8 half = spread * (pi_f / 360);
    const auto [sine, cosine] = sine_cosine(half * 0.5F).doubled();
    const Float8 tangent = sine / max(cosine, 1e-7F),
                 excess = select(half < 0.1F, half * square(half) * mul_add(square(half), 2.0F / 15, 1.0F / 3),
                                 tangent - half);
    const InverseTransform<Float8> inverse = pose_.inverse();
    const Vec3x8 own = inverse.object_point(point), normal = inverse.world_normal({0.0F, 0.0F, 1.0F}),
                 unit = normalize(normal), size = emitters_.first_edge + emitters_.second_edge;

    const Float8 height = abs(own.z) / length(normal);
    const Vec3x8 foot = inverse.object_point(mul_add(unit, -height, point)),
                 reach = Vec3x8{length(inverse.world_normal({1.0F, 0.0F, 0.0F})),
                                length(inverse.world_normal({0.0F, 1.0F, 0.0F})), 0.0F} *
                         (height * tangent);
    const Vec3x8 low = max_each(foot - reach, emitters_.corner),
                 sides = max_each(min_each(foot + reach, emitters_.corner + size) - low, {});
    // A graph's patches keep their places.
    const Mask8 cut =
        lanes & ~emitters_.has(Emitter::has_graph) &
        (sides.x * sides.y < size.x * size.y * select(emitters_.has(Emitter::is_ellipse), Float8(pi_f / 4), 1.0F));
    spread_ = {unit, tangent, 1.0F / excess, lanes, size, own, cut & emitters_.has(Emitter::is_ellipse)};
    emitters_.corner = select(cut, Vec3x8{low.x, low.y, 0.0F}, emitters_.corner);
    emitters_.first_edge.x = select(cut, sides.x, emitters_.first_edge.x);
    emitters_.second_edge.y = select(cut, sides.y, emitters_.second_edge.y);
    emitters_.shape = emitters_.shape ^ (bits_of(spread_->boxed) & std::uint32_t{Emitter::is_ellipse} << 16);
}

Float8 PosedEmitters::falloff_along(const Vec3x8& direction) const {
    Mask8 dark = absent_ | view_.sees_dark_side(emitters_);
    Float8 share = 1.0F;
    if (beam_) {
        const Vec3x8 gap =
            normalize(Vec3x8{dot(direction, beam_->across), dot(direction, beam_->up), dot(direction, beam_->axis)}) +
            Vec3x8{0.0F, 0.0F, 1.0F};
        const Float8 within = beam_->outer_drop - 0.5F * dot(gap, gap), fade = beam_->outer_drop - beam_->inner_drop;
        const Float8 t = select(within > 0.0F, select(within < fade, within / fade, 1.0F), 0.0F);
        share = select(emitters_.has(Emitter::is_spot),
                       t * t * select(emitters_.has(Emitter::has_smooth_rim), 3.0F - 2.0F * t, 1.0F), 1.0F);
    }
    if (spread_) {
        const Float8 slope = length(cross(direction, spread_->normal)) / abs(dot(direction, spread_->normal));
        share = select(spread_->lanes, max(spread_->tangent - slope, 0.0F) * spread_->gain, share);
        if (any(spread_->boxed)) {
            const Vec3x8 way = pose_.inverse().object_vector(direction),
                         met = mul_add(way, -spread_->point.z / way.z, spread_->point);
            dark =
                dark | (spread_->boxed & ~(square(met.x / spread_->size.x) + square(met.y / spread_->size.y) <= 0.25F));
        }
    }
    return select(dark, 0.0F, share);
}

EmitterPoint PosedEmitters::point_at(const Vec3x8& position, const Vec3x8& direction) const {
    const InverseTransform<Float8> inverse = pose_.inverse();
    const Vec3x8 own = inverse.object_point(position), within = own - emitters_.corner;
    const Mask8 round = emitters_.is(EmitterShape::sphere);
    const Vec3x8 normal = normalize(inverse.world_normal(select(round, own, Vec3x8{0.0F, 0.0F, 1.0F})));
    return {position, select(is_disc_, direction, normal),
            select(round, own, Vec3x8{within.x / emitters_.first_edge.x, within.y / emitters_.second_edge.y, 0.0F}),
            0.0F};
}

EmitterOutline PosedEmitters::outline() const {
    const Mask8 round = emitters_.is(EmitterShape::sphere) | emitters_.is(EmitterShape::sphere_patch);
    const Vec3x8 diagonal = emitters_.first_edge + emitters_.second_edge;
    const Float8 inward = select(emitters_.is(EmitterShape::triangle), Float8(1.0F / 3), 0.5F);
    EmitterOutline lamp{select(round, Vec3x8::all(0.0F), mul_add(diagonal, inward, emitters_.corner)),
                        select(round, 1.0F, length(diagonal) * 0.25F)};
    if (spread_) {
        const Mask8 whole = spread_->lanes & ~emitters_.has(Emitter::has_graph);
        lamp = {select(whole, Vec3x8{}, lamp.center), select(whole, length(spread_->size) * 0.25F, lamp.radius)};
    }
    if (is_placed_) lamp = {pose_.world_point(lamp.center), lamp.radius * max_of(abs_each(pose_.scale))};
    if (!beam_) return lamp;
    constexpr float widest_drop = 0.9F, margin = 1.01F;
    const Float8 drop = beam_->outer_drop, sine = sqrt(drop * (2.0F - drop));
    lamp.has_cone = emitters_.has(Emitter::is_spot) & (drop > 0.0F) & (drop < widest_drop);
    lamp.apex = mul_add(beam_->axis, -lamp.radius / (sine * min(beam_->stretch, 1.0F)), lamp.center);
    lamp.axis = beam_->axis;
    lamp.tangent = margin * beam_->stretch * sine / (1.0F - drop);
    return lamp;
}

}  // namespace smear
