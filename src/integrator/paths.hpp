#pragma once

#include <utility>

#include "accel/rays.hpp"
#include "lights/mis_weights.hpp"
#include "materials/lobe.hpp"
#include "sampling/sampler.hpp"

#include "lights/ray_rules.hpp"

namespace smear {

/// The sample dimensions: the random choices at each vertex of a path, which each have a point set of their own. There
/// is room for 120.
enum class SampleDimension : std::uint32_t {
    direction,
    light_point,
    light_and_roulette,
    lobe,
    opacity,
    shadow,
    flight,
    in_scatter,
    part,
    graph_rays,
    wavelength,
    walk,
    march,
    direct_roulette,
    photon
};

/// Returns the sampler dimension of a decision. From the lowest, its bits hold 3 of the decision, 17 of the depth, 8 of
/// the layer and 4 more of the decision. `layer` counts the surfaces that a ray has passed through.
constexpr std::uint32_t dimension_index(SampleDimension decision, int depth, std::uint32_t layer = 0) {
    const auto number = static_cast<std::uint32_t>(decision);
    return number % 8 + 8 * static_cast<std::uint32_t>(depth) + (layer << 20) + (number / 8 << 28);
}

/// Russian roulette: returns the survival probability at that `depth`. `worth` is the throughput over
/// `roulette_threshold`.
SMEAR_INLINE Float8 roulette_survival(Float8 worth, int depth) {
    // Past this depth d even a bright path may be terminated, so that paths between mirrors end. It reaches depth n
    // with probability (d / n)², so its mean length is 2 d and its weight grows only slowly.
    constexpr int deepest_certain_bounce = 64;
    const auto bounces = static_cast<float>(depth);
    return min(depth < deepest_certain_bounce ? 1.0F : square(bounces / (bounces + 1)), worth);
}

/// A path counts as sharp, or nearly specular, while all its BSDF samples had at least this pdf. It is about the peak
/// of a GGX lobe of roughness 0.3.
inline constexpr float least_sharp_pdf = 10;

/// A path survives Russian roulette with probability min(1, throughput / this), by its largest channel.
inline constexpr float roulette_threshold = 0.25F;

/// The bits of `PathState8::flags`.
struct PathFlags {
    /// The lowest four are the `LobeKind` of the scattering that made the ray. A camera ray has none of them.
    static constexpr std::uint32_t camera = 1U << 4;
    /// That lobe was specular (a delta distribution).
    static constexpr std::uint32_t singular = 1U << 5;

    // The MIS state for emission that the ray hits. Clear glass leaves these bits unchanged, because the shadow rays of
    // the vertex before it went straight through.
    /// That vertex took light samples.
    static constexpr std::uint32_t sampled_lights = 1U << 6;
    /// The path has since been reflected an odd number of times within clear glass, so those light samples do not cover
    /// it.
    static constexpr std::uint32_t turned_back = 1U << 7;
    /// That vertex was on a shadow catcher, whose light samples have MIS weight 1.
    static constexpr std::uint32_t from_catcher = 1U << 8;
    /// The position of that vertex's class of `LightLinking`.
    static constexpr unsigned receiver_shift = 32 - LightLinking::class_bits;
    static constexpr std::uint32_t mis_bits = sampled_lights | turned_back | from_catcher | ~0U << receiver_shift;

    /// It has met glass that disperses, and so carries one wavelength, whose colour is in its throughput.
    static constexpr std::uint32_t dispersed = 1U << 9;
    /// Since a broad scattering that could gather photons, it has had only sharp ones, if any.
    static constexpr std::uint32_t after_gathering = 1U << 10;
    /// It has had some, and photons carry the light of bright lamps and suns that its ray would find.
    static constexpr std::uint32_t left_to_photons = 1U << 11;
    /// The position of its `LightTag::first_lobes`.
    static constexpr unsigned first_lobe_shift = 12;
    static constexpr std::uint32_t first_lobe = LobeKind::all << first_lobe_shift;
};

/// The state that eight paths carry from vertex to vertex.
struct PathState8 {
    Uint8 flags = PathFlags::camera;
    /// A byte for each bit of `LobeKind`, from the lowest, that counts such scatterings among the first 255.
    Uint8 bounces = 0U;
    /// If `sampled_lights` is set, the pdf of that vertex's BSDF sample, divided by its number of light samples.
    Float8 pdf = 0.0F;
    /// The least pdf of any direction sampled so far. It is infinite while the path is purely specular.
    Float8 least_pdf = infinity_f;

