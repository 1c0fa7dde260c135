#pragma once

#include "integrator/wavefront.hpp"
#include "media/phase.hpp"

#include "integrator/path_limits.hpp"

namespace smear {

/// Eight scattering vertices in media.
struct MediumPoint8 {
    LightSampleContext8 at;
    HenyeyGreenstein8 phase;
    Rgb8 throughput;
    Uint8 slot;
    /// The bits of `PathFlags`.
    Uint8 path_flags;
};

/// Whether a path is within the limits on its depth.
inline bool may_scatter(const Wavefront& wavefront, std::size_t ray) {
    return wavefront.depth < wavefront.settings.max_depth &&
           !any(is_at_depth_of_kind(wavefront.settings, {.bounces = wavefront.paths.bounces[ray]}));
}

/// Appends rays that start at the chosen lanes' points.
SMEAR_INLINE void leave_medium(const Packing& pack, const LightSampleContext8& at, const Vec3x8& direction,
                               RayBatch& rays) {
    pack(rays.origin, at.point);
    pack(rays.direction, direction);
    pack(rays.time, at.time);
    pack(rays.from_instance, Uint8(no_index));
    pack(rays.from_primitive, Uint8(0U));
}

/// Gives a light sample its MIS weight against phase function sampling, and queues its shadow ray.
SMEAR_INLINE void queue_from_medium(const Wavefront& wavefront, ShadowBatch& shadows, const MediumPoint8& point,
                                    const LightSample& light, Mask8 active) {
    const Float8 share = point.phase.toward(light.direction);
    const Float8 weight =
        select(light.is_point, 1.0F, wavefront.weights.of_light_sample(light.pdf, share, light.rival_pdf));
    const Lights& lights = wavefront.frame.lights();
    if (lights.have_rules())
        active = active & ~has_bits(lights.unlit_kinds(light.emitter, 0U, active), RayKind::volume);
    const Rgb8 color = point.throughput * light.radiance * (share * weight / light.pdf);
    const Float8 sum = color.x + color.y + color.z;
    const Packing pack(active & (light.pdf > 0.0F) & (sum > 0.0F) & is_finite(sum), shadows.light.size);
    leave_medium(pack, point.at, lights.shadow_way(light.emitter, light.target - point.at.point, active), shadows.rays);
    wavefront.queue_light(pack, shadows.light, color, point.slot, light.emitter, point.path_flags, LobeKind::volume);
}

}  // namespace smear
