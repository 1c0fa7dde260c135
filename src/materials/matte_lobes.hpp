// The lobes that take the place of a plain diffuse one.
#pragma once

#include "materials/diffuse_lobe.hpp"
#include "materials/microfacet.hpp"

namespace smear {

/// Fujii's form of the Oren-Nayar model, with a term for multiple scattering (Portsmouth, Kutz and Hill 2024).
struct RoughDiffuseLobe {
    static constexpr std::uint32_t kinds = LobeKind::diffuse;

    Rgb8 color;
    Float8 roughness;
    /// Its product with the share of light that scatters more than once is added to the single scattering.
    Rgb8 multiple;

    /// `color` includes the lobe's weight, and `albedo` does not.
    static RoughDiffuseLobe of(const Rgb8& color, const Rgb8& albedo, Float8 roughness, Float8 view_cosine);

    SMEAR_INLINE static Mask8 is_delta() { return {}; }
    SMEAR_INLINE Float8 albedo() const { return max_of(color); }
    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;
    SMEAR_INLINE static LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) {
        return DiffuseLobe::sample(view, u, pick);
    }
};

/// Lambertian transmission.
struct TranslucentLobe {
    static constexpr std::uint32_t kinds = LobeKind::transmission;

    Rgb8 color;

    SMEAR_INLINE static Mask8 is_delta() { return {}; }
    SMEAR_INLINE Float8 albedo() const { return max_of(color); }
    SMEAR_INLINE BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const {
        return DiffuseLobe{color}.evaluate(view, -light);
    }
    SMEAR_INLINE static LobeSample sample(const Vec3x8& /*view*/, Point8 u, Float8 /*pick*/) {
        const Vec3x8 light = -sample_cosine_hemisphere(u);
        return {light, light.z < 0.0F};
    }
};

/// Even brightness for any light within a cone, which gives a cartoon's flat patches.
template <std::uint32_t kind>
struct ToonLobe {
    static constexpr std::uint32_t kinds = kind;

    Rgb8 color;
    Vec3x8 axis;
    /// The angles from the axis at which it starts to fade and would be gone, in quarter turns.
    Float8 inner;
    Float8 outer;

    SMEAR_INLINE static Mask8 is_delta() { return {}; }
    SMEAR_INLINE Float8 albedo() const { return max_of(color); }

    [[nodiscard]] BsdfValue evaluate(const Vec3x8& /*view*/, const Vec3x8& light) const {
        const Float8 angle = arc_tangent(length(cross(light, axis)), dot(light, axis)) * (2 / pi_f),
                     pdf = (1 / (2 * pi_f)) / cap_height();
        const Float8 brightness = select(angle < inner, 1.0F, (outer - angle) / (outer - inner));
        return only_where((light.z > 0.0F) & (angle < min(outer, 1.0F)), {color * (pdf * brightness), pdf});
    }

    [[nodiscard]] LobeSample sample(const Vec3x8& /*view*/, Point8 u, Float8 /*pick*/) const {
        const Vec3x8 light = basis_around(axis).to_world(sample_cap(u, cap_height()));
        return {light, light.z > 0.0F};
    }

private:
    SMEAR_INLINE Float8 cap_height() const { return 2.0F * square(sine_cosine(min(outer, 1.0F) * (pi_f / 4)).sine); }
};

/// The way into a surface that light scatters below. It has no value of its own: a random walk follows each sample.
struct SubsurfaceLobe {
    static constexpr std::uint32_t kinds = LobeKind::volume;

    /// What enters, and about the share of that which will come out.
    Rgb8 weight;
    Float8 returned;
    /// The share of the light that enters diffusely. The rest is refracted by GGX facets.
    Float8 diffuse_share;
    Float8 facet_alpha;
    Float8 eta;

    SMEAR_INLINE static Mask8 is_delta() { return ~Mask8{}; }
    SMEAR_INLINE Float8 albedo() const { return max_of(weight) * returned; }
    SMEAR_INLINE static BsdfValue evaluate(const Vec3x8& /*view*/, const Vec3x8& /*light*/) { return {{}, 0.0F}; }
    [[nodiscard]] LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const;
};

}  // namespace smear
