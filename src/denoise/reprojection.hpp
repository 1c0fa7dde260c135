#pragma once

#include "denoise/clean_frame.hpp"

namespace smear {

/// The result of reprojecting a pixel into another frame.
struct Reprojection {
    /// That frame's tones at the reprojected position, minus the pixel's own.
    Float4 change{};
    /// The smaller of the two frames' noises.
    float noise = 0;
    /// The point is within that frame's picture.
    bool exists = false;
    /// The point fails the depth test there, or did in a frame between: it is occluded.
    bool is_hidden = false;
    /// Where it is there, in pixels.
    Vec2<float> place{};
};

/// Reprojects one pixel through successive frames in one direction, by chaining their motion vectors.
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

/// Dilates the motion vectors: each pixel takes that of the closest surface in its 3 x 3 neighbourhood. A silhouette
/// then moves with its object, whichever side of it the pixel's central sample fell on.
void dilate_motion_vectors(CleanFrame& frame);

}  // namespace smear
