#pragma once

#include <filesystem>
#include <span>

namespace smear {

/// Throws an `InputError` that says what to install, unless ffmpeg is there to make `video`.
void check_encoder(const std::filesystem::path& video);

/// Encodes PNG frames of one size, over black. Throws an `OutputError` that holds ffmpeg's own message.
void encode_video(const std::filesystem::path& video, std::span<const std::filesystem::path> frames, double fps);

}  // namespace smear
