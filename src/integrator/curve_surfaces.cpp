#include "integrator/surfaces.hpp"

namespace smear {

void SurfaceBatch::touch_curves(const Frame& frame, const RayBatch& rays, std::size_t first, Mask8 lanes) {
    std::array<Float4, lane_count> axes{}, tangents{};
    unsigned ribbons = 0;
    for_each_lane(lanes, [&](int lane) {
        const std::size_t i = first + lane;
        const CurveBvh& tree = *frame.tlas().curves(geometry_[i]);
        const CurveSegment segment = tree.posed_at(rays.time[i]).segment(triangle_[i]);
        axes[lane] = segment.on_pieces(hits.u[i]);
        tangents[lane] = segment.tangent_at(hits.u[i]);
        ribbons |= (tree.curves().form == CurveForm::ribbons ? 1U : 0U) << lane;
        if ((flags_[i] & InstanceGeometry::has_no_inside) != 0) flags_[i] &= ~MaterialRow::solid;

        // Its UVs differ just enough to give tangents.
        constexpr float uv_step = 1e-4F;
        Vec2f uv{}, step{1, 1};
        if (const CurveAttribute* own = (flags_[i] & MaterialRow::textured) != 0 ? tree.curves().find("uv") : nullptr) {
            const auto [from, to] = tree.curves().values_on(*own, triangle_[i]);
            uv = {std::lerp(from[0], to[0], hits.u[i]), std::lerp(from[1], to[1], hits.u[i])};
            step = {uv_step, uv_step};
        }
        for (int k = 0; k < 3; ++k) {
            corners_.uvs[k].x[i] = uv.x + (k == 1 ? step.x : 0);
            corners_.uvs[k].y[i] = uv.y + (k == 2 ? step.y : 0);
        }
    });
    const auto columns = [](const std::array<Float4, lane_count>& rows) {
        return gather_fours(reinterpret_cast<const float*>(rows.data()), lane_numbers() * 4U);
    };
    const auto [x, y, z, radius] = columns(axes);
    const std::array<Float8, 4> slope = columns(tangents);
    const Vec3x8 axis{x, y, z}, along{slope[0], slope[1], slope[2]};

    const Transform8 placement = frame.tlas().transforms(hits.instance.load(first), rays.time.load(first));
    const InverseTransform<Float8> pose = placement.inverse();
    const Vec3x8 direction = rays.direction.load(first), heading = safe_normalize(pose.object_vector(direction)),
                 point = pose.object_point(mul_add(direction, hits.distance.load(first), rays.origin.load(first)));
    const auto unit_or = [](const Vec3x8& vector, const Vec3x8& otherwise) {
        const Vec3x8 unit = safe_normalize(vector);
        return select(is_finite(unit.x + unit.y + unit.z), unit, otherwise);
    };
    // A ribbon has the normal that a tube would have as far from its axis.
    constexpr float widest = 0.999F;
    const Float8 offset = min(max(hits.v.load(first), -widest), widest);
    const Vec3x8 across = safe_normalize(cross(heading, along)),
                 rounded = mul_add(across, offset, safe_normalize(cross(across, along)) * sqrt(1.0F - square(offset)));
    corners_.strand_width.store(first, length(placement.world_vector(across)) * abs(radius) * 2.0F);
    const Mask8 is_flat = mask_of(ribbons);
    const Vec3x8 normal = unit_or(select(is_flat, rounded, point - axis), -heading),
                 corner = select(is_flat, point, mul_add(normal, max(radius, 0.0F), axis));

    // The edges are long enough that their rounding does not tilt the normal.
    const Float8 size = max(max(length(along), abs(radius)), max_of(abs_each(corner)) * 0.01F);
    const Vec3x8 tangent = unit_or(mul_add(normal, -dot(normal, along), along), basis_around(normal).tangent);
    const std::array corners{corner, mul_add(tangent, size, corner), mul_add(cross(normal, tangent), size, corner)};
    for (std::size_t k = 0; k < corners.size(); ++k)
        corners_.positions[k].store(first, select(lanes, corners[k], corners_.positions[k].load(first)));
}

}  // namespace smear
