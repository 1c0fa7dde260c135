#include "materials/extended_closures.hpp"

#include <utility>

#include "math/exponential.hpp"

namespace smear {
namespace {

/// What a layer passes of a ray that it refracts, if it passes `head_on` of one along its normal.
SMEAR_INLINE Float8 slanted(Float8 head_on, Float8 cosine, Float8 eta) {
    return decay(max(-logarithm(max(head_on, 1e-30F)), 0.0F) / max(refracted_cosine(cosine, eta), 1e-3F));
}

/// Works down through the layers of eight surfaces. `left_` is the light that reaches the next one.
class Layering {
public:
    Layering(const BsdfParams8& params, const LocalView8& local, Mask8 active, ExtendedClosures& closures)
        : params_(params), own_(*params.extended), local_(local), active_(active), closures_(closures) {}

    /// Microfibres and velvet lie on the clearcoat, as in Blender and OpenPBR. glTF's sheen lies under it.
    void add_top_layers() {
        const Layers8& layers = params_.layers;
        const Mask8 downy = principled_ & (max_of(layers.sheen) > 0.0F);
        Float8 left = 1.0F;
        const auto add = [&](Mask8 lanes, const auto& lobe, Float8 reflected) {
            closures_.add(lanes, lobe);
            left = max(left - select(lanes, reflected, 0.0F), 0.0F);
        };
        if (const Mask8 lanes = downy & has(SurfaceModel::microfiber); any(lanes)) {
            const MicrofiberLobe lobe = MicrofiberLobe::of(layers.sheen, layers.sheen_roughness, local_.diffuse_view);
            add(lanes, lobe, lobe.albedo());
        }
        // Velvet is black from behind its normal.
        if (const Mask8 lanes = downy & has(SurfaceModel::velvet) & (local_.diffuse_view.z > least_view_cosine);
            any(lanes)) {
            const Float8 roughness = max(layers.sheen_roughness, SheenLobe::least_roughness),
                         albedo = velvet_albedo(local_.diffuse_view.z, roughness, lanes);
            const VelvetLobe lobe{layers.sheen / max(albedo, 1.0F), roughness,
                                  max_of(layers.sheen) * min(albedo, 1.0F)};
            add(lanes, lobe, lobe.reflected);
        }
        if (const Mask8 lanes = principled_ & (layers.clearcoat > 0.0F); any(lanes)) {
            const ClearcoatLobe lobe = clearcoat_of(params_, local_, own_.clearcoat_ior, left, lanes);
            add(lanes, lobe, lobe.reflected);
            const Float8 cosine = dot(lobe.normal, local_.view);
            for (int c = 0; c < 3; ++c) {
                const Float8 kept = slanted(own_.clearcoat_color[c], cosine, lobe.eta);
                left_[c] = select(lanes, mul_add(kept - 1.0F, layers.clearcoat, 1.0F), 1.0F);
            }
        }
        if (const Mask8 lanes = downy & ~has(SurfaceModel::microfiber | SurfaceModel::velvet); any(lanes)) {
            SheenLobe lobe = sheen_of(layers, left, cosine_, lanes);
            lobe.color = lobe.color * left_;
            add(lanes, lobe, lobe.reflected);
        }
        left_ = left_ * left;
    }

    void add_base() {
        Rgb8 matte = select(principled_, left_ * ((1.0F - metallic_) * (1.0F - transmission_)), Rgb8{});
        if (const Mask8 faceted = principled_ | is(MaterialKind::metal) | is(MaterialKind::dielectric); any(faceted))
            matte = matte * add_facets(faceted, matte);
        add_matte(select(is(MaterialKind::lambertian), Rgb8::all(1.0F), matte));
        if (const Mask8 lanes = is(MaterialKind::toon); any(lanes)) add_toon(lanes);
        if (const Mask8 lanes = is(MaterialKind::hair); any(lanes)) add_hair(lanes);
    }

    [[nodiscard]] Rgb8 straight() const {
        const Mask8 thin = params_.has(MaterialRow::thin);
        const auto [reflected, passed] = sheet();
        const Rgb8 pane = Rgb8::all(1.0F) - reflected, face{safe_sqrt(pane.x), safe_sqrt(pane.y), safe_sqrt(pane.z)};
        return glass_share() * select(thin, passed, refraction_tint(params_) * face);
    }

private:
    [[nodiscard]] Mask8 is(MaterialKind kind) const { return active_ & params_.is(kind); }
    [[nodiscard]] Mask8 has(std::uint32_t model) const { return has_bits(own_.model, model); }
    [[nodiscard]] Mask8 is_ggx() const { return ~has(SurfaceModel::beckmann | SurfaceModel::ashikhmin_shirley); }
    [[nodiscard]] Rgb8 glass_share() const { return left_ * ((1.0F - metallic_) * transmission_); }

