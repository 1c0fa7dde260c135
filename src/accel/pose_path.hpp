#pragma once

#include "accel/box_hull.hpp"
#include "animation/fitted_path.hpp"

namespace smear {

/// An animated transform, which is all that the TLAS knows of animation. Its values are `PlacementValues`, and its
/// sweep bounds the motion of every point of the shape.
class Mover : public Signal {
public:
    [[nodiscard]] SignalValues allowed_errors(const SignalValues& magnitudes) const final;

protected:
    /// The length against which an error in position is judged, for that largest scale and largest translation.
    [[nodiscard]] virtual double size(double scale, double distance) const = 0;
};

/// A `Mover` fitted over one shutter. It gives the transform at a ray's time, and motion bounds.
class PosePath : public FittedPath {
public:
    PosePath() = default;
    /// `mover` must outlive the path.
    PosePath(const Mover& mover, TimeSpan shutter, Fit when = Fit::at_once) : FittedPath(mover, shutter, when) {}

    SMEAR_INLINE Placement16 at(float time) const { return {FittedPath::at(time)}; }
    SMEAR_INLINE Transform8 at(Float8 time) const {
        return is_still() ? broadcast(transform_of(at(0))) : transforms_of(columns_at<16>(time));
    }

    /// Bounds the shape at every time from `start` to `end`.
    [[nodiscard]] Box3f bounds(const BoxHull& hull, float start, float end) const;
    /// An estimate of the distance that the shape moves, in units of its bounding radius.
    [[nodiscard]] float travel(const BoxHull& hull) const;
    /// No normal turns by more than this, in radians, from where it points midway between `start` and `end`.
    [[nodiscard]] double tilt(float start, float end) const;
    /// The start times of the smooth pieces, in order. If there are too many breakpoints to split at, these are a few
    /// consecutive ones from each part of the shutter, so that sampling between them still finds what appears briefly.
    [[nodiscard]] std::vector<float> piece_starts() const;
};

}  // namespace smear
