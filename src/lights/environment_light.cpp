#include "lights/environment_light.hpp"

namespace smear {

EnvironmentLight::EnvironmentLight(const Environment& environment, const EnvironmentMap* map, TimeSpan shutter,
                                   const GraphScene& scene)
    : dome_row_(environment, environment_properties, shutter),
      scene_(scene.without_shapes()),
      map_(map),
      dome_unseen_by_(environment.unseen_by),
      sun_unseen_by_(environment.sun ? environment.sun->unseen_by : 0),
      is_z_up_(environment.is_z_up),
      has_sun_(environment.sun.has_value()),
      sun_casts_shadows_(!environment.sun || environment.sun->shadows) {
    if (environment.sun) sun_row_ = {*environment.sun, sun_properties, shutter};
    still_dome_ = posed_dome(0.0F);
    still_sun_ = posed_sun(0.0F);
    if (!environment.graph) return;
    graph_ = std::make_unique<const BoundProgram>(environment.graph->dome, shutter);
    if (const std::optional<EnvironmentGraph::Sun>& sun = environment.graph->sun) {
        sky_sun_ = survey_sun(*sun, scene_, shutter);
        has_sky_sun_ = true;
    }
}

EnvironmentLight::Dome EnvironmentLight::posed_dome(Float8 time) const {
    static_assert(offsetof(EnvironmentRow, intensity) == 3 * sizeof(float) &&
                  offsetof(EnvironmentRow, rotate) == 4 * sizeof(float));
    const auto row = dome_row_.columns_at(time);
    return {Rgb8{row[0], row[1], row[2]} * row[3], EnvironmentRotation::of(row[4] * (1.0F / 360), is_z_up_)};
}

SunDisc EnvironmentLight::posed_sun(Float8 time) const {
    static_assert(offsetof(SunRow, irradiance) == 3 * sizeof(float) && offsetof(SunRow, angle) == 6 * sizeof(float));
    const auto row = sun_row_.columns_at(time);
    return {{row[0], row[1], row[2]}, {row[3], row[4], row[5]}, row[6]};
}

EnvironmentLookup EnvironmentLight::find_in_dome(const Vec3x8& direction, Float8 time, Mask8 wanted) const {
    return map_ == nullptr ? EnvironmentLookup{} : map_->find(direction, turn_at(time), wanted);
}

Rgb8 EnvironmentLight::dome_radiance(const EnvironmentLookup& place, Float8 time) const {
    const Rgb8 factor = dome_at(time).factor;
    return map_ == nullptr || graph_ ? factor : map_->radiance(place) * factor;
}

EnvironmentSample EnvironmentLight::sample_map(EnvironmentPart part, Point8 u, const Vec3x8& normal,
                                               Float8 time) const {
    const Dome dome = dome_at(time);
    EnvironmentSample light = map_->sample(part, u, normal, dome.turn);
    light.radiance = dome.factor;
    return light;
}

}  // namespace smear
