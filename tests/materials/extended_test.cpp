#include <gtest/gtest.h>

#include <complex>

#include "materials/bsdf.hpp"
#include "materials/fresnel.hpp"
#include "materials/spectrum.hpp"
#include "sampling/sampler.hpp"
#include "support/chi_square.hpp"

namespace smear {
namespace {

struct ExtendedLook {
    const char* name;
    MaterialKind kind;
    std::uint32_t model;
    /// White, it loses no light.
    bool keeps_all;
    void (*set)(BsdfParams8&, ExtendedParams8&);
    std::uint32_t flags = 0;
};

std::vector<ExtendedLook> extended_looks() {
    using enum MaterialKind;
    const auto plain = [](BsdfParams8&, ExtendedParams8&) {};
    const auto brushed = [](BsdfParams8&, ExtendedParams8& own) { own.anisotropy = 0.6F; };
    const auto filmed = [](BsdfParams8&, ExtendedParams8& own) { own.thin_film_thickness = 350.0F; };
    const auto furry = [](BsdfParams8& params, ExtendedParams8&) { params.layers.sheen = Rgb8::all(1.0F); };
    return {{"rough diffuse", lambertian, 0, true,
             [](BsdfParams8&, ExtendedParams8& own) { own.diffuse_roughness = 1.0F; }},
            {"translucent", lambertian, 0, true,
             [](BsdfParams8&, ExtendedParams8& own) { own.diffuse_transmission = 0.6F; }},
            {"toon", toon, 0, false, plain},
            {"glossy toon", toon, SurfaceModel::glossy, false, plain},
            {"brushed", metal, 0, true, brushed},
            {"brushed as in Blender", metal, 0, false, brushed, MaterialRow::as_blender},
            {"Beckmann", metal, SurfaceModel::beckmann, false, brushed},
            {"Ashikhmin-Shirley", metal, SurfaceModel::ashikhmin_shirley, false, brushed},
            {"conductor", metal, SurfaceModel::conductor, false, plain},
            {"Beckmann glass", dielectric, SurfaceModel::beckmann, false, plain},
            {"refraction", dielectric, SurfaceModel::only_refracts, false, plain},
            {"film on glass", dielectric, 0, true, filmed},
            {"film on plastic", principled, 0, false, filmed},
            {"brushed plastic", principled, 0, true, brushed},
            {"microfiber", principled, SurfaceModel::microfiber, true, furry, MaterialRow::as_blender},
            {"velvet", principled, SurfaceModel::velvet, true, furry, MaterialRow::as_blender},
            {"hair", hair, 0, true, plain},
            {"thin hair", hair, 0, true, [](BsdfParams8&, ExtendedParams8& own) { own.is_unresolved = 1.0F; }},
            {"coated hair", hair, 0, true, [](BsdfParams8&, ExtendedParams8& own) { own.hair_coat = 0.4F; }},
            {"hair's reflection", hair, SurfaceModel::hair_reflection, true, plain},
            {"hair's transmission", hair, SurfaceModel::hair_transmission, true, plain},
            {"dense coat", principled, 0, true, [](BsdfParams8& params, ExtendedParams8& own) {
                 params.layers.clearcoat = 1.0F;
                 params.layers.clearcoat_roughness = 0.5F;
                 own.clearcoat_ior = 2.2F;
             }}};
}

Bsdf8 bsdf_of(const ExtendedLook& look, float cosine, float albedo = 1) {
    const Rgb8 white = Rgb8::all(1.0F);
    ExtendedParams8 own{.model = look.model,
                        .diffuse_transmission_color = Rgb8::all(albedo),
                        .edge_color = white,
                        .conductor_ior = Rgb8::all(0.2F),
                        .conductor_extinction = Rgb8::all(3.0F),
                        .thin_film_weight = 1.0F,
                        .thin_film_ior = 1.33F,
                        .clearcoat_ior = 1.5F,
                        .clearcoat_color = white,
                        .toon_size = 0.4F,
                        .toon_blend = 0.2F,
                        .radial_roughness = 0.5F,
                        .cuticle_tilt = 3.0F,
                        .tangent = broadcast(Vec3f{0.6F, 0.8F, 0})};
    BsdfParams8 params{Rgb8::all(albedo),
                       0.55F,
                       0.0F,
                       1.5F,
                       static_cast<std::uint32_t>(look.kind),
                       look.flags | MaterialRow::extended | MaterialRow::layered};
    params.extended = &own;
    look.set(params, own);
    const Mask8 all = first_lanes(lane_count);
    const Vec3x8 up = broadcast(Vec3f{0, 0, 1});
    return {params, {broadcast(Vec3f{sqrt(1 - square(cosine)), 0, cosine}), up, up, ~all, all}, all};
}

/// With a `bias` above 0, the sampler favours one end of its second number.
double chi_square_of(const Bsdf8& bsdf, float bias) {
    const auto sample = [&](Random& random) {
        const Float8 x = random_lanes(random), y = random_lanes(random);
        const BsdfSample drawn = bsdf.sample({x, y * (1.0F - bias + y * bias)}, random_lanes(random));
        return select(drawn.pdf > 0.0F, drawn.direction, Vec3x8::all(0.0F));
    };
    return direction_chi_square(sample, [&](const Vec3x8& direction) { return bsdf.evaluate(direction).pdf; });
}

double sampled_albedo(const Bsdf8& bsdf) {
    constexpr std::uint32_t count = 1 << 14;
    Float8 sums = 0.0F;
    for (std::uint32_t first = 0; first < count; first += lane_count) {
        const Uint8 index = lane_numbers() + first;
        const Point8 u = Sampler(7U, reverse_bits(index)).pair(0U);
        sums = sums + bsdf.sample(u, (to_float(index) + 0.5F) * (1.0F / count)).weight.y;
    }
    return prefix_sum(sums)[lane_count - 1] / count;
}

double integrated_albedo(const Bsdf8& bsdf) {
    constexpr std::uint32_t rows = 400, columns = 160;
    double sum = 0;
    for (std::uint32_t i = 0; i < rows * columns; i += lane_count) {
        const std::uint32_t row = i / columns;
        const float descent = (static_cast<float>(row) + 0.5F) / rows * pi_f, level = std::sin(descent);
        const SineCosine around =
            sine_cosine_of_turns((to_float(lane_numbers() + i % columns) + 0.5F) * (1.0F / columns));
        const Vec3x8 direction{around.cosine * level, around.sine * level, std::cos(descent)};
        sum += prefix_sum(bsdf.evaluate(direction).value.y)[lane_count - 1] * level;
    }
    return sum * 2 * pi * pi / (rows * columns);
}

TEST(ExtendedClosures, PassChiSquareUnlessBiased) {
    for (const ExtendedLook& look : extended_looks()) {
        EXPECT_LT(chi_square_of(bsdf_of(look, 0.85F), 0), chi_square_limit) << look.name;
        EXPECT_LT(chi_square_of(bsdf_of(look, 0.4F), 0), chi_square_limit) << look.name;
        EXPECT_GT(chi_square_of(bsdf_of(look, 0.4F), 0.2F), chi_square_limit) << look.name;
    }
}

TEST(ExtendedClosures, PassTheWhiteFurnaceUnlessBiased) {
    for (const ExtendedLook& look : extended_looks()) {
        const double room = (look.flags & MaterialRow::as_blender) != 0 ? 0.04 : 0.02;
        for (const float cosine : {0.95F, 0.6F, 0.3F}) {
            const Bsdf8 bsdf = bsdf_of(look, cosine);
            const double albedo = sampled_albedo(bsdf);
            EXPECT_NEAR(albedo, integrated_albedo(bsdf), 0.01) << look.name << " at " << cosine;
            EXPECT_LT(albedo, 1 + room) << look.name << " at " << cosine;
            EXPECT_GT(albedo, look.keeps_all ? 1 - room : 0.2) << look.name << " at " << cosine;
        }
        // The albedo of hair is that of many fibres together.
        const float dimmer = look.kind == MaterialKind::hair ? 0.4F : 0.9F;
        EXPECT_LT(look.keeps_all ? sampled_albedo(bsdf_of(look, 0.95F, dimmer)) : 0, 1 - room) << look.name;
    }
}

using Complex = std::complex<double>;

/// Airy's sum of the reflections within a film, for unpolarised light. Lengths are in microns.
double airy_reflectance(double cosine, double film, Complex below, double thickness, double wavenumber) {
    const auto cosine_in = [&](Complex index) { return std::sqrt(1.0 - (1 - square(cosine)) / (index * index)); };
    const Complex inner = cosine_in(film), last = cosine_in(below),
                  phase = std::exp(Complex(0, 4 * pi * film * thickness * wavenumber) * inner);
    const auto ratio = [](Complex a, Complex b) { return (a - b) / (a + b); };
    const auto power = [&](Complex top, Complex bottom) {
        return std::norm((top + bottom * phase) / (1.0 + top * bottom * phase));
    };
    return (power(ratio(cosine, film * inner), ratio(film * inner, below * last)) +
            power(ratio(film * cosine, inner), ratio(below * inner, film * last))) /
           2;
}

TEST(ThinFilm, AgreesWithAirysFormula) {
    Random random(31);
    for (int i = 0; i < 200; ++i) {
        const float cosine = 0.2F + 0.8F * random.unit(), film = 1.1F + 0.7F * random.unit(),
                    thickness = 1000 * random.unit(), real = 1 + 1.5F * random.unit(),
                    imaginary = i % 2 == 0 ? 0 : 3 * random.unit();
        Vec3d expected;
        for (const SpectralBand& band : spectral_bands) {
            for (int step = -50; step <= 50; ++step) {
                const double z = step / 10.0, share = std::exp(-z * z / 2) / sqrt(2 * pi) / 10;
                expected += band.weight.as<double>() * share *
                            airy_reflectance(cosine, film, {real, imaginary}, thickness / 1000.0,
                                             band.mean + z * band.deviation);
            }
        }
        const Rgb8 found = film_reflectance(cosine, {1.0F, thickness, film}, {Rgb8::all(real), Rgb8::all(imaginary)});
        for (int c = 0; c < 3; ++c) EXPECT_NEAR(found[c][0], std::clamp(expected[c], 0.0, 1.0), 0.01) << i;
    }
}

TEST(Dispersion, FollowsCauchysEquationAndKeepsWhite) {
    // Schott's catalogue gives these for N-BK7, whose Abbe number is 64.17.
    for (const auto& [microns, index] : {std::pair(0.48613F, 1.52238), {0.54607F, 1.51872}, {0.65627F, 1.51432}})
        EXPECT_NEAR(dispersed_ior(1.5168F, 20 / 64.17F, 1 / microns)[0], index, 1.5e-4);
    Rgb8 sums;
    for (std::uint32_t i = 0; i < 4096; i += lane_count)
        sums += sample_wavelength((to_float(lane_numbers() + i) + 0.5F) * (1.0F / 4096)).weight;
    for (int c = 0; c < 3; ++c) EXPECT_NEAR(prefix_sum(sums[c])[lane_count - 1] / 4096, 1, 0.01);
}

// Seen from above, a white surface returns 0.7765 of the light at once, and 0.8328 on average over all views.
TEST(RoughDiffuse, TintsItsFurtherScatteringsByThePublishedSeries) {
    const RoughDiffuseLobe lobe = RoughDiffuseLobe::of(Rgb8::all(0.5F), Rgb8::all(0.5F), 1.0F, 1.0F);
    constexpr int steps = 200;
    double albedo = 0;
    for (int i = 0; i < steps; ++i) {
        const Float8 cosine = (static_cast<float>(i) + 0.5F) / steps;
        albedo +=
            lobe.evaluate({0.0F, 0.0F, 1.0F}, {sqrt(1.0F - square(cosine)), 0.0F, cosine}).value.x[0] * 2 * pi / steps;
    }
    EXPECT_NEAR(albedo, 0.5 * 0.7765 + (1 - 0.7765) * 0.25 * 0.8328 / (1 - 0.5 * (1 - 0.8328)), 0.002);
}

}  // namespace
}  // namespace smear
