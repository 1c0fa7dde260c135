// Scattering from a thin fibre. A direction has a latitude theta from the plane across the fibre, and an azimuth phi
// around it from the viewer.
#pragma once

#include "materials/bsdf_params.hpp"
#include "materials/lobe.hpp"

namespace smear {

struct FibreFrame8 {
    /// Toward the viewer across the fibre, a quarter turn on from that, and along the fibre.
    Basis8 axes;
    /// Of the viewer's latitude.
    SineCosine view;

    /// `tangent` may have any length.
    static FibreFrame8 of(const Vec3x8& tangent, const Vec3x8& view);

    /// The azimuth is in turns.
    [[nodiscard]] Vec3x8 direction(const SineCosine& latitude, Float8 azimuth) const;
};

/// A rough, absorbing glass cylinder with tilted scales (Chiang, Bitterli, Tappan and Burley 2016, "A Practical and
/// Controllable Hair and Fur Model for Production Path Tracing"). Its parts are the light that crosses the fibre 0, 1
/// and 2 times, and all the rest.
///
/// What it scatters depends sharply on the offset from its axis at which it is met. Where a fibre is too thin for the
/// picture to show that, the dependence is only noise, and the lobe is the mean over evenly spaced offsets: the far
/// field. The hit's own offset is one of them, so the mean over all hits stays the same.
struct HairLobe {
    static constexpr std::uint32_t kinds = LobeKind::glossy | LobeKind::transmission;
    /// On each side of the axis.
    static constexpr std::size_t offset_count = 4;

    /// The light of one offset and of its mirror image.
    struct Beam {
        Rgb8 attenuation;
        /// The middle of the azimuthal distribution, in turns.
        Float8 azimuth;
    };
    struct Part {
        /// In the near field, all but the first are black.
        std::array<Beam, offset_count> beams;
        /// The sum of theirs.
        Rgb8 attenuation;
        /// The viewer's latitude, as the tilt of the scales shifts it.
        SineCosine view;
        Float8 per_variance;
        /// It normalises the longitudinal distribution.
        Float8 height;
    };

    FibreFrame8 frame;
    std::array<Part, 4> parts;
    Mask8 is_far;
    /// It turns the mean of an attenuation into the probability that it is sampled.
    Float8 per_total;
    /// The logistic distribution of azimuths: 1 over its scale in turns, its mass beyond half a turn on one side, and
    /// the factor that normalises the rest.
    Float8 per_spread;
    Float8 tail;
    Float8 peak;

    static HairLobe of(const BsdfParams8& params, const FibreFrame8& frame);

    SMEAR_INLINE static Mask8 is_delta() { return {}; }
    SMEAR_INLINE static Float8 albedo() { return 1.0F; }
    SMEAR_INLINE Rgb8 color() const {
        return parts[0].attenuation + parts[1].attenuation + parts[2].attenuation + parts[3].attenuation;
    }
    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;
    [[nodiscard]] LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const;

private:
    SMEAR_INLINE std::size_t offsets_in_use() const { return any(is_far) ? offset_count : 1; }
    /// The density of a part's latitudes, for each turn of azimuth.
    static Float8 longitudinal(const Part& part, const SineCosine& latitude);
    /// The density of the azimuths that many turns from a beam's middle.
    [[nodiscard]] Float8 azimuthal(Float8 turns) const;
    /// The pdf at one of the offsets, without its mirror image.
    [[nodiscard]] Float8 near_field_pdf(Uint8 offset, const SineCosine& latitude, Float8 azimuth) const;
};

/// One coloured highlight, toward the viewer or away, whose latitudes have a Cauchy distribution (Ogaki, Tokuyoshi and
/// Schoellhammer 2010, "An Empirical Fur Shader"). It is Blender's Hair BSDF.
struct FibreLobe {
    static constexpr std::uint32_t kinds = LobeKind::glossy | LobeKind::transmission;

    FibreFrame8 frame;
    Rgb8 color;
    Mask8 transmits;
    /// The latitude of its peak, and its widths along and around the fibre, in radians.
    Float8 peak;
    Float8 along;
    Float8 around;

    static FibreLobe of(const BsdfParams8& params, const FibreFrame8& frame);

    SMEAR_INLINE static Mask8 is_delta() { return {}; }
    SMEAR_INLINE Float8 albedo() const { return max_of(color); }
    [[nodiscard]] BsdfValue evaluate(const Vec3x8& view, const Vec3x8& light) const;
    [[nodiscard]] LobeSample sample(const Vec3x8& view, Point8 u, Float8 pick) const;
};

}  // namespace smear
