#include "integrator/visibility.hpp"

namespace smear {
namespace {

Rgb8 opacity_of(const Frame& frame, const Surface8& surface, Float8 time, Mask8 active) {
    Rgb8 opacity = Rgb8::all(1.0F);
    for_each_lane(active & has_bits(surface.flags, MaterialRow::see_through), [&](int lane) {
        const Material& material = frame.materials()[surface.material[lane]];
        const Body& body = frame.stage().bodies()[surface.body[lane]];
        const float mask =
            material.has_cutouts()
                ? material.opacity_factor(body.uv_at(surface.triangle[lane], lane_of(surface.local, lane)))
                : 1;
        set_lane(opacity, lane, frame.materials().at(surface.material[lane], time[lane]).opacity * mask);
    });
    return opacity;
}

/// Whether that is a hit on a surface with any of `flags`.
bool hit_has(const Frame& frame, const HitBatch& hits, std::size_t i, std::uint32_t flags) {
    if (hits.instance[i] == no_index) return false;
    const Stage& stage = frame.stage();
    const Body& body = stage.bodies()[stage.body_of(hits.instance[i], hits.primitive[i])];
    return ((body.flags | frame.materials().flags(body.material_of(hits.primitive[i] - body.first_primitive))) &
            flags) != 0;
}

void copy_ray(const RayBatch& from, std::size_t i, RayBatch& to, std::size_t j) {
    to.origin.set(j, from.origin[i]);
    to.direction.set(j, from.direction[i]);
    to.time[j] = from.time[i];
    to.from_instance[j] = from.from_instance[i];
    to.from_primitive[j] = from.from_primitive[i];
}

}  // namespace

void Visibility::gather_hits(const Frame& frame, const RayBatch& rays, const HitBatch& hits) {
    const std::size_t listed = std::exchange(rays_.size, 0);
    for (std::size_t i = 0; i < listed; ++i) {
        const std::uint32_t source = sources_[i];
        if (hits.instance[source] == no_index) continue;
        sources_[rays_.size] = source;
        surfaces_.hits.set(rays_.size, hits[source]);
        copy_ray(rays, source, rays_, rays_.size++);
    }
    surfaces_.fetch(frame, rays_.size);
}

template <class Passes>
void Visibility::follow(const Frame& frame, const RayBatch& rays, float farthest, HitBatch& hits, Passes passes) {
    for (std::uint32_t layer = 0; rays_.size > 0; ++layer) {
        gather_hits(frame, rays, hits);
        const std::size_t count = std::exchange(rays_.size, 0);
        for (std::size_t first = 0; first < count; first += lane_count) {
            const Mask8 active = first_lanes(count - first);
            const Surface8 surface = surfaces_.locate(frame, rays_, first);
            const Uint8 source = sources_.load(first);
            for_each_lane(active & passes(surface, opacity_of(frame, surface, rays_.time.load(first), active), source,
                                          active, layer),
                          [&](int lane) {
                              const std::size_t to = rays_.size++;
                              sources_[to] = source[lane];
                              copy_ray(rays, source[lane], rays_, to);
                              rays_.least[to] = hits.distance[source[lane]];
                              rays_.from_instance[to] = hits.instance[source[lane]];
                              rays_.from_primitive[to] = hits.primitive[source[lane]];
                          });
        }
        traversal_.trace(frame.world(), Query::next, rays_, farthest, hits_);
        for (std::size_t i = 0; i < rays_.size; ++i) hits.set(sources_[i], hits_[i]);
    }
}

void Visibility::find_hits(const Frame& frame, int depth, PathBatch& paths, HitBatch& hits) {
    const std::uint32_t hidden = depth == 0 ? MaterialRow::hidden : 0, passable = hidden | MaterialRow::see_through;
    RayBatch& rays = paths.rays;
    traversal_.trace(frame.world(), Query::closest, rays, infinity_f, hits);
    if ((frame.flags() & passable) == 0) return;
    rays_.size = 0;
    for (std::uint32_t i = 0; i < rays.size; ++i) {
        if (hit_has(frame, hits, i, passable)) sources_[rays_.size++] = i;
    }
    follow(frame, rays, infinity_f, hits,
           [&](const Surface8& surface, Rgb8 opacity, Uint8 source, Mask8 active, std::uint32_t layer) {
               opacity = select(has_bits(surface.flags, hidden), Rgb8::all(0.0F), opacity);
               Uint8 seed = 0U, reversed_index = 0U;
               for_each_lane(active, [&](int lane) {
                   seed.set(lane, paths.seed[source[lane]]);
                   reversed_index.set(lane, paths.reversed_index[source[lane]]);
               });
               const Float8 chance = (opacity.x + opacity.y + opacity.z) / 3.0F;
               const Mask8 passes =
                   Sampler(seed, reversed_index).single(decision_number(Decision::opacity, depth, layer)) >= chance;
               const Rgb8 weight = select(passes, (Rgb8::all(1.0F) - opacity) / (1.0F - chance), opacity / chance);
               for_each_lane(active, [&](int lane) {
                   paths.throughput.set(source[lane], paths.throughput[source[lane]] * lane_of(weight, lane));
               });
               return passes;
           });
}

void Visibility::cast_shadows(const Frame& frame, const RayBatch& rays, LightBatch& light) {
    traversal_.trace(frame.world(), Query::any, rays, 1, shadow_hits_);
    if ((frame.flags() & MaterialRow::see_through) != 0) {
        // Whatever stopped at a surface that light can pass is traced again, from one surface to the next.
        rays_.size = 0;
        for (std::uint32_t i = 0; i < rays.size; ++i) {
            if (!hit_has(frame, shadow_hits_, i, MaterialRow::see_through)) continue;
            sources_[rays_.size] = i;
            copy_ray(rays, i, rays_, rays_.size++);
        }
        traversal_.trace(frame.world(), Query::closest, rays_, 1, hits_);
        for (std::size_t i = 0; i < rays_.size; ++i) shadow_hits_.set(sources_[i], hits_[i]);
        follow(frame, rays, 1, shadow_hits_,
               [&](const Surface8&, const Rgb8& opacity, Uint8 source, Mask8 active, std::uint32_t) {
                   const Rgb8 through = Rgb8::all(1.0F) - opacity;
                   for_each_lane(active, [&](int lane) {
                       light.color.set(source[lane], light.color[source[lane]] * lane_of(through, lane));
                   });
                   return max_of(through) > 0.0F;
               });
    }
    const std::size_t count = std::exchange(light.size, 0);
    for (std::size_t first = 0; first < count; first += lane_count) {
        const Packing pack(first_lanes(count - first) & equal(shadow_hits_.instance.load(first), no_index), light.size);
        pack(light.color, light.color.load(first));
        pack(light.slot, light.slot.load(first));
    }
}

}  // namespace smear
