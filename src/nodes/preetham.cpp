#include "nodes/functions.hpp"
#include "nodes/sky.hpp"

namespace smear {

Triple preetham_sky(const Triple& direction, const Vec3f& sun, Value turbidity) {
    // For the luminance and the chromaticities x and y, Perez's five coefficients are each linear in the turbidity.
    using Lines = std::array<Vec2f, 5>;
    static constexpr std::array<Lines, 3> coefficients{
        Lines{{{0.1787F, -1.463F}, {-0.3554F, 0.4275F}, {-0.0227F, 5.3251F}, {0.1206F, -2.5771F}, {-0.067F, 0.3703F}}},
        Lines{{{-0.0193F, -0.2592F},
               {-0.0665F, 0.0008F},
               {-0.0004F, 0.2125F},
               {-0.0641F, -0.8989F},
               {-0.0033F, 0.0452F}}},
        Lines{{{-0.0167F, -0.2608F},
               {-0.095F, 0.0092F},
               {-0.0079F, 0.2102F},
               {-0.0441F, -1.6537F},
               {-0.0109F, 0.0529F}}}};
    const float angle = std::acos(sun.z);
    const auto cubic = [&](float a, float b, float c, float d) { return ((a * angle + b) * angle + c) * angle + d; };
    const auto quadratic = [&](float a, float b, float c) { return mul_add(mul_add(turbidity, a, b), turbidity, c); };
    const Value chi = (4.0F / 9 - turbidity / 120) * (pi_f - 2 * angle);
    const Triple zenith{
        (mul_add(turbidity, 4.0453F, -4.971F) * sine(chi) / cosine(chi) + mul_add(turbidity, -0.2155F, 2.4192F)) *
            0.06F,
        quadratic(cubic(0.00166F, -0.00375F, 0.00209F, 0), cubic(-0.02903F, 0.06377F, -0.03202F, 0.00394F),
                  cubic(0.11693F, -0.21196F, 0.06052F, 0.25886F)),
        quadratic(cubic(0.00275F, -0.0061F, 0.00317F, 0), cubic(-0.04214F, 0.0897F, -0.04153F, 0.00516F),
                  cubic(0.15346F, -0.26756F, 0.0667F, 0.26688F))};
    Triple seen;
    for (int i = 0; i < 3; ++i) {
        const auto term = [&](int k) { return mul_add(turbidity, coefficients[i][k].x, coefficients[i][k].y); };
        const auto perez = [&](Value height, Value toward_sun) {
            return mul_add(term(0), exponential(term(1) / height), 1) *
                   (1 + term(2) * exponential(term(3) * arc_cosine(toward_sun)) + term(4) * square(toward_sun));
        };
        seen[i] = perez(max(direction.z, 1e-3F), dot(direction, constant_triple(sun.as<double>()))) *
                  (zenith[i] / perez(1, sun.z));
    }
    const auto& [brightness, x, y] = seen;
    return max_each(rgb_from_xyz(Triple{x, y, 1 - x - y} * (brightness / y)), {});
}

}  // namespace smear
