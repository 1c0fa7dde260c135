#include <gtest/gtest.h>

#include "sampling/sampler.hpp"
#include "sampling/spherical_rectangle.hpp"
#include "sampling/warps.hpp"
#include "support/chi_square.hpp"

namespace smear {
namespace {

Point8 random_point(Random& random) { return {random_lanes(random), random_lanes(random)}; }

/// Checks that every aligned run of a pixel's points is evenly spaced along each axis, and in the plane.
void expect_even_spacing(const std::function<Point8(Uint8 seed, Uint8 index)>& point) {
    Random random(3);
    for (std::uint32_t count = lane_count; count <= 1024; count *= 2) {
        for (std::uint32_t seed = 0; seed < 4; ++seed) {
            std::vector<Vec2f> points;
            for (const std::uint32_t first = count * random.below(1000); points.size() < count;) {
                const Point8 p =
                    point(mix_bits(seed), lane_numbers() + (first + static_cast<std::uint32_t>(points.size())));
                for (int i = 0; i < lane_count; ++i) points.push_back({p.x[i], p.y[i]});
            }
            double least_x = 1, least_y = 1, least = 1;
            for (std::size_t i = 0; i < count; ++i) {
                for (std::size_t j = 0; j < i; ++j) {
                    const double x = abs(std::remainder(points[i].x - points[j].x, 1.0)),
                                 y = abs(std::remainder(points[i].y - points[j].y, 1.0));
                    least_x = min(least_x, x);
                    least_y = min(least_y, y);
                    least = min(least, x * x + y * y);
                }
            }
            EXPECT_EQ(least_x * count, 1) << count;
            EXPECT_EQ(least_y * count, 1) << count;
            EXPECT_GT(least * count, square(0.7)) << count;
        }
    }
}

TEST(Sampler, SpacesEveryAlignedRunEvenlyAlongEachAxisAndInThePlane) {
    expect_even_spacing([](Uint8 seed, Uint8 i) { return Sampler(seed, reverse_bits(i)).pair(seed); });
    for (const LatticeGenerators of : {generators::first_way, generators::first_choice})
        expect_even_spacing([=](Uint8 seed, Uint8 i) { return Sampler(seed, reverse_bits(i)).joint_pair(seed, of); });
    expect_even_spacing([](Uint8 seed, Uint8 i) { return camera_sample(seed, i).pixel; });
    expect_even_spacing([](Uint8 seed, Uint8 i) { return camera_sample(seed, i).lens; });
}

TEST(Sampler, MeasuresWhatAnEdgeCutsOffInAllItsJointAxesBetterThanChanceDoes) {
    // A plane through the centre of the unit cube cuts off half of it, with a variance of 1 / 4N by chance.
    Random random(4);
    for (std::uint32_t count = 16; count <= 4096; count *= 4) {
        constexpr int planes = 300;
        double variance = 0;
        for (std::uint32_t seed = 0; seed < planes; ++seed) {
            std::array<float, 9> normal;
            std::ranges::generate(normal, [&] { return static_cast<float>(std::pow(random.between(-1, 1), 3)); });
            int above = 0;
            for (std::uint32_t first = 0; first < count; first += lane_count) {
                const Uint8 index = lane_numbers() + first;
                const Sampler sampler(mix_bits(seed), reverse_bits(index));
                const auto [pixel, time, lens] = camera_sample(mix_bits(seed), index);
                const Point8 way = sampler.joint_pair(0U, generators::first_way),
                             choice = sampler.joint_pair(1U, generators::first_choice);
                const std::array point{pixel.x, pixel.y, time, lens.x, lens.y, way.x, way.y, choice.x, choice.y};
                Float8 height = 0.0F;
                for (std::size_t k = 0; k < point.size(); ++k) height = mul_add(point[k] - 0.5F, normal[k], height);
                above += std::popcount(lanes_of(height > 0.0F));
            }
            variance += square(static_cast<double>(above) / count - 0.5) / planes;
        }
        EXPECT_LT(variance, 0.5 / (4 * count)) << count;
    }
}

/// Values in [0, 1) against their cumulative distribution.
double unit_chi_square(const std::function<Float8(Random&, Uint8)>& sample,
                       const std::function<double(double)>& cumulative) {
    constexpr int cells = 64, samples = 200'000;
    std::vector<double> counts(cells), expected(cells);
    Random random(7);
    for (std::uint32_t first = 0; first < samples; first += lane_count) {
        const Float8 values = sample(random, lane_numbers() + first);
        for (int lane = 0; lane < lane_count; ++lane) ++counts[min(cells - 1, static_cast<int>(values[lane] * cells))];
    }
    for (int i = 0; i < cells; ++i)
        expected[i] = samples * (cumulative((i + 1.0) / cells) - cumulative(double(i) / cells));
    return chi_square_excess(counts, expected);
}

TEST(Sampler, DecisionsOfOneSampleAreIndependentAcrossPixels) {
    // The product of two independent uniform numbers.
    const auto product = [](double x) { return x > 0 ? x - x * std::log(x) : 0; };
    for (const std::uint32_t index : {0U, 5U}) {
        const auto sampler = [=](Uint8 pixel) { return Sampler(mix_bits(pixel), reverse_bits(index)); };
        EXPECT_LT(
            unit_chi_square([&](Random&, Uint8 p) { return sampler(p).pair(0U).x * sampler(p).pair(0U).y; }, product),
            chi_square_limit);
        EXPECT_LT(
            unit_chi_square([&](Random&, Uint8 p) { return sampler(p).pair(0U).x * sampler(p).pair(1U).x; }, product),
            chi_square_limit);
        const auto way = [&](Uint8 p, std::uint32_t decision) {
            return sampler(p).joint_pair(decision, generators::first_way);
        };
        EXPECT_LT(unit_chi_square([&](Random&, Uint8 p) { return way(p, 0).x * way(p, 0).y; }, product),
                  chi_square_limit);
        EXPECT_LT(unit_chi_square([&](Random&, Uint8 p) { return way(p, 0).x * way(p, 1).x; }, product),
                  chi_square_limit);
        EXPECT_LT(unit_chi_square(
                      [&](Random&, Uint8 p) { return way(p, 0).x * camera_sample(mix_bits(p), index).time; }, product),
                  chi_square_limit);
    }
}

TEST(Warps, OfTheLineHaveTheirDensities) {
    const auto integral = [](auto density) {
        return [=](double x) {
            double part = 0, whole = 0;
            for (int i = 0; i < 6400; ++i) (i + 0.5 < x * 6400 ? part : whole) += density((i + 0.5) / 6400);
            return part / (part + whole);
        };
    };
    const auto window = [](double x) {
        return 0.35875 - 0.48829 * std::cos(2 * pi * x) + 0.14128 * std::cos(4 * pi * x) -
               0.01168 * std::cos(6 * pi * x);
    };
    EXPECT_LT(unit_chi_square([](Random& r, Uint8) { return sample_blackman_harris(random_lanes(r)) / 3.0F + 0.5F; },
                              integral(window)),
              chi_square_limit);
    EXPECT_LT(unit_chi_square([](Random& r, Uint8) { return sample_shutter(random_lanes(r), 0.3F); },
                              integral([](double x) { return min(min(x, 1 - x), 0.3); })),
              chi_square_limit);
    EXPECT_LT(unit_chi_square([](Random& r, Uint8) { return sample_triangle(random_point(r)).x; },
                              integral([](double x) { return 1 - x; })),
              chi_square_limit);
}

TEST(Warps, OfTheSphereHaveTheirDensitiesAndAPlantedBiasShows) {
    const auto cosine = [](Random& random) { return sample_cosine_hemisphere(random_point(random)); };
    EXPECT_LT(direction_chi_square(cosine, [](const Vec3x8& d) { return max(d.z, 0.0F) / pi_f; }), chi_square_limit);
    EXPECT_GT(
        direction_chi_square(cosine, [](const Vec3x8& d) { return max(d.z, 0.0F) * (1.0F + d.x * 0.15F) / pi_f; }),
        chi_square_limit);
    const float height = 1 - std::cos(0.7F * pi_f);
    EXPECT_LT(direction_chi_square(
                  [=](Random& random) { return sample_cap(random_point(random), height); },
                  [=](const Vec3x8& d) { return select(d.z > 1 - height, Float8(1 / (2 * pi_f * height)), 0.0F); }),
              chi_square_limit);
}

TEST(Trigonometry, AgreesWithTheStandardLibrary) {
    Random random(11);
    for (int i = 0; i < 5000; ++i) {
        const Vec3f v = (random.point(1) * std::pow(10, random.between(-9, 9))).as<float>();
        const auto angle = static_cast<float>(random.between(-pi / 4, pi / 4));
        ASSERT_NEAR(arc_tangent(v.y, v.x)[0], std::atan2(double{v.y}, double{v.x}), 5e-7);
        ASSERT_NEAR(sine_cosine(angle).doubled().sine[0], std::sin(2.0 * angle), 5e-7);
        ASSERT_NEAR(sine_cosine(angle).doubled().cosine[0], std::cos(2.0 * angle), 5e-7);
    }
    EXPECT_EQ(arc_tangent(0.0F, 0.0F)[0], 0);
}

/// As two triangles, by the formula of Van Oosterom and Strackee (1983).
double solid_angle_of(const Vec3d& corner, const Vec3d& first, const Vec3d& second) {
    const Vec3d a = normalize(corner), c = normalize(corner + first + second);
    double sum = 0;
    for (const Vec3d& b : {normalize(corner + first), normalize(corner + second)})
        sum += 2 * std::atan2(abs(dot(a, cross(b, c))), 1 + dot(a, b) + dot(b, c) + dot(c, a));
    return sum;
}

TEST(SphericalRectangle, CutsOffTheShareOfItsSolidAngleThatItIsAskedFor) {
    Random random(12);
    int tried = 0;
    for (int i = 0; i < 4000; ++i) {
        const double size = std::pow(10, random.between(-6, 6));
        const Vec3d normal = random.direction(), first = normalize(cross(normal, random.direction())) * size,
                    second = cross(normal, first) * std::pow(10, random.between(-1, 1));
        const Vec3d corner = first * random.between(-1.5, 0.5) + second * random.between(-1.5, 0.5) +
                             normal * (size * std::pow(10, random.between(-3, 0.5)));
        const double whole = solid_angle_of(corner, first, second);
        if (whole < 0.01) continue;
        ++tried;
        const SphericalRectangle seen(broadcast(corner.as<float>()), broadcast(first.as<float>()),
                                      broadcast(second.as<float>()));
        ASSERT_NEAR(seen.solid_angle()[0] / whole, 1, 1e-3) << i;
        const Vec2f u{random.unit(), random.unit()};
        const Point8 weights = seen.sample({u.x, u.y});
        const double x = weights.x[0], y = weights.y[0];
        ASSERT_NEAR(solid_angle_of(corner, first * x, second) / whole, u.x, 1e-3) << i;
        const Vec3d foot = corner + first * x, sliver = first * 1e-5;
        ASSERT_NEAR(solid_angle_of(foot, sliver, second * y) / solid_angle_of(foot, sliver, second), u.y, 1e-2) << i;
    }
    EXPECT_GT(tried, 2000);
}

}  // namespace
}  // namespace smear
