#pragma once

#include <utility>

#include "accel/rays.hpp"
#include "lights/mis_weights.hpp"
#include "materials/lobe.hpp"
#include "sampling/sampler.hpp"

namespace smear {

/// The sample dimensions: the random choices at each vertex of a path, which each have a point set of their own. There
/// is room for 120.
enum class Decision : std::uint32_t {
    direction,
    light_point,
    light_and_roulette,
    lobe,
    opacity,
    shadow,
    flight,
    in_scatter
};

/// From the lowest, its bits hold 3 of the decision, 17 of the depth, 8 of the layer and 4 more of the decision.
/// `layer` counts the surfaces that a ray has passed through.
constexpr std::uint32_t decision_number(Decision decision, int depth, std::uint32_t layer = 0) {
    const auto number = static_cast<std::uint32_t>(decision);
    return number % 8 + 8 * static_cast<std::uint32_t>(depth) + (layer << 20) + (number / 8 << 28);
}

/// Russian roulette: the chance that a path which has scattered `depth` times goes on. `worth` is 1 or more for one
/// that should.
SMEAR_INLINE Float8 roulette_survival(Float8 worth, int depth) {
    // Past this depth d even a bright path is ended now and then, so that none between mirrors goes on for ever. It
    // reaches depth n with a chance of (d / n)², so it takes 2 d bounces on average and its weight grows but slowly.
    constexpr int deepest_certain_bounce = 64;
    const auto bounces = static_cast<float>(depth);
    return min(depth < deepest_certain_bounce ? 1.0F : square(bounces / (bounces + 1)), worth);
}

/// A path that has never scattered with less than this density, which is the peak of a GGX lobe of roughness 0.3,
/// still shows a picture to the camera.
inline constexpr float least_sharp_pdf = 10;

/// A path goes on for certain while its throughput is above this, and otherwise in proportion to it.
inline constexpr float roulette_threshold = 0.25F;

/// The bits of `PathState8::flags`.
struct PathFlags {
    /// The lowest four are the `LobeKind` of the scattering that made the ray. A camera ray has none of them.
    static constexpr std::uint32_t camera = 1U << 4;
    /// That lobe was a mirror's or smooth glass's.
    static constexpr std::uint32_t singular = 1U << 5;

    // How light that the ray finds is shared with the light samples of an earlier vertex. Clear glass leaves these as
    // they are, since those samples went straight through it.
    /// There were such samples.
    static constexpr std::uint32_t sampled_lights = 1U << 6;
    /// It has since been reflected an odd number of times within clear glass, so they do not stand in for its light.
    static constexpr std::uint32_t turned_back = 1U << 7;
    /// They were a shadow catcher's, which take all the light that they can find.
    static constexpr std::uint32_t from_catcher = 1U << 8;
    static constexpr std::uint32_t of_sharing = sampled_lights | turned_back | from_catcher;

    /// Where the `LobeKind` of the path's first scattering is.
    static constexpr unsigned first_lobe_shift = 12;
    static constexpr std::uint32_t first_lobe = LobeKind::all << first_lobe_shift;
};

/// What eight paths remember of how they came.
struct PathState8 {
    Uint8 flags = PathFlags::camera;
    /// A byte for each bit of `LobeKind`, from the lowest, that counts such scatterings among the first 255.
    Uint8 bounces = 0U;
    /// With `sampled_lights`: of the direction that the path took from there, over the number of those samples.
    Float8 pdf = 0.0F;
    /// The least density of any direction that it has taken. Infinite while it has met only mirrors and smooth glass.
    Float8 least_pdf = infinity_f;

    SMEAR_INLINE Mask8 has(std::uint32_t bits) const { return has_bits(flags, bits); }
    /// `kind` is one bit of `LobeKind`.
    SMEAR_INLINE Uint8 bounces_of(std::uint32_t kind) const { return bounces >> 8U * std::countr_zero(kind) & 0xFFU; }
    SMEAR_INLINE BsdfShare8 share() const {
        return {pdf, has(PathFlags::sampled_lights) & ~has(PathFlags::turned_back), has(PathFlags::from_catcher)};
    }

