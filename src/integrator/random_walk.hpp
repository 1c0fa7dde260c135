#pragma once

#include "accel/traversal.hpp"
#include "compile/frame.hpp"
#include "sampling/warps.hpp"

namespace smear {

/// A homogeneous medium, with the albedo of one scattering and the mean cosine of its phase function.
struct WalkMedium8 {
    Rgb8 extinction;
    Rgb8 albedo;
    Float8 g;
};

/// Random walks below surfaces, each within the one shape that it entered. They advance together, one flight at a time.
///
/// A walk follows one of six strategies: it takes one channel's distances, and is either plain or drawn back toward the
/// plane that it entered by (Dwivedi sampling; Křivánek and d'Eon 2014). Whole walks are combined by the balance
/// heuristic, which bounds their weights however long they are.
class RandomWalks {
public:
    struct Start8 {
        Vec3x8 origin;
        Vec3x8 direction;
        /// On the side that they come from.
        Vec3x8 normal;
        Float8 time;
        Uint8 from_instance;
        Uint8 from_primitive;
        Uint8 geometry;
        Rgb8 throughput;
        /// About the share of each channel that will come out.
        Rgb8 color;
        WalkMedium8 medium;
        Point8 u;
    };

    /// An entry for each walk, in the order that they were started. One that dies is left as it is. One that leaves
    /// gets its throughput, and its hit with a ray of no length from outside. One that goes on too long gets only the
    /// throughput that it would probably have left with.
    struct Exits {
        RayBatch& rays;
        HitBatch& hits;
        VectorColumn& throughput;
    };

    void start(const Start8& start, Mask8 lanes);
    /// Finishes all walks, and returns how many rays that took.
    std::uint64_t run(const Frame& frame, const Exits& exits);

private:
    /// It holds nothing but vectors of eight.
    struct Walk8 {
        WalkMedium8 medium;
        Vec3x8 normal;
        /// For each channel, the mean free path over the diffusion length, and the factor that normalises its guided
        /// phase function.
        Rgb8 pull;
        Rgb8 normaliser;
        /// The strategies' shares of the pdf of the walk so far, which sum to 1.
        Rgb8 plain;
        Rgb8 guided;
        /// The throughput is this times `plain`.
        Rgb8 gain;
        /// Of the flight under way: its length, and its cosine to `normal` if it could be guided, or else 0.
        Float8 length;
        Float8 cosine;
        Float8 depth;
        /// The channel, plus `is_guided`.
        Uint8 strategy;
        Uint8 random;
        Uint8 geometry;
        Uint8 number;

        static constexpr std::uint32_t is_guided = 4;

        SMEAR_INLINE Float8 of_channel(const Rgb8& values) const {
            return select(has_bits(strategy, 2U), values.z, select(has_bits(strategy, 1U), values.y, values.x));
        }
        Float8 next_random();
        void fly(Float8 distance, Mask8 collides);
        [[nodiscard]] Vec3x8 turn(const Vec3x8& heading);
        [[nodiscard]] Float8 sample_length(Float8 u) const;
    };

    static constexpr std::size_t row_count = sizeof(Walk8) / sizeof(Uint8);

    [[nodiscard]] Walk8 load(std::size_t first) const;
    void store(const Packing& pack, const Walk8& walk);
    /// Traces `rays_`, through every surface of another shape.
    std::uint64_t find_own_hits(const Frame& frame);
    void advance(std::size_t first, Mask8 active, int step, const Exits& exits);

    Traversal traversal_;
    /// Each ends at t = 1.
    RayBatch rays_;
    HitBatch hits_;
    std::array<UintColumn, row_count> rows_;
    /// The rays that have met another shape, and their indices in `rays_`.
    RayBatch passing_;
    HitBatch passed_;
    UintColumn sources_;
};

}  // namespace smear
