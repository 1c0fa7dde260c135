#include "sequence/container.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <array>
#include <string>

#include "base/files.hpp"

namespace smear {
namespace {

/// A comment extension goes before the trailer, in blocks that each follow their length (GIF89a, section 24).
void add_gif_comment(const std::filesystem::path& file, std::string_view text) {
    // This length is the code of a space, so the comment reads as plain text with more spaces in it.
    constexpr char block = ' ';
    std::string bytes = read_file(file);
    if (!bytes.ends_with(';')) return;
    bytes.pop_back();
    bytes += "\x21\xFE";
    for (std::size_t at = 0; at < text.size(); at += block)
        bytes += fmt::format("{}{:{}}", block, text.substr(at, block), int{block});
    write_file(file, bytes.append(1, '\0').append(";"));
}

/// The codes keep the curve of the PNG frames.
/// ProRes takes its tags from each frame, and the others from the options.
constexpr std::string_view codes_as_yuv =
    "-vf scale=in_color_matrix={4}:out_color_matrix={4}:out_range=tv:"
    "flags=bicubic+accurate_rnd+full_chroma_inp,format={0},"
    "setparams=colorspace={1}:color_primaries={2}:color_trc={3} "
    "-colorspace {1} -color_primaries {2} -color_trc {3} -color_range tv";

constexpr std::array container_table{
    // H.264 in 4:2:0, which is what every player takes, needs even sides.
    Container{.extension = ".mp4",
              .encoder = "libx264",
              .encoder_options = "-crf 12",
              .color_options = codes_as_yuv,
              .pixel_format = "yuv420p",
              .muxer_options = "-movflags +faststart -f mp4",
              .needs_even_sides = true},
    Container{.extension = ".mov",
              .encoder = "prores_ks",
              .encoder_options = "-profile:v 4444",
              .color_options = codes_as_yuv,
              .pixel_format = "yuv444p10le",
              .pixel_format_with_alpha = "yuva444p10le",
              .muxer_options = "-movflags +faststart+write_colr -f mov",
              .is_deep = true},
    // Its times are whole milliseconds.
    Container{.extension = ".webm",
              .encoder = "libvpx-vp9",
              .encoder_options = "-crf 12 -b:v 0 -row-mt 1",
              .color_options = codes_as_yuv,
              .pixel_format = "yuv420p",
              .pixel_format_with_alpha = "yuva420p",
              .muxer_options = "-f webm",
              .highest_fps = 1000},
    // Its delays are whole hundredths of a second, and players stretch a delay of one to ten.
    Container{.extension = ".gif",
              .encoder = "gif",
              .color_options = "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse",
              .muxer_options = "-f gif",
              .highest_fps = 50,
              .add_comment = add_gif_comment}};

}  // namespace

std::span<const Container> containers() { return container_table; }

const Container* find_container(const std::filesystem::path& file) {
    const std::string extension = extension_of(file);
    const auto* found = std::ranges::find(container_table, extension, &Container::extension);
    return found == container_table.end() ? nullptr : found;
}

}  // namespace smear
