#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scene/timeline.hpp"

namespace smear {

/// Which frames of a shot a video shows. Each is held until the next.
struct FrameSchedule {
    /// Ascending, and at least one.
    std::vector<int> frames;
    /// The last of them is held through this frame.
    int last = 0;

    /// The frame that is seen in place of each one from the first to `last`.
    [[nodiscard]] std::vector<int> shown() const;
};

/// If the frames are evenly spaced, the last is held as long as the others, but not past the end of the shot.
FrameSchedule make_schedule(std::vector<int> frames, const Timeline& timeline);

/// The comment by which a video tells a later run what it shows. It is empty if the list is too long for one.
std::string schedule_comment(const FrameSchedule& schedule);

/// What the comment in a video says, if it has one.
std::optional<FrameSchedule> read_schedule(const std::filesystem::path& video);

}  // namespace smear
