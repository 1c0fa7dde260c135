#include "lights/light.hpp"

#include <array>
#include <cstddef>

#include "smear/error.hpp"

namespace smear {

std::span<const Property<Light>> light_properties(LightKind kind) {
    static constexpr std::array<Property<Light>, 5> of_spot{{
        {color_field("intensity"), &Light::color, offsetof(LightRow, color)},
        {number_field("radius", NumberRange::not_negative()), &Light::radius, offsetof(LightRow, radius)},
        {number_field("inner_angle", {0, 180}), &Light::inner_angle, offsetof(LightRow, inner_angle)},
        {number_field("outer_angle", {0, 180}), &Light::outer_angle, offsetof(LightRow, outer_angle)},
        {{.name = "stretch", .form = Field::Form::pair, .range = {1e-3, 1e3}, .follows_spline = true},
         &Light::size,
         offsetof(LightRow, size)},
    }};
    static constexpr std::array<Property<Light>, 3> of_area{{
        {color_field("radiance"), &Light::color, offsetof(LightRow, color)},
        {{.name = "size", .form = Field::Form::pair, .range = NumberRange::not_negative(), .follows_spline = true},
         &Light::size,
         offsetof(LightRow, size)},
        {number_field("spread", {0.1, 180}), &Light::spread, offsetof(LightRow, outer_angle)},
    }};
    static constexpr std::array<Property<Light>, 2> of_sun{{
        {color_field("irradiance"), &Light::color, offsetof(LightRow, color)},
        {number_field("angle", {0, 170}), &Light::radius, offsetof(LightRow, radius)},
    }};
    if (kind == LightKind::area) return of_area;
    if (kind == LightKind::sun) return of_sun;
    return std::span(of_spot).first(kind == LightKind::spot ? of_spot.size() : 2);
}

void check_light(const Light& light) {
    check_properties(light, light_properties(light.kind));
    const AnimatedValue &inner = light.inner_angle, &outer = light.outer_angle;
    if (light.kind == LightKind::spot && !inner.motion && !outer.motion && inner.fixed.x > outer.fixed.x)
        throw InputError("inner_angle: must not be above outer_angle");
}

}  // namespace smear
