#pragma once

#include <filesystem>
#include <limits>
#include <span>
#include <string_view>

namespace smear {

/// All that differs between the kinds of video file. Options are ffmpeg's, with one space between words.
struct Container {
    std::string_view extension;
    std::string_view encoder;
    std::string_view encoder_options;
    /// What makes the encoder's pixels from a display's codes, and says what they mean. `{0}` stands for the pixel
    /// format, and `{1}` to `{3}` for the matrix, the primaries and the transfer of a `DisplaySignal`.
    std::string_view color_options;
    std::string_view pixel_format;
    /// Empty if it cannot keep alpha.
    std::string_view pixel_format_with_alpha;
    std::string_view muxer_options;
    /// An odd side repeats its last row or column.
    bool needs_even_sides = false;
    /// It keeps more than 8 bits, and so is sent 16.
    bool is_deep = false;
    /// A faster shot drops frames.
    double highest_fps = std::numeric_limits<double>::infinity();
    /// Puts a comment into a finished file, where ffmpeg writes none. It may add spaces after the first 32 bytes.
    void (*add_comment)(const std::filesystem::path& file, std::string_view text) = nullptr;
};

std::span<const Container> containers();

/// The one that the file's extension names, or null.
const Container* find_container(const std::filesystem::path& file);

}  // namespace smear
