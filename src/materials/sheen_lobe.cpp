#include "materials/sheen_lobe.hpp"

#include <cmath>

namespace smear {

BsdfValue SheenLobe::evaluate(const Vec3x8& view, const Vec3x8& light) const {
    const Mask8 above = light.z > 0.0F;
    const Float8 squared_sine = max(1.0F - square(normalize(view + light).z), 0.0F);
    Float8 power = 0.0F;
    for_each_lane(above & (reflected > 0.0F),
                  [&](int lane) { power.set(lane, std::pow(squared_sine[lane], exponent[lane] / 2)); });
    const Float8 density = (exponent + 2.0F) * power * (1 / (2 * pi_f)),
                 visibility = 0.25F / (light.z + view.z - light.z * view.z);
    return only_where(above, {color * (density * visibility * light.z), 1 / (2 * pi_f)});
}

}  // namespace smear
