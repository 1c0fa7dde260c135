#pragma once

#include "guiding/caster_boxes.hpp"
#include "guiding/pilot_paths.hpp"
#include "integrator/photon_tracer.hpp"
#include "render/worker.hpp"

namespace smear {

/// Where a frame's photons are aimed, and how many there are.
///
/// Each batch of a pixel's samples has a map of its own, whose radius is smaller than the one before (Knaus and Zwicker
/// 2011). So the blur of a caustic goes to nothing as samples grow, and sample ranges agree with whole renders.
class PhotonPlan {
public:
    /// None if paths find the frame's caustics well enough, or if it has none.
    static std::optional<PhotonPlan> of(const TracedFrame& traced, const PilotPaths& pilot);

    /// The samples in a batch, and the slices of the shutter in a map.
    [[nodiscard]] int batch_size() const { return batch_size_; }

    [[nodiscard]] const CasterBoxes& casters() const { return casters_; }
    /// The least radiance of a lamp that sends photons.
    [[nodiscard]] float dimmest_lamp() const { return dimmest_lamp_; }
    [[nodiscard]] PhotonMap map_for(const TracedFrame& traced, int batch) const;

private:
    PhotonPlan(CasterBoxes casters, float dimmest_lamp) : casters_(std::move(casters)), dimmest_lamp_(dimmest_lamp) {}

    CasterBoxes casters_;
    float dimmest_lamp_;
    /// Those of a whole map, without their seeds.
    std::vector<PhotonBeam> beams_;
    int batch_size_ = 0;
    float first_radius_ = 0;
};

}  // namespace smear
