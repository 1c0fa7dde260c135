#pragma once

#include <concepts>

#include "sampling/warps.hpp"

namespace smear {

/// The ways in which a path can scatter, as bits.
struct LobeKind {
    static constexpr std::uint32_t diffuse = 1, glossy = 2, transmission = 4, volume = 8, all = 15;
};

struct BsdfValue {
    /// The cosine is included.
    Rgb8 value;
    /// For each unit of solid angle.
    Float8 pdf;
};

struct LobeSample {
    Vec3x8 direction;
    /// Where it left on a side that the lobe scatters to.
    Mask8 valid;
    /// Value over density, where the lobe is sharp. Elsewhere `evaluate` tells.
    Rgb8 sharp_weight;
};

/// One way in which eight surfaces scatter light, in a frame whose normal is +Z and where the viewer is above.
/// A lobe holds nothing but vectors of eight, and its colour is its weight in the mix.
template <class Type>
concept Lobe = requires(const Type lobe, Vec3x8 view, Vec3x8 light, Point8 u, Float8 pick) {
    // Of `LobeKind`: how it reflects, if it does, and whether it transmits.
    { Type::kinds } -> std::convertible_to<std::uint32_t>;
    // Where it is a mirror's or smooth glass's, and so has no value to evaluate.
    { lobe.sharp() } -> std::same_as<Mask8>;
    // About how much light it passes on, which is how often it is sampled.
    { lobe.albedo() } -> std::same_as<Float8>;
    { lobe.evaluate(view, light) } -> std::same_as<BsdfValue>;
    { lobe.sample(view, u, pick) } -> std::same_as<LobeSample>;
};

SMEAR_INLINE Vec3x8 above_horizon(const Vec3x8& view) {
    // Keeps divisions by the viewer's cosine finite.
    constexpr float least_view_cosine = 1e-6F;
    return {view.x, view.y, max(view.z, least_view_cosine)};
}

SMEAR_INLINE BsdfValue only_where(Mask8 lanes, const BsdfValue& response) {
    return {select(lanes, response.value, Rgb8::all(0.0F)), select(lanes, response.pdf, 0.0F)};
}

}  // namespace smear
