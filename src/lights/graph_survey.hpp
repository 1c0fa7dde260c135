#pragma once

#include <map>

#include "lights/emitter.hpp"
#include "lights/light.hpp"
#include "materials/graph/evaluator.hpp"

namespace smear {

/// Estimates how brightly graphs make emitters shine, for importance sampling. It looks at them head on, where they are
/// at rest, with animated values at their greatest.
class GraphSurvey {
public:
    explicit GraphSurvey(const GraphScene& scene) : scene_(scene) {}

    /// These take places in the coordinates of `Patch`, and return their brightness in the first four lanes. For a
    /// point or spot light, the places stand for directions.
    [[nodiscard]] Float8 on_shape(const Program& glow, const Emitter& whole, const std::array<Vec2f, 4>& places);
    [[nodiscard]] Float8 on_light(const Light& light, std::uint32_t instance, const std::array<Vec2f, 4>& places);

    /// Takes the emitters that were surveyed since the last call. Where a graph may shine at other times or from other
    /// sides, or between the places that were looked at, it makes sure that they all get light samples.
    void keep_all_findable(std::span<Emitter> emitters);

private:
    [[nodiscard]] Float8 brightness(const Program& program, const GraphScene& scene, GraphPoints8 points);

    const GraphScene& scene_;
    std::map<const Program*, BoundProgram> bound_;
    bool is_unsure_ = false;
};

}  // namespace smear
