#include "integrator/guides.hpp"

namespace smear {
namespace {

/// Up to this roughness, and with no more than this share of a diffuse base, a surface shows a sharp picture of others.
constexpr float roughest_followed = 0.1F, most_diffuse_followed = 0.25F;

/// An albedo is at most 1, so a brighter light keeps only its hue.
Rgb as_albedo(const Rgb& light) { return light / max(max_of(light), 1.0F); }

Mask8 shows_others(const Finish8& finish) {
    const auto is = [&](MaterialKind kind) { return equal(finish.kind, static_cast<std::uint32_t>(kind)); };
    const Mask8 not_diffuse = (1.0F - finish.metallic) * (1.0F - finish.layers.transmission) <= most_diffuse_followed;
    return (finish.roughness <= roughest_followed) &
           (is(MaterialKind::metal) | is(MaterialKind::dielectric) | (is(MaterialKind::principled) & not_diffuse));
}

}  // namespace

void guide_at_surfaces(Wave& wave, const Surface8& surface, std::size_t first, Mask8 active, Mask8 caught) {
    const unsigned sharp = lanes_of(shows_others(surface.finish));
    for_each_lane(active, [&](int lane) {
        FirstHit& hit = wave.first_hits[wave.paths.slot[first + lane]];
        if (!hit.guide.goes_on) return;
        if ((lanes_of(caught) >> lane & 1) != 0) {
            hit.guide = {as_albedo(hit.caught->behind), {}, wave.depth, false};
        } else {
            hit.guide = {hit.guide.albedo * as_albedo(lane_of(surface.finish.albedo, lane)),
                         lane_of(surface.facing.shading_normal, lane), wave.depth, (sharp >> lane & 1) != 0};
        }
    });
}

void guide_at_sky(Wave& wave, const Rgb8& sky, std::size_t first, Mask8 missed) {
    for_each_lane(missed, [&](int lane) {
        FirstHit::Guide& guide = wave.first_hits[wave.paths.slot[first + lane]].guide;
        // It keeps the normal of a mirror that shows the sky.
        if (guide.goes_on) guide = {guide.albedo * as_albedo(lane_of(sky, lane)), guide.normal, wave.depth, false};
    });
}

void guide_in_medium(Wave& wave, std::uint32_t slot, const Rgb& albedo) {
    FirstHit::Guide& guide = wave.first_hits[slot].guide;
    // It keeps the normal of the glass that it is under.
    if (guide.goes_on) guide = {guide.albedo * albedo, guide.normal, wave.depth, false};
}

void guide_at_lamp(Wave& wave, std::uint32_t slot, const Rgb& radiance) {
    FirstHit::Guide& guide = wave.first_hits[slot].guide;
    if (guide.depth == wave.depth) guide.albedo = as_albedo(guide.albedo + as_albedo(radiance));
}

}  // namespace smear
