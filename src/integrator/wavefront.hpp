#pragma once

#include <span>

#include "integrator/dielectric_stack.hpp"
#include "integrator/direct_light.hpp"
#include "integrator/path_tracer.hpp"
#include "integrator/paths.hpp"
#include "integrator/surfaces.hpp"

namespace smear {

class MediaStage;
class Visibility;

/// Notes light that a sample gains, if only mirrors and glass scattered it.
void features_at_light(FirstHit::Glow& glow, const Rgb& light, int scatterings);

/// All the paths of one call, which go through the stages below one scattering at a time.
struct Wavefront {
    const Frame& frame;
    const RenderSettings& settings;
    MisWeights weights;
    PathBatch& paths;
    /// Light that a stage has found, for `deliver_light`.
    LightBatch& light;
    /// For each of the frame's sources of light, since the rays to one source run side by side.
    std::span<ShadowBatch> shadows;
    std::span<SampleColor> colors;
    /// May be empty.
    std::span<FirstHit> first_hits;
    Visibility& visibility;
    /// Null unless the paths can meet a medium.
    MediaStage* media;
    /// May be null.
    std::vector<Contribution>* contributions;
    /// How often the paths have scattered.
    int depth = 0;
    RayCounts counts;

    /// The one place where a sample gains light.
    void add_light(std::uint32_t slot, Rgb color, const LightTag& tag) {
        if (settings.clamp_indirect > 0 && tag.scatterings > 1)
            color = color * min(1.0F, static_cast<float>(settings.clamp_indirect) / max_of(color));
        colors[slot].color += color;
        if (records_features()) features_at_light(first_hits[slot].glow, color, tag.scatterings);
        if (tags_light()) [[unlikely]]
            contributions->push_back({slot, color, tag});
    }

    /// Light that a path's own ray has found.
    void add_found_light(std::size_t path, const Rgb& color, std::uint32_t emitter) {
        add_light(paths.slot[path], color,
                  {emitter, paths.flags[path] >> PathFlags::first_lobe_shift & LobeKind::all, depth});
    }

    /// Appends light for `deliver_light`. `lobes` are those that pass it on where the paths are, if they scatter it
    /// there.
    SMEAR_INLINE void queue_light(const Packing& pack, LightBatch& batch, const Rgb8& color, Uint8 slot, Uint8 emitter,
                                  Uint8 path_flags, Uint8 lobes) const {
        pack(batch.color, color);
        pack(batch.slot, slot);
        if (!tags_light()) return;
        pack(batch.emitter, emitter);
        pack(batch.first_lobes, depth == 0 ? lobes : path_flags >> PathFlags::first_lobe_shift & LobeKind::all);
    }

    void deliver_light(LightBatch& found, int scatterings) {
        for (std::size_t i = 0; i < found.size; ++i)
            add_light(found.slot[i], found.color[i], {found.emitter[i], found.first_lobes[i], scatterings});
        found.size = 0;
    }

    /// Appends those of the eight paths from `first` on, with their hits, to the paths that are left before them.
    SMEAR_INLINE void keep_paths(HitBatch& hits, std::size_t first, Mask8 kept) {
        const Packing pack(kept, paths.rays.size);
        hits.pack(pack, first);
        pack_rays(pack, paths.rays, first, paths.rays);
        pack(paths.throughput, paths.throughput.load(first));
        paths.put_state(pack, paths.state(first));
        if (tracks_cones()) paths.put_cone(pack, paths.cone(first));
        pack(paths.normal, paths.normal.load(first));
        if (has_clear_glass()) pack(paths.lit_point, paths.lit_point.load(first));
        paths.pack_identity(pack, paths, first);
    }

    [[nodiscard]] bool catches_shadows() const {
        return (frame.flags() & MaterialRow::catches_shadows) != 0 && !first_hits.empty();
    }
    [[nodiscard]] bool records_features() const { return !first_hits.empty() && settings.passes.has(guides_row); }
    [[nodiscard]] bool tags_light() const { return contributions != nullptr; }
    [[nodiscard]] bool tracks_cones() const { return (frame.flags() & MaterialRow::textured) != 0; }
    [[nodiscard]] bool has_clear_glass() const { return (frame.flags() & MaterialRow::clear) != 0; }

    /// Where lights were last sampled for eight paths.
    SMEAR_INLINE LightSampleContext8 last_light_context(std::size_t first) const {
        return {(has_clear_glass() ? paths.lit_point : paths.rays.origin).load(first), paths.normal.load(first),
                paths.rays.time.load(first)};
    }
};

/// Adds the light of the lights that rays pass on their way to `hits`.
void cross_lights(Wavefront& wave, const HitBatch& hits);

/// Gives the paths that met nothing the sky or the background, and drops them from `wave.paths` and from `hits`.
void end_misses(Wavefront& wave, HitBatch& hits);

/// Casts the shadow rays to one source, and adds the light that gets through. `starts` are as for
/// `Visibility::cast_shadows`.
void deliver_unshadowed(Wavefront& wave, std::size_t source, std::span<const DielectricStack> starts = {});

/// What those of the eight camera rays from `first` on would show if they met nothing. It sets their alpha so too.
Rgb8 backdrop(Wavefront& wave, std::size_t first, Mask8 lanes);

// These stages take the eight paths from `first` on, at their hits.

/// Adds the light that glowing surfaces give.
void add_emission(Wavefront& wave, const SurfaceInteraction8& surface, Float8 distance, std::size_t first,
                  Mask8 glowing);
/// Adds the albedo of surfaces that show it whatever the light. Only paths that meet them by chance get it.
void add_unlit(Wavefront& wave, const SurfaceInteraction8& surface, std::size_t first, Mask8 unlit);
/// Queues shadow rays toward the lights, and appends the paths that go on to `wave.paths`. Those that are
/// `caught` keep all their light samples, and find by chance only what those cannot.
void scatter(Wavefront& wave, const SurfaceInteraction8& surface, std::size_t first, Mask8 active, Mask8 caught);

}  // namespace smear
