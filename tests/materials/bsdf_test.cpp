#include "materials/bsdf.hpp"

#include <gtest/gtest.h>

#include "support/chi_square.hpp"

namespace smear {
namespace {

struct BsdfCase {
    MaterialKind kind;
    float roughness = 0;
    float metallic = 0;
    bool outside = true;
    /// Of the shading normal, toward +X.
    float lean = 0;
};

/// Without energy compensation, so that light scatters once.
Bsdf8 make_bsdf(const BsdfCase& c, float view_cosine) {
    const Mask8 all = first_lanes(lane_count);
    return {{Rgb8::all(1.0F), c.roughness, c.metallic, 1.5F, static_cast<std::uint32_t>(c.kind),
             MaterialRow::single_scatter},
            {broadcast(Vec3f{sqrt(1 - square(view_cosine)), 0, view_cosine}), broadcast(Vec3f{0, 0, 1}),
             broadcast(normalize(Vec3f{c.lean, 0, 1})), c.lean != 0 ? all : ~all, c.outside ? all : ~all},
            all};
}

BsdfSample draw(const Bsdf8& bsdf, Random& random) {
    const Point8 u{random_lanes(random), random_lanes(random)};
    return bsdf.sample(u, random_lanes(random));
}

double mean_weight(const Bsdf8& bsdf) {
    Random random(8);
    double sum = 0;
    for (int i = 0; i < 10'000; ++i) sum += prefix_sum(draw(bsdf, random).weight.x)[lane_count - 1];
    return sum / 80'000;
}

TEST(Bsdf, SamplesPassChiSquare) {
    using enum MaterialKind;
    for (const BsdfCase& c : {BsdfCase{lambertian},
                              {lambertian, 0, 0, true, 0.5F},
                              {metal, 0.4F},
                              {metal, 1},
                              {metal, 0.5F, 0, true, 0.4F},
                              {dielectric, 0.5F},
                              {dielectric, 0.6F, 0, false},
                              {principled, 0.4F},
                              {principled, 0.7F, 0.5F}}) {
        for (const float cosine : {0.9F, 0.3F}) {
            const Bsdf8 bsdf = make_bsdf(c, cosine);
            const auto sample = [&](Random& random) {
                const BsdfSample drawn = draw(bsdf, random);
                return select(drawn.pdf > 0.0F, drawn.direction, Vec3x8::all(0.0F));
            };
            EXPECT_LT(direction_chi_square(sample, [&](const Vec3x8& d) { return bsdf.evaluate(d).pdf; }),
                      chi_square_limit)
                << "kind " << static_cast<int>(c.kind) << ", roughness " << c.roughness << ", cosine " << cosine;
        }
    }
}

TEST(Bsdf, NeverGainsEnergy) {
    for (const float roughness : {0.0F, 0.05F, 0.2F, 0.5F, 1.0F}) {
        for (const float cosine : {1.0F, 0.5F, 0.1F, 0.01F}) {
            EXPECT_NEAR(mean_weight(make_bsdf({MaterialKind::principled, roughness}, cosine)), 1, 0.01)
                << roughness << " " << cosine;
            for (const BsdfCase& c : {BsdfCase{MaterialKind::principled, roughness, 0.5F},
                                      {MaterialKind::dielectric, roughness},
                                      {MaterialKind::dielectric, roughness, 0, false}}) {
                EXPECT_LT(mean_weight(make_bsdf(c, cosine)), 1.005) << roughness << " " << cosine;
            }
        }
    }
}

/// What leaves rough glass after one scattering, by summing over its facets: no sampler and no half-vector Jacobian.
double glass_albedo(double roughness, double view_cosine, double eta) {
    const double alpha2 = std::pow(roughness, 4);
    const auto unshadowed = [&](double cosine) { return 2 / (1 + sqrt(1 + alpha2 * (1 / square(cosine) - 1))); };
    const Vec3d view{sqrt(1 - square(view_cosine)), 0, view_cosine};
    constexpr int steps = 300;
    double sum = 0;
    for (int i = 0; i < steps * steps; ++i) {
        // Facets, evenly by their projected area.
        const int ring = i / steps;
        const double share = (ring + 0.5) / steps, slope = sqrt(alpha2 * share / (1 - share)),
                     turn = (i % steps + 0.5) / steps * pi;
        const Vec3d facet = normalize(Vec3d{slope * std::cos(turn), slope * std::sin(turn), 1});
        const double near = dot(view, facet), far = sqrt(max(0.0, 1 - (1 - square(near)) / square(eta)));
        if (near <= 0) continue;
        const double reflectance =
            (square((near - eta * far) / (near + eta * far)) + square((eta * near - far) / (eta * near + far))) / 2;
        const double up = 2 * near * facet.z - view.z, down = (near / eta - far) * facet.z - view.z / eta;
        sum += near / (facet.z * view.z) * unshadowed(view.z) *
               ((up > 0 ? reflectance * unshadowed(up) : 0) + (down < 0 ? (1 - reflectance) * unshadowed(down) : 0));
    }
    return sum / (steps * steps);
}

TEST(Bsdf, RoughGlassPassesOnWhatItsFacetsLetOut) {
    for (const float roughness : {0.3F, 0.6F, 1.0F}) {
        for (const float cosine : {1.0F, 0.5F}) {
            for (const bool outside : {true, false}) {
                EXPECT_NEAR(mean_weight(make_bsdf({MaterialKind::dielectric, roughness, 0, outside}, cosine)),
                            glass_albedo(roughness, cosine, outside ? 1.5 : 1 / 1.5), 0.01)
                    << roughness << " " << cosine << " " << outside;
            }
        }
    }
}

TEST(Bsdf, LosesNoEnergyToALeaningNormal) {
    EXPECT_NEAR(mean_weight(make_bsdf({MaterialKind::lambertian, 0, 0, true, 1}, 0.5F)), 1, 1e-4);
}

TEST(Bsdf, SmoothGlassObeysSnellAndFresnel) {
    // At Brewster's angle only one polarisation reflects: sin^2(incident - refracted) of it.
    const float incident = std::atan(1.5F), refracted = pi_f / 2 - incident,
                reflectance = square(std::sin(incident - refracted)) / 2;
    const Bsdf8 glass = make_bsdf({MaterialKind::dielectric}, std::cos(incident));
    EXPECT_GT(glass.sample({0.5F, 0.5F}, reflectance - 1e-4F).direction.z[0], 0);
    EXPECT_NEAR(glass.sample({0.5F, 0.5F}, reflectance + 1e-4F).direction.x[0], -std::sin(refracted), 1e-6);
    EXPECT_GT(make_bsdf({MaterialKind::dielectric, 0, 0, false}, 0.7F).sample({0.5F, 0.5F}, below_one).direction.z[0],
              0);
}

}  // namespace
}  // namespace smear
