#pragma once

#include <cstddef>
#include <filesystem>
#include <span>
#include <string>

#include "image/display_signal.hpp"
#include "sequence/job_options.hpp"
#include "sequence/reporter.hpp"

namespace smear {

/// Has ffmpeg encode one frame as it would for `video`, and writes nothing. Throws an `InputError` if the program or
/// its encoder is missing or the size is impossible, and an `OutputError` if it fails otherwise.
void check_encoder(const std::filesystem::path& video, ImageSize size, double fps, bool transparent);

/// What a video is made from.
struct VideoSource {
    /// A PNG file for each 1 / `fps` seconds, all of `size`. One that is held is named again.
    std::span<const std::filesystem::path> frames;
    ImageSize size;
    double fps = 0;
    /// Stored in the file.
    std::string comment;
    /// Whether the frames have a transparent background.
    bool transparent = false;
    DisplaySignal signal = display_signals[0];
};

/// Encodes over black, unless the footage is transparent and the container keeps alpha.
/// Throws an `OutputError` that holds ffmpeg's own message, and then leaves an old file as it was.
void encode_video(const std::filesystem::path& video, const VideoSource& source, Reporter& reporter);

/// How many frames ffmpeg can find in a file, without decoding them.
std::size_t count_video_frames(const std::filesystem::path& file);

}  // namespace smear
