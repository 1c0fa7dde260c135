#include "lights/emitter.hpp"

#include "geometry/intersect.hpp"

namespace smear {
namespace {

/// Below this many steradians, spherical rectangle sampling loses too much precision.
constexpr float least_solid_angle = 0.01F;

/// Whether the parallelograms are rectangles and near enough for solid-angle sampling to beat area sampling. Points
/// almost in a rectangle's plane are excluded, since rounding would dominate the sampled directions.
SMEAR_INLINE Mask8 is_near_rectangle(const Vec3x8& from, const Vec3x8& corner, const Vec3x8& first,
                                     const Vec3x8& second) {
    constexpr float allowed_skew = 1e-5F, least_height_in_diagonals = 1e-3F, least_height_in_roundings = 1024;
    const Vec3x8 gap = mul_add(first + second, 0.5F, corner) - from;
    const Float8 a = dot(first, first), b = dot(second, second);
    const Mask8 near = (dot(gap, gap) < 0.5F * (a + b)) & (square(dot(first, second)) < square(allowed_skew) * a * b);
    if (!any(near)) return near;
    const Float8 height = dot(gap, safe_normalize(cross(first, second))),
                 rounding = max_of(abs_each(from)) * float_rounding;
    return near & (square(height) >
                   max(square(least_height_in_diagonals) * (a + b), square(least_height_in_roundings * rounding)));
}

}  // namespace

EmitterSampler::EmitterSampler(const Emitter8& emitters, const Transform8* pose, const Vec3x8& from)
    : from_(from),
      corner_(pose != nullptr ? pose->world_point(emitters.corner) : emitters.corner),
      first_(pose != nullptr ? pose->world_vector(emitters.first_edge) : emitters.first_edge),
      second_(pose != nullptr ? pose->world_vector(emitters.second_edge) : emitters.second_edge),
      triangle_(emitters.is(EmitterShape::triangle)),
      ellipse_(emitters.has(Emitter::is_ellipse)),
      sphere_(emitters.is(EmitterShape::sphere) | emitters.is(EmitterShape::sphere_patch)),
      patch_(emitters.is(EmitterShape::sphere_patch)),
      by_angle_(emitters.is(EmitterShape::parallelogram) & ~ellipse_ &
                is_near_rectangle(from, corner_, first_, second_)),
      pose_(pose) {
    if (any(by_angle_))
        by_angle_ = by_angle_ & (rectangle_.emplace(corner_ - from, first_, second_).solid_angle() > least_solid_angle);
    if (pose == nullptr || !any(sphere_)) return;
    patches_ = emitters.corner;
    const InverseTransform<Float8> inverse = pose->inverse();
    const Vec3x8 origin = inverse.object_point(from);
    const Float8 distance_squared = dot(origin, origin), sine_squared = 1.0F / distance_squared;
    const Mask8 outside = distance_squared > clear_of_sphere;
    cone_ = {inverse, origin, outside, select(outside, sine_squared / (1.0F + sqrt(1.0F - sine_squared)), 2.0F)};
}

SMEAR_INLINE Float8 EmitterSampler::flat_pdf(const Vec3x8& gap) const {
    const Float8 distance_squared = dot(gap, gap),
                 facing = abs(dot(cross(first_, second_), gap)) / sqrt(distance_squared);
    const Float8 by_area =
        distance_squared * select(triangle_, 2.0F, select(ellipse_, Float8(4 / pi_f), 1.0F)) / facing;
    return rectangle_ ? select(by_angle_, 1.0F / rectangle_->solid_angle(), by_area) : by_area;
}

// A linear map A changes the density of directions by |det A| / |A w|^3.
SMEAR_INLINE Float8 EmitterSampler::cone_pdf(const Vec3x8& direction) const {
    const Vec3x8 shrunk = pose_->scale * length(cone_->inverse.object_vector(direction));
    return 1.0F / abs(2 * pi_f * cone_->height * pose_->axes_volume() * shrunk.x * shrunk.y * shrunk.z);
}

// Converts the area pdf to solid angle in object space, and then to world space with the Jacobian of `cone_pdf`.
Float8 EmitterSampler::patch_pdf(const Vec3x8& own) const {
    const Vec3x8 gap = own - cone_->origin;
    const Float8 own_pdf = dot(gap, gap) * length(gap) / (4 * pi_f * square(patches_.z) * abs(dot(own, gap)));
    return own_pdf * cone_pdf(normalize(pose_->world_vector(gap))) * (2 * pi_f * cone_->height);
}

EmitterPoint EmitterSampler::sample_spheres(Point8 u) const {
    const auto& [inverse, origin, outside, height] = *cone_;
    const Vec3x8 axis = select(outside, -normalize(origin), Vec3x8{0.0F, 0.0F, 1.0F});
    const Vec3x8 direction = basis_around(axis).to_world(sample_cap(u, height));

    const auto [near, far] = intersect_unit_sphere(origin, direction);
    // Rounding can make a ray at the silhouette miss. Its closest point to the sphere is then used.
    const Float8 distance = select(is_finite(near), select(near > 0.0F, near, far), -dot(origin, direction));
    Vec3x8 local = normalize(mul_add(direction, distance, origin));
    const Mask8 met = outside | (is_finite(near) & (distance > clear_of_sphere - 1));
    Float8 pdf = select(met, cone_pdf(normalize(pose_->world_vector(direction))), 0.0F);
    if (any(patch_)) {
        local =
            select(patch_, on_unit_sphere({mul_add(u.x, patches_.z, patches_.x), mul_add(u.y, patches_.z, patches_.y)}),
                   local);
        pdf = select(patch_, patch_pdf(local), pdf);
    }
    return {pose_->world_point(local), normalize(inverse.world_normal(local)), local, pdf};
}

EmitterPoint EmitterSampler::sample(Point8 u) const {
    if (rectangle_) {
        const Point8 weights = rectangle_->sample(u);
        u = {select(by_angle_, weights.x, u.x), select(by_angle_, weights.y, u.y)};
    }
    if (any(ellipse_)) {
        const Point8 disc = sample_disc(u);
        u = {select(ellipse_, mul_add(disc.x, 0.5F, 0.5F), u.x), select(ellipse_, mul_add(disc.y, 0.5F, 0.5F), u.y)};
    }
    const Point8 folded = sample_triangle(u);
    const Vec3x8 local{select(triangle_, folded.x, u.x), select(triangle_, folded.y, u.y), 0.0F};
    const Vec3x8 position = mul_add(first_, local.x, mul_add(second_, local.y, corner_));
    const EmitterPoint flat{position, safe_normalize(cross(first_, second_)), local, flat_pdf(position - from_)};
    if (!cone_) return flat;

    const EmitterPoint round = sample_spheres(u);
    return {select(sphere_, round.position, flat.position), select(sphere_, round.normal, flat.normal),
            select(sphere_, round.local, flat.local), select(sphere_, round.pdf, flat.pdf)};
}

Float8 EmitterSampler::pdf(const Vec3x8& direction, Float8 distance) const {
    const Float8 flat = flat_pdf(direction * distance);
    if (!cone_) return flat;
    // From outside, the far side is never sampled, though rays reach it if the near side is partly transparent.
    const Vec3x8 heading = cone_->inverse.object_vector(direction);
    const Mask8 far_side = cone_->outside & (dot(mul_add(heading, distance, cone_->origin), heading) > 0.0F);
    // Nor is a point that almost touches the reference point.
    const Mask8 touching = ~cone_->outside & (length(heading) * distance <= clear_of_sphere - 1);
    const Float8 whole = select(sphere_, select(far_side | touching, 0.0F, cone_pdf(direction)), flat);
    return any(patch_) ? select(patch_, patch_pdf(mul_add(heading, distance, cone_->origin)), whole) : whole;
}

Float8 EmitterSampler::distance_along(const Vec3x8& direction) const {
    const Vec3x8 offset = from_ - corner_, across = cross(direction, second_), turned = cross(offset, first_);
    const Float8 per_volume = 1.0F / dot(across, first_);
    const Float8 u = dot(across, offset) * per_volume, v = dot(turned, direction) * per_volume;
    const Mask8 is_round_enough = ~ellipse_ | (square(u - 0.5F) + square(v - 0.5F) <= 0.25F);
    const Float8 flat =
        select((min(u, v) >= 0.0F) & (max(u, v) <= 1.0F) & is_round_enough, dot(turned, second_) * per_volume, 0.0F);
    if (!cone_) return flat;
    const auto [near, far] = intersect_unit_sphere(cone_->origin, cone_->inverse.object_vector(direction));
    return select(sphere_, select(near > 0.0F, near, far), flat);
}

Mask8 EmitterSampler::sees_front() const {
    Float8 side = dot(cross(first_, second_), from_ - corner_);
    if (pose_ != nullptr)
        side = flip_sign(flip_sign(flip_sign(side * pose_->axes_volume(), pose_->scale.x), pose_->scale.y),
                         pose_->scale.z);
    return cone_ ? (sphere_ & cone_->outside) | (~sphere_ & (side > 0.0F)) : side > 0.0F;
}

}  // namespace smear
