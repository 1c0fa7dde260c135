#pragma once

#include "base/generations.hpp"
#include "nodes/value.hpp"

namespace smear {

/// A clear atmosphere and its sun, with the constants of Blender's two models: single scattering (Nishita et al. 1993),
/// and the fit to multiple scattering of García Liñán (2023), after Hillaire (2020).
struct SkyModel {
    bool scatters_many_times = true;
    /// In radians.
    float sun_elevation = 0;
    /// Of the viewer, in metres.
    float altitude = 0;
    /// Factors on the usual densities.
    float air = 1;
    float aerosols = 1;
    float ozone = 1;

    // NOLINTNEXTLINE(modernize-use-nullptr): the 0 is in code that the compiler writes.
    friend auto operator<=>(const SkyModel&, const SkyModel&) = default;
};

/// The radiance of the half of the sky to one side of the sun, without the sun. u is the azimuth from the sun over pi,
/// and v is 0.5 plus the signed root of the elevation over 2 pi.
TexturePointer sky_bitmap(const SkyModel& model);

using SkyCache = Generations<SkyModel, TexturePointer>;

/// What reaches the viewer from a sun at that elevation.
Rgb sun_irradiance(const SkyModel& model, float elevation);

/// The sine of the angle by which the horizon is below the horizontal.
float horizon_sine(const SkyModel& model);

/// The analytic sky of Preetham, Shirley and Smits (1999), at Blender's scale. Both directions have +Z up.
Triple preetham_sky(const Triple& direction, const Vec3f& sun, Value turbidity);

}  // namespace smear