    /// The factor on the reflectance of glass.
    [[nodiscard]] Float8 glass_specular() const {
        return select(has(SurfaceModel::only_refracts), 0.0F,
                      select(principled_ & ~as_blender_, params_.layers.specular, 1.0F));
    }

    [[nodiscard]] ThinFilm8 film() const {
        return {select(active_ & (own_.thin_film_thickness > 0.0F), own_.thin_film_weight, 0.0F),
                own_.thin_film_thickness, own_.thin_film_ior};
    }

    /// What a sheet reflects and passes, with all internal reflections. glTF tints only what passes. Blender's sheet
    /// absorbs on each crossing, and more so at a slant, as in OpenPBR.
    [[nodiscard]] std::pair<Rgb8, Rgb8> sheet() const {
        const Float8 eta = max(params_.ior, 1.0F / params_.ior);
        const Rgb8 face = DielectricFresnel8{tinted_f0(params_), eta, ~Mask8{}, film()}.at(cosine_);
        const Mask8 absorbs = as_blender_ & params_.has(MaterialRow::thin) & ~has(SurfaceModel::only_refracts);
        const Rgb8 color = facet_color(params_);
        Rgb8 reflected, passed;
        for (int c = 0; c < 3; ++c) {
            const Float8 kept = any(absorbs) ? select(absorbs, slanted(color[c], cosine_, eta), 1.0F) : 1.0F,
                         echo = face[c] * kept,
                         through = square(1.0F - face[c]) * kept / max(1.0F - square(echo), 1e-12F);
            reflected[c] = mul_add(through, echo, face[c]) * glass_specular();
            passed[c] = select(absorbs, through, color[c] * (1.0F - reflected[c]));
        }
        return {reflected, passed};
    }

    /// glTF's anisotropy only roughens along the tangent. Blender's keeps the product of the two alphas.
    [[nodiscard]] Facets8 facets() const {
        const Float8 alpha = ggx_alpha(params_.roughness), amount = own_.anisotropy;
        Facets8 facets{alpha, alpha, {1.0F, 0.0F}, own_.model, as_blender_};
        if (!any(amount > 0.0F)) return facets;
        const Float8 aspect = sqrt(max(1.0F - amount, 1e-4F));
        facets.along = min(select(as_blender_, alpha / aspect, mul_add(1.0F - alpha, square(amount), alpha)), 1.0F);
        facets.across = select(as_blender_, max(alpha * aspect, least_alpha), alpha);
        const Vec3x8 tangent = local_.frame.to_local(own_.tangent);
        const Float8 level = sqrt(square(tangent.x) + square(tangent.y));
        const Mask8 is_set = (amount > 0.0F) & (level > 1e-6F);
        facets.tangent = {select(is_set, tangent.x / level, 1.0F), select(is_set, tangent.y / level, 0.0F)};
        return facets;
    }

    [[nodiscard]] EnergyCompensation compensation_of(const FacetLobe& lobe, Mask8 lanes) const {
        SpecularAlbedo once = specular_albedo(cosine_, sqrt(lobe.alpha), as_blender_, lanes);
        // Cycles compensates as if the facets were isotropic, which leaves brushed metal darker.
        if (const Mask8 uneven = lanes & ~as_blender_ & (lobe.facets.along > lobe.facets.across); any(uneven)) {
            const auto [scale, bias] = anisotropic_albedo(lobe.facets, local_.view, uneven);
            once = {select(uneven, scale, once.scale), select(uneven, bias, once.bias)};
        }
        return {once, params_, lanes & is_ggx()};
    }

    /// Returns the share of the light `opaque` that the highlight leaves.
    Float8 add_facets(Mask8 lanes, const Rgb8& opaque) {
        const Facets8 own = facets();
        Closure<FacetLobe>& closure = closures_.add(
            lanes,
            FacetLobe{own, sqrt(own.along * own.across), (~principled_ | as_blender_) & (own.along <= least_alpha)});
        FacetLobe& lobe = closure.lobe;
        const EnergyCompensation energy = compensation_of(lobe, lanes);
        const Mask8 reflects = ~params_.has(BsdfParams8::never_reflects);
        if (const Mask8 metal = lanes & reflects & (metallic_ > 0.0F); any(metal)) add_metal(metal, energy, lobe);
        Float8 left = 1.0F;
        if (const Mask8 some = reflects & (max_of(opaque) > 0.0F); any(some))
            left = add_highlight(some, opaque, energy, lobe);
        const Mask8 glassy = lanes & (max_of(glass_share()) > 0.0F), thin = params_.has(MaterialRow::thin);
        if (any(glassy & thin)) add_sheet(glassy & thin, energy, lobe);
        if (any(glassy & ~thin)) add_solid(glassy & ~thin, lobe);
        closure.lanes = lanes & (lobe.reflected > 0.0F);
        return left;
    }

