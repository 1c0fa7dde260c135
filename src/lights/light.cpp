#include "lights/light.hpp"

#include <array>
#include <cstddef>

#include "smear/error.hpp"

namespace smear {

std::span<const Property<Light>> light_properties(LightKind kind) {
    static constexpr std::array<Property<Light>, 4> of_spot{{
        {color_field("intensity"), &Light::color, offsetof(LightRow, color)},
        {number_field("radius", NumberRange::not_negative()), &Light::radius, offsetof(LightRow, radius)},
        {number_field("inner_angle", {0, 180}), &Light::inner_angle, offsetof(LightRow, inner_angle)},
        {number_field("outer_angle", {0, 180}), &Light::outer_angle, offsetof(LightRow, outer_angle)},
    }};
    static constexpr std::array<Property<Light>, 2> of_area{{
        {color_field("radiance"), &Light::color, offsetof(LightRow, color)},
        {{.name = "size", .form = Field::Form::pair, .range = NumberRange::not_negative(), .follows_spline = true},
         &Light::size,
         offsetof(LightRow, size)},
    }};
    if (kind == LightKind::area) return of_area;
    return std::span(of_spot).first(kind == LightKind::spot ? 4 : 2);
}

void check_light(const Light& light) {
    check_properties(light, light_properties(light.kind));
    const AnimatedValue &inner = light.inner_angle, &outer = light.outer_angle;
    if (light.kind == LightKind::spot && !inner.motion && !outer.motion && inner.fixed.x > outer.fixed.x)
        throw InputError("inner_angle: must not be above outer_angle");
}

}  // namespace smear
