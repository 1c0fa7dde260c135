#pragma once

#include <utility>

#include "accel/rays.hpp"
#include "sampling/sampler.hpp"

namespace smear {

/// The random choices at each point of a path, which each have a point set of their own.
enum class Decision : std::uint32_t { direction, light_point, light_and_roulette, lobe, opacity, shadow, flight, haze };

/// `layer` counts the surfaces that a ray has passed through.
constexpr std::uint32_t decision_number(Decision decision, int depth, std::uint32_t layer = 0) {
    return static_cast<std::uint32_t>(decision) + 8 * static_cast<std::uint32_t>(depth) + (layer << 20);
}

/// The chance that a path which has scattered `depth` times goes on. `worth` is 1 or more for one that should.
SMEAR_INLINE Float8 survival_chance(Float8 worth, int depth) {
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

/// Paths that have all scattered equally often.
struct PathBatch {
    /// Directions are of unit length.
    RayBatch rays;
    VectorColumn throughput;
    /// Of the direction that the path took from where it last sampled the lights, over the number of those samples.
    /// Negative while it has been turned back within a clear solid, since those samples do not stand in for such light.
    FloatColumn pdf;
    /// The least density of any direction that it has taken. Infinite while it has met only mirrors and smooth glass.
    FloatColumn least_pdf;
    /// The normal that those lights were chosen by, and in a frame with clear glass the point.
    VectorColumn normal;
    VectorColumn lit_point;
    /// Which sample of the call this is, and what its `Sampler` is made of.
    UintColumn slot;
    UintColumn seed;
    UintColumn reversed_index;
    /// They are sights, which take the likelier way at a surface that is partly clear.
    bool are_sights = false;

    [[nodiscard]] Sampler sampler(std::size_t first) const { return {seed.load(first), reversed_index.load(first)}; }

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
};

/// Light that reaches its samples only if its ray is clear.
struct ShadowBatch {
    RayBatch rays;
    LightBatch light;
};

}  // namespace smear