    void add_metal(Mask8 lanes, const EnergyCompensation& energy, FacetLobe& lobe) const {
        constexpr float rim_cosine = 1.0F / 7, rim_weight = 0.46266437F;
        const Rgb8 white = Rgb8::all(1.0F), color = facet_color(params_), grazing = select(principled_, white, color),
                   rim = lerp(color, grazing, rim_weight);
        MetalFresnel8& metal =
            lobe.metal = {color,
                          grazing,
                          rim * (white - own_.edge_color) * (1 / (rim_weight * rim_cosine * (1 - rim_cosine))),
                          {own_.conductor_ior, own_.conductor_extinction},
                          lanes & has(SurfaceModel::conductor),
                          film()};
        if (any(metal.film.weight > 0.0F)) {
            const ComplexIndex8 guess = index_of_colors(color, rim * own_.edge_color);
            metal.index = {select(metal.is_conductor, metal.index.real, guess.real),
                           select(metal.is_conductor, metal.index.imaginary, guess.imaginary)};
        }
        if (any(metal.is_conductor))
            metal.fresnel_0 = select(metal.is_conductor, conductor_reflectance(1.0F, metal.index), metal.fresnel_0);
        const Rgb8 weight =
            left_ * energy.gain(metal.fresnel_0) * select(metal.is_conductor, params_.albedo, white) * metallic_;
        lobe.metal_weight = select(lanes, weight, Rgb8{});
        lobe.reflected = select(
            lanes, max_of(weight) * energy.albedo(max_of(metal.fresnel_0) + metal.film.weight * 0.1F, max_of(grazing)),
            0.0F);
    }

    Float8 add_highlight(Mask8 lanes, const Rgb8& opaque, const EnergyCompensation& energy, FacetLobe& lobe) const {
        const Float8 specular = params_.layers.specular, eta = highlight_ior(params_);
        const DielectricFresnel8& fresnel = lobe.dielectric = {
            tinted_f0(params_) * select(as_blender_, specular, 1.0F),
            select(as_blender_, sided_ior(params_, eta), max(params_.ior, 1.0F / params_.ior)), as_blender_, film()};
        lanes = lanes & ((specular > 0.0F) | (fresnel.film.weight > 0.0F));
        const Rgb8 strength = energy.gain(fresnel.fresnel_0) * select(as_blender_, 1.0F, specular);
        const Float8 white = energy.once.scale + energy.once.bias;
        Float8 rise = energy.once.bias;
        if (const Mask8 exact = lanes & as_blender_; any(exact))
            rise = select(exact, exact_fresnel_bias(cosine_, sqrt(lobe.alpha), eta, exact), rise);
        Float8 reflected = mul_add(white - rise, max_of(fresnel.fresnel_0), rise);
        // No table holds a film's albedo, so that of a smooth surface stands in, as it does in glTF and in Cycles.
        if (const Mask8 filmed = fresnel.film.weight > 0.0F; any(filmed))
            reflected = select(filmed, max_of(fresnel.at(cosine_)), reflected);
        reflected = select(lanes, reflected * max_of(strength), 0.0F);
        lobe.dielectric_weight = select(lanes, opaque * strength, Rgb8{});
        lobe.reflected = mul_add(reflected, max_of(opaque), lobe.reflected);
        return max(1.0F - reflected, 0.0F);
    }

    void add_sheet(Mask8 lanes, const EnergyCompensation& energy, FacetLobe& lobe) {
        const auto [pane, passed] = sheet();
        lobe.constant = select(lanes, pane * glass_share() * energy.gain(1.0F), Rgb8{});
        lobe.reflected = lobe.reflected + max_of(lobe.constant);
        if (const Mask8 rough = lanes & params_.has(MaterialRow::clear); any(rough)) {
            const Float8 gain = EnergyCompensation(cosine_, sqrt(lobe.alpha), params_, rough).gain(1.0F);
            closures_.add(rough, ThinTransmissionLobe{passed * glass_share() * gain, lobe.alpha, as_blender_});
        }
    }

