#include "integrator/surfaces.hpp"

#include "accel/deformation/posed_corners.hpp"
#include "geometry/vast_sphere.hpp"

namespace smear {
namespace {

/// A bound on the relative rounding error that accumulates between computing a hit point and spawning a ray from it.
constexpr float clearance_roundings = 8 * float_rounding;
/// A hit in object space, with what is needed to reproject it onto the surface.
struct LocalHit {
    /// Outward, and of unit length.
    Vec3x8 normal;
    Vec3x8 local;
    /// The point's signed distance from the surface, and the magnitude that scales that distance's rounding error.
    Float8 height;
    Float8 magnitude;
};

SMEAR_INLINE LocalHit on_triangles(const Vec3x8& point, const Triangle8& triangles, const Vec3x8& weights) {
    const Vec3x8 first = triangles.b - triangles.a, second = triangles.c - triangles.a, offset = point - triangles.a;
    const Vec3x8 normal = safe_normalize(cross(first, second));
    return {normal, weights, dot(normal, offset),
            dot(abs_each(normal), abs_each(offset) + abs_each(first) + abs_each(second))};
}

std::size_t in_whole_vectors(std::size_t count) { return (count + lane_count - 1) / lane_count * lane_count; }

SMEAR_INLINE Mask8 on_large_meshes(Uint8 flags) {
    constexpr std::uint32_t both = InstanceGeometry::is_large | InstanceGeometry::has_triangles;
    return equal(flags & both, both);
}

}  // namespace

void SurfaceBatch::reorder(const Permutation& order) {
    for (FloatColumn* column : {&hits.distance, &hits.u, &hits.v}) order(*column);
    for (UintColumn* column : {&hits.instance, &hits.primitive, &geometry_, &triangle_, &material_, &flags_})
        order(*column);
}

void SurfaceBatch::fetch_identified(const Frame& frame, const RayBatch& rays, std::size_t count) {
    const std::size_t filled = in_whole_vectors(count);
    // A software pipeline: each step runs this far ahead of the next. Coherent rays need no prefetching.
    constexpr std::size_t lead = 2 * lane_count;
    for (std::size_t next = 0; next < filled + 2 * lead; next += lane_count) {
        if (!rays.is_coherent && next < filled) prefetch_triangles(frame, next);
        if (!rays.is_coherent && next - lead < filled) prefetch_corners(frame, next - lead);
        if (next < 2 * lead) continue;
        const std::size_t first = next - 2 * lead;
        const Mask8 curves = InstanceGeometry::are_curves(flags(first));
        fetch_corners(frame, first, ~curves);
        if (any(curves)) touch_curves(frame, rays, first, curves);
        if (const Mask8 lanes = has_bits(flags(first), InstanceGeometry::deforms); any(lanes))
            deform(frame, rays, first, lanes);
    }
}

void SurfaceBatch::identify(const Frame& frame, std::size_t count) {
    // Pad the last group of eight with copies of the last hit.
    const std::size_t filled = in_whole_vectors(count);
    for (std::size_t i = count; i < filled; ++i) hits.set(i, hits[count - 1]);
    const PreparedScene& prepared = frame.prepared();
    const InstanceGeometry* geometries = prepared.geometries().data();
    const auto identify_one = [&](std::size_t i, const auto& put) __attribute__((always_inline)) {
        const std::uint32_t id = prepared.geometry_of(hits.instance[i], hits.primitive[i]);
        const InstanceGeometry& geometry = geometries[id];
        const std::uint32_t triangle = hits.primitive[i] - geometry.first_primitive,
                            material = geometry.material_of(triangle);
        put(geometry_, id);
        put(triangle_, triangle);
        put(material_, material);
        put(flags_, geometry.flags | frame.materials().flags(material));
    };
    for (std::size_t first = 0; first < filled; first += lane_count) {
        if (!any(~equal(hits.instance.load(first), hits.instance[first]) |
                 ~equal(hits.primitive.load(first), hits.primitive[first]))) {
            identify_one(first, [first](UintColumn& column, std::uint32_t value) { column.store(first, value); });
            continue;
        }
        for (std::size_t i = first; i < first + lane_count; ++i)
            identify_one(i, [i](UintColumn& column, std::uint32_t value) { column[i] = value; });
    }
}

template <class Visit>
SMEAR_INLINE void SurfaceBatch::for_each_in(const Frame& frame, std::size_t first, Mask8 lanes,
                                            const Visit& visit) const {
    const InstanceGeometry* geometries = frame.prepared().geometries().data();
    for_each_lane(
        lanes, [&](int lane) __attribute__((always_inline)) {
            visit(first + lane, geometries[geometry_[first + lane]], triangle_[first + lane]);
        });
}

void SurfaceBatch::prefetch_triangles(const Frame& frame, std::size_t first) const {
    const Mask8 large = on_large_meshes(flags(first));
    if (!any(large)) return;
    const auto with = [&](std::uint32_t bits) { return large & has_bits(flags(first), bits); };
    for_each_in(frame, first, large & ~with(InstanceGeometry::deforms),
                [](std::size_t, const InstanceGeometry& geometry, std::uint32_t triangle) {
                    prefetch_line(&geometry.triangles[triangle]);
                });
    for_each_in(frame, first, with(InstanceGeometry::deforms),
                [&](std::size_t i, const InstanceGeometry&, std::uint32_t triangle) {
                    frame.tlas().deforming(geometry_[i])->tree().prefetch_place(triangle);
                });
    for_each_in(frame, first, with(InstanceGeometry::has_normals | MaterialRow::textured),
                [](std::size_t, const InstanceGeometry& geometry, std::uint32_t triangle) {
                    for (const auto* list : {&geometry.mesh->normal_corners, &geometry.mesh->uv_corners}) {
                        if (!list->empty()) prefetch_line(&(*list)[triangle]);
                    }
                });
}

void SurfaceBatch::prefetch_corners(const Frame& frame, std::size_t first) const {
    const Mask8 large = on_large_meshes(flags(first));
    if (!any(large)) return;
    const auto with = [&](std::uint32_t bits) { return large & has_bits(flags(first), bits); };
    const auto prefetch_three = [](const Corners& corners, const auto* values) __attribute__((always_inline)) {
        if (corners[0] == no_index) return;
        for (const std::uint32_t corner : corners) prefetch_line(&values[corner]);
    };
    for_each_in(frame, first, large & ~with(InstanceGeometry::deforms),
                [&](std::size_t, const InstanceGeometry& geometry, std::uint32_t triangle) {
                    prefetch_three(geometry.triangles[triangle], geometry.positions);
                });
    for_each_in(frame, first, with(InstanceGeometry::deforms),
                [&](std::size_t i, const InstanceGeometry&, std::uint32_t triangle) {
                    frame.tlas().deforming(geometry_[i])->tree().find(triangle).first.prefetch();
                });
    for_each_in(frame, first, with(InstanceGeometry::has_normals | MaterialRow::textured),
                [&](std::size_t, const InstanceGeometry& geometry, std::uint32_t triangle) {
                    const Mesh& mesh = *geometry.mesh;
                    if (!mesh.normal_corners.empty()) prefetch_three(mesh.normal_corners[triangle], geometry.normals);
                    if (!mesh.uv_corners.empty()) prefetch_three(mesh.uv_corners[triangle], mesh.uvs.data());
                });
}

template <class Put>
SMEAR_INLINE void SurfaceBatch::copy_corners(const Frame& frame, std::size_t first, Mask8 lanes, const Put& put) {
    const auto with = [&](std::uint32_t bits) { return lanes & has_bits(flags(first), bits); };
    const auto put_vectors = [&](std::array<VectorColumn, 3> & columns, std::size_t i, const auto& vector_at)
        __attribute__((always_inline)) {
#pragma GCC unroll 3
        for (std::size_t k = 0; k < columns.size(); ++k) {
            const Vec3f vector = vector_at(k);
            put(columns[k].x, i, vector.x);
            put(columns[k].y, i, vector.y);
            put(columns[k].z, i, vector.z);
        }
    };
    for_each_in(frame, first, lanes & ~with(InstanceGeometry::deforms),
                [&](std::size_t i, const InstanceGeometry& geometry, std::uint32_t triangle) {
                    const Corners corners = geometry.triangles[triangle];
                    put_vectors(corners_.positions, i,
                                [&, positions = geometry.positions](std::size_t k) { return positions[corners[k]]; });
                });
    if (!any(with(InstanceGeometry::has_normals | InstanceGeometry::has_tangents | MaterialRow::textured))) return;
    for_each_in(frame, first, with(InstanceGeometry::has_normals),
                [&](std::size_t i, const InstanceGeometry& geometry, std::uint32_t triangle) {
                    const Corners corners = geometry.mesh->normal_corners[triangle];
                    put_vectors(corners_.normals, i, [&](std::size_t k) {
                        return corners[0] != no_index ? geometry.normals[corners[k]] : Vec3f{};
                    });
                });
    for_each_in(frame, first, with(InstanceGeometry::has_tangents),
                [&](std::size_t i, const InstanceGeometry& geometry, std::uint32_t triangle) {
                    const Tangent* tangents = frame.prepared().tangents_of(geometry_[i]);
                    const Corners corners = geometry.mesh->tangent_corners_of(triangle);
                    put_vectors(corners_.tangents, i, [&](std::size_t k) { return tangents[corners[k]].direction; });
                    put(corners_.tangent_sign, i, tangents[corners[0]].sign);
                });
    const auto put_uvs = [&](auto list, std::array<Vec2<FloatColumn>, 3>& columns) {
        return [&, list ](std::size_t i, const InstanceGeometry& geometry, std::uint32_t triangle)
            __attribute__((always_inline)) {
            const std::array<Vec2f, 3> uvs = geometry.uvs_of(triangle, list);
#pragma GCC unroll 3
            for (std::size_t k = 0; k < uvs.size(); ++k) {
                put(columns[k].x, i, uvs[k].x);
                put(columns[k].y, i, uvs[k].y);
            }
        };
    };
    for_each_in(frame, first, with(MaterialRow::textured), put_uvs(&Mesh::uvs, corners_.uvs));
    for_each_in(frame, first, with(InstanceGeometry::has_second_uvs), put_uvs(&Mesh::second_uvs, corners_.second_uvs));
}

SMEAR_INLINE void SurfaceBatch::fetch_corners(const Frame& frame, std::size_t first, Mask8 lanes) {
    // All of a pixel's samples often meet one triangle.
    if (any(~equal(geometry_.load(first), geometry_[first]) | ~equal(triangle_.load(first), triangle_[first]))) {
        copy_corners(frame, first, lanes, [](FloatColumn& column, std::size_t i, float value) { column[i] = value; });
    } else {
        copy_corners(frame, first, lanes & first_lanes(1),
                     [](FloatColumn& column, std::size_t i, float value) { column.store(i, value); });
    }
}

void SurfaceBatch::deform(const Frame& frame, const RayBatch& rays, std::size_t first, Mask8 lanes) {
    for_each_lane(
        lanes, [&](int lane) __attribute__((always_inline)) {
            const std::size_t i = first + lane;
            const DeformingShape& shape = *frame.tlas().deforming(geometry_[i]);
            shape.pose_corners(triangle_[i], rays.time[i], poses_[lane].data());
            if (!shape.changes_directions()) return;
            const CornerDirections directions = shape.directions(triangle_[i], rays.time[i]);
            for (std::size_t k = 0; k < directions.normals.size(); ++k) {
                corners_.normals[k].set(i, directions.normals[k]);
                corners_.tangents[k].set(i, directions.tangents[k]);
            }
        });
    const auto put = [&](VectorColumn & column, const Vec3x8& posed) __attribute__((always_inline)) {
        column.store(first, select(lanes, posed, column.load(first)));
    };
    const bool has_normals = any(lanes & has_bits(flags(first), InstanceGeometry::has_normals)),
               has_tangents = any(lanes & has_bits(flags(first), InstanceGeometry::has_tangents));
    for (std::size_t k = 0; k < corners_.positions.size(); ++k) {
        const PosedCorners posed([&](int lane) { return &poses_[lane][k]; });
        put(corners_.positions[k], posed.position());
        if (has_normals) put(corners_.normals[k], posed.normal(corners_.normals[k].load(first)));
        if (has_tangents) put(corners_.tangents[k], posed.tangent(corners_.tangents[k].load(first)));
        if (k == 0)
            flags_.store(first, flags(first) | (bits_of(lanes & posed.mirrored()) & InstanceGeometry::inside_out));
    }
}

SurfaceInteraction8 SurfaceBatch::locate(const Frame& frame, const RayBatch& rays, std::size_t first) const {
    const Vec3x8 direction = rays.direction.load(first);
    const Vec3x8 point = mul_add(direction, hits.distance.load(first), rays.origin.load(first));
    const Uint8 flags = flags_.load(first), instance = hits.instance.load(first);
    const Mask8 placed = ~equal(instance, baked_instance), sphere = has_bits(flags, InstanceGeometry::is_sphere);
    const Triangle8 triangles = corners_.triangles(first);
    const Vec3x8 weights{hits.u.load(first), hits.v.load(first), 0.0F};

    LocalHit hit;
    if (!any(placed)) {
        hit = on_triangles(point, triangles, weights);
    } else {
        const Transform8 placement = frame.tlas().transforms(instance, rays.time.load(first));
        const InverseTransform<Float8> pose = placement.inverse();
        const Vec3x8 own = pose.object_point(point);
        // The magnitudes that bound the rounding error of `own`.
        Vec3x8 lever = abs_each(point - pose.translation);
        hit = on_triangles(own, triangles, weights);
        if (any(sphere)) {
            const SphereLevels vast(placement.origin_level, pose, point);
            const Float8 radius = length(own);
            const Vec3x8 unit = own * (1.0F / radius);
            hit = {select(sphere, unit, hit.normal), select(sphere, unit, hit.local),
                   select(sphere, select(vast.holds, vast.level / (radius + 1.0F), radius - 1.0F), hit.height),
                   select(sphere, select(vast.holds, abs(placement.origin_level), 1.0F), hit.magnitude)};
            lever = select(vast.holds, Vec3x8::all(max_of(abs_each(point))), lever);
        }
        // A length along the normal shrinks in world space by as much as the normal itself grows.
        const Vec3x8 normal = pose.world_normal(hit.normal);
        const Float8 shrink = select(placed, 1.0F / length(normal), 1.0F);
        const Basis8 filter{abs_each(pose.rows.tangent), abs_each(pose.rows.bitangent), abs_each(pose.rows.normal)};
        const Float8 turned = dot(abs_each(hit.normal * pose.factors), filter.to_local(lever));
        hit = {normal * shrink, hit.local, hit.height * shrink,
               (hit.magnitude + select(placed, turned, 0.0F)) * shrink};
    }

    const Float8 approach = dot(hit.normal, direction);
    const Vec3x8 normal = select(approach > 0.0F, -hit.normal, hit.normal);
    // Set member by member, since GCC would first fill so large an aggregate with zeros.
    SurfaceInteraction8 surface;
    surface.position = mul_add(hit.normal, -hit.height, point);
    surface.clearance = (dot(abs_each(normal), abs_each(point)) + hit.magnitude) * clearance_roundings;
    surface.facing.view = -direction;
    surface.facing.geometric_normal = surface.facing.shading_normal = surface.facing.horizon = normal;
    surface.facing.bent = {};
    surface.facing.outside = (approach > 0.0F) ^ ~has_bits(flags, InstanceGeometry::inside_out);
    surface.local = hit.local;
    new (&surface.params)
        BsdfParams8(frame.materials().params_at(&material_.values[first], flags, rays.time.load(first)));
    surface.flags = flags;
    surface.geometry = geometry_.load(first);
    surface.triangle = select(sphere, 0U, triangle_.load(first));
    surface.material = material_.load(first);
    surface.from_instance = instance;
    surface.from_primitive = select(sphere, on_sphere, hits.primitive.load(first));
    surface.corners = &corners_;
    surface.first = first;
    return surface;
}

}  // namespace smear
