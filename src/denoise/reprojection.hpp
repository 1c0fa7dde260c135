#pragma once

#include "denoise/clean_frame.hpp"

namespace smear {

/// What another frame shows of the point that a pixel shows.
struct Reprojection {
    /// That frame's tones there, less the pixel's.
    Float4 change{};
    /// The smaller of the two frames' noises.
    float noise = 0;
    /// The point is within that frame's picture.
    bool exists = false;
    /// Something else is in front of it there, or was on the way.
    bool is_hidden = false;
};

/// Follows one pixel's point from frame to frame, in one direction.
class Reprojector {
public:
    /// `side` is 0 for later frames and 1 for earlier ones.
    Reprojector(const CleanFrame& frame, int side, int x, int y);

    /// Moves on to `next`, which is the frame beside the last.
    Reprojection step_to(const CleanFrame& next);

private:
    const CleanFrame* frame_;
    int side_;
    /// The pixel that the point is in, and its offset from that pixel's centre.
    Vec2<int> pixel_;
    Vec2<float> offset_{};
    Float4 own_tones_;
    float own_noise_;
    bool exists_ = true;
    bool is_hidden_ = false;
};

/// Gives each pixel the motion of the nearest surface beside it. An outline then moves with its object, whichever side
/// of it the pixel's one measured sample fell on.
void widen_foreground_motion(CleanFrame& frame);

}  // namespace smear
