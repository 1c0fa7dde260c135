#include <gtest/gtest.h>

#include <cmath>
#include <sstream>

#include "materials/bsdf.hpp"
#include "materials/material.hpp"
#include "materials/shader.hpp"
#include "sampling/sampler.hpp"
#include "support/chi_square.hpp"

namespace smear {
namespace {

/// What the manual promises of a white surface under a white sky.
constexpr double furnace_tolerance = 0.02;

constexpr std::uint32_t draw_count = 1 << 14;

/// Evenly spread points of the unit cube, from which all albedos are measured.
const std::vector<std::pair<Point8, Float8>>& even_draws() {
    static const auto draws = [] {
        std::vector<std::pair<Point8, Float8>> all;
        for (std::uint32_t first = 0; first < draw_count; first += lane_count) {
            const Uint8 index = lane_numbers() + first;
            all.emplace_back(Sampler(7U, reverse_bits(index)).pair(0U), (to_float(index) + 0.5F) * (1.0F / draw_count));
        }
        return all;
    }();
    return draws;
}

/// Eight equal hits on a level surface.
struct LevelHit {
    BsdfParams8 params;
    float cosine = 1;
    bool outside = true;
    Vec3f coat_normal{};

    [[nodiscard]] Bsdf8 bsdf() const {
        const Mask8 all = first_lanes(lane_count);
        ShadingFrame8 facing{};
        facing.view = broadcast(Vec3f{sqrt(1 - square(cosine)), 0, cosine});
        facing.geometric_normal = facing.shading_normal = facing.horizon = broadcast(Vec3f{0, 0, 1});
        facing.outside = outside ? all : ~all;
        facing.coat_normal = broadcast(coat_normal);
        facing.bent = coat_normal != Vec3f{} ? all : ~all;
        return {params, facing, all};
    }

    /// All that it scatters or lets straight through.
    [[nodiscard]] Rgb albedo() const {
        const Bsdf8 scattering = bsdf();
        Rgb8 sums = Rgb8::all(0.0F);
        for (const auto& [u, pick] : even_draws()) sums = sums + scattering.sample(u, pick).weight;
        Rgb sum;
        for (int lane = 0; lane < lane_count; ++lane) sum += lane_of(sums, lane);
        const bool is_sheer = (params.flags[0] & MaterialRow::clear) == 0;
        return sum / static_cast<float>(draw_count) +
               (is_sheer ? lane_of(straight_transmittance(params, cosine), 0) : Rgb{});
    }

