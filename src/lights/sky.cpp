#include "lights/sky.hpp"

namespace smear {

Sky::Sky(const Environment& environment, const SkyMap* map, TimeSpan shutter)
    : dome_row_(environment, environment_properties, shutter),
      map_(map),
      has_sun_(environment.sun.has_value()),
      sun_casts_shadows_(!environment.sun || environment.sun->shadows) {
    if (environment.sun) sun_row_ = {*environment.sun, sun_properties, shutter};
    still_dome_ = posed_dome(0.0F);
    still_sun_ = posed_sun(0.0F);
}

Sky::Dome Sky::posed_dome(Float8 time) const {
    static_assert(offsetof(EnvironmentRow, intensity) == 3 * sizeof(float) &&
                  offsetof(EnvironmentRow, rotate) == 4 * sizeof(float));
    const auto row = dome_row_.columns_at(time);
    return {Rgb8{row[0], row[1], row[2]} * row[3], SkyTurn::of(row[4] * (1.0F / 360))};
}

SunDisc Sky::posed_sun(Float8 time) const {
    static_assert(offsetof(SunRow, irradiance) == 3 * sizeof(float) && offsetof(SunRow, angle) == 6 * sizeof(float));
    const auto row = sun_row_.columns_at(time);
    return {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}, row[6]};
}

SkyPlace Sky::find_in_dome(const Vec3x8& direction, Float8 time, Mask8 wanted) const {
    return map_ == nullptr ? SkyPlace{} : map_->find(direction, turn_at(time), wanted);
}

Rgb8 Sky::dome_radiance(const SkyPlace& place, Float8 time) const {
    const Rgb8 factor = dome_at(time).factor;
    return map_ == nullptr ? factor : map_->radiance(place) * factor;
}

SkyLight Sky::sample_map(SkyPart part, Point8 u, const Vec3x8& normal, Float8 time) const {
    const Dome dome = dome_at(time);
    SkyLight light = map_->sample(part, u, normal, dome.turn);
    light.radiance = dome.factor;
    return light;
}

}  // namespace smear
