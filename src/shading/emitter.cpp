#include "shading/emitter.hpp"

#include "geometry/intersect.hpp"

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

}  // namespace

EmitterPoint sample_emitters(const Emitter8& emitters, const Transform8* pose, const Vec3x8& from, Point8 u) {
    Vec3x8 corner = emitters.corner, first = emitters.first_edge, second = emitters.second_edge;
    if (pose != nullptr) {
        corner = pose->world_point(corner);
        first = pose->world_vector(first);
        second = pose->world_vector(second);
    }
    const Mask8 triangle = emitters.is(EmitterShape::triangle), sphere = emitters.is(EmitterShape::sphere);
    const Point8 folded = sample_triangle(u);
    const Vec3x8 local{select(triangle, folded.x, u.x), select(triangle, folded.y, u.y), 0.0F};
    const Vec3x8 position = mul_add(first, local.x, mul_add(second, local.y, corner));
    const Vec3x8 span = cross(first, second), gap = position - from;
    const Float8 distance_squared = dot(gap, gap), facing = abs(dot(span, gap)) / sqrt(distance_squared);
    const EmitterPoint flat{position, safe_normalize(span), local,
                            distance_squared * select(triangle, Float8(2.0F), 1.0F) / facing};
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
    const Vec3f span = cross(pose.world_vector(emitter.first_edge), pose.world_vector(emitter.second_edge));
    return square(distance) * (emitter.shape == EmitterShape::triangle ? 2.0F : 1.0F) / abs(dot(span, direction));
}

}  // namespace smear
