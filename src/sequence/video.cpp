#include "sequence/video.hpp"

#include <fmt/core.h>

#include <algorithm>
#include <cerrno>
#include <cmath>
#include <system_error>

#include "base/files.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "image/color.hpp"
#include "image/image_file.hpp"
#include "sequence/container.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// The frames that ffmpeg is sent: the codes of a display, and perhaps of straight alpha.
/// Deep frames are planes of YUV, since ffmpeg's own conversion from 16-bit RGB is 0.4% too bright.
struct RawFormat {
    ImageSize size;
    bool has_alpha = false;
    bool is_deep = false;
    DisplaySignal signal = display_signals[0];

    [[nodiscard]] int channels() const { return has_alpha ? 4 : 3; }
    [[nodiscard]] std::size_t pixel_bytes() const { return std::size_t{is_deep ? 2U : 1U} * channels(); }
    [[nodiscard]] std::string_view name() const {
        return is_deep ? (has_alpha ? "yuva444p16le" : "yuv444p16le") : has_alpha ? "rgba" : "rgb24";
    }
};

RawFormat raw_format(const Container& container, ImageSize size, bool transparent) {
    return {container.needs_even_sides ? ImageSize{size.width + size.width % 2, size.height + size.height % 2} : size,
            transparent && !container.pixel_format_with_alpha.empty(), container.is_deep};
}

/// Television's rates are whole numbers times 1000/1001, which no decimal spells.
std::string rate_text(double fps) {
    // 23.976, 29.97 and 59.94, as people write them, are each one part in a million short.
    constexpr double spelling_tolerance = 2e-6;
    const double nominal = std::round(fps * 1.001);
    const bool is_television = fps != std::round(fps) && std::abs(nominal / 1.001 - fps) < spelling_tolerance * fps;
    return is_television ? fmt::format("{:.0f}000/1001", nominal) : fmt::format("{}", fps);
}

/// It reads raw frames from its standard input, and still needs an output.
std::vector<std::string> encoder_command(const Container& container, RawFormat raw, double fps,
                                         std::string_view muxer_options) {
    const std::string color_options =
        fmt::format(fmt::runtime(container.color_options),
                    raw.has_alpha ? container.pixel_format_with_alpha : container.pixel_format, raw.signal.matrix,
                    raw.signal.primaries, raw.signal.transfer, raw.signal.scaler_matrix());
    const std::string words = fmt::format(
        "ffmpeg -hide_banner -loglevel error -y -f rawvideo -pix_fmt {} -video_size {}x{} -framerate {} -i pipe:0 "
        "{} -c:v {} {} {}",
        raw.name(), raw.size.width, raw.size.height, rate_text(min(fps, container.highest_fps)), color_options,
        container.encoder, container.encoder_options, muxer_options);
    std::vector<std::string> command;
    for (const std::string_view word : split(words, " ")) {
        if (!word.empty()) command.emplace_back(word);
    }
    return command;
}

ProcessResult encode_black_frame(const Container& container, RawFormat raw, double fps) {
    Process ffmpeg(encoder_command(container, raw, fps, "-f null -"));
    const std::string row(raw.size.width * raw.pixel_bytes(), '\0');
    for (int y = 0; y < raw.size.height; ++y) {
        if (!ffmpeg.write(row)) break;
    }
    return ffmpeg.wait();
}

Bitmap load_video_frame(const std::filesystem::path& file) {
    try {
        return decode_bitmap(read_file(file), file.string());
    } catch (const InputError& error) {
        // The file is this run's own output.
        throw OutputError(error.what());
    }
}

/// Luma and the two colour differences in the limited range of video, and alpha, as 16-bit codes.
std::array<float, 4> deep_codes(const Rgb& color, float alpha, const DisplaySignal& signal) {
    const auto [red, blue] = signal.luma_weights();
    const float luma = red * color[0] + (1 - red - blue) * color[1] + blue * color[2];
    return {256 * (16 + 219 * luma), 256 * (128 + 112 * (color[2] - luma) / (1 - blue)),
            256 * (128 + 112 * (color[0] - luma) / (1 - red)), 65535 * alpha};
}

std::string raw_pixels(const Bitmap& frame, RawFormat raw) {
    const std::size_t pixels = static_cast<std::size_t>(raw.size.width) * raw.size.height;
    std::string bytes(raw.pixel_bytes() * pixels, '\0');
    const auto put = [&](std::size_t pixel, const Rgb& color, float alpha) {
        const std::array codes = raw.is_deep ? deep_codes(color, alpha, raw.signal)
                                             : std::array{255 * color[0], 255 * color[1], 255 * color[2], 255 * alpha};
        for (int c = 0; c < raw.channels(); ++c) {
            const auto code = std::lrint(codes[c]);
            const std::size_t at = raw.is_deep ? 2 * (c * pixels + pixel) : pixel * raw.channels() + c;
            bytes[at] = static_cast<char>(code);
            if (raw.is_deep) bytes[at + 1] = static_cast<char>(code >> 8);
        }
    };
    std::visit(
        [&](const auto& codes) {
            const TexelReader texel_at(frame, std::span(codes), false);
            for (int y = 0; y < raw.size.height; ++y) {
                for (int x = 0; x < raw.size.width; ++x) {
                    auto [color, alpha] = texel_at(min(x, frame.width - 1), min(y, frame.height - 1));
                    for (int c = 0; c < 3 && !raw.has_alpha && alpha < 1; ++c)
                        color[c] = srgb_from_linear(linear_from_srgb(color[c]) * alpha);
                    put(static_cast<std::size_t>(y) * raw.size.width + x, color, alpha);
                }
            }
        },
        frame.texels);
    return bytes;
}

