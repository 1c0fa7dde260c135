#include "materials/albedo_tables.hpp"

#include <atomic>

#include "materials/glass_lobe.hpp"
#include "materials/sheen_lobe.hpp"
#include "sampling/sampler.hpp"

namespace smear {
namespace {

/// Cosine and roughness are spaced by their square roots, since albedos change fastest where both are small.
constexpr int albedo_steps = 40;
constexpr int index_steps = 256, contrast_steps = 100;

using AlbedoPair = std::array<Float8, 2>;

/// The table index below a coordinate in [0, 1], and the interpolation weight of the next index.
struct TablePlace {
    Float8 step;
    Float8 share;
};

SMEAR_INLINE TablePlace table_place(Float8 place, float steps) {
    // Adding and subtracting this rounds a float to the nearest integer.
    constexpr float rounder = 0x1.8p23F;
    const Float8 scaled = select(place > 0.0F, min(place, below_one) * steps, 0.0F);
    const Float8 step = (scaled - 0.5F + rounder) - rounder;
    return {step, scaled - step};
}

SMEAR_INLINE Float8 between(Float8 a, Float8 b, Float8 share) { return a + (b - a) * share; }

/// A lazily filled 3D table of pairs of integrals over the unit square, by cosine, roughness and slice (`sheet`).
/// `integrand(view, roughness, sheet, u)` evaluates both at eight points.
template <int sheets, std::uint32_t samples, auto integrand>
class AlbedoTable {
public:
    SMEAR_INLINE AlbedoPair at(Float8 cosine, Float8 roughness, Float8 sheet, Mask8 lanes) {
        const TablePlace row = table_place(sqrt(cosine), albedo_steps),
                         column = table_place(sqrt(roughness), albedo_steps);
        const Uint8 first =
            to_whole(mul_add(mul_add(sheet, float{side}, column.step), float{side}, row.step)) & bits_of(lanes);
        for (int lane = 0; lane < lane_count; ++lane) {
            if (std::atomic_ref(states_[first[lane]]).load(std::memory_order_acquire) != State::filled) [[unlikely]]
                fill(static_cast<int>(first[lane]));
        }
        const auto c = gather_columns([&](int lane) { return &cells_[first[lane]]; });
        const auto blend = [&](int k) __attribute__((always_inline)) {
            return between(between(c[k], c[k + 2], column.share), between(c[k + 4], c[k + 6], column.share), row.share);
        };
        return {blend(0), blend(1)};
    }

private:
    static constexpr int side = albedo_steps + 1;

    enum class State : std::uint8_t { empty, being_filled, filled };

    [[gnu::noinline]] void fill(int i) {
        const std::array<std::uint64_t, 4> corners{entry(i), entry(i + side), entry(i + 1), entry(i + side + 1)};
        const std::atomic_ref state(states_[i]);
        if (State expected = State::empty; state.compare_exchange_strong(expected, State::being_filled)) {
            cells_[i] = corners;
            state.store(State::filled, std::memory_order_release);
        }
        while (state.load(std::memory_order_acquire) != State::filled) continue;
    }

    /// Threads that race for an entry store the same bits.
    std::uint64_t entry(int i) {
        const std::uint64_t inverted = std::atomic_ref(entries_[i]).load(std::memory_order_relaxed);
        return inverted != 0 ? ~inverted : integrate(i);
    }

    [[gnu::noinline]] std::uint64_t integrate(int i) {
        constexpr float least_cosine = 1e-5F;
        const auto squared_step = [](int step) { return square(static_cast<float>(step % side) / albedo_steps); };
        const float cosine = max(squared_step(i), least_cosine);
        const Vec3x8 view{sqrt(1 - cosine * cosine), 0.0F, cosine};
        AlbedoPair sums{0.0F, 0.0F};
        for (std::uint32_t first = 0; first < samples; first += lane_count) {
            // Hammersley points, each centred in its strata.
            const Uint8 index = lane_numbers() + first;
            const Point8 u{(to_float(index) + 0.5F) / samples, unit_from(reverse_bits(index)) + 0.5F / samples};
            const AlbedoPair values = integrand(view, squared_step(i / side), i / (side * side), u);
            sums = {sums[0] + values[0], sums[1] + values[1]};
        }
        const auto mean = [](Float8 sum) { return prefix_sum(sum)[lane_count - 1] / samples; };
        const auto bits = std::bit_cast<std::uint64_t>(std::array{mean(sums[0]), mean(sums[1])});
        std::atomic_ref(entries_[i]).store(~bits, std::memory_order_relaxed);
        return bits;
    }

