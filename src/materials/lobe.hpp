#pragma once

#include <concepts>

#include "sampling/warps.hpp"

namespace smear {

/// The kinds of scattering event, as bit flags.
struct LobeKind {
    static constexpr std::uint32_t diffuse = 1, glossy = 2, transmission = 4, volume = 8, all = 15;
};

struct BsdfValue {
    /// The BSDF times the cosine, f |cos|.
    Rgb8 value;
    /// With respect to solid angle.
    Float8 pdf;
};

struct LobeSample {
    Vec3x8 direction;
    /// The lanes where the direction is in a hemisphere that the lobe scatters into.
    Mask8 valid;
    /// f |cos| / pdf for a delta lobe. For any other, use `evaluate`.
    Rgb8 delta_weight;
    /// Set in the far field of hair alone: the pdf that the direction has at the one offset from the axis that it was
    /// drawn for.
    Float8 near_field_pdf;
};

/// One BSDF lobe (a BxDF) at eight hits, in a local frame with the normal along +Z and `view` in the upper hemisphere.
/// All its members must be 8-wide vectors, and its colour includes its weight in the BSDF.
template <class Type>
concept Lobe = requires(const Type lobe, Vec3x8 view, Vec3x8 light, Point8 u, Float8 pick) {
    // Its `LobeKind` bits: the kind of reflection, if any, and whether it transmits.
    { Type::kinds } -> std::convertible_to<std::uint32_t>;
    // The lanes where it is a delta distribution, which cannot be evaluated.
    { lobe.is_delta() } -> std::same_as<Mask8>;
    // Its approximate directional albedo, which is its weight in lobe selection.
    { lobe.albedo() } -> std::same_as<Float8>;
    { lobe.evaluate(view, light) } -> std::same_as<BsdfValue>;
    { lobe.sample(view, u, pick) } -> std::same_as<LobeSample>;
};

/// Keeps divisions by the viewer's cosine finite.
inline constexpr float least_view_cosine = 1e-6F;

SMEAR_INLINE Vec3x8 above_horizon(const Vec3x8& view) { return {view.x, view.y, max(view.z, least_view_cosine)}; }

SMEAR_INLINE BsdfValue only_where(Mask8 lanes, const BsdfValue& response) {
    return {select(lanes, response.value, Rgb8::all(0.0F)), select(lanes, response.pdf, 0.0F)};
}

}  // namespace smear