    /// After scattering number `depth`, counted from 0, by one `kind` of lobe and with that density.
    SMEAR_INLINE PathState8 scattered(int depth, Uint8 kind, Float8 density) const {
        const Uint8 first = depth == 0 ? kind << PathFlags::first_lobe_shift : flags & PathFlags::first_lobe;
        // The product moves bit k to bit 8 k.
        const Uint8 count = depth < 255 ? kind * 0x204081U & 0x01010101U : Uint8(0U);
        return {first | kind | select(is_finite(density), Uint8(PathFlags::sampled_lights), PathFlags::singular),
                bounces + count, density, min(least_pdf, density)};
    }
};

/// The cones around eight rays (Amanatides 1984), which say how finely a texture is seen.
struct RayCone8 {
    Float8 width;
    /// What the width gains for each unit of distance.
    Float8 spread;

    SMEAR_INLINE RayCone8 at(Float8 distance) const { return {mul_add(spread, distance, width), spread}; }
    /// A direction of that density stands for a solid angle of 1 / `pdf`.
    SMEAR_INLINE RayCone8 scattered(Float8 pdf) const { return {width, max(spread, 1.0F / sqrt(max(pdf, 1.0F)))}; }
};

/// Paths that have all scattered equally often.
struct PathBatch {
    /// Directions are of unit length.
    RayBatch rays;
    VectorColumn throughput;
    /// As in `PathState8`.
    UintColumn flags, bounces;
    FloatColumn pdf, least_pdf;
    /// The normal that lights were last chosen by, and in a frame with clear glass the point.
    VectorColumn normal;
    VectorColumn lit_point;
    /// At the rays' origins, in a frame with textures.
    FloatColumn cone_width, cone_spread;
    /// Which sample of the call this is, and what its `Sampler` is made of.
    UintColumn slot;
    UintColumn seed;
    UintColumn reversed_index;
    /// They are a `PinholeRay`'s, which nothing is left to chance for: each passes a surface that is more than half
    /// clear.
    bool are_pinhole_rays = false;

    [[nodiscard]] Sampler sampler(std::size_t first) const { return {seed.load(first), reversed_index.load(first)}; }
    SMEAR_INLINE PathState8 state(std::size_t first) const {
        return {flags.load(first), bounces.load(first), pdf.load(first), least_pdf.load(first)};
    }
    SMEAR_INLINE RayCone8 cone(std::size_t first) const { return {cone_width.load(first), cone_spread.load(first)}; }

    /// `put(column, lanes)` takes each, as a `Packing` does.
    template <class Put>
    SMEAR_INLINE void put_state(const Put& put, const PathState8& own) {
        put(flags, own.flags);
        put(bounces, own.bounces);
        put(pdf, own.pdf);
        put(least_pdf, own.least_pdf);
    }
    template <class Put>
    SMEAR_INLINE void put_cone(const Put& put, const RayCone8& own) {
        put(cone_width, own.width);
        put(cone_spread, own.spread);
    }

    /// Moves what stays the same along a path, from eight of this batch or another.
    SMEAR_INLINE void pack_identity(const Packing& pack, const PathBatch& from, std::size_t first) {
        pack(slot, from.slot.load(first));
        pack(seed, from.seed.load(first));
        pack(reversed_index, from.reversed_index.load(first));
    }
};

/// Light on its way to samples.
struct LightBatch {
    std::size_t size = 0;
    VectorColumn color;
    UintColumn slot;
    /// As in `LightTag`, if the call `tags_light`.
    UintColumn emitter, first_lobes;
};

/// Light that reaches its samples only if its ray is clear.
struct ShadowBatch {
    RayBatch rays;
    LightBatch light;
};

}  // namespace smear
