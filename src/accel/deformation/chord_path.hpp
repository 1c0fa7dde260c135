#pragma once

#include <functional>
#include <optional>

#include "animation/fitted_path.hpp"

namespace smear {

/// A joint matrix or morph weight over one shutter, with bounds on its deviation from linear interpolation.
class ChordPath : public FittedPath {
public:
    /// The distance that a difference of two values stands for: a norm, in the units of the signal's `Sweep`.
    using Norm = std::function<float(const Rows16&)>;

    ChordPath() = default;
    /// `signal` must outlive the path.
    ChordPath(const Signal& signal, TimeSpan shutter) : FittedPath(signal, shutter) {}

    /// Bounds the distance, over [`first`, `last`], between `at` and the linear interpolation of its two end values.
    [[nodiscard]] float stray(float first, float last, const Norm& norm) const;
    /// The piece boundary in (`first`, `last`] that is nearest to the middle of that interval, if there is one.
    [[nodiscard]] std::optional<float> middle_start(float first, float last) const;

private:
    /// Bounds a piece's deviation from its chords when [`from`, `to`] is divided into `steps` equal steps.
    [[nodiscard]] float sag(const Piece& piece, float from, float to, int steps, const Norm& norm) const;
};

}  // namespace smear
