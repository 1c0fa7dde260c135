#pragma once

#include "accel/step_lists.hpp"

namespace smear {

/// Ray-triangle pairs that passed a leaf's conservative test. A leaf yields few, so the pairs of many leaves are
/// collected for the exact test, which takes eight at a time.
class Candidates {
public:
    /// Stores pair `i`. `points` holds the block's vertices in SoA form.
    SMEAR_INLINE void set(std::size_t i, TraversalState& state, Ref ref, const IndexedTriangles& block,
                          const void* points, int triangle) {
        const PreparedRay& ray = state.space_of(ref);
        const auto [a, b, c] = block.triangle(triangle, [&](int k) {
            return reinterpret_cast<const float*>(static_cast<const std::byte*>(points) + ray.axis[k]);
        });
        corners_[0].set(i, a);
        corners_[1].set(i, b);
        corners_[2].set(i, c);
        primitives_[i] = block.primitives[triangle];
        states_[i] = &state;
        rays_[i] = &ray;
    }

    /// Intersects the first `count` pairs, and reports each hit to its ray.
    template <Query query>
    SMEAR_INLINE void intersect(std::size_t count, const Cutouts* cutouts) {
        std::fill_n(&rays_[count], lane_count, rays_[0]);
        std::size_t crossed = 0;
        for (std::size_t first = 0; first < count; first += lane_count) {
            const auto ray = gather_columns([&](int i) { return &rays_[first + i]->origin; });
            const Hit8 hits = Hit8::on({{ray[0], ray[1], ray[2]}, {ray[3], ray[4], ray[5]}},
                                       {corners_[0].load(first), corners_[1].load(first), corners_[2].load(first)},
                                       bits_of(ray[6]), primitives_.load(first));
            hits_[first / lane_count] = hits;
            Packing(first_lanes(count - first) & is_finite(hits.place.distance), crossed)(
                crossed_, lane_numbers() + static_cast<std::uint32_t>(first));
        }
        for (std::size_t k = 0; k < crossed; ++k) {
            const std::uint32_t i = crossed_[k];
            states_[i]->template report_hit<query>(hits_[i / lane_count][i % lane_count], cutouts);
        }
        for (std::size_t k = 0; query != Query::any && k < crossed; ++k) states_[crossed_[k]]->cull();
    }

    static constexpr std::size_t capacity = rays_in_flight * IndexedTriangles::width;

private:
    std::array<Vec3Column<capacity>, 3> corners_;
    Column<Uint8, capacity> primitives_, crossed_;
    std::array<TraversalState*, capacity> states_;
    std::array<const PreparedRay*, capacity + lane_count> rays_;
    std::array<Hit8, capacity / lane_count> hits_;
};

}  // namespace smear
