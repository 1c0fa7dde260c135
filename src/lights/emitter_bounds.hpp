#pragma once

#include "lights/emitter_table.hpp"

namespace smear {

/// A lamp as large, as bright and as wide of beam as it gets over a span of seconds.
class EmitterUpperBound {
public:
    /// `emitter` is one of `lamps.emitters`.
    EmitterUpperBound(const EmitterTable& lamps, const Emitter& emitter, TimeSpan span);

    [[nodiscard]] LightBounds bounds(const Placement16& placement) const;
    /// Between two fractions of the world's shutter.
    [[nodiscard]] LightBounds bounds(const Tlas& tlas, float start, float end) const;

private:
    /// All but the box.
    [[nodiscard]] LightBounds posed(const Placement16& placement) const;
    [[nodiscard]] float brightness() const;
    [[nodiscard]] BoxHull hull() const;

    Emitter emitter_;
    /// The share of its triangle that it is.
    float share_;
    /// Of a point or a spot.
    float radius_ = 0;
    float beam_ = pi_f;
};

}  // namespace smear
