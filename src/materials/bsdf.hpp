#pragma once

#include "materials/material.hpp"
#include "sampling/warps.hpp"

namespace smear {

/// A material's parameters at eight hits.
struct Finish8 {
    Rgb8 albedo;
    Float8 roughness;
    Float8 metallic;
    Float8 ior;
    /// A `MaterialKind`.
    Uint8 kind;
};

/// How eight surfaces lie. The vectors are of unit length, and the normals are on the viewer's side.
struct Facing8 {
    Vec3x8 view;
    Vec3x8 geometric_normal;
    Vec3x8 shading_normal;
    /// Where the two normals differ.
    Mask8 bent;
    /// Where the viewer is outside.
    Mask8 outside;
};

struct BsdfValue {
    /// The cosine is included.
    Rgb8 value;
    /// For each unit of solid angle.
    Float8 pdf;
};

struct BsdfSample {
    Vec3x8 direction;
    /// Value over density; zero for no sample.
    Rgb8 weight;
    /// Infinite for a mirror or smooth glass.
    Float8 pdf;
};

/// The scattering at eight hits, of any mix of materials. What no lane needs is skipped, and that never changes a lane.
///
/// Where a shading normal would send light into an opaque surface, the light is mirrored back out of it. So smooth
/// shading and normal maps lose no energy, and leave no dark rims.
class Bsdf8 {
public:
    Bsdf8(const Finish8& finish, const Facing8& facing, Mask8 active);

    /// Where `evaluate` is zero in every direction.
    [[nodiscard]] Mask8 is_smooth() const { return smooth_; }
    [[nodiscard]] Mask8 transmits() const { return glass_; }
    /// Where most light leaves in a lobe that is neither nearly a mirror's nor nearly diffuse.
    [[nodiscard]] Mask8 is_glossy() const {
        constexpr float least_roughness = 0.12F, most_roughness = 0.45F;
        return rough_ & (alpha_ > square(least_roughness)) & (alpha_ < square(most_roughness)) &
               (diffuse_chance_ < 0.5F);
    }
    /// Whether `sample` reads `lobe`.
    [[nodiscard]] bool chooses_lobe() const { return any(glass_ | layered_); }

    [[nodiscard]] BsdfValue evaluate(const Vec3x8& direction) const;
    [[nodiscard]] BsdfSample sample(Point8 u, Float8 lobe) const;

private:
    void layer_specular_over_diffuse(const Finish8& finish);
    [[nodiscard]] BsdfValue evaluate_local(const Vec3x8& light) const;
    [[nodiscard]] BsdfValue evaluate_microfacets(const Vec3x8& light) const;
    void sample_specular(Point8 u, Float8 lobe, BsdfSample& sample) const;

    Basis8 frame_;
    Vec3x8 geometric_normal_;
    /// In `frame_`.
    Vec3x8 view_;
    Rgb8 albedo_;
    Rgb8 diffuse_;
    /// The specular reflectance head on.
    Rgb8 head_on_;
    Float8 diffuse_chance_;
    Float8 alpha_;
    Float8 eta_;
    Mask8 glass_, layered_, smooth_, rough_, folds_;
};

}  // namespace smear
