#pragma once

#include "materials/horizon.hpp"
#include "materials/lobe_mix.hpp"

namespace smear {

struct BsdfSample {
    Vec3x8 direction;
    /// Value over density; zero for no sample.
    Rgb8 weight;
    /// Infinite for a mirror or smooth glass.
    Float8 pdf;
};

/// The scattering at eight hits, of any mix of materials. What no lane needs is skipped, and that never changes a lane.
///
/// Where a shading normal would send light into an opaque surface, the light is squeezed above its horizon. So
/// smooth shading and normal maps lose no energy, and leave no dark rims.
class Bsdf8 {
public:
    Bsdf8(const Finish8& finish, const Facing8& facing, Mask8 active, bool compensated = true);

    /// Where `evaluate` is not zero in every direction.
    [[nodiscard]] Mask8 takes_light() const { return takes_light_; }
    [[nodiscard]] Mask8 transmits() const { return lobes_.transmits(); }
    [[nodiscard]] Mask8 is_glossy() const { return lobes_.is_glossy(); }

    [[nodiscard]] BsdfValue evaluate(const Vec3x8& direction) const;
    /// `u` chooses the lobe as well as the direction, so that each lobe's samples are stratified. `side` is read only
    /// where it `transmits`, and chooses between reflection and refraction.
    [[nodiscard]] BsdfSample sample(Point8 u, Float8 side) const;

private:
    [[nodiscard]] BsdfValue evaluate_local(const Vec3x8& light) const;
    [[nodiscard]] Horizon8 horizon() const { return {up_, frame_.normal, coat_normal_}; }

    Basis8 frame_;
    Vec3x8 up_;
    Vec3x8 coat_normal_;
    /// In `frame_`.
    Vec3x8 view_;
    LobeMix lobes_;
    Mask8 squeezes_;
    Mask8 takes_light_{};
};

}  // namespace smear
