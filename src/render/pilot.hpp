#pragma once

#include "guiding/pilot_paths.hpp"
#include "render/worker.hpp"

namespace smear {

/// Traces about that many paths through the whole picture, with samples that none of its pixels take. Each `pass`
/// has its own.
PilotPaths trace_pilot(const TracedFrame& traced, double paths, std::uint32_t pass, const Guidance& guidance);

}  // namespace smear