    static constexpr std::size_t size = std::size_t{sheets} * side * side;
    /// Each pair is stored with its bits inverted, so that 0 means not yet computed.
    std::array<std::uint64_t, size> entries_{};
    /// The four entries around each cell, as one SIMD row.
    alignas(row_bytes) std::array<std::array<std::uint64_t, 4>, size> cells_{};
    std::array<State, size> states_{};
};

/// Odd sheets are for height-correlated shadowing.
SMEAR_INLINE Mask8 is_correlated_sheet(int sheet) { return sheet % 2 == 0 ? Mask8{} : ~Mask8{}; }

AlbedoPair specular_integrand(const Vec3x8& view, float roughness, int sheet, Point8 u) {
    const Float8 alpha = ggx_alpha(roughness);
    const Vec3x8 half = sample_ggx_vndf(view, alpha, u);
    const Float8 unshadowed =
                     smith_shadowing(view.z, max(mirror(view, half).z, 0.0F), alpha, is_correlated_sheet(sheet)),
                 grazing = unshadowed * schlick_weight(dot(view, half));
    return {unshadowed - grazing, grazing};
}

/// The table coordinate of `eta`. The albedo changes fastest where the contrast (eta - 1) / (eta + 1) is near 0 or 1,
/// so slices are densest there: the fourth root of the contrast is 1 - (1 - t)² for uniform steps of t.
SMEAR_INLINE Float8 place_of_index(Float8 eta) {
    const Float8 contrast = (eta - 1.0F) / (eta + 1.0F);
    return mul_add(flip_sign(1.0F - safe_sqrt(1.0F - sqrt(sqrt(abs(contrast)))), contrast), 0.5F, 0.5F);
}

float index_of_sheet(int sheet) {
    constexpr float most_contrast = 0.9999F;
    const float t = 2 * static_cast<float>(sheet) / index_steps - 1, root = 1 - square(1 - abs(t)),
                contrast = std::copysign(min(square(square(root)), most_contrast), t);
    return (1 + contrast) / (1 - contrast);
}

/// The pair is for a `specular` of 0 and of 1.
AlbedoPair glass_integrand(const Vec3x8& view, float roughness, int sheet, Point8 u) {
    const Float8 alpha = ggx_alpha(roughness), eta = index_of_sheet(sheet / 2);
    const Vec3x8 half = sample_ggx_vndf(view, alpha, u);
    const Float8 cosine = dot(view, half),
                 up = smith_shadowing(view.z, max(mirror(view, half).z, 0.0F), alpha, is_correlated_sheet(sheet)),
                 down =
                     smith_shadowing(view.z, min(refract(view, half, eta).z, 0.0F), alpha, is_correlated_sheet(sheet));
    const Float8 reflectance = fresnel_reflectance(cosine, eta);
    return {between(down, up, weakened_reflectance(reflectance, 0.0F)), between(down, up, reflectance)};
}

/// The first of the pair is with `exact_fresnel_weight`. Its slices are even in the contrast (eta - 1) / (eta + 1).
AlbedoPair dielectric_integrand(const Vec3x8& view, float roughness, int sheet, Point8 u) {
    const float contrast = min(static_cast<float>(sheet) / contrast_steps, 0.995F);
    const Float8 alpha = ggx_alpha(roughness);
    const Vec3x8 half = sample_ggx_vndf(view, alpha, u);
    return {smith_shadowing(view.z, max(mirror(view, half).z, 0.0F), alpha, ~Mask8{}) *
                exact_fresnel_weight(dot(view, half), (1 + contrast) / (1 - contrast)),
            0.0F};
}

/// A slice for each pair of the square root of the ratio of the two alphas, and of the view's azimuth's cosine.
constexpr int ratio_steps = 12, azimuth_steps = 12;

AlbedoPair anisotropic_integrand(const Vec3x8& view, float roughness, int sheet, Point8 u) {
    const int ratio_step = sheet / (azimuth_steps + 1);
    const float root = static_cast<float>(ratio_step) / ratio_steps,
                cosine = square(static_cast<float>(sheet % (azimuth_steps + 1)) / azimuth_steps);
    const Facets8 facets{ggx_alpha(roughness), ggx_alpha(roughness * root), {cosine, sqrt(1 - square(cosine))}};
    const Vec3x8 half = facets.sample(view, u), light = mirror(view, half);
    const Float8 unshadowed = select(light.z > 0.0F, facets.unshadowed(view, light), 0.0F),
                 grazing = unshadowed * schlick_weight(dot(view, half));
    return {unshadowed - grazing, grazing};
}

/// The second of the pair is for velvet.
AlbedoPair sheen_integrand(const Vec3x8& view, float roughness, int /*sheet*/, Point8 u) {
    // Samples are concentrated toward the horizon, where a low-roughness sheen peaks.
    const Vec3x8 even = sample_cap(u, 1.0F);
    const Float8 widening = sqrt(mul_add(even.z, even.z, 1.0F)), held = max(roughness, SheenLobe::least_roughness / 2);
    const Vec3x8 light{even.x * widening, even.y * widening, square(even.z)};
    const SheenLobe charlie{Rgb8::all(1.0F), SheenLobe::exponent_of(held), 1.0F};
    const VelvetLobe velvet{Rgb8::all(1.0F), held, 1.0F};
    return {charlie.evaluate(view, light).value.x * even.z * (4 * pi_f),
            velvet.evaluate(view, light).value.x * even.z * (4 * pi_f)};
}

constinit AlbedoTable<1, 1024, sheen_integrand> sheen_table;

}  // namespace

SpecularAlbedo specular_albedo(Float8 cosine, Float8 roughness, Mask8 correlated, Mask8 lanes) {
    static constinit AlbedoTable<2, 1024, specular_integrand> table;
    const auto [scale, bias] = table.at(cosine, roughness, select(correlated, Float8(1.0F), 0.0F), lanes);
    return {scale, bias};
}

Float8 exact_fresnel_bias(Float8 cosine, Float8 roughness, Float8 eta, Mask8 lanes) {
    static constinit AlbedoTable<contrast_steps + 1, 512, dielectric_integrand> table;
    // The slices are so close that the nearest will do.
    return table.at(cosine, roughness, floor(mul_add((eta - 1.0F) / (eta + 1.0F), float{contrast_steps}, 0.5F)),
                    lanes)[0];
}

Float8 glass_albedo(Float8 cosine, Float8 roughness, Float8 eta, Float8 specular, Mask8 correlated, Mask8 lanes) {
    // At grazing angles few microfacets let any light out, so this table needs more samples.
    static constinit AlbedoTable<2 * (index_steps + 1), 2048, glass_integrand> table;
    const TablePlace index = table_place(place_of_index(eta), index_steps);
    const Float8 sheet = mul_add(index.step, 2.0F, select(correlated, Float8(1.0F), 0.0F));
    const AlbedoPair below = table.at(cosine, roughness, sheet, lanes),
                     above = table.at(cosine, roughness, sheet + 2.0F, lanes);
    return between(between(below[0], below[1], specular), between(above[0], above[1], specular), index.share);
}

Float8 sheen_albedo(Float8 cosine, Float8 roughness, Mask8 lanes) {
    return sheen_table.at(cosine, roughness, 0.0F, lanes)[0];
}

Float8 velvet_albedo(Float8 cosine, Float8 roughness, Mask8 lanes) {
    return sheen_table.at(cosine, roughness, 0.0F, lanes)[1];
}

SpecularAlbedo anisotropic_albedo(const Facets8& facets, const Vec3x8& view, Mask8 lanes) {
    static constinit AlbedoTable<(ratio_steps + 1) * (azimuth_steps + 1), 512, anisotropic_integrand> table;
    const Vec3x8 own = facets.turned(view);
    const TablePlace ratio = table_place(sqrt(facets.across / facets.along), ratio_steps),
                     azimuth = table_place(sqrt(abs(own.x) / sqrt(square(own.x) + square(own.y))), azimuth_steps);
    SpecularAlbedo sum{0.0F, 0.0F};
    for (const float i : {0.0F, 1.0F}) {
        for (const float j : {0.0F, 1.0F}) {
            const auto [scale, bias] = table.at(
                view.z, sqrt(facets.along), mul_add(ratio.step + i, float{azimuth_steps + 1}, azimuth.step + j), lanes);
            const Float8 share = abs(1 - i - ratio.share) * abs(1 - j - azimuth.share);
            sum = {mul_add(scale, share, sum.scale), mul_add(bias, share, sum.bias)};
        }
    }
    return sum;
}

}  // namespace smear
