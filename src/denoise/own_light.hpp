#pragma once

#include "denoise/clean_frame.hpp"

namespace smear {

/// Removes from a frame's temporally filtered tones, `temporally_filtered`, the energy that its neighbours added or
/// removed. A faint flash is lost in the noise of a few pixels but not in that of many, so every level of a pyramid is
/// tested.
void keep_own_light(const CleanFrame& frame, Grid<Float4>& temporally_filtered);

}  // namespace smear
