#include "materials/clearcoat_lobe.hpp"

namespace smear {
namespace {

SMEAR_INLINE SpecularLobe in_own_frame(const ClearcoatLobe& coat) {
    const Float8 head_on = coat.strength * coat.fresnel_0();
    return {Rgb8::all(head_on),
            Rgb8::all(coat.strength),
            coat.alpha,
            coat.is_delta(),
            coat.reflected,
            coat.is_exact,
            select(coat.is_exact, coat.strength - head_on, 0.0F),
            coat.eta};
}

}  // namespace

BsdfValue ClearcoatLobe::evaluate(const Vec3x8& view, const Vec3x8& light) const {
    const Basis8 frame = basis_around(normal);
    return in_own_frame(*this).evaluate(above_horizon(frame.to_local(view)), frame.to_local(light));
}

LobeSample ClearcoatLobe::sample(const Vec3x8& view, Point8 u, Float8 pick) const {
    const Basis8 frame = basis_around(normal);
    const LobeSample drawn = in_own_frame(*this).sample(above_horizon(frame.to_local(view)), u, pick);
    return {frame.to_world(drawn.direction), drawn.valid, drawn.delta_weight};
}

}  // namespace smear
