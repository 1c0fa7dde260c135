#pragma once

#include "guiding/guiding_field.hpp"
#include "integrator/path_tracer.hpp"
#include "integrator/paths.hpp"
#include "integrator/surfaces.hpp"
#include "materials/bsdf.hpp"

namespace smear {

/// A `GuidingField`'s advice to eight vertices.
struct Advice8 {
    Uint8 cell;
    /// As in `GuidingField::Advice`, times the weights of their pixels.
    Float8 direct_worth;
    Float8 onward_worth;
    Float8 guided_share;
};

/// A BSDF sample that may have been guided. Its weight and pdf are still those of the BSDF alone, so that MIS, clamps
/// and roughening go as they would have.
struct GuidedSample : BsdfSample {
    /// The BSDF's pdf over that which was really used.
    Float8 correction = 1.0F;
    /// Lanes that were aimed at a light, and so skip roulette.
    Mask8 is_aimed{};
};

/// What eight vertices go on by. In the lanes that `split`, one path takes a BSDF sample and a second a guided one.
struct GuidedSamples {
    GuidedSample own;
    Mask8 split{};
    GuidedSample branch;
};

/// The least GGX alpha of a lobe whose samples are guided.
inline constexpr float least_guided_alpha = 0.08F;

/// Applies a `GuidingField` to the paths of one wavefront.
class PathGuide {
public:
    void start(const GuidingField& field, std::span<const PixelSamples> pixels);

    [[nodiscard]] bool guides() const { return !field_->lobes().empty(); }
    [[nodiscard]] Advice8 advise(const SurfaceInteraction8& surface, Uint8 slot, Mask8 active) const;
    /// As `Bsdf8::sample`, from a mixture of the BSDF and the cells' lobes.
    [[nodiscard]] GuidedSamples sample(const Advice8& advice, const SurfaceInteraction8& surface, const Bsdf8& bsdf,
                                       Point8 u, Float8 side, Mask8 active, Mask8 may_split) const;

private:
    [[nodiscard]] Vec3x8 sample_lobes(Uint8 cell, const Vec3x8& origin, Point8 u, Mask8 active) const;

    [[nodiscard]] BsdfSample sample_guided(Uint8 cell, const SurfaceInteraction8& surface, const Bsdf8& bsdf, Point8 u,
                                           Float8 side, Mask8 active) const;
    /// The lobes' pdf over the BSDF's, or 0 for a delta lobe.
    [[nodiscard]] Float8 pdf_ratio(Uint8 cell, const Vec3x8& origin, const BsdfSample& drawn, Mask8 active) const;

    const GuidingField* field_ = nullptr;
    FloatColumn pixel_weights_;
};

}  // namespace smear
