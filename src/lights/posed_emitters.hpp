#pragma once

#include "animation/varying_row.hpp"
#include "lights/emitter_outline.hpp"
#include "lights/light_sampler.hpp"

namespace smear {

/// Eight emitters, each evaluated at the time of its reference point and ready to be sampled from there.
class PosedEmitters {
public:
    /// `emitters` have those `numbers` in `lamps`, and `rows` are those of `lamps.lights`.
    PosedEmitters(const Emitter8& emitters, const EmitterTable& lamps, std::span<const VaryingRow<LightRow>> rows,
                  const Tlas& tlas, Uint8 numbers, const LightSampleContext8& at);
    PosedEmitters(const PosedEmitters&) = delete;
    PosedEmitters& operator=(const PosedEmitters&) = delete;

    [[nodiscard]] const Emitter8& emitters() const { return emitters_; }
    [[nodiscard]] const EmitterSampler& view() const { return view_; }
    /// Null if all are in world space.
    [[nodiscard]] const Transform8* pose() const { return is_placed_ ? &pose_ : nullptr; }

    [[nodiscard]] Mask8 is_absent() const { return absent_; }
    /// Of a spherical light, in world space.
    [[nodiscard]] Float8 radius() const { return radius_; }
    /// The lanes with a delta light, of zero radius. Its radiance then holds its intensity, and no ray can hit it.
    [[nodiscard]] Mask8 is_point() const { return is_point_; }
    /// The lanes with a disc that faces the reference point. `view` has a sphere that fills the same cone there.
    [[nodiscard]] Mask8 is_disc() const { return is_disc_; }
    /// The distance to such a disc's plane along a unit direction.
    [[nodiscard]] Float8 distance_to_disc(const Vec3x8& direction) const {
        return dot(to_centre_, to_centre_) / dot(to_centre_, direction);
    }
    /// The factor on the radiance that is emitted back along a unit direction: a spot light's falloff, or 0 if the
    /// emitter is absent or faces away.
    [[nodiscard]] Float8 falloff_along(const Vec3x8& direction) const;
    [[nodiscard]] EmitterOutline outline() const;
    /// The point where a ray in that direction meets a light, without a pdf.
    [[nodiscard]] EmitterPoint point_at(const Vec3x8& position, const Vec3x8& direction) const;

private:
    /// Fills in all but `view_`, and returns `pose()`.
    const Transform8* place(const EmitterTable& lamps, std::span<const VaryingRow<LightRow>> rows, const Tlas& tlas,
                            Uint8 numbers, const LightSampleContext8& at);
    void deform(const EmitterTable& lamps, const Tlas& tlas, Uint8 numbers, Float8 time);
    void shape_lights(std::span<const VaryingRow<LightRow>> rows, const LightSampleContext8& at);

    /// Cuts an area light with a spread down to the part that can light the reference point.
    void narrow_areas(Float8 spread, const Vec3x8& point);

    struct Beam {
        Vec3x8 axis;
        /// The light's X and Y axes, divided by the beam's stretch along them, and the greater stretch.
        Vec3x8 across;
        Vec3x8 up;
        Float8 stretch;
        /// 1 - cos of the inner and outer angles.
        Float8 inner_drop;
        Float8 outer_drop;
    };

    struct Spread {
        /// Toward the side that it shines on.
        Vec3x8 normal;
        /// The tangent of half the spread, and the factor that keeps the light's power.
        Float8 tangent;
        Float8 gain;
        Mask8 lanes;
        /// The whole light, in its own space, and the reference point there.
        Vec3x8 size;
        Vec3x8 point;
        /// The ellipses that are sampled as rectangles.
        Mask8 boxed;
    };

    Emitter8 emitters_;
    bool is_placed_;
    Transform8 pose_;
    Mask8 absent_{};
    Mask8 is_point_{};
    Mask8 is_disc_{};
    Float8 radius_;
    Vec3x8 to_centre_;
    std::optional<Beam> beam_;
    std::optional<Spread> spread_;
    EmitterSampler view_;
};

}  // namespace smear
