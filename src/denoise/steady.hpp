#pragma once

#include "denoise/clean_frame.hpp"

namespace smear {

/// How many frames on each side steady a frame.
inline constexpr int steadying_reach = 2;

/// For the later side and then the earlier, the frames that a frame leads to, nearest first.
using Neighbourhood = std::array<std::vector<const CleanFrame*>, 2>;

/// The frame's tones, blended with those of the same points in its neighbours wherever they differ by no more than
/// noise.
Grid<Float4> steadied(const CleanFrame& frame, const Neighbourhood& neighbours);

}  // namespace smear
