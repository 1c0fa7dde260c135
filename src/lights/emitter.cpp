#include "lights/emitter.hpp"

#include "geometry/intersect.hpp"
#include "sampling/spherical_rectangle.hpp"

namespace smear {
namespace {

/// From any nearer than this squared radius, a point may be on the sphere or within it, and sees it all around.
constexpr float clear_of_sphere = 1.0001F;

/// One less the cosine of the cone that the unit sphere fills, from a point that is clear of it.
template <class T>
T cone_height(T distance_squared) {
    const T sine_squared = T(1.0F) / distance_squared;
    return sine_squared / (T(1.0F) + sqrt(T(1.0F) - sine_squared));
}

/// A linear map A changes the density of directions by |det A| / |A w|^3.
template <class T>
T cone_pdf(const Transform<T>& pose, const Vec3<T>& direction, T height) {
    const Vec3<T> shrunk = abs_each(pose.scale) * length(pose.object_vector(direction));
    return T(1.0F) / (T(2 * pi_f) * height * shrunk.x * shrunk.y * shrunk.z);
}

EmitterPoint sample_spheres(const Transform8& pose, const Vec3x8& from, Point8 u) {
    const Vec3x8 origin = pose.object_point(from);
    const Float8 distance_squared = dot(origin, origin);
    const Mask8 outside = distance_squared > clear_of_sphere;
    const Float8 height = select(outside, cone_height(distance_squared), 2.0F);
    const Vec3x8 axis = select(outside, origin * (-1.0F / sqrt(distance_squared)), Vec3x8{0.0F, 0.0F, 1.0F});
    const Vec3x8 direction = basis_around(axis).to_world(sample_cap(u, height));
    const auto [near, far] = intersect_unit_sphere(origin, direction);
    // Rounding can make a ray along the rim miss, and then the closest point serves.
    const Float8 distance = select(is_finite(near), select(near > 0.0F, near, far), -dot(origin, direction));
    const Vec3x8 local = normalize(mul_add(direction, distance, origin));
    const Mask8 met = outside | (is_finite(near) & (distance > clear_of_sphere - 1));
    return {pose.world_point(local), normalize(pose.world_normal(local)), local,
            select(met, cone_pdf(pose, normalize(pose.world_vector(direction)), height), 0.0F)};
}

/// Below this many steradians, rounding spoils the sampling of a solid angle.
constexpr float least_solid_angle = 0.01F;

/// Whether parallelograms are rectangles, and so near that some of their area counts for much more than the rest. From
/// within a rectangle's own plane, to rounding, directions to it would be noise.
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

EmitterPoint sample_emitters(const Emitter8& emitters, const Transform8* pose, const Vec3x8& from, Point8 u) {
    Vec3x8 corner = emitters.corner, first = emitters.first_edge, second = emitters.second_edge;
    if (pose != nullptr) {
        corner = pose->world_point(corner);
        first = pose->world_vector(first);
        second = pose->world_vector(second);
    }
    const Mask8 triangle = emitters.is(EmitterShape::triangle), sphere = emitters.is(EmitterShape::sphere);
    Mask8 by_angle = emitters.is(EmitterShape::parallelogram) & is_near_rectangle(from, corner, first, second);
    Float8 solid_angle = 1.0F;
    if (any(by_angle)) {
        const SphericalRectangle seen(corner - from, first, second);
        const Point8 weights = seen.sample(u);
        solid_angle = seen.solid_angle();
        by_angle = by_angle & (solid_angle > least_solid_angle);
        u = {select(by_angle, weights.x, u.x), select(by_angle, weights.y, u.y)};
    }
    const Point8 folded = sample_triangle(u);
    const Vec3x8 local{select(triangle, folded.x, u.x), select(triangle, folded.y, u.y), 0.0F};
    const Vec3x8 position = mul_add(first, local.x, mul_add(second, local.y, corner));
    const Vec3x8 span = cross(first, second), gap = position - from;
    const Float8 distance_squared = dot(gap, gap), facing = abs(dot(span, gap)) / sqrt(distance_squared);
    const EmitterPoint flat{position, safe_normalize(span), local,
                            select(by_angle, 1.0F, distance_squared * select(triangle, Float8(2.0F), 1.0F)) /
                                select(by_angle, solid_angle, facing)};
    if (pose == nullptr || !any(sphere)) return flat;

    const EmitterPoint round = sample_spheres(*pose, from, u);
    return {select(sphere, round.position, flat.position), select(sphere, round.normal, flat.normal),
            select(sphere, round.local, flat.local), select(sphere, round.pdf, flat.pdf)};
}

float emitter_pdf(const Emitter& emitter, const Transform1& pose, const Vec3f& from, const Vec3f& direction,
                  float distance) {
    if (emitter.shape == EmitterShape::sphere) {
        const Vec3f origin = pose.object_point(from);
        const float distance_squared = dot(origin, origin);
        if (distance_squared <= clear_of_sphere) return cone_pdf(pose, direction, 2.0F);
        // From outside, the far side is never sampled. It shows if the near side is partly opaque.
        const Vec3f heading = pose.object_vector(direction);
        return dot(mul_add(heading, distance, origin), heading) > 0
                   ? 0
                   : cone_pdf(pose, direction, cone_height(distance_squared));
    }
    const Vec3f first = pose.world_vector(emitter.first_edge), second = pose.world_vector(emitter.second_edge);
    if (const Vec3f corner = pose.world_point(emitter.corner);
        emitter.shape == EmitterShape::parallelogram &&
        any(is_near_rectangle(spread(from), spread(corner), spread(first), spread(second)))) {
        const float solid_angle =
            SphericalRectangle(spread(corner - from), spread(first), spread(second)).solid_angle()[0];
        if (solid_angle > least_solid_angle) return 1 / solid_angle;
    }
    const Vec3f span = cross(first, second);
    return square(distance) * (emitter.shape == EmitterShape::triangle ? 2.0F : 1.0F) / abs(dot(span, direction));
}

}  // namespace smear
