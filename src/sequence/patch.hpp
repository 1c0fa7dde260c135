#pragma once

#include "sequence/plan.hpp"
#include "sequence/reel.hpp"
#include "sequence/reporter.hpp"

namespace smear {

/// What the video of `target` will show: the frames that were asked for and, when resuming, the others that are kept.
/// Throws `InputError` if resuming would lose frames that the video now has.
Reel plan_reel(const LoadedScene& loaded, const Shot& shot, const Target& target, const JobOptions& options,
               Reporter& reporter);

}  // namespace smear
