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

    /// Mixes the lobes of each kind of material, for a viewer at that cosine to the normal.
    LobeMix(const Finish8& finish, Float8 view_cosine, Mask8 outside, Mask8 active);

    /// Calls `visit` with each `Mixed` of `mix` that any surface has.
    template <class Mix, class Visit>
    SMEAR_INLINE static void for_each(Mix& mix, Visit visit) {
        if (any(mix.diffuse.lanes)) visit(mix.diffuse);
        if (any(mix.specular.lanes)) visit(mix.specular);
        if (any(mix.glass.lanes)) visit(mix.glass);
    }
};

}  // namespace smear
