#pragma once

#include "animation/varying_row.hpp"
#include "lights/emitter_outline.hpp"
#include "lights/light_sampler.hpp"

namespace smear {

/// Eight lamps, each where and as it is at one receiver's time, and as that receiver sees it.
class PosedEmitters {
public:
    /// `rows` are those of `lamps.lights`.
    PosedEmitters(const EmitterTable& lamps, std::span<const VaryingRow<LightRow>> rows, const Tlas& tlas,
                  Uint8 numbers, const LightSampleContext8& at);
    PosedEmitters(const PosedEmitters&) = delete;
    PosedEmitters& operator=(const PosedEmitters&) = delete;

    [[nodiscard]] const Emitter8& emitters() const { return emitters_; }
    [[nodiscard]] const EmitterView& view() const { return view_; }
    /// Null if all are in world space.
    [[nodiscard]] const Transform8* pose() const { return is_placed_ ? &pose_ : nullptr; }

    /// Where it is a light of no radius. Its radiance is then its intensity, and no ray can find it by chance.
    [[nodiscard]] Mask8 is_point() const { return is_point_; }
    /// The share of its radiance that it sends back along a unit direction: 0 if it is absent or shines elsewhere.
    [[nodiscard]] Float8 share_along(const Vec3x8& direction) const;
    [[nodiscard]] EmitterOutline outline() const;

private:
    /// Fills in all but `view_`, and returns `pose()`.
    const Transform8* place(const EmitterTable& lamps, std::span<const VaryingRow<LightRow>> rows, const Tlas& tlas,
                            Uint8 numbers, Float8 time);
    void deform(const EmitterTable& lamps, const Tlas& tlas, Uint8 numbers, Float8 time);
    void shape_lights(std::span<const VaryingRow<LightRow>> rows, Float8 time);

    struct Beam {
        Vec3x8 axis;
        /// One less the cosines of the two angles.
        Float8 inner_drop;
        Float8 outer_drop;
    };

    Emitter8 emitters_;
    bool is_placed_;
    Transform8 pose_;
    Mask8 absent_{};
    Mask8 is_point_{};
    std::optional<Beam> beam_;
    EmitterView view_;
};

}  // namespace smear