    SMEAR_INLINE Mask8 has(std::uint32_t bits) const { return has_bits(flags, bits); }
    /// The bits of `RayKind` that `RayRules` know the ray by: one kind, and perhaps `singular`.
    SMEAR_INLINE Uint8 ray_kind() const {
        return flags & (RayRules::scattered | PathFlags::camera | PathFlags::singular);
    }
    /// `kind` is one bit of `LobeKind`.
    SMEAR_INLINE Uint8 bounces_of(std::uint32_t kind) const { return bounces >> 8U * std::countr_zero(kind) & 0xFFU; }
    SMEAR_INLINE BsdfMisState8 share() const {
        return {pdf, has(PathFlags::sampled_lights) & ~has(PathFlags::turned_back), has(PathFlags::from_catcher)};
    }

    /// Returns the state after sampling one `kind` of lobe at `depth`, with the pdf `density` (infinite if specular).
    SMEAR_INLINE PathState8 scattered(int depth, Uint8 kind, Float8 density) const {
        const Uint8 first = depth == 0 ? kind << PathFlags::first_lobe_shift : flags & PathFlags::first_lobe;
        // The product moves bit k to bit 8 k.
        const Uint8 count = depth < 255 ? kind * 0x204081U & 0x01010101U : Uint8(0U);
        return {first | (flags & PathFlags::dispersed) | kind |
                    select(is_finite(density), Uint8(PathFlags::sampled_lights), PathFlags::singular),
                bounces + count, density, min(least_pdf, density)};
    }
};

/// Ray cones (Amanatides 1984), which give eight rays their footprints for texture filtering.
struct RayCone8 {
    Float8 width;
    /// What the width gains for each unit of distance.
    Float8 spread;

    SMEAR_INLINE RayCone8 at(Float8 distance) const { return {mul_add(spread, distance, width), spread}; }
    /// Widens the cone at a bounce: a sample with that pdf represents a solid angle of 1 / `pdf`.
    SMEAR_INLINE RayCone8 scattered(Float8 pdf) const { return {width, max(spread, 1.0F / sqrt(max(pdf, 1.0F)))}; }
};

/// The paths of a wavefront, all at the same depth, as a structure of arrays.
struct PathBatch {
    /// Directions are of unit length.
    RayBatch rays;
    VectorColumn throughput;
    /// As in `PathState8`.
    UintColumn flags, bounces;
    FloatColumn pdf, least_pdf;
    /// The `LightSampleContext8` of the last light samples, for MIS. The point is kept only if the frame has clear
    /// glass.
    VectorColumn normal;
    VectorColumn lit_point;
    /// The ray cones at the rays' origins, kept only if the frame `tracks_cones`.
    FloatColumn cone_width, cone_spread;
    /// How far each camera ray goes, if the frame `clips_camera_rays`.
    FloatColumn far;
    /// The sample's index in the call, and the state of its `Sampler`.
    UintColumn slot;
    UintColumn seed;
    UintColumn reversed_index;
    /// The rays are `PinholeRay`s, whose transparency is deterministic: each passes a surface that is more than half
    /// transparent.
    bool are_pinhole_rays = false;

    [[nodiscard]] Sampler sampler(std::size_t first) const { return {seed.load(first), reversed_index.load(first)}; }
    /// One that gives each eight consecutive samples of a pixel the same numbers.
    [[nodiscard]] Sampler group_sampler(std::size_t first) const {
        return {seed.load(first), reversed_index.load(first) << 3};
    }
    SMEAR_INLINE PathState8 state(std::size_t first) const {
        return {flags.load(first), bounces.load(first), pdf.load(first), least_pdf.load(first)};
    }
    SMEAR_INLINE RayCone8 cone(std::size_t first) const { return {cone_width.load(first), cone_spread.load(first)}; }

    /// Calls `put(column, lanes)` for each member. `put` may be a `Packing`.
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

    /// Packs the slot and sampler state of eight paths, from this batch or another.
    SMEAR_INLINE void pack_identity(const Packing& pack, const PathBatch& from, std::size_t first) {
        pack(slot, from.slot.load(first));
        pack(seed, from.seed.load(first));
        pack(reversed_index, from.reversed_index.load(first));
    }
};

/// Contributions that are queued to be added to their samples.
struct LightBatch {
    std::size_t size = 0;
    VectorColumn color;
    UintColumn slot;
    /// As in `LightTag`. They are set only if the wavefront `tags_light`.
    UintColumn emitter, first_lobes;
};

/// Shadow rays, each with the contribution that counts if it is unoccluded.
struct ShadowBatch {
    RayBatch rays;
    LightBatch light;
};

}  // namespace smear
