#pragma once

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "scene/timeline.hpp"

namespace smear {

/// Which frames of a shot a video shows. Each is held until the next.
struct Reel {
    /// Ascending, and at least one.
    std::vector<int> frames;
    /// The last of them is held through this frame.
    int last = 0;

    /// The frame that is seen in place of each one from the first to `last`.
    [[nodiscard]] std::vector<int> shown() const;
};

/// If the frames are evenly spaced, the last is held as long as the others, but not past the end of the shot.
Reel make_reel(std::vector<int> frames, const Timeline& timeline);

/// The comment by which a video tells a later run what it shows. It is empty if the list is too long for one.
std::string reel_comment(const Reel& reel);

/// What the comment in a video says, if it has one.
std::optional<Reel> read_reel(const std::filesystem::path& video);

}  // namespace smear
