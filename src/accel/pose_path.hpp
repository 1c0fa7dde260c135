#pragma once

#include "accel/box_hull.hpp"
#include "animation/fitted_path.hpp"

namespace smear {

/// Anything that has a placement at every time: all that the BVH knows of animation. Its values are `PlacementValues`,
/// and its sweep holds for every point of the shape.
class Mover : public Signal {
public:
    [[nodiscard]] SignalValues allowed_errors(const SignalValues& magnitudes) const final;

protected:
    /// The length against which an error in position is judged, for that largest scale and largest translation.
    [[nodiscard]] virtual double size(double scale, double distance) const = 0;
};

/// A mover over one shutter: its placement at a ray's time, and boxes that hold it.
class PosePath : public FittedPath {
public:
    PosePath() = default;
    /// `mover` must outlive the path.
    PosePath(const Mover& mover, TimeSpan shutter, Fit when = Fit::at_once) : FittedPath(mover, shutter, when) {}

    SMEAR_INLINE Placement16 at(float time) const { return {FittedPath::at(time)}; }
    SMEAR_INLINE Transform8 at(Float8 time) const {
        return is_still() ? spread(transform_of(at(0))) : transforms_of(columns_at<16>(time));
    }

    /// Holds the shape at every time from `start` to `end`.
    [[nodiscard]] Box3f bounds(const BoxHull& hull, float start, float end) const;
    /// Roughly how far the shape goes, in its own radii.
    [[nodiscard]] float travel(const BoxHull& hull) const;
    /// No normal turns by more than this, in radians, from where it points midway between `start` and `end`.
    [[nodiscard]] double tilt(float start, float end) const;
    /// The times at which its smooth pieces start, in order. Where it has too many breaks to be cut at them, these
    /// are a few in a row from each part of the shutter, so that a look between them still sees what comes and goes.
    [[nodiscard]] std::vector<float> piece_starts() const;
};

}  // namespace smear
