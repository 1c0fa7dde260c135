#pragma once

#include "materials/horizon.hpp"
#include "materials/principled.hpp"

namespace smear {

struct BsdfSample {
    Vec3x8 direction;
    /// f |cos| / pdf, or zero if the sample failed.
    Rgb8 weight;
    /// With respect to solid angle. It is infinite for a delta lobe.
    Float8 pdf;
    /// One bit of `LobeKind`. It is `volume` for a direction into the surface, where a random walk must follow.
    Uint8 kind;
    /// As in `LobeSample`, or else `pdf`. It says how sharp the bounce was.
    Float8 near_field_pdf = pdf;
};

/// The random numbers for which `Bsdf8::sample` takes one mirror reflection.
struct MirrorChoice8 {
    Float8 least_u = 0.0F;
    Float8 u_range = 0.0F;
    Float8 side_range = 0.0F;

    SMEAR_INLINE Float8 chance() const { return u_range * side_range; }
    SMEAR_INLINE Float8 middle_u() const { return mul_add(u_range, 0.5F, least_u); }
    SMEAR_INLINE Mask8 contains(Float8 u, Float8 side) const {
        return (u >= least_u) & (u < least_u + u_range) & (side < side_range);
    }
};

/// The BSDFs of eight hits, of any mix of materials. Work that no lane needs is skipped, which never changes a lane's
/// result.
///
/// Where a shading normal would scatter light below an opaque surface, `HorizonRemap8` remaps the directions to above
/// it. So smooth shading and normal maps lose no energy and leave no dark rims. Lanes with a `bump_alpha` lose that
/// light instead, as in Cycles.
class Bsdf8 {
public:
    Bsdf8(const BsdfParams8& params, const ShadingFrame8& facing, Mask8 active);
    /// Lane i is lane `order[i]` of `other`.
    Bsdf8(const Bsdf8& other, Uint8 order);

    /// The `LobeKind` bits of the non-delta lobes, which are those that `evaluate` covers. `has_non_delta_lobes` is set
    /// where there are any.
    [[nodiscard]] Uint8 evaluated_kinds() const { return shared_.evaluated_kinds; }
    [[nodiscard]] Mask8 has_non_delta_lobes() const { return has_bits(evaluated_kinds(), LobeKind::all); }
    /// The lanes that have anything other than a single diffuse lobe.
    [[nodiscard]] Mask8 is_mixed() const { return shared_.is_mixed; }
    [[nodiscard]] Mask8 transmits() const { return shared_.transmits; }
    /// The lanes that have a significant GGX lobe of medium roughness: neither near-specular nor near-diffuse, and with
    /// an alpha below `widest`.
    [[nodiscard]] Mask8 is_glossy(Float8 widest = 1.0F) const;

    /// The probability of sampling a lobe that is no delta distribution, and has no GGX alpha of `narrowest` or less.
    [[nodiscard]] Float8 broad_share(float narrowest) const;
    /// The lanes that have only mirrors, smooth glass and lobes with an alpha of at most `widest`.
    [[nodiscard]] Mask8 is_narrow(float widest) const;
    [[nodiscard]] Mask8 has_delta_lobes() const;
    /// That of the likeliest delta lobe that reflects. Its chance is 0 where there is none.
    [[nodiscard]] MirrorChoice8 mirror_choice() const;

    [[nodiscard]] BsdfValue evaluate(const Vec3x8& direction) const;
    /// The same for only the lobes that have one of those `LobeKind` bits toward `direction`.
    [[nodiscard]] BsdfValue evaluate(const Vec3x8& direction, Uint8 kinds) const;
    /// `u` chooses the lobe as well as the direction, so that each lobe's samples are stratified. `side` chooses
    /// between reflection and refraction, and is read only in lanes where `transmits` is set.
    [[nodiscard]] BsdfSample sample(Point8 u, Float8 side) const;

    // These two are by the passes of diffuse, glossy and transmitted light.
    /// In proportion to the value of `evaluate`.
    [[nodiscard]] std::array<Rgb8, 3> evaluate_by_pass(const Vec3x8& direction, Uint8 kinds) const;
    /// About its directional albedo. `params` are those that it was made from.
    [[nodiscard]] std::array<Rgb8, 3> colors_by_pass(const BsdfParams8& params) const;

private:
    /// A direction as the lobes see it: in the local frame, before any `HorizonRemap8`.
    struct LocalLight {
        Vec3x8 direction;
        Float8 stretch;
        /// The cosine of the remapped direction to the horizon's normal.
        Float8 height;
    };
    [[nodiscard]] LocalLight local_light(const Vec3x8& direction) const;
    [[nodiscard]] Vec3x8 around_diffuse_normal(const Vec3x8& local) const;
    /// The bumped lanes where a lobe of that kind would send light to the wrong side of the surface.
    [[nodiscard]] Mask8 is_lost(Uint8 kind, Float8 height) const;
    /// `counts(kind)` gives the lanes where a lobe of that kind counts. `note(lobe, light, value)` is told of each
    /// term.
    template <class Counts, class Note>
    [[nodiscard]] BsdfValue sum_lobes(const LocalLight& local, const Counts& counts, const Note& note) const;
    /// These two call a lobe's own functions, about the normal that it has.
    template <class Type>
    [[nodiscard]] BsdfValue evaluate_lobe(const Type& lobe, const Vec3x8& light) const;
    template <class Type>
    [[nodiscard]] LobeSample sample_lobe(const Type& lobe, Point8 u, Float8 side) const;
    [[nodiscard]] HorizonRemap8 horizon() const { return {shared_.up, shared_.frame.normal, shared_.coat_normal}; }

    /// The state that all closures share.
    struct Shared {
        Basis8 frame;
        Vec3x8 up;
        Vec3x8 coat_normal;
        /// The outgoing direction (wo), in `frame`.
        Vec3x8 view;
        Float8 bump_alpha = 0.0F;
        Mask8 is_bumped{};
        /// The lanes whose diffuse lobes have a normal of their own, that normal in `frame`, and the view around it.
        Mask8 is_turned{};
        Vec3x8 diffuse_normal{};
        Vec3x8 diffuse_view{};
        Mask8 squeezes{};
        Mask8 transmits{};
        Mask8 is_mixed{};
        Uint8 evaluated_kinds = 0U;
    };

    /// Calls `visit` with each closure of both lists.
    template <class Visit>
    void for_each_closure(const Visit& visit) const;

    Shared shared_;
    Closures closures_;
    ExtendedClosures extended_;
};

}  // namespace smear
