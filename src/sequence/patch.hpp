#pragma once

#include "sequence/frame_schedule.hpp"
#include "sequence/plan.hpp"
#include "sequence/reporter.hpp"

namespace smear {

/// What the video of `target` will show: the frames that were asked for and, when resuming, the others that are kept.
/// Unless the options say to overwrite, it throws `InputError` if that lacks frames which the video now has. A run that
/// resumes may drop those that the shot no longer has.
FrameSchedule plan_schedule(const LoadedScene& loaded, const Shot& shot, const Target& target,
                            const JobOptions& options, Reporter& reporter);

/// Throws `InputError` if `video` exists and has frames that `schedule` lacks.
void refuse_shorter_video(const std::filesystem::path& video, const FrameSchedule& schedule);

}  // namespace smear
