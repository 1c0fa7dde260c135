#pragma once

#include <list>
#include <map>

#include "base/folders.hpp"
#include "sequence/frame_schedule.hpp"
#include "sequence/plan.hpp"
#include "sequence/reporter.hpp"

namespace smear {

/// Throws now for whatever would keep the shots' files from being written later.
void check_outputs(std::span<const Shot> shots, Reporter& reporter);

/// A run's hold on the places that it writes to. No other run can make the same videos while it lasts.
class Outputs {
public:
    /// Checks the outputs, and clears away what a killed run left. All the arguments must outlive it.
    Outputs(const LoadedScene& loaded, std::span<const Shot> shots, const JobOptions& options, Reporter& reporter);

    /// Throws `OutputError` if a folder has gone, with whatever was written to it.
    void check_folders() const;
    /// Encodes the video of one of the shots' targets, and then removes its frames unless the run resumes.
    void make_video(const Shot& shot, const Target& target) const;

private:
    const LoadedScene& loaded_;
    const JobOptions& options_;
    Reporter& reporter_;
    std::list<FolderLock> locks_;
    std::map<std::filesystem::path, FolderWatch> folders_;
    std::map<std::filesystem::path, FrameSchedule> schedules_;
};

}  // namespace smear
