#pragma once

#include <cstdint>
#include <optional>

#include "compile/origin.hpp"

namespace smear {

/// A digest of all that keyframes and grids give one frame. Scenes of one `LoadedScene::structure` have the same pixels
/// in that frame if these are equal too.
///
/// Between two breaks a motion is one smooth formula, so its values at a few times there, and its bounds, tell it from
/// any other. There is no digest if the breaks are too many to look at.
std::optional<std::uint64_t> motion_digest(const Scene& scene, const OriginChooser& origins,
                                           const RenderSettings& settings, int frame);

}  // namespace smear
