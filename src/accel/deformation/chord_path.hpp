#pragma once

#include <functional>
#include <optional>

#include "animation/fitted_path.hpp"

namespace smear {

/// A joint or a morph's weight over one shutter, and how far it strays from a straight line.
class ChordPath : public FittedPath {
public:
    /// The distance that a difference of two values stands for: a norm, in the units of the signal's `Sweep`.
    using Norm = std::function<float(const Rows16&)>;

    ChordPath() = default;
    /// `signal` must outlive the path.
    ChordPath(const Signal& signal, TimeSpan shutter) : FittedPath(signal, shutter) {}

    /// From `first` to `last`, `at` is no farther than this from the even motion between its values at those two.
    [[nodiscard]] float stray(float first, float last, const Norm& norm) const;
    /// Of the times after `first` and up to `last` at which a piece starts, the nearest to their middle.
    [[nodiscard]] std::optional<float> middle_start(float first, float last) const;

private:
    /// How far a piece strays from its chords when the way from `from` to `to` is taken in `steps`.
    [[nodiscard]] float sag(const Piece& piece, float from, float to, int steps, const Norm& norm) const;
};

}  // namespace smear
