#pragma once

#include "animation/varying_row.hpp"
#include "lights/environment.hpp"
#include "lights/environment_map.hpp"
#include "lights/sun_disc.hpp"

namespace smear {

/// An environment over one shutter: the dome, which is a map or a plain colour, and the sun. Times are fractions of it.
class EnvironmentLight {
public:
    /// `map` is the environment's, if it has one. Both must outlive the sky.
    EnvironmentLight(const Environment& environment, const EnvironmentMap* map, TimeSpan shutter);

    /// A plain dome is never sampled: finding it by chance is the better way.
    [[nodiscard]] bool has_map() const { return map_ != nullptr; }
    [[nodiscard]] bool has_sun_in_map() const { return map_ != nullptr && map_->shows_sun(); }
    [[nodiscard]] bool has_sun() const { return has_sun_; }
    [[nodiscard]] bool sun_casts_shadows() const { return sun_casts_shadows_; }

    [[nodiscard]] bool varies() const { return dome_row_.varies() || sun_row_.varies(); }

    /// These are as `EnvironmentMap`'s, but for the dome's own colour and turn. The first starts to fetch all that the
    /// second reads, and both serve a plain dome too.
    [[nodiscard]] EnvironmentLookup find_in_dome(const Vec3x8& direction, Float8 time, Mask8 wanted) const;
    [[nodiscard]] Rgb8 dome_radiance(const EnvironmentLookup& place, Float8 time) const;
    [[nodiscard]] EnvironmentSample sample_map(EnvironmentPart part, Point8 u, const Vec3x8& normal, Float8 time) const;
    [[nodiscard]] const EnvironmentMap& map() const { return *map_; }
    SMEAR_INLINE EnvironmentRotation turn_at(Float8 time) const { return dome_at(time).turn; }
    SMEAR_INLINE SunDisc sun_at(Float8 time) const { return sun_row_.varies() ? posed_sun(time) : still_sun_; }

private:
    struct Dome {
        Rgb8 factor;
        EnvironmentRotation turn;
    };

    [[nodiscard]] Dome posed_dome(Float8 time) const;
    [[nodiscard]] SunDisc posed_sun(Float8 time) const;
    SMEAR_INLINE Dome dome_at(Float8 time) const { return dome_row_.varies() ? posed_dome(time) : still_dome_; }

    Dome still_dome_;
    SunDisc still_sun_;
    VaryingRow<EnvironmentRow> dome_row_;
    VaryingRow<SunRow> sun_row_;
    const EnvironmentMap* map_;
    bool has_sun_;
    bool sun_casts_shadows_;
};

}  // namespace smear
