#include "accel/large_triangles.hpp"

#include <algorithm>
#include <utility>

#include "accel/hit_search.hpp"
#include "accel/ray_tests.hpp"

namespace smear {
namespace {

constexpr std::size_t most_large_triangles = 16;
/// A candidate is large if its box has this fraction of the surface area of the bounds of all non-candidates.
constexpr float large_share = 1.0F / 16;

}  // namespace

LargeTriangles::LargeTriangles(std::size_t count, const Bvh::TriangleAt& triangle) {
    const auto box_of = [&](std::uint32_t i) {
        Box3f box;
        for (const Vec3f& corner : triangle(i)) box.grow(corner);
        return box;
    };
    // A heap with the smallest candidate on top.
    std::vector<std::pair<float, std::uint32_t>> candidates;
    Box3f rest;
    for (std::uint32_t i = 0; i < count; ++i) {
        const Box3f box = box_of(i);
        if (candidates.size() == most_large_triangles && box.half_area() <= candidates.front().first) {
            rest.grow(box);
            continue;
        }
        candidates.emplace_back(box.half_area(), i);
        std::ranges::push_heap(candidates, std::greater());
        if (candidates.size() <= most_large_triangles) continue;
        std::ranges::pop_heap(candidates, std::greater());
        rest.grow(box_of(candidates.back().second));
        candidates.pop_back();
    }
    std::ranges::sort(candidates, {}, &std::pair<float, std::uint32_t>::second);
    for (const auto& [area, i] : candidates) {
        if (area < large_share * rest.half_area()) continue;
        const auto number_of = [this](const Vec3f& vertex) {
            const auto number = static_cast<std::uint32_t>(std::ranges::find(vertices_, vertex) - vertices_.begin());
            if (number == vertices_.size()) vertices_.push_back(vertex);
            return number;
        };
        const auto [a, b, c] = triangle(i);
        Triangle& large =
            triangles_.emplace_back(Triangle{.corners = {number_of(a), number_of(b), number_of(c)}, .primitive = i});
        large.normal = normalize(cross((b - a).as<double>(), (c - a).as<double>())).as<float>();
        if (const Triangle* before = triangles_.size() > 1 ? &large - 1 : nullptr)
            large.shares_plane = before->corners[0] == large.corners[0] && before->normal == large.normal;
        bounds_.grow(box_of(i));
    }
}

std::vector<std::uint32_t> LargeTriangles::primitives() const {
    std::vector<std::uint32_t> numbers(triangles_.size());
    std::ranges::transform(triangles_, numbers.begin(), &Triangle::primitive);
    return numbers;
}

template <Query query>
void LargeTriangles::intersect(const RayBatch& rays, float farthest, HitBatch& hits) const {
    std::array<Float8, 3 * most_large_triangles> seen_x, seen_y;
    // Coherent rays take the same branches, so these can skip much that incoherent ones would mispredict.
    const bool culls = rays.is_coherent && triangles_.size() > 4;
    const Box3f box = with_slack(bounds_);
    for (std::size_t first = 0; first < rays.size; first += lane_count) {
        const Vec3x8 origin = rays.origin.load(first), direction = rays.direction.load(first);
        const Uint8 from_instance = rays.from_instance.load(first), from_primitive = rays.from_primitive.load(first);
        const Uint8 skipped = skipped_on(baked_instance, from_instance, from_primitive);
        bool is_projected = false;
        Float8 nearest = farthest;
        Uint8 primitive = no_index;
        EdgeFunctions8 within{1.0F, 0.0F, 0.0F};
        Float8 distance = 0.0F, per_z = 1.0F;
        const bool misses_all = culls && !any(Slabs8(origin, direction).intersects(box, infinity_f));
        for (const Triangle& large : std::span(triangles_).first(misses_all ? 0 : triangles_.size())) {
            if (!large.shares_plane) {
                const Vec3x8 a = broadcast(vertices_[large.corners[0]]), normal = broadcast(large.normal);
                distance = dot(normal, a - origin) / dot(normal, direction);
            }
            Mask8 met = (distance < nearest) & ~equal(skipped, large.primitive);
            if constexpr (query == Query::next) {
                met = met & precedes({rays.least.load(first), from_instance, from_primitive},
                                     {distance, baked_instance, large.primitive});
            } else {
                met = met & (distance > ray_t_min);
            }
            if ((culls || !is_projected) && !any(met)) continue;
            if (!std::exchange(is_projected, true)) {
                const AxisPermutation rotated(direction);
                const ShearedRay sheared = ShearedRay::of(rotated(origin), rotated(direction));
                per_z = sheared.shear.z;
                for (std::size_t i = 0; i < vertices_.size(); ++i) {
                    const auto [x, y] = sheared.project(rotated(broadcast(vertices_[i])));
                    seen_x[i] = x;
                    seen_y[i] = y;
                }
            }
            const auto seen = [&](int k) { return Vec2<Float8>{seen_x[large.corners[k]], seen_y[large.corners[k]]}; };
            const auto areas = EdgeFunctions8::of(seen(0), seen(1), seen(2));
            met = met & areas.crossed();
            if (culls && !any(met)) continue;
            nearest = select(met, distance, nearest);
            primitive = select(met, Uint8(large.primitive), primitive);
            within = {select(met, areas.a, within.a), select(met, areas.b, within.b), select(met, areas.c, within.c)};
        }
        hits.distance.store(first, nearest);
        hits.instance.store(first, select(equal(primitive, no_index), Uint8(no_index), baked_instance));
        hits.primitive.store(first, primitive);
        if constexpr (query != Query::any) {
            const auto [u, v] = within.barycentrics();
            hits.u.store(first, with_winding(u, within.winding(per_z)));
            hits.v.store(first, v);
        }
    }
}

template void LargeTriangles::intersect<Query::closest>(const RayBatch&, float, HitBatch&) const;
template void LargeTriangles::intersect<Query::next>(const RayBatch&, float, HitBatch&) const;
template void LargeTriangles::intersect<Query::any>(const RayBatch&, float, HitBatch&) const;

}  // namespace smear
