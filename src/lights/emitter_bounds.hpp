#pragma once

#include "lights/emitter_table.hpp"

namespace smear {

/// Computes an emitter's `LightBounds` from its greatest size, radiance and cone angle over a span of seconds.
class EmitterUpperBound {
public:
    /// `emitter` is one of `lamps.emitters`.
    EmitterUpperBound(const EmitterTable& lamps, const Emitter& emitter, TimeSpan span);

    [[nodiscard]] LightBounds bounds(const Placement16& placement) const;
    /// `start` and `end` are fractions of the TLAS's shutter interval.
    [[nodiscard]] LightBounds bounds(const Tlas& tlas, float start, float end) const;

private:
    /// Fills in everything but the bounding box.
    [[nodiscard]] LightBounds posed(const Placement16& placement) const;
    [[nodiscard]] float brightness() const;
    [[nodiscard]] BoxHull hull() const;

    Emitter emitter_;
    /// The fraction of its triangle's area that the emitter covers.
    float share_;
    /// The radius of a point or spot light.
    float radius_ = 0;
    float beam_ = pi_f;
};

}  // namespace smear
