#pragma once

#include "materials/horizon.hpp"
#include "materials/principled.hpp"

namespace smear {

struct BsdfSample {
    Vec3x8 direction;
    /// Value over density; zero for no sample.
    Rgb8 weight;
    /// Infinite for a mirror or smooth glass.
    Float8 pdf;
    /// One bit of `LobeKind`.
    Uint8 kind;
};

/// The scattering at eight hits, of any mix of materials. What no lane needs is skipped, and that never changes a lane.
///
/// Where a shading normal would send light into an opaque surface, the light is squeezed above its horizon. So
/// smooth shading and normal maps lose no energy, and leave no dark rims.
class Bsdf8 {
public:
    Bsdf8(const BsdfParams8& params, const ShadingFrame8& facing, Mask8 active);
    /// Lane i is lane `order[i]` of `other`.
    Bsdf8(const Bsdf8& other, Uint8 order);

    /// The bits of `LobeKind` for the lobes that `evaluate` has a value for, and where there are any.
    [[nodiscard]] Uint8 evaluated_kinds() const { return shared_.evaluated_kinds; }
    [[nodiscard]] Mask8 takes_light() const { return has_bits(evaluated_kinds(), LobeKind::all); }
    [[nodiscard]] Mask8 transmits() const { return shared_.transmits; }
    /// Where much of the light leaves in a lobe that is neither nearly a mirror's nor nearly diffuse.
    [[nodiscard]] Mask8 is_glossy() const;

    [[nodiscard]] BsdfValue evaluate(const Vec3x8& direction) const;
    /// `u` chooses the lobe as well as the direction, so that each lobe's samples are stratified. `side` is read only
    /// where it `transmits`, and chooses between reflection and refraction.
    [[nodiscard]] BsdfSample sample(Point8 u, Float8 side) const;

private:
    [[nodiscard]] BsdfValue evaluate_local(const Vec3x8& light) const;
    [[nodiscard]] Horizon8 horizon() const { return {shared_.up, shared_.frame.normal, shared_.coat_normal}; }

    /// What holds for all closures.
    struct Shared {
        Basis8 frame;
        Vec3x8 up;
        Vec3x8 coat_normal;
        /// In `frame`.
        Vec3x8 view;
        Mask8 squeezes{};
        Mask8 transmits{};
        /// Where there is anything but one diffuse lobe.
        Mask8 is_mixed{};
        Uint8 evaluated_kinds = 0U;
    };

    Shared shared_;
    Closures closures_;
};

}  // namespace smear
