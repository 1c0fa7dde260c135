#pragma once

#include <algorithm>

#include "lights/emitter_table.hpp"

namespace smear {

/// Eight reference points for light sampling.
struct LightSampleContext8 {
    Vec3x8 point;
    /// Faces the side that receives light, or is zero if both sides do.
    Vec3x8 normal;
    /// A fraction of the shutter.
    Float8 time;
    /// A class of `LightLinking`.
    Uint8 receiver = 0U;
};

/// Selects an emitter from one `EmitterGroup` with a light tree. If an emitter's power changes abruptly, the shutter
/// interval is split into time slices with a tree each, so that a flash takes samples only while it lasts.
class LightSampler {
public:
    /// `lamps` must outlive the sampler.
    LightSampler(const EmitterTable& lamps, EmitterGroup group, const Tlas& tlas, TimeSpan shutter);

    [[nodiscard]] bool any_shines() const { return any_shines_; }
    /// The bounds of all that shines, over the whole shutter interval.
    [[nodiscard]] Box3f box() const;
    [[nodiscard]] LightChoice choose(const LightSampleContext8& at, Float8 u, Mask8 active) const;
    [[nodiscard]] LightChoice choose(const Segment8& segment, Float8 u, Mask8 active) const;
    [[nodiscard]] float probability(std::uint32_t emitter, const LightSampleContext8& at, int lane) const {
        return trees_[slice_at(at.time[lane])].probability(emitter, lane_of(at.point, lane), lane_of(at.normal, lane),
                                                           at.receiver[lane]);
    }

private:
    /// `choose_in(tree, lanes)` is called for each slice that the times fall in.
    template <class Choose>
    [[nodiscard]] LightChoice choose_by_slice(Float8 time, Mask8 active, Choose choose_in) const;
    [[nodiscard]] std::size_t slice_at(float time) const {
        return static_cast<std::size_t>(std::ranges::upper_bound(cuts_, time) - cuts_.begin());
    }

    /// The boundaries between time slices, as fractions of the shutter interval.
    std::vector<float> cuts_;
    std::vector<LightTree> own_trees_;
    std::span<const LightTree> trees_;
    bool any_shines_ = false;
};

}  // namespace smear
