#include "materials/microfacet.hpp"

#include "sampling/sobol.hpp"

namespace smear {
namespace {

/// Cosine and roughness are spaced by their square roots, since the albedo changes fastest where both are small.
constexpr int albedo_steps = 40;
constexpr std::uint32_t albedo_samples = 1024;
using AlbedoTable = std::array<std::array<SpecularAlbedo, albedo_steps + 1>, albedo_steps + 1>;

SpecularAlbedo integrate_albedo(float cosine, float alpha) {
    const Vec3x8 view{sqrt(1 - cosine * cosine), 0.0F, cosine};
    Float8 all = 0.0F, grazing = 0.0F;
    for (std::uint32_t first = 0; first < albedo_samples; first += lane_count) {
        const Vec3x8 half = sample_ggx_normal(view, alpha, Sampler(1U, reverse_bits(lane_numbers() + first)).pair(0U));
        const Float8 out = max(mirror(view, half).z, 0.0F);
        const Float8 unshadowed = ggx_unshadowed(out, alpha);
        all = all + unshadowed;
        grazing = grazing + unshadowed * schlick_weight(dot(view, half));
    }
    const auto mean = [](Float8 sums) { return running_sum(sums)[lane_count - 1] / albedo_samples; };
    return {mean(all - grazing), mean(grazing)};
}

}  // namespace

SpecularAlbedo specular_albedo(float cosine, float roughness) {
    static const AlbedoTable table = [] {
        const auto squared_step = [](int i) { return square(static_cast<float>(i) / albedo_steps); };
        AlbedoTable values;
        for (int i = 0; i <= albedo_steps; ++i) {
            for (int j = 0; j <= albedo_steps; ++j)
                values[i][j] = integrate_albedo(max(squared_step(i), 1e-5F), max(square(squared_step(j)), least_alpha));
        }
        return values;
    }();
    const auto place = [](float x) { return x > 0 ? min(x, below_one) * albedo_steps : 0; };
    const float row = place(sqrt(cosine)), column = place(sqrt(roughness));
    const int i = static_cast<int>(row), j = static_cast<int>(column);
    const auto mix = [](const SpecularAlbedo& a, const SpecularAlbedo& b, float share) {
        return SpecularAlbedo{a.scale + (b.scale - a.scale) * share, a.bias + (b.bias - a.bias) * share};
    };
    const float across = column - static_cast<float>(j);
    return mix(mix(table[i][j], table[i][j + 1], across), mix(table[i + 1][j], table[i + 1][j + 1], across),
               row - static_cast<float>(i));
}

}  // namespace smear
