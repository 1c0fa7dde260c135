#pragma once

#include "denoise/clean_frame.hpp"

namespace smear {

/// Takes out of a frame's `steadied` tones the light that its neighbours added or removed. A faint flash is lost in the
/// noise of a few pixels, but not in that of many, so regions of every size are tested.
void keep_own_light(const CleanFrame& frame, Grid<Float4>& steadied);

}  // namespace smear
