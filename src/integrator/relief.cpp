#include "integrator/relief.hpp"

namespace smear {

Relief::Relief(const Body& body, std::uint32_t triangle, const Vec3f& local, const Transform1& pose,
               const Vec3f& normal)
    : normal_(normal) {
    if (body.mesh == nullptr) {
        const float ring = sqrt(square(local.x) + square(local.z));
        along_u_ = Vec3f{local.z, 0, -local.x} * (2 * pi_f);
        along_v_ = Vec3f{-local.x * local.y / ring, ring, -local.z * local.y / ring} * pi_f;
    } else {
        const auto [a, b, c] = body.mesh->vertices(triangle);
        const Vec2f start = body.uv_at(triangle, {0, 0, 0}), first = body.uv_at(triangle, {1, 0, 0}),
                    second = body.uv_at(triangle, {0, 1, 0});
        const Vec2f p{first.x - start.x, first.y - start.y}, q{second.x - start.x, second.y - start.y};
        const float area = p.x * q.y - p.y * q.x, sign = area < 0 ? -1 : 1;
        along_u_ = ((b - a) * q.y - (c - a) * p.y) * sign;
        along_v_ = ((c - a) * p.x - (b - a) * q.x) * sign;
        step_ = abs(area);
    }
    along_u_ = pose.world_vector(along_u_);
    along_v_ = pose.world_vector(along_v_);
}

Vec3f Relief::mapped(const Texture& normals, Vec2f uv, float strength) const {
    const Vec3f tilt = normals.data_at(uv).color * 2.0F - Vec3f::all(1);
    const Vec3f tangent = normalize(along_u_ - normal_ * dot(along_u_, normal_));
    const Vec3f across = cross(normal_, tangent), bitangent = dot(across, along_v_) < 0 ? -across : across;
    const Vec3f tilted = normalize((tangent * tilt.x + bitangent * tilt.y) * strength + normal_ * max(tilt.z, 0.0F));
    return is_finite(tilted) ? tilted : normal_;
}

Vec3f Relief::bumped(const Vec3f& tilted, const Texture& heights, Vec2f uv, float height) const {
    // In doubles, since the area that a small triangle's steps span may be no float.
    const Vec3d u = along_u_.as<double>(), v = along_v_.as<double>(), normal = normal_.as<double>();
    const Vec2f slope = heights.slope_at(uv);
    const Vec3d gradient = (cross(v, normal) * double{slope.x} + cross(normal, u) * double{slope.y}) *
                           (double{height} * step_ / dot(normal, cross(u, v)));
    const Vec3f result = normalize(tilted.as<double>() - gradient * double{dot(tilted, normal_)}).as<float>();
    return is_finite(result) ? result : tilted;
}

}  // namespace smear