    void add_solid(Mask8 lanes, const FacetLobe& lobe) {
        const Mask8 outside = local_.facing.outside;
        const Float8 eta = select(outside, params_.ior, 1.0F / params_.ior), specular = glass_specular();
        ThinFilm8 coating = film();
        coating.ior = select(outside, coating.ior, coating.ior * eta);
        const Mask8 smooth = (lobe.facets.along <= least_alpha) | (abs(eta - 1.0F) < least_index_step),
                    only_refracts = has(SurfaceModel::only_refracts);
        const auto [refracted, reflected] = glass_weights(params_, cosine_, sqrt(lobe.alpha), eta, specular, 1.0F,
                                                          lanes & ~smooth & is_ggx() & ~only_refracts);
        const Rgb8 share = glass_share();
        closures_.add(lanes, FacetGlassLobe{lobe.facets,
                                            {tinted_f0(params_), eta, ~Mask8{}, coating},
                                            refracted * share,
                                            select(only_refracts, Rgb8{}, reflected * share),
                                            specular,
                                            lobe.alpha,
                                            smooth,
                                            max_of(share)});
    }

    void add_matte(Rgb8 share) {
        const Rgb8 passed = share * own_.diffuse_transmission_color * own_.diffuse_transmission;
        if (const Mask8 lanes = max_of(passed) > 0.0F; any(lanes)) closures_.add(lanes, TranslucentLobe{passed});
        share = share * (1.0F - own_.diffuse_transmission);
        if (const Mask8 lanes = max_of(share) * own_.subsurface > 0.0F; any(lanes)) {
            const Mask8 skin = has(SurfaceModel::skin);
            closures_.add(lanes, SubsurfaceLobe{
                                     share * own_.subsurface, max(max_of(params_.albedo), 0.1F),
                                     select(skin, 0.5F, select(has(SurfaceModel::refracted_entry), Float8(0.0F), 1.0F)),
                                     select(skin, 1.0F, ggx_alpha(params_.roughness)), own_.subsurface_ior});
        }
        const Rgb8 color = share * params_.albedo * (1.0F - own_.subsurface);
        if (const Mask8 lanes = max_of(color) > 0.0F; any(lanes))
            closures_.add(lanes, RoughDiffuseLobe::of(color, params_.albedo, own_.diffuse_roughness, cosine_));
    }

    void add_toon(Mask8 lanes) {
        const Mask8 glossy = has(SurfaceModel::glossy);
        const Float8 inner = max(own_.toon_size, 1e-3F), outer = inner + own_.toon_blend;
        const Vec3x8 up{0.0F, 0.0F, 1.0F};
        closures_.add(lanes & ~glossy, ToonLobe<LobeKind::diffuse>{params_.albedo, up, inner, outer});
        closures_.add(lanes & glossy & ~params_.has(BsdfParams8::never_reflects),
                      ToonLobe<LobeKind::glossy>{params_.albedo, mirror(local_.view, up), inner, outer});
    }

    void add_hair(Mask8 lanes) {
        const FibreFrame8 frame = FibreFrame8::of(local_.frame.to_local(own_.tangent), local_.view);
        const Mask8 simple = lanes & has(SurfaceModel::hair_reflection | SurfaceModel::hair_transmission);
        if (any(simple)) closures_.add(simple, FibreLobe::of(params_, frame));
        if (any(lanes & ~simple)) closures_.add(lanes & ~simple, HairLobe::of(params_, frame));
    }

    const BsdfParams8& params_;
    const ExtendedParams8& own_;
    const LocalView8& local_;
    Mask8 active_;
    ExtendedClosures& closures_;
    Mask8 principled_ = is(MaterialKind::principled);
    Mask8 as_blender_ = params_.has(MaterialRow::as_blender);
    Float8 cosine_ = local_.view.z;
    /// The other kinds are special cases of a principled surface.
    Float8 metallic_ = select(principled_, params_.metallic, select(is(MaterialKind::metal), Float8(1.0F), 0.0F));
    Float8 transmission_ = select(principled_, params_.layers.transmission, 1.0F);
    Rgb8 left_ = Rgb8::all(1.0F);
};

}  // namespace

void add_extended_closures(const BsdfParams8& params, const LocalView8& local, Mask8 active,
                           ExtendedClosures& closures) {
    Layering layering(params, local, active, closures);
    layering.add_top_layers();
    layering.add_base();
    closures.set_selection_probabilities(active);
}

Rgb8 extended_transmittance(const BsdfParams8& params, const LocalView8& local, Mask8 active) {
    ExtendedClosures unused;
    Layering layering(params, local, active, unused);
    layering.add_top_layers();
    return layering.straight();
}

}  // namespace smear
