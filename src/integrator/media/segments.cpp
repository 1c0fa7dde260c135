#include "integrator/media/segments.hpp"

#include <numeric>

#include "accel/members_met.hpp"
#include "sampling/sampler.hpp"

namespace smear {

void MediumSegments::cross_boundaries(const Volumes& volumes, const Rays& given) {
    const Frame& frame = *volumes.boundaries();
    HitBatch& hits = surfaces_.hits;
    rays_.size = 0;
    rays_.is_coherent = given.rays.is_coherent;
    for (std::size_t first = 0; first < given.rays.size; first += lane_count) {
        const Slabs8 slabs(given.rays.origin.load(first), given.rays.direction.load(first));
        const Packing pack(first_lanes(given.rays.size - first) &
                               slabs.intersects(volumes.box_of_boundaries(), given.lengths.load(first)),
                           rays_.size);
        pack_rays(pack, given.rays, first, rays_);
        pack(rays_.from_instance, Uint8(no_index));
        pack(sources_, lane_numbers() + static_cast<std::uint32_t>(first));
    }

    for (Query query = Query::closest; rays_.size > 0; query = Query::next) {
        traversal_.trace(frame.tlas(), query, rays_, infinity_f, hits);
        rays_.is_coherent = false;
        const std::size_t count = std::exchange(rays_.size, 0);
        for (std::size_t first = 0; first < count; first += lane_count) {
            const Packing pack(first_lanes(count - first) & ~equal(hits.instance.load(first), no_index), rays_.size);
            pack(rays_.least, hits.distance.load(first));
            pack(rays_.from_instance, hits.instance.load(first));
            pack(rays_.from_primitive, hits.primitive.load(first));
            pack(sources_, sources_.load(first));
            pack_rays(pack, rays_, first, rays_);
            hits.pack(pack, first);
        }
        surfaces_.fetch(frame, rays_, rays_.size);
        for (std::size_t first = 0; first < rays_.size; first += lane_count) {
            const SurfaceInteraction8 surface = surfaces_.locate(frame, rays_, first);
            const unsigned outside = lanes_of(surface.facing.outside);
            for_each_lane(first_lanes(rays_.size - first), [&](int lane) {
                const PreparedScene& prepared = frame.prepared();
                const std::uint32_t volume =
                    prepared.scene().objects[prepared.geometries()[surface.geometry[lane]].object].volume;
                const bool enters = ((outside >> lane & 1) != 0) != volumes[volume].is_inside_out;
                crossings_.push_back({sources_[first + lane], volume, rays_.least[first + lane], enters ? 1 : -1});
            });
        }
    }
}

void MediumSegments::cross_unbounded(const Volumes& volumes, const Rays& given) {
    const Bvh& tree = volumes.unbounded();
    for (std::uint32_t first = 0; first < given.rays.size; first += lane_count) {
        const Slabs8 slabs(given.rays.origin.load(first), given.rays.direction.load(first));
        for_each_hit_member(
            tree, tree.root(), tree.bounds(), slabs, given.lengths.load(first), first_lanes(given.rays.size - first),
            [&](std::uint32_t volume, Mask8 met) {
                for_each_lane(met, [&](int lane) { crossings_.push_back({first + lane, volume, infinity_f, -1}); });
            });
    }
}

void MediumSegments::sort_crossings(std::size_t rays) {
    std::fill_n(firsts_.begin(), rays + 1, 0);
    for (const Crossing& crossing : crossings_) ++firsts_[crossing.ray + 1];
    std::partial_sum(firsts_.begin(), firsts_.begin() + rays, firsts_.begin());
    sorted_.resize(crossings_.size());
    for (const Crossing& crossing : crossings_) sorted_[firsts_[crossing.ray]++] = crossing;
}

void MediumSegments::add_segments(const Volumes& volumes, const Rays& given, std::span<const Crossing> crossings) {
    const std::uint32_t ray = crossings.front().ray, volume = crossings.front().volume;
    const bool sees_environment = given.kind == RayKind::camera && (*given.instances)[ray] == no_index;
    if (given.kind == RayKind::camera && !volumes.is_visible(volume, !sees_environment)) return;
    const std::uint32_t kind = given.flags != nullptr ? (*given.flags)[ray] & RayRules::scattered : given.kind;
    if ((volumes.unseen_by(volume) & kind) != 0) return;
    // The environment lies behind all of the atmosphere, wherever the camera's far plane is.
    const float length = sees_environment && volumes.is_atmosphere(volume) ? infinity_f : given.lengths[ray];
    int winding = 0;
    for (const Crossing& crossing : crossings) winding -= crossing.step;
    float start = 0;
    std::uint32_t seed = given.seeds[ray] + mix_bits(volume);
    for (const Crossing& crossing : crossings) {
        winding += crossing.step;
        if (winding == 1 && crossing.step > 0) start = crossing.distance;
        if (winding != 0 || crossing.step > 0 || start >= length) continue;
        seed = mix_bits(seed + 1);
        MediumSegment& segment = segments_.emplace_back(start, min(crossing.distance, length), volume, seed);
        if (!volumes.describe({given.rays.origin[ray], given.rays.direction[ray], given.rays.time[ray]}, segment)) {
            segments_.pop_back();
        } else if (volumes.any_has_graph() && volumes.has_graph(volume)) {
            marcher_.add(ray, segments_.size() - 1);
        }
    }
}

void MediumSegments::find(const Volumes& volumes, const Rays& given) {
    crossings_.clear();
    segments_.clear();
    marcher_.clear();
    if (volumes.boundaries() != nullptr) cross_boundaries(volumes, given);
    if (volumes.unbounded().root() != no_ref) cross_unbounded(volumes, given);
    sort_crossings(given.rays.size);

    auto first = sorted_.begin();
    for (std::size_t ray = 0; ray < given.rays.size; ++ray) {
        const auto end = sorted_.begin() + std::exchange(firsts_[ray], static_cast<std::uint32_t>(segments_.size()));
        if (end - first > 1) {
            std::ranges::sort(first, end, {},
                              [](const Crossing& each) { return std::tuple(each.volume, each.distance, each.step); });
        }
        while (first != end) {
            const auto next =
                std::find_if(first, end, [&](const Crossing& each) { return each.volume != first->volume; });
            add_segments(volumes, given, {first, next});
            first = next;
        }
    }
    firsts_[given.rays.size] = static_cast<std::uint32_t>(segments_.size());
    if (volumes.any_has_graph()) marcher_.run(volumes, given, segments_);
}

}  // namespace smear
