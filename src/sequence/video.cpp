#include "sequence/video.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "image/color.hpp"
#include "image/image_file.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// H.264 in 4:2:0, which is what every player takes, needs even sides. So an odd one repeats its last row or column.
int encoded_side(int side, const std::filesystem::path& video) {
    return extension_of(video) == ".mp4" ? side + side % 2 : side;
}

std::string codec_options(const std::filesystem::path& video) {
    if (extension_of(video) == ".gif") return "-vf split[a][b];[a]palettegen[p];[b][p]paletteuse -f gif";
    const std::string bt709 =
        "-vf scale=out_color_matrix=bt709:out_range=tv:flags=bicubic+accurate_rnd+full_chroma_inp,format=yuv420p "
        "-colorspace bt709 -color_primaries bt709 -color_trc bt709 -color_range tv ";
    return bt709 + (extension_of(video) == ".mp4" ? "-c:v libx264 -crf 12 -movflags +faststart -f mp4"
                                                  : "-c:v libvpx-vp9 -crf 12 -b:v 0 -row-mt 1 -f webm");
}

std::string raw_pixels(const Bitmap& frame, int width, int height) {
    std::string bytes;
    const auto& codes = std::get<std::vector<std::uint8_t>>(frame.texels);
    for (int y = 0; y < height; ++y) {
        for (int x = 0; x < width; ++x) {
            const int column = min(x, frame.width - 1), row = min(y, frame.height - 1);
            const std::uint8_t* code = &codes[(static_cast<std::size_t>(row) * frame.width + column) * 4];
            if (code[3] == 255) {
                bytes.append(code, code + 3);
                continue;
            }
            const Texel texel = texel_of(frame, column, row, true);
            for (int c = 0; c < 3; ++c) bytes += static_cast<char>(srgb_code(texel.color[c] * texel.alpha));
        }
    }
    return bytes;
}

}  // namespace

void check_encoder(const std::filesystem::path& video) {
    if (!find_program("ffmpeg"))
        throw InputError(
            video.string() +
            ": video needs the ffmpeg program, which is not on the PATH; install ffmpeg, or write .png frames");
}

void encode_video(const std::filesystem::path& video, std::span<const std::filesystem::path> frames, double fps) {
    const auto load = [](const std::filesystem::path& file) { return decode_bitmap(read_file(file), file.string()); };
    const Bitmap first = load(frames.front());
    const int width = encoded_side(first.width, video), height = encoded_side(first.height, video);
    const std::string words = fmt::format(
        "ffmpeg -hide_banner -loglevel error -y -f rawvideo -pix_fmt rgb24 -video_size {}x{} -framerate {:f} -i pipe:0 "
        "{}",
        width, height, fps, codec_options(video));
    std::vector<std::string> command;
    for (const std::string_view word : split(words, " ")) command.emplace_back(word);
    PendingFile pending(video);
    command.push_back("file:" + pending.path().string());

    Process ffmpeg(command);
    const bool took_all = std::ranges::all_of(frames, [&](const std::filesystem::path& frame) {
        return ffmpeg.write(raw_pixels(load(frame), width, height));
    });
    const ProcessResult result = ffmpeg.wait();
    // Some versions report a full disk, and still exit with 0.
    if (!took_all || result.status != 0 || !result.err.empty() || std::filesystem::is_empty(pending.path())) {
        throw OutputError(fmt::format("{}: ffmpeg failed with status {}: {}\nThe frames are kept in {}", video.string(),
                                      result.status, trim(result.err), frames.front().parent_path().string()));
    }
    pending.commit();
}

}  // namespace smear
