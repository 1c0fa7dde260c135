#pragma once

#include "guiding/guiding_field.hpp"
#include "render/photon_plan.hpp"

namespace smear {

/// What pays in one frame, of learned roulette, path guiding and photons, as a pilot has found. It depends on the frame
/// and its settings alone, and not on threads, crops or sample ranges.
class FrameGuide {
public:
    explicit FrameGuide(const TracedFrame& traced);

    /// The first sample number after `sample` that needs other guidance.
    [[nodiscard]] int end_of_batch(int sample) const;
    /// For the samples of that one's batch. It lasts until the next call.
    [[nodiscard]] Guidance for_sample(const TracedFrame& traced, int sample);

private:
    void learn_directions(const TracedFrame& traced, PilotPaths pilot);

    std::optional<GuidingField> field_;
    std::optional<PhotonPlan> plan_;
    std::optional<PhotonMap> photons_;
    int batch_ = 0;
};

}  // namespace smear
