#pragma once

#include <memory>

#include "accel/deformation/deforming_shape.hpp"
#include "accel/traversal.hpp"
#include "support/random.hpp"

namespace smear {

/// A batch of rays that start on no surface, and room for their hits.
struct Tracing {
    Traversal traversal;
    std::unique_ptr<RayBatch> rays = std::make_unique<RayBatch>();
    std::unique_ptr<HitBatch> hits = std::make_unique<HitBatch>();

    template <class Number = double>
    void add(const Vec3<Number>& from, const Vec3<Number>& toward, float time) const {
        const std::size_t i = rays->size++;
        rays->origin.set(i, from.template as<float>());
        rays->direction.set(i, toward.template as<float>());
        rays->time[i] = time;
        rays->from_instance[i] = no_index;
        rays->least[i] = ray_t_min;
    }
    [[nodiscard]] double distance(std::size_t i) const {
        return hits->instance[i] == no_index ? -1 : hits->distance[i];
    }

    /// Adds up to 224 rays from the middle of a closed mesh at a random time, if that is inside. They are aimed where
    /// it would leak: at vertices and edges.
    void aim_at_seams(const DeformingShape& shape, Random& random) const {
        const float time = random.unit();
        const std::size_t count = shape.tree().mesh()->triangles.size();
        std::vector<std::array<Vec3f, 3>> triangles;
        Vec3f middle;
        for (std::uint32_t i = 0; i < count; ++i)
            middle += triangles.emplace_back(shape.triangle(i, time).corners)[0] / static_cast<float>(count);
        // The winding number, by the solid angles of Van Oosterom and Strackee, tells whether that is inside.
        double winding = 0;
        for (const auto& corners : triangles) {
            const auto [a, b, c] =
                std::array{normalize((corners[0] - middle).as<double>()), normalize((corners[1] - middle).as<double>()),
                           normalize((corners[2] - middle).as<double>())};
            winding += std::atan2(dot(a, cross(b, c)), 1 + dot(a, b) + dot(b, c) + dot(c, a)) / (2 * pi);
        }
        for (std::size_t i = 0; abs(winding) > 0.5 && i < count; i += (count + 223) / 224)
            add(middle, lerp(triangles[i][0], triangles[i][1], random.below(2) == 0 ? 0 : random.unit()) - middle,
                time);
    }

    /// Traces such rays alone, at four times, through the first deforming mesh. It counts those that hit nothing.
    int leaks_through_seams(const Tlas& tlas, Random& random) {
        rays->size = 0;
        for (int moment = 0; moment < 4; ++moment) aim_at_seams(tlas.deforming()[0], random);
        traversal.trace(tlas, Query::closest, *rays, infinity_f, *hits);
        int leaks = 0;
        for (std::size_t i = 0; i < rays->size; ++i) leaks += hits->instance[i] == no_index ? 1 : 0;
        return leaks;
    }
};

}  // namespace smear