/// Sends `count` frames that are spread evenly over `frames`. False if ffmpeg stopped reading.
bool send_frames(Process& ffmpeg, std::span<const std::filesystem::path> frames, std::size_t count, RawFormat raw) {
    std::filesystem::path loaded;
    std::string pixels;
    for (std::size_t i = 0; i < count; ++i) {
        if (const std::filesystem::path& file = frames[i * frames.size() / count]; file != loaded)
            pixels = raw_pixels(load_video_frame(loaded = file), raw);
        if (!ffmpeg.write(pixels)) return false;
    }
    return true;
}

/// Some versions of ffmpeg report a failed write and still exit with 0. Other messages may be harmless, and then the
/// file has all its frames.
bool is_whole_despite(std::string_view messages, const std::filesystem::path& file, std::size_t frame_count) {
    for (const int error : {ENOSPC, EDQUOT, EFBIG, EIO}) {
        if (messages.find(std::generic_category().message(error)) != std::string_view::npos) return false;
    }
    return !std::filesystem::is_empty(file) && (messages.empty() || count_video_frames(file) == frame_count);
}

}  // namespace

void check_encoder(const std::filesystem::path& video, ImageSize size, double fps, bool transparent) {
    if (!find_program("ffmpeg"))
        throw InputError(
            video.string() +
            ": video needs the ffmpeg program, which is not on the PATH; install ffmpeg, or write .png frames");
    const Container& container = *find_container(video);
    const ProcessResult trial = encode_black_frame(container, raw_format(container, size, transparent), fps);
    if (trial.status == 0) return;
    constexpr ImageSize surely_possible{64, 64};
    if (encode_black_frame(container, raw_format(container, surely_possible, transparent), fps).status == 0) {
        throw InputError(fmt::format("{}: {} cannot encode a size of {}x{}; choose another, or write .png frames: {}",
                                     video.string(), container.encoder, size.width, size.height, trim(trial.err)));
    }
    if (const ProcessResult encoders = run_process({"ffmpeg", "-hide_banner", "-encoders"});
        encoders.status == 0 && encoders.out.find(container.encoder) == std::string::npos) {
        throw InputError(
            fmt::format("{}: this ffmpeg has no {} encoder; install one that has, or write .png frames: {}",
                        video.string(), container.encoder, trim(trial.err)));
    }
    throw OutputError(
        fmt::format("{}: ffmpeg failed with status {}: {}", video.string(), trial.status, trim(trial.err)));
}

void encode_video(const std::filesystem::path& video, const VideoSource& source, Reporter& reporter) {
    const Container& container = *find_container(video);
    RawFormat raw = raw_format(container, source.size, source.transparent);
    raw.signal = source.signal;
    const double share_shown = min(1.0, container.highest_fps / source.fps);
    const auto count =
        static_cast<std::size_t>(max(1.0, std::round(static_cast<double>(source.frames.size()) * share_shown)));
    PendingFile pending(video);
    std::vector<std::string> command = encoder_command(container, raw, source.fps, container.muxer_options);
    command.insert(command.end(), {"-metadata", "comment=" + source.comment, "file:" + pending.path().string()});

    Process ffmpeg(command);
    const bool took_all = send_frames(ffmpeg, source.frames, count, raw);
    const ProcessResult result = ffmpeg.wait();
    const std::string_view messages = trim(result.err);
    if (!took_all || result.status != 0 || !is_whole_despite(messages, pending.path(), count)) {
        throw OutputError(fmt::format("{}: ffmpeg failed with status {}: {}\nThe frames are kept in {}", video.string(),
                                      result.status, messages, source.frames.front().parent_path().string()));
    }
    if (container.add_comment != nullptr) container.add_comment(pending.path(), source.comment);
    pending.commit();
    if (!messages.empty()) reporter.warn(fmt::format("{} is whole, but ffmpeg said: {}", video.string(), messages));
}

std::size_t count_video_frames(const std::filesystem::path& file) {
    // This format has a line for each packet, which starts with the number of its stream.
    const ProcessResult listing = run_process({"ffmpeg", "-loglevel", "error", "-i", "file:" + file.string(), "-map",
                                               "0:v:0", "-c", "copy", "-f", "framecrc", "-"});
    const auto is_packet = [](std::string_view line) { return line.starts_with("0,"); };
    return static_cast<std::size_t>(std::ranges::count_if(split(listing.out, "\n"), is_packet));
}

}  // namespace smear
