#include "integrator/visibility.hpp"

#include "integrator/shading.hpp"
#include "materials/principled.hpp"

namespace smear {
namespace {

/// Whether a hit on geometry with those flags may be on a back face.
bool may_be_backface(const Frame& frame, const HitBatch& hits, std::size_t i, std::uint32_t flags) {
    if ((flags & InstanceGeometry::is_sphere) != 0) return hits.primitive[i] == sphere_exit;
    if ((flags & InstanceGeometry::deforms) != 0 && frame.tlas().deforming(hits.instance[i])->may_mirror()) return true;
    return is_clockwise(hits.u[i]) != ((flags & InstanceGeometry::inside_out) != 0);
}

/// A conservative test of whether a ray may pass a hit, given the flags of `passable` surfaces.
bool may_be_passed(const Frame& frame, const HitBatch& hits, std::size_t i, std::uint32_t passable) {
    const std::uint32_t all = flags_at(frame, hits, i), flags = all & passable & ~MaterialRow::culls_backfaces;
    if ((all & passable & MaterialRow::culls_backfaces) != 0 && may_be_backface(frame, hits, i, all)) return true;
    const Cutouts* cutouts = frame.tlas().still().cutouts;
    if (flags != MaterialRow::see_through || cutouts == nullptr) return flags != 0;
    return cutouts->at(hits.instance[i], hits.primitive[i], hits.u[i], hits.v[i]) != Coverage::all;
}

/// The lanes on surfaces that rays of those `RayKind`s do not see.
Mask8 unseen_lanes(const Frame& frame, const SurfaceInteraction8& surface, Uint8 kinds, Mask8 active) {
    const PreparedScene& prepared = frame.prepared();
    Uint8 unseen_by = 0U;
    for_each_lane(active & has_bits(surface.flags, MaterialRow::hidden), [&](int lane) {
        const bool is_hidden = (frame.materials().flags(surface.material[lane]) & MaterialRow::hidden) != 0;
        unseen_by.set(lane, prepared.rules().unseen_by(prepared.geometries()[surface.geometry[lane]].object) |
                                (is_hidden ? RayKind::camera : 0));
    });
    return ~equal(unseen_by & kinds, 0U);
}

void copy_ray(const RayBatch& from, std::size_t i, RayBatch& to, std::size_t j) {
    to.origin.set(j, from.origin[i]);
    to.direction.set(j, from.direction[i]);
    to.time[j] = from.time[i];
    to.from_instance[j] = from.from_instance[i];
    to.from_primitive[j] = from.from_primitive[i];
}

}  // namespace

GraphStage* Visibility::graphs_for(const Frame& frame) {
    if ((frame.flags() & MaterialRow::has_graph) == 0) return nullptr;
    if (!graphs_) graphs_ = std::make_unique<GraphStage>();
    return graphs_.get();
}

void Visibility::start_counting_layers(const Frame& frame, const RenderSettings& settings) {
    path_layers_.most = shadow_layers_.most =
        (frame.flags() & LayerCounts::counted) != 0 ? static_cast<std::uint32_t>(settings.max_transparent_depth) : 0;
}

void Visibility::gather_hits(const Frame& frame, const PassRules& rules, const RayBatch& rays, const HitBatch& hits) {
    const std::size_t listed = std::exchange(rays_.size, 0);
    for (std::size_t i = 0; i < listed; ++i) {
        const std::uint32_t source = sources_[i];
        const bool culls = rules.paths != nullptr && rules.paths->least_pdf[source] >= least_sharp_pdf;
        if (!may_be_passed(frame, hits, source, rules.passable | (culls ? MaterialRow::culls_backfaces : 0))) continue;
        sources_[rays_.size] = source;
        surfaces_.hits.set(rays_.size, hits[source]);
        copy_ray(rays, source, rays_, rays_.size++);
    }
    surfaces_.fetch(frame, rays_, rays_.size);
}

void Visibility::arrive_at_solids(const Frame& frame, const PassRules& rules, HitBatch& hits) {
    coincident_->search(frame, rays_, surfaces_, rays_.size, traversal_);
    bool any_changed = false;
    for (std::size_t i = 0; i < rays_.size; ++i) {
        if (!hit_has(frame, surfaces_.hits, i, MaterialRow::solid)) continue;
        const CoincidentFaces::Found& found = (*coincident_)[i];
        NestedDielectrics& nesting = rules.nestings[rules.nesting_numbers[sources_[i]]];
        const float distance = surfaces_.hits.distance[i];
        // An opaque face that coincides with a solid's, such as the table under a glass, is hit in its place.
        bool takes_other = found.other && (found.flags & rules.passable) == 0;
        if (!takes_other) {
            const bool touches_solid = found.other && (found.flags & MaterialRow::solid) != 0;
            takes_other = nesting.arrive(frame.materials(), rays_.time[i], distance, found.own,
                                         touches_solid ? found.other : std::nullopt);
            nesting.normal = found.normal;
            nesting.clearance = touches_solid ? 2 * found.reach : 0;
            if (touches_solid)
                nesting.merged_until = distance + nesting.clearance / abs(dot(rays_.direction[i], found.normal));
        }
        if (!takes_other) continue;
        Hit hit = found.hit;
        hit.distance = distance;
        surfaces_.hits.set(i, hit);
        hits.set(sources_[i], hit);
        any_changed = true;
    }
    if (any_changed) surfaces_.fetch(frame, rays_, rays_.size);
}

bool Visibility::all_stop(const PassRules& rules, std::size_t first, Mask8 active) const {
    const Uint8 flags = surfaces_.flags(first);
    if (any(active & has_bits(flags, (rules.passable & ~MaterialRow::solid) | MaterialRow::culls_backfaces)))
        return false;
    bool any_is_false = false;
    for_each_lane(active & has_bits(flags, MaterialRow::solid), [&](int lane) {
        any_is_false |= rules.nestings[rules.nesting_numbers[sources_[first + lane]]].is_false_hit;
    });
    return !any_is_false;
}

Visibility::Obstacle8 Visibility::examine(const Frame& frame, const PassRules& rules, SurfaceInteraction8& surface,
                                          std::size_t first, Mask8 active) const {
    const Float8 time = rays_.time.load(first);
    Obstacle8 obstacle{surface, sources_.load(first), active,
                       evaluate_materials(frame, ShaderOutput::opacity, surface, time,
                                          active & has_bits(surface.flags, MaterialRow::see_through)),
                       Rgb8::all(0.0F)};
    if (const Mask8 graphed = active & has_bits(surface.flags, MaterialRow::has_graph); any(graphed)) {
        obstacle.opacity =
            obstacle.opacity * graphs_->read(frame, surface, graphed, SurfaceChannel::opacity, Rgb8::all(1.0F));
        obstacle.straight = graphs_->read(frame, surface, graphed, SurfaceChannel::straight, obstacle.straight);
    }
    if (frame.tracks_nested_dielectrics()) obstacle.solid = active & has_bits(surface.flags, MaterialRow::solid);
    Uint8 false_hit = 0U;
    Float8 other_ior = 1.0F;
    for_each_lane(obstacle.solid, [&](int lane) {
        const NestedDielectrics& nesting = rules.nestings[rules.nesting_numbers[obstacle.source[lane]]];
        false_hit.set(lane, nesting.is_false_hit ? ~0U : 0U);
        other_ior.set(lane, nesting.other_ior);
    });
    obstacle.false_hit = mask_from_bits(false_hit);

    if (const Mask8 glass = active & ~obstacle.false_hit & has_bits(surface.flags, rules.transmitting); any(glass)) {
        surface.facing.view = safe_normalize(surface.facing.view);
        evaluate_surface(frame, graphs_.get(), time, glass, surface);
        surface.params.ior = surface.params.ior / other_ior;
        const Float8 cosine = abs(dot(surface.facing.view, surface.facing.shading_normal));
        obstacle.straight = select(glass, straight_transmittance(surface.params, cosine), obstacle.straight);
    }
    obstacle.straight = select(obstacle.false_hit, Rgb8::all(1.0F), obstacle.straight);
    return obstacle;
}

template <class Passes>
void Visibility::follow(const Frame& frame, const PassRules& rules, const RayBatch& rays, HitBatch& hits,
                        Passes passes) {
    for (std::uint32_t layer = 0; rays_.size > 0; ++layer) {
        gather_hits(frame, rules, rays, hits);
        // Continue from the face that was intersected, even if another is shaded, so that no face is skipped.
        for (std::size_t first = 0; first < rays_.size; first += lane_count) {
            rays_.least.store(first, surfaces_.hits.distance.load(first));
            rays_.from_instance.store(first, surfaces_.hits.instance.load(first));
            rays_.from_primitive.store(first, surfaces_.hits.primitive.load(first));
        }
        if (frame.tracks_nested_dielectrics()) arrive_at_solids(frame, rules, hits);

        const std::size_t count = std::exchange(rays_.size, 0);
        if ((frame.flags() & MaterialRow::has_graph) != 0) {
            const GraphStage::Rays met{rays_, surfaces_, count, rules.paths, &sources_, rules.depth, layer};
            graphs_->evaluate_opacity(frame, met);
            if ((frame.flags() & rules.transmitting) != 0) graphs_->evaluate_surfaces(frame, met, rules.transmitting);
        }
        for (std::size_t first = 0; first < count; first += lane_count) {
            if (frame.tracks_nested_dielectrics() && all_stop(rules, first, first_lanes(count - first))) continue;
            SurfaceInteraction8 surface = surfaces_.locate(frame, rays_, first);
            const Obstacle8 obstacle = examine(frame, rules, surface, first, first_lanes(count - first));
            const Packing pack(obstacle.active & passes(obstacle, layer), rays_.size);
            pack_rays(pack, rays_, first, rays_);
            pack(rays_.least, rays_.least.load(first));
            pack(rays_.from_instance, rays_.from_instance.load(first));
            pack(rays_.from_primitive, rays_.from_primitive.load(first));
            pack(sources_, obstacle.source);
        }
        traversal_.trace(frame.tlas(), Query::next, rays_, rules.farthest, hits_);
        for (std::size_t i = 0; i < rays_.size; ++i) hits.set(sources_[i], hits_[i]);
    }
}

void Visibility::log_arrival(const Frame& frame, const PathBatch& paths, std::uint32_t ray, float distance) {
    if (frame.volumes() == nullptr && !frame.lights().can_be_crossed()) return;
    if (!frame.tracks_nested_dielectrics()) return log_.add(ray, {distance, paths.throughput[ray], Rgb::all(1)});
    // Advance a copy: if the ray later turns out to be inside a solid, that absorbs from the last interface on.
    NestedDielectrics nesting = path_nestings_[paths.slot[ray]];
    nesting.advance(frame.materials(), paths.rays.time[ray], distance);
    log_.add(ray, {distance, paths.throughput[ray], nesting.kept, nesting.inside});
}

void Visibility::find_hits(const Frame& frame, int depth, PathBatch& paths, HitBatch& hits, VectorColumn* opacities) {
    RayBatch& rays = paths.rays;
    log_.clear();
    traversal_.trace(frame.tlas(), Query::closest, rays, infinity_f, hits);
    const bool may_hide = depth == 0 || (frame.prepared().rules().hidden_kinds() & RayRules::scattered) != 0;
    const std::uint32_t hidden = may_hide ? MaterialRow::hidden : 0;
    const std::uint32_t passable = hidden | MaterialRow::see_through | MaterialRow::sheer | MaterialRow::outline |
                                   (frame.tracks_nested_dielectrics() ? MaterialRow::solid : 0);
    if ((frame.flags() & (passable | MaterialRow::culls_backfaces)) == 0) return;

    if (frame.tracks_nested_dielectrics() && !coincident_) {
        coincident_ = std::make_unique<CoincidentFaces>();
        path_nestings_.resize(batch_capacity);
        shadow_nestings_.resize(batch_capacity);
    }
    for (std::size_t i = 0; frame.tracks_nested_dielectrics() && i < rays.size; ++i) {
        NestedDielectrics& nesting = path_nestings_[paths.slot[i]];
        nesting.start(nesting.toward(rays.direction[i]), 1);
        if (depth == 0) nesting.inside.clear();
    }

    if (depth == 0 && path_layers_.most > 0) path_layers_.passed.values.fill(0);

    const Mask8 all_may_pass = mask_of((frame.flags() & passable) != 0 ? ~0U : 0U);
    rays_.size = 0;
    for (std::uint32_t first = 0; first < rays.size; first += lane_count) {
        const Mask8 may_pass = all_may_pass | (paths.least_pdf.load(first) >= least_sharp_pdf);
        Packing(first_lanes(rays.size - first) & may_pass, rays_.size)(sources_, lane_numbers() + first);
    }
    const PassRules rules{infinity_f, passable, MaterialRow::sheer, paths.slot, path_nestings_, depth, &paths};
    follow(frame, rules, rays, hits, [&](const Obstacle8& obstacle, std::uint32_t layer) {
        const Uint8 flags = obstacle.surface.flags, sources = obstacle.source & bits_of(obstacle.active);
        // A fully transmissive sheet may still emit, so rays must sometimes stop at it. A sum of materials that lets
        // light straight through always has more to show.
        const Float8 least_stopping_share = select(has_bits(flags, MaterialRow::sheer), Float8(0.02F), 0.5F);
        const Mask8 sharp = gather(paths.least_pdf.values.data(), sources) >= least_sharp_pdf,
                    culled = has_bits(flags, MaterialRow::culls_backfaces) & ~obstacle.surface.facing.outside;
        const Uint8 kinds = PathState8{gather_words<4>(paths.flags.values.data(), sources)}.ray_kind();
        const Mask8 absent = unseen_lanes(frame, obstacle.surface, kinds, obstacle.active) | (sharp & culled) |
                             (~sharp & has_bits(flags, MaterialRow::outline));
        const Rgb8 opacity = select(absent, Rgb8::all(0.0F), obstacle.opacity);
        const Rgb8 stopped = opacity * (Rgb8::all(1.0F) - obstacle.straight);
        const Uint8 slots = gather_words<4>(paths.slot.values.data(), sources);
        const Mask8 is_layer = obstacle.layers(absent);
        const Float8 chance =
            select(obstacle.false_hit, 0.0F,
                   select(path_layers_.are_spent(slots, is_layer), 1.0F,
                          max((stopped.x + stopped.y + stopped.z) / 3.0F, mean_of(opacity) * least_stopping_share)));

        Uint8 seed = 0U, reversed_index = 0U;
        for_each_lane(obstacle.active, [&](int lane) {
            seed.set(lane, paths.seed[obstacle.source[lane]]);
            reversed_index.set(lane, paths.reversed_index[obstacle.source[lane]]);
        });
        const Mask8 passes =
            paths.are_pinhole_rays
                ? chance < 0.5F
                : Sampler(seed, reversed_index).single(dimension_index(SampleDimension::opacity, depth, layer)) >=
                      chance;
        path_layers_.add(slots, is_layer & passes);
        const Rgb8 weight = select(passes, (Rgb8::all(1.0F) - stopped) / (1.0F - chance), opacity / chance);
        for_each_lane(obstacle.active, [&](int lane) {
            const std::uint32_t source = obstacle.source[lane];
            log_arrival(frame, paths, source, hits.distance[source]);
            paths.throughput.set(source, paths.throughput[source] * lane_of(weight, lane));
        });
        for_each_lane(opacities != nullptr ? obstacle.active & ~passes : Mask8{},
                      [&](int lane) { opacities->set(paths.slot[obstacle.source[lane]], lane_of(opacity, lane)); });
        const unsigned crossing = lanes_of(obstacle.false_hit & (max_of(opacity) > 0.0F));
        for_each_lane(obstacle.solid & passes, [&](int lane) {
            path_nestings_[paths.slot[obstacle.source[lane]]].leave((crossing >> lane & 1) != 0);
        });
        return passes;
    });

    if (!frame.materials().any_absorbs() && frame.volumes() == nullptr) return;
    for (std::uint32_t i = 0; frame.tracks_nested_dielectrics() && i < rays.size; ++i) {
        NestedDielectrics& nesting = path_nestings_[paths.slot[i]];
        nesting.advance(frame.materials(), rays.time[i], hits.distance[i]);
        if (!nesting.inside.empty()) log_arrival(frame, paths, i, hits.distance[i]);
        paths.throughput.set(i, paths.throughput[i] * nesting.kept);
    }
}

void Visibility::adjust_solids(const Frame& frame, Uint8 slot, Mask8 active, SurfaceInteraction8& surface) const {
    if (!frame.tracks_nested_dielectrics()) return;
    for_each_lane(active & has_bits(surface.flags, MaterialRow::solid), [&](int lane) {
        const NestedDielectrics& nesting = path_nestings_[slot[lane]];
        surface.params.ior.set(lane, surface.params.ior[lane] / nesting.other_ior);
        surface.clearance.set(lane, max(surface.clearance[lane], nesting.clearance));
    });
}

const HitBatch& Visibility::cast_shadows(const Frame& frame, int depth, ShadowBatch& shadows,
                                         std::span<const DielectricStack> starts) {
    const RayBatch& rays = shadows.rays;
    LightBatch& light = shadows.light;
    traversal_.trace(frame.tlas(), Query::any, rays, 1, shadow_hits_);
    constexpr std::uint32_t transmitting = MaterialRow::thin | MaterialRow::clear;
    const bool may_hide = (frame.prepared().rules().hidden_kinds() & RayKind::shadow) != 0;
    const std::uint32_t passable = transmitting | (may_hide ? MaterialRow::hidden : 0) | MaterialRow::see_through |
                                   MaterialRow::outline | (frame.tracks_nested_dielectrics() ? MaterialRow::solid : 0);
    if ((frame.flags() & passable) == 0) return shadow_hits_;

    // Any-hit traversal returns an arbitrary occluder. If that is passable, trace the ray again from hit to hit.
    rays_.size = 0;
    for (std::uint32_t i = 0; i < rays.size; ++i) {
        std::uint32_t may_pass = passable;
        if (frame.tracks_nested_dielectrics()) {
            NestedDielectrics& nesting = shadow_nestings_[light.slot[i]];
            nesting.start(
                starts.empty() ? path_nestings_[light.slot[i]].toward(rays.direction[i]) : starts[light.slot[i]],
                length(rays.direction[i]));
            // A ray from outside all solids is blocked by any solid, unless the frame has clear glass.
            if (nesting.inside.empty() && (frame.flags() & MaterialRow::clear) == 0) may_pass &= ~MaterialRow::solid;
        }
        if (!may_be_passed(frame, shadow_hits_, i, may_pass)) continue;
        if (shadow_layers_.most > 0) shadow_layers_.passed[i] = path_layers_.passed[light.slot[i]];
        sources_[rays_.size] = i;
        copy_ray(rays, i, rays_, rays_.size++);
    }
    traversal_.trace(frame.tlas(), Query::closest, rays_, 1, hits_);
    for (std::size_t i = 0; i < rays_.size; ++i) shadow_hits_.set(sources_[i], hits_[i]);

    const PassRules rules{1, passable, transmitting, light.slot, shadow_nestings_, depth + 1};
    follow(frame, rules, rays, shadow_hits_, [&](const Obstacle8& obstacle, std::uint32_t) {
        const Mask8 absent = has_bits(obstacle.surface.flags, MaterialRow::outline) |
                             unseen_lanes(frame, obstacle.surface, RayKind::shadow, obstacle.active);
        const Rgb8 opacity = select(absent, Rgb8::all(0.0F), obstacle.opacity);
        const Mask8 is_layer = obstacle.layers(absent);
        const Rgb8 through = select(shadow_layers_.are_spent(obstacle.source, is_layer), Rgb8{},
                                    Rgb8::all(1.0F) - opacity * (Rgb8::all(1.0F) - obstacle.straight));
        shadow_layers_.add(obstacle.source, is_layer);
        for_each_lane(obstacle.active, [&](int lane) {
            light.color.set(obstacle.source[lane], light.color[obstacle.source[lane]] * lane_of(through, lane));
        });
        for_each_lane(obstacle.solid, [&](int lane) {
            const std::uint32_t source = obstacle.source[lane];
            shadow_nestings_[light.slot[source]].pass_straight(frame.materials(), rays.time[source],
                                                               rays.direction[source],
                                                               max_of(lane_of(obstacle.straight, lane)) > 0);
        });
        return max_of(through) > 0.0F;
    });

    if (!frame.materials().any_absorbs()) return shadow_hits_;
    for (std::size_t i = 0; frame.tracks_nested_dielectrics() && i < rays.size; ++i) {
        NestedDielectrics& nesting = shadow_nestings_[light.slot[i]];
        nesting.advance(frame.materials(), rays.time[i], 1);
        light.color.set(i, light.color[i] * nesting.kept);
    }
    return shadow_hits_;
}

}  // namespace smear
