#pragma once

#include "guiding/lobe_mixture.hpp"
#include "guiding/pilot_paths.hpp"

namespace smear {

/// What pilot paths have shown of each cell of space: how much its light samples and its onward rays are worth to the
/// picture, and where those rays should go. It is immutable.
///
/// The roulette is that of Rath et al. 2022, "EARS". Work is best done with the probability sqrt(its second moment over
/// its cost) / sqrt(a sample's variance over a sample's cost).
class GuidingField {
public:
    /// Without `guides` it has no lobes.
    GuidingField(const PilotPaths& pilot, bool guides);

    /// One SIMD gather reads all of it.
    struct Advice {
        /// Those probabilities, for a throughput and a pixel weight of 1. The throughput is that on arrival but, for
        /// the onward ray of a field with no lobes, that on leaving.
        float direct_worth = 0;
        float onward_worth = 0;
        /// The share of broad BSDF samples that the lobes replace.
        float guided_share = 0;
        float unused = 0;
    };

    /// Roulette never raises a throughput above this, since the pilot may have missed rare light.
    static constexpr float heaviest = 4;
    template <class Float>
    SMEAR_INLINE static Float chance_for(Float throughput, Float weighted_worth) {
        return min(throughput * max(weighted_worth, Float(1 / heaviest)), Float(1.0F));
    }

    [[nodiscard]] const PointTree& tree() const { return tree_; }
    [[nodiscard]] const std::vector<Advice>& advice() const { return advice_; }
    /// By cell, or empty.
    [[nodiscard]] const std::vector<LobeMixture>& lobes() const { return lobes_; }
    [[nodiscard]] const PixelWeights& pixel_weights() const { return weights_; }
    /// How many times sooner its roulette would have made the pilot's pixels equally clean.
    [[nodiscard]] double roulette_gain() const { return roulette_gain_; }

private:
    void weigh_cells(const PilotPaths& pilot, std::span<const std::uint32_t> cells, bool guides);
    void fit_cells(const PilotPaths& pilot, std::span<const std::uint32_t> cells);
    void predict_gain(const PilotPaths& pilot, std::span<const std::uint32_t> cells);

    PointTree tree_;
    PixelWeights weights_;
    std::vector<Advice> advice_;
    std::vector<LobeMixture> lobes_;
    double roulette_gain_ = 1;
};

/// The mean time of a pilot path, in vertices.
double cost_of(const PilotPaths& pilot);

}  // namespace smear
