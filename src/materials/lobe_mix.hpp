#pragma once

#include "materials/clearcoat_lobe.hpp"
#include "materials/diffuse_lobe.hpp"
#include "materials/finish.hpp"
#include "materials/glass_lobe.hpp"
#include "materials/sheen_lobe.hpp"
#include "materials/sheet_lobe.hpp"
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

/// How eight surfaces are seen: the frame of their lobes, and the viewer in that frame.
struct Outlook8 {
    const Facing8& facing;
    const Basis8& frame;
    const Vec3x8& view;
};

/// The lobes of eight surfaces. Their values add up. From the top, a principled surface has a clearcoat, a sheen and a
/// base, and each gets what those above it do not reflect toward the viewer.
struct LobeMix {
    Mixed<DiffuseLobe> diffuse;
    Mixed<SpecularLobe> specular;
    Mixed<GlassLobe> glass;
    Mixed<SheetLobe> sheet;
    Mixed<SheenLobe> sheen;
    Mixed<ClearcoatLobe> clearcoat;

    /// Mixes the lobes of each kind of material. If `compensated`, rough lobes get back the light that scatters more
    /// than once among their facets.
    LobeMix(const Finish8& finish, const Outlook8& outlook, Mask8 active, bool compensated);

    /// Where there is any lobe but the diffuse one.
    [[nodiscard]] Mask8 beyond_diffuse() const { return specular.lanes | glass.lanes | rare_lobes(); }
    [[nodiscard]] Mask8 rare_lobes() const { return sheet.lanes | sheen.lanes | clearcoat.lanes; }
    [[nodiscard]] Mask8 transmits() const { return glass.lanes | sheet.lanes; }
    /// Where much of the light leaves in a lobe that is neither nearly a mirror's nor nearly diffuse.
    [[nodiscard]] Mask8 is_glossy() const;

    /// Calls `visit` with each `Mixed` of `mix` that any surface has.
    template <class Mix, class Visit>
    SMEAR_INLINE static void for_each(Mix& mix, Visit visit) {
        if (any(mix.diffuse.lanes)) visit(mix.diffuse);
        if (any(mix.specular.lanes)) visit(mix.specular);
        if (any(mix.glass.lanes)) visit(mix.glass);
        if (!any(mix.rare_lobes())) return;
        if (any(mix.sheet.lanes)) visit(mix.sheet);
        if (any(mix.sheen.lanes)) visit(mix.sheen);
        if (any(mix.clearcoat.lanes)) visit(mix.clearcoat);
    }
};

/// The share of light that goes straight through a face, at that cosine to its normal, and 0 for one that is neither
/// thin nor clear. For a sheer one it is all that its lobes leave out. For a clear one it stands in for what the lobes
/// transmit, from either side: two parallel faces of a solid pass what a pane does.
Rgb8 straight_through(const Finish8& finish, Float8 cosine, bool compensated);

}  // namespace smear
