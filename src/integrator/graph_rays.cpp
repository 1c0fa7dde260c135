#include "integrator/graph_rays.hpp"

#include "integrator/curvature.hpp"
#include "integrator/paths.hpp"

namespace smear {
namespace {

/// A ray is followed through at most this many surfaces.
constexpr int most_walked_surfaces = 32;

/// The bevel's filter is (1 - x)^3, where x is the distance over the radius. This inverts its CDF on a disc.
Float8 sample_bevel_radius(Float8 u) {
    Float8 x = 0.5F;
    float step = 0.25F;
    for (int i = 0; i < 12; ++i, step /= 2) {
        const Float8 below = x * x * mul_add(x, mul_add(x, mul_add(x, -4.0F, 15.0F), -20.0F), 10.0F);
        x = x + select(below < u, Float8(step), -step);
    }
    return x;
}

SMEAR_INLINE Float8 bevel_filter(Float8 x) { return square(1.0F - x) * max(1.0F - x, 0.0F); }

}  // namespace

template <class Emit, class Trace>
void GraphRays::for_each_sample(std::uint32_t samples, const Emit& emit, const Trace& trace) {
    if (!scratch_) scratch_ = std::make_unique<Batch>();
    RayBatch& rays = scratch_->rays;
    rays.size = 0;
    // Each point's rays are traced in order, so its sums do not depend on the other points.
    for (std::size_t first = 0; first < count_; first += lane_count) {
        const GraphHits8& hits = *hits_[first / lane_count];
        const Point8 shift =
            Sampler(hits.seed, hits.reversed_index).pair(dimension_index(SampleDimension::graph_rays, depth_));
        for (std::uint32_t sample = 0; sample < samples; ++sample) {
            if (sample % 64 == 0 && rays.size + min(samples, 64U) * lane_count > batch_capacity) trace();
            // A Fibonacci lattice.
            const Float8 across = mul_add(static_cast<float>(sample), std::numbers::phi_v<float> - 1, shift.y);
            emit(hits, first,
                 Point8{min((shift.x + static_cast<float>(sample)) / static_cast<float>(samples), below_one),
                        across - floor(across)});
            if (sample % 64 == 63) trace();
        }
    }
    trace();
}

template <class Visit>
void GraphRays::walk_own_shapes(const Visit& visit) {
    auto& [traversal, rays, surfaces, points, notes] = *scratch_;
    HitBatch& found = surfaces.hits;
    const auto keep = [&batch = *scratch_](std::size_t first, Mask8 kept) {
        const Packing pack(kept, batch.rays.size);
        HitBatch& hits = batch.surfaces.hits;
        pack(batch.rays.least, hits.distance.load(first));
        pack(batch.rays.from_instance, hits.instance.load(first));
        pack(batch.rays.from_primitive, hits.primitive.load(first));
        hits.pack(pack, first);
        pack_rays(pack, batch.rays, first, batch.rays);
        pack(batch.points, batch.points.load(first));
        pack(batch.notes, batch.notes.load(first));
    };
    for (int layer = 0; rays.size > 0 && layer < most_walked_surfaces; ++layer) {
        traversal.trace(frame_.tlas(), layer == 0 ? Query::closest : Query::next, rays, 1, found);
        std::size_t count = std::exchange(rays.size, 0);
        for (std::size_t first = 0; first < count; first += lane_count)
            keep(first, first_lanes(count - first) & ~equal(found.instance.load(first), no_index));
        count = std::exchange(rays.size, 0);
        surfaces.fetch(frame_, rays, count);
        for (std::size_t first = 0; first < count; first += lane_count) {
            const Mask8 active = first_lanes(count - first);
            const Uint8 point = points.load(first) & bits_of(active);
            const auto own = lane_by_lane<Uint8>([&](int lane) {
                return hits_[point[lane] / lane_count]->points.geometry[static_cast<int>(point[lane] % lane_count)];
            });
            const Mask8 lanes = active & equal(surfaces.geometries(first), own);
            keep(first, active & ~(any(lanes) ? visit(first, lanes) : Mask8{}));
        }
    }
    rays.size = 0;
}

void GraphRays::occlusion(const Columns& columns) {
    std::array<float, column_length> blocked{};
    const auto emit = [&](const GraphHits8& hits, std::size_t first, Point8 u) {
        const GraphPoints8& at = hits.points;
        const Vec3x8 normal =
            normalize(Vec3x8{columns[0].eight(first), columns[1].eight(first), columns[2].eight(first)});
        const Float8 reach = min(columns[3].eight(first), 1e15F);
        const Vec3x8 way = basis_around(normal).to_world(sample_cosine_hemisphere(u)) * reach;
        RayBatch& rays = scratch_->rays;
        const Packing pack(
            first_lanes(count_ - first) & columns.needed(first) & (reach > 0.0F) & is_finite(way.x + way.y + way.z),
            rays.size);
        pack(rays.origin, mul_add(at.true_normal, flip_sign(hits.clearance, dot(at.true_normal, way)), at.position));
        pack(rays.direction, way);
        pack(rays.time, at.time);
        pack(rays.from_instance, hits.from_instance);
        pack(rays.from_primitive, hits.from_primitive);
        pack(scratch_->points, lane_numbers() + static_cast<std::uint32_t>(first));
    };
    for_each_sample(columns.modes.index, emit, [&] {
        Batch& batch = *scratch_;
        if (columns.modes.kind == 1) {
            return walk_own_shapes([&](std::size_t first, Mask8 lanes) {
                for_each_lane(lanes, [&](int lane) { ++blocked[batch.points[first + lane]]; });
                return lanes;
            });
        }
        batch.traversal.trace(frame_.tlas(), Query::any, batch.rays, 1, batch.surfaces.hits);
        for (std::size_t i = 0; i < batch.rays.size; ++i)
            blocked[batch.points[i]] += batch.surfaces.hits.instance[i] != no_index ? 1 : 0;
        batch.rays.size = 0;
    });
    for (std::size_t first = 0; first < columns.count; first += lane_count)
        columns.put(0, first, 1.0F - Float8::load(&blocked[first]) / static_cast<float>(columns.modes.index));
}

// Probe rays cross a ball around the point along one of three axes, and are combined by MIS (King et al. 2013, "BSSRDF
// Importance Sampling").
void GraphRays::bevel(const Columns& columns) {
    std::array<Vec3f, column_length> sums{};
    const auto emit = [&](const GraphHits8& hits, std::size_t first, Point8 u) {
        const GraphPoints8& at = hits.points;
        const Basis8 own = basis_around(at.true_normal);
        // Half of the probes run along the normal, and a quarter along each tangent.
        const Mask8 by_normal = u.x < 0.5F, by_tangent = u.x < 0.75F;
        const Vec3x8 axis = select(by_normal, own.normal, select(by_tangent, own.tangent, own.bitangent));
        const SineCosine around = sine_cosine_of_turns(u.x * 4.0F);
        const Float8 radius = min(columns[0].eight(first), 1e15F), out = sample_bevel_radius(u.y);
        const Vec3x8 probe = Vec3x8{around.cosine * out, around.sine * out, sqrt(1.0F - out * out)} * radius;
        RayBatch& rays = scratch_->rays;
        const Packing pack(
            first_lanes(count_ - first) & columns.needed(first) & (radius > 0.0F) & (hits.least_pdf >= least_sharp_pdf),
            rays.size);
        pack(rays.origin, at.position + basis_around(axis).to_world(probe));
        pack(rays.direction, axis * (probe.z * -2.0F));
        pack(rays.time, at.time);
        pack(rays.from_instance, Uint8(no_index));
        pack(scratch_->points, lane_numbers() + static_cast<std::uint32_t>(first));
        pack(scratch_->notes, select(by_normal, Float8(0.5F), 0.25F) / bevel_filter(out));
    };
    const auto add = [&](std::size_t first, Mask8 lanes) {
        const Batch& batch = *scratch_;
        SurfaceInteraction8 surface = batch.surfaces.locate(frame_, batch.rays, first);
        const std::optional<Transform8> placement = placement_at(frame_, surface, batch.rays.time.load(first), lanes);
        const Vec3x8 outward = outward_shading_normal(placement ? &*placement : nullptr, lanes, surface);
        const Uint8 points = batch.points.load(first) & bits_of(lanes);
        Vec3x8 centre, normal;
        Float8 radius = 1.0F;
        for_each_lane(lanes, [&](int lane) {
            const GraphPoints8& at = hits_[points[lane] / lane_count]->points;
            const auto own = static_cast<int>(points[lane] % lane_count);
            set_lane(centre, lane, lane_of(at.position, own));
            set_lane(normal, lane, lane_of(at.true_normal, own));
            radius.set(lane, columns[0].eight(points[lane] - own)[own]);
        });
        // The squared pdfs of the three axes sum to this, for the power heuristic.
        const Vec3x8& met = surface.facing.geometric_normal;
        const Float8 squares = mul_add(square(dot(met, normal)), 3.0F / 16, 1.0F / 16);
        const Float8 weight = batch.notes.load(first) * dot(met, normalize(surface.facing.view)) / squares *
                              bevel_filter(length(surface.position - centre) / radius);
        for_each_lane(lanes, [&](int lane) { sums[points[lane]] += lane_of(outward, lane) * weight[lane]; });
        return Mask8{};
    };
    for_each_sample(columns.modes.index, emit, [&] { walk_own_shapes(add); });
    for (std::size_t first = 0; first < columns.count; first += lane_count) {
        for (int axis = 0; axis < 3; ++axis)
            columns.put(axis, first, lane_by_lane<Float8>([&](int lane) { return sums[first + lane][axis]; }));
    }
}

}  // namespace smear
