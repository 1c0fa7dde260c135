#include "lights/environment.hpp"

#include "smear/error.hpp"

namespace smear {

void check_environment(const Environment& environment) {
    check_properties(environment, environment_properties);
    if (!environment.sun) return;
    check_properties(*environment.sun, sun_properties);
    if (const AnimatedValue& direction = environment.sun->direction;
        !direction.motion && direction.fixed.as<float>() == Vec3f{})
        throw InputError("direction: must point toward the sun, but is zero");
}

}  // namespace smear
