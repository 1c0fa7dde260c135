#include "integrator/glints.hpp"

namespace smear {

GlintSteering8 steer_toward_glints(const Lights& lights, const Vertex8& vertex, Point8 u, Float8 side, Mask8 active) {
    // The light may be hidden, so the other lobes keep enough samples for a picture of their own.
    constexpr float most_share = 0.75F, least_gain = 2, least_chance = 1e-3F;
    const MirrorChoice8 choice = vertex.bsdf.mirror_choice();
    const Float8 chance = choice.chance();
    active = active & (chance > least_chance) & (chance * least_gain < most_share);
    if (!any(active)) return {u, side};
    const BsdfSample reflection = vertex.bsdf.sample({choice.middle_u(), 0.5F}, 0.0F);
    const Float8 narrowness = lights.narrowness_toward(
        {vertex.surface.position, vertex.lit_side, vertex.time, vertex.receiver}, reflection.direction, active);
    // A light outshines the surfaces that it lights by about twice its narrowness, however bright it is.
    const Float8 odds = max_of(reflection.weight) * chance * narrowness * 2.0F,
                 wanted = min(1.0F - 1.0F / (1.0F + odds), most_share);
    const Mask8 steered = active & (wanted > chance * least_gain);
    if (!any(steered)) return {u, side};
    const Float8 share = select(steered, wanted, 0.0F);
    const Mask8 forced = u.y < share, reflects = forced | (steered & choice.contains(u.x, side));
    return {{select(forced, choice.middle_u(), u.x),
             select(steered, min(max((u.y - share) / (1.0F - share), 0.0F), below_one), u.y)},
            select(forced, 0.0F, side),
            steered,
            reflects,
            1.0F / (1.0F - share + select(reflects, share / chance, 0.0F))};
}

}  // namespace smear