    [[nodiscard]] std::string text() const {
        const Layers8& l = params.layers;
        std::ostringstream out;
        out << "kind " << params.kind[0] << ", flags " << params.flags[0] << ", outside " << outside << ", cosine "
            << cosine << ", roughness " << params.roughness[0] << ", ior " << params.ior[0] << ", metallic "
            << params.metallic[0] << ", specular " << l.specular[0] << ", transmission " << l.transmission[0]
            << ", coat " << l.clearcoat[0] << " " << l.clearcoat_roughness[0] << ", sheen " << l.sheen.x[0] << " "
            << l.sheen_roughness[0];
        return out.str();
    }
};

BsdfParams8 white_params(MaterialKind kind, float roughness, float ior = 1.5F, std::uint32_t flags = 0) {
    return {Rgb8::all(1.0F), roughness, 0.0F, ior, static_cast<std::uint32_t>(kind), flags};
}

/// Often just 0 or 1.
float any_share(Random& random) { return std::clamp(random.unit() * 1.6F - 0.4F, 0.0F, 1.0F); }

/// Grazing views and indices near 1, which are the hardest, come up often.
LevelHit any_white_hit(MaterialKind kind, Random& random) {
    const float ior = std::pow(100.0F, std::pow(2 * random.unit() - 1, 3.0F));
    LevelHit hit{white_params(kind, any_share(random), ior), max(square(random.unit()), 0.01F), random.unit() < 0.5F};
    if (kind != MaterialKind::metal && random.unit() < 0.25F) hit.params.flags = MaterialRow::thin;
    if (kind != MaterialKind::principled) return hit;
    hit.params.flags = hit.params.flags | MaterialRow::layered;
    hit.params.metallic = any_share(random);
    hit.params.layers = {
        any_share(random), any_share(random), any_share(random), any_share(random), Rgb8::all(any_share(random)),
        any_share(random)};
    if (random.unit() < 0.25F) hit.coat_normal = normalize(Vec3f{random.unit() / 2, random.unit() - 0.5F, 1});
    return hit;
}

TEST(Closures, OfAnyWhiteSurfaceKeepsAllLight) {
    Random random(15);
    for (const MaterialKind kind : {MaterialKind::metal, MaterialKind::dielectric, MaterialKind::principled}) {
        for (int i = 0; i < 100; ++i) {
            const LevelHit hit = any_white_hit(kind, random);
            EXPECT_NEAR(hit.albedo().x, 1, furnace_tolerance) << hit.text();
        }
    }
}

TEST(Closures, OfARoughWhiteSheetKeepsAllLight) {
    Random random(17);
    for (const MaterialKind kind : {MaterialKind::dielectric, MaterialKind::principled}) {
        for (int i = 0; i < 40; ++i) {
            LevelHit hit = any_white_hit(kind, random);
            hit.params.flags = hit.params.flags | MaterialRow::thin | MaterialRow::clear;
            EXPECT_NEAR(hit.albedo().x, 1, furnace_tolerance) << hit.text();
        }
    }
}

TEST(Closures, OfAnySpecularColourGainsNoLight) {
    Random random(18);
    for (int i = 0; i < 60; ++i) {
        LevelHit hit = any_white_hit(MaterialKind::principled, random);
        hit.params.flags = hit.params.flags | MaterialRow::tinted;
        hit.params.specular_color = broadcast(Vec3f{any_share(random), 3 * random.unit(), any_share(random)});
        const Rgb albedo = hit.albedo();
        EXPECT_TRUE(max_of(albedo) < 1 + furnace_tolerance && min_of(albedo) >= 0) << hit.text() << max_of(albedo);
    }
}

TEST(Closures, KeepsAllLightAtTheEndsOfItsRanges) {
    for (const float ior : {1e-4F, 0.01F, 0.998F, 1.0F, 1.002F, 100.0F, 1e4F}) {
        for (const float roughness : {0.0F, 0.02F, 1.0F}) {
            for (const float cosine : {0.01F, 1.0F}) {
                for (const MaterialKind kind : {MaterialKind::dielectric, MaterialKind::principled}) {
                    const LevelHit hit{white_params(kind, roughness, ior), cosine};
                    EXPECT_NEAR(hit.albedo().x, 1, furnace_tolerance) << hit.text();
                }
            }
        }
    }
}

TEST(Closures, OfAnyColoursGainsNoLight) {
    Random random(16);
    for (int i = 0; i < 60; ++i) {
        LevelHit hit = any_white_hit(MaterialKind::principled, random);
        hit.params.albedo = broadcast(Vec3f{1, random.unit(), 0});
        hit.params.layers.sheen = broadcast(Vec3f{any_share(random), any_share(random), any_share(random)});
        if (i % 2 != 0) hit.params.flags = hit.params.flags | MaterialRow::single_scatter;
        const Rgb albedo = hit.albedo();
        EXPECT_TRUE(max_of(albedo) < 1 + furnace_tolerance && min_of(albedo) >= 0) << hit.text();
    }
}

TEST(Closures, SamplesPassChiSquare) {
    struct Case {
        Layers8 layers;
        std::uint32_t flags = 0;
        bool outside = true;
        Vec3f coat_normal{};
    };
    const Rgb8 none = Rgb8::all(0.0F), white = Rgb8::all(1.0F);
    for (const Case& c : {Case{{0.0F, 0.0F, 1.0F, 0.4F, none, 0.5F}},
                          {{0.0F, 0.0F, 1.0F, 0.5F, none, 0.5F}, 0, true, {0.36F, 0.48F, 0.8F}},
                          {{0.0F, 0.0F, 0.0F, 0.0F, white, 0.5F}},
                          {{0.5F, 1.0F, 0.0F, 0.0F, none, 0.5F}},
                          {{0.5F, 1.0F, 0.0F, 0.0F, none, 0.5F}, 0, false},
                          {{1.0F, 0.7F, 0.0F, 0.0F, none, 0.5F}, MaterialRow::thin},
                          {{1.0F, 0.7F, 0.0F, 0.0F, none, 0.5F}, MaterialRow::thin | MaterialRow::clear},
                          {{0.7F, 0.5F, 0.8F, 0.4F, white, 0.3F}}}) {
        LevelHit hit{white_params(MaterialKind::principled, 0.6F, 1.5F, c.flags | MaterialRow::layered), 0.4F,
                     c.outside, c.coat_normal};
        hit.params.layers = c.layers;
        const Bsdf8 bsdf = hit.bsdf();
        const auto sample = [&](Random& random) {
            const Point8 u{random_lanes(random), random_lanes(random)};
            const BsdfSample drawn = bsdf.sample(u, random_lanes(random));
            return select(drawn.pdf > 0.0F, drawn.direction, Vec3x8::all(0.0F));
        };
        EXPECT_LT(direction_chi_square(sample, [&](const Vec3x8& d) { return bsdf.evaluate(d).pdf; }), chi_square_limit)
            << hit.text();
    }
}

TEST(Closures, ReflectsHeadOnWhatFresnelSaysOfEachLayer) {
    const auto reflected = [](const Layers8& layers, std::uint32_t flags = 0) {
        LevelHit hit{white_params(MaterialKind::principled, 0, 2, flags | MaterialRow::layered)};
        hit.params.albedo = Rgb8::all(0.0F);
        hit.params.layers = layers;
        return hit.albedo().x;
    };
    constexpr double face = 1.0 / 9;
    EXPECT_EQ(reflected({.specular = 0.0F}), 0);
    EXPECT_NEAR(reflected({.specular = 0.5F}), face / 2, 1e-3);
    EXPECT_NEAR(reflected({.specular = 0.5F, .transmission = 1.0F}), face / 2, 1e-3);
    EXPECT_NEAR(reflected({.transmission = 1.0F}, MaterialRow::thin), 2 * face / (1 + face), 1e-3);
    EXPECT_NEAR(reflected({.clearcoat = 0.5F}), 0.02 + 0.98 * face, 1e-3);
}

TEST(Closures, TiltsTheCoatAlone) {
    LevelHit hit{white_params(MaterialKind::principled, 0, 1.5F, MaterialRow::layered), 1, true, {0, 0.28F, 0.96F}};
    hit.params.layers = {.specular = 0.0F, .clearcoat = 1.0F};
    EXPECT_NEAR(hit.bsdf().sample({0.99F, 0.5F}, 0.0F).direction.y[0], 2 * 0.28 * 0.96, 1e-6);
    EXPECT_NEAR(hit.bsdf().evaluate(broadcast(Vec3f{0, -0.6F, 0.8F})).value.x[0], 0.96 * 0.8 / pi, 1e-4);
}

TEST(Closures, OfOneLaneDoesNotDependOnTheOthers) {
    Random random(17);
    // The last of these holds a pointer, which is null.
    using Rows = std::array<Float8, sizeof(BsdfParams8) / sizeof(Float8)>;
    for (int i = 0; i < 200; ++i) {
        const auto any_kind = [&] { return static_cast<MaterialKind>(random.unit() * 4); };
        const LevelHit alone = any_white_hit(any_kind(), random);
        auto rows = std::bit_cast<Rows>(any_white_hit(any_kind(), random).params);
        for (std::size_t row = 0; row < rows.size(); ++row) rows[row].set(0, std::bit_cast<Rows>(alone.params)[row][0]);
        LevelHit among = alone;
        among.params = std::bit_cast<BsdfParams8>(rows);
        const Point8 u{random.unit(), random.unit()};
        const float pick = random.unit();
        EXPECT_EQ(among.bsdf().sample(u, pick).weight.x[0], alone.bsdf().sample(u, pick).weight.x[0]) << alone.text();
    }
}

TEST(BsdfParams, TakesLayersFromTheChannelsOfGltf) {
    const auto layers_with = [](std::vector<float> texel, TextureChannel channel) {
        const int channels = static_cast<int>(texel.size());
        Material m;
        m.specular_texture = m.transmission_texture = m.clearcoat_texture = m.clearcoat_roughness_texture =
            m.sheen_texture = m.sheen_roughness_texture = {
                .bitmap = shared_texture(Bitmap{1, 1, channels, std::move(texel)}), .channel = channel};
        BsdfParams8 params = white_params(MaterialKind::principled, 0);
        Shader(m, ShadingPoints8::all({}), first_lanes(1)).scattering(params);
        const Layers8& l = params.layers;
        return std::array{l.specular[0], l.transmission[0],   l.clearcoat[0], l.clearcoat_roughness[0],
                          l.sheen.z[0],  l.sheen_roughness[0]};
    };
    EXPECT_EQ(layers_with({0.125F, 0.25F, 2, 0.5F}, TextureChannel::color),
              (std::array{0.5F, 0.125F, 0.125F, 0.25F, 1.0F, 0.5F}));
    EXPECT_EQ(layers_with({0.125F, 0.25F, 0.75F}, TextureChannel::color),
              (std::array{0.125F, 0.125F, 0.125F, 0.25F, 0.75F, 0.125F}));
    for (const float value : layers_with({0.125F, 0.25F, 0.75F, 0.5F}, TextureChannel::blue)) EXPECT_EQ(value, 0.75F);
}

}  // namespace
}  // namespace smear
