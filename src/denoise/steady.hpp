#pragma once

#include "denoise/clean_frame.hpp"

namespace smear {

/// The radius of the temporal filter, in frames.
inline constexpr int temporal_radius = 2;

/// The later and then the earlier frames that a frame reprojects into, nearest first.
using Neighbourhood = std::array<std::vector<const CleanFrame*>, 2>;

/// The temporal filter: blends the frame's tones with those reprojected from its neighbours, wherever they differ by no
/// more than noise. `shares` start as the frame's, and are blended with the same weights.
Grid<Float4> temporally_filtered(const CleanFrame& frame, const Neighbourhood& neighbours, LightShares& shares);

}  // namespace smear
