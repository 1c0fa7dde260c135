#pragma once

#include "integrator/pass_layout.hpp"
#include "integrator/paths.hpp"
#include "integrator/surfaces.hpp"
#include "materials/bsdf.hpp"

namespace smear {

struct Wavefront;

/// Classifies a contribution by its emitter and its path.
struct LightTag {
    /// As `EmitterId`.
    std::uint32_t emitter = 0;
    /// What `PassRecorder::classify` gave at the path's first vertex, or `LobeKind::volume`.
    std::uint32_t first_lobes = 0;
    /// The number of scattering events. More than 1 is indirect light.
    int scatterings = 0;
    /// The object of a `surface`, or of a `medium` that has one.
    std::uint32_t object = no_index;
    /// The `route` that was classified.
    std::size_t route = 0;
};

/// Fills the `PassSamples` of one wavefront.
class PassRecorder {
public:
    /// Light leaves a first vertex by its BSDF sample, which is route 0, or by the sample of one source of light.
    static constexpr std::size_t route_of_source(std::size_t source) { return source + 1; }

    /// The route of a path that splits off there.
    static constexpr std::size_t branch_route = light_source_count + 1;

    void start(const PassSamples& samples, std::size_t count);
    /// Until the next start, light of route 0 has come by `branch_route`.
    void follow_first_branches() { ray_route_ = branch_route; }

    [[nodiscard]] const PassLayout& layout() const { return *layout_; }
    [[nodiscard]] float* sample(std::uint32_t slot) const { return values_ + slot * layout_->width(); }

    /// The `LobeKind` whose pass gets what first hits scatter from those directions, by their lobes of those `kinds`.
    /// Where several passes share it, that is `LobeKind::all`, and the shares are kept.
    Uint8 classify(std::size_t route, Uint8 slot, const Bsdf8& bsdf, const Vec3x8& direction, Uint8 kinds,
                   Mask8 active);
    void add_light(const Frame& frame, std::uint32_t slot, const Rgb& color, const LightTag& tag) const;
    /// Gives the sun's group that part of what the camera sees of the environment.
    void give_to_sun(std::uint32_t slot, const Rgb& color) const;
    /// Makes the passes of light add up to a colour that has replaced the sample's own.
    void replace_light(std::uint32_t slot, const Rgb& color) const;

    // These take first hits.
    void note_surfaces(const Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first, Mask8 active);
    void note_colors(const Wavefront& wavefront, const SurfaceInteraction8& surface, const Bsdf8& bsdf,
                     std::size_t first, Mask8 active) const;
    /// Traces the rays that `note_surfaces` has queued for the pass `ambient_occlusion`.
    void trace_occlusion(Wavefront& wavefront);

private:
    [[nodiscard]] std::uint32_t group_of(const Frame& frame, const LightTag& tag) const;
    void queue_occlusion(const Wavefront& wavefront, const SurfaceInteraction8& surface, std::size_t first,
                         Mask8 active);

    const PassLayout* layout_ = nullptr;
    float* values_ = nullptr;
    /// By route and slot: the shares of the diffuse, the glossy and the transmitted light.
    std::array<std::array<std::array<Rgb, 3>, batch_capacity>, branch_route + 1> shares_;
    std::size_t ray_route_ = 0;
    ShadowBatch occlusion_;
};

}  // namespace smear
