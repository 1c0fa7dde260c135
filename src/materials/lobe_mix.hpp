#pragma once

#include "materials/diffuse_lobe.hpp"
#include "materials/finish.hpp"
#include "materials/glass_lobe.hpp"
#include "materials/specular_lobe.hpp"

namespace smear {

/// A lobe, and which of eight surfaces have it.
template <Lobe Type>
struct Mixed {
    Mask8 lanes{};
    /// How often it is the one that is sampled.
    Float8 chance = 0.0F;
    Type lobe{};
};

/// The lobes of eight surfaces. Their values add up.
struct LobeMix {
    Mixed<DiffuseLobe> diffuse;
    Mixed<SpecularLobe> specular;
    Mixed<GlassLobe> glass;

    /// Mixes the lobes of each kind of material, for a viewer at that cosine to the normal. If `compensated`, rough
    /// lobes get back the light that scatters more than once among their facets.
    LobeMix(const Finish8& finish, Float8 view_cosine, Mask8 outside, Mask8 active, bool compensated);

    /// Where there is any lobe but the diffuse one.
    [[nodiscard]] Mask8 beyond_diffuse() const { return specular.lanes | glass.lanes; }
    [[nodiscard]] Mask8 transmits() const { return glass.lanes; }
    /// Whether sampling needs a number to choose a lobe, or a side, by.
    [[nodiscard]] bool chooses() const { return any(glass.lanes | (diffuse.lanes & specular.lanes)); }
    /// Where most light leaves in a lobe that is neither nearly a mirror's nor nearly diffuse.
    [[nodiscard]] Mask8 is_glossy() const;

    /// Calls `visit` with each `Mixed` of `mix` that any surface has.
    template <class Mix, class Visit>
    SMEAR_INLINE static void for_each(Mix& mix, Visit visit) {
        if (any(mix.diffuse.lanes)) visit(mix.diffuse);
        if (any(mix.specular.lanes)) visit(mix.specular);
        if (any(mix.glass.lanes)) visit(mix.glass);
    }
};

/// The share of light that goes straight through a face, at that cosine to its normal, and 0 for one that is neither
/// thin nor clear. For a thin one it is all that its lobes leave out. For a clear solid it stands in for its
/// refraction, from either side: two parallel faces pass what a pane does.
Rgb8 straight_through(const Finish8& finish, Float8 cosine, bool compensated);

}  // namespace smear
