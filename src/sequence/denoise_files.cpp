#include "sequence/denoise_files.hpp"

#include <fmt/core.h>
#include <set>

#include "base/files.hpp"
#include "base/frame_list.hpp"
#include "base/place.hpp"
#include "base/text.hpp"
#include "denoise/denoiser.hpp"
#include "image/exr.hpp"
#include "render/arena.hpp"
#include "scene/limits.hpp"
#include "sequence/display_record.hpp"
#include "sequence/plan.hpp"
#include "sequence/stamp.hpp"
#include "smear/image_file.hpp"

namespace smear {
namespace {

Image read_guided(const std::filesystem::path& file) {
    const std::string bytes = read_file(file);
    if (!is_exr(bytes)) throw InputError(file.string() + ": cannot be denoised: it is not an EXR file");
    Image image = decode_exr(bytes, file.string());
    Place(file.string()).blaming("", [&] {
        std::ignore = recorded_display(image);
        restore_noisy_color(image);
        require_guides(image);
    });
    return image;
}

/// The files of a shot by their frames.
struct GuidedFiles {
    std::map<int, std::filesystem::path> files;
    Display display;

    explicit GuidedFiles(std::span<const std::filesystem::path> paths) {
        Image first;
        for (const std::filesystem::path& path : paths) {
            Image image = read_guided(path);
            image.channels = {};
            const auto refuse = [&](const std::string& cause) {
                throw InputError(fmt::format("{}: cannot be denoised: {}", path.string(), cause));
            };
            const int frame =
                parse_number<int>(image.metadata["smear/frame"]).value_or(std::numeric_limits<int>::max());
            if (abs(frame / 2) > limits::first_frame.high) refuse("its frame number is damaged");
            if (files.empty()) first = image;
            if (image.width != first.width || image.height != first.height ||
                !is_same_shot(image.metadata, first.metadata))
                refuse(fmt::format("it is of another scene, layer or size than {}", paths.front().string()));
            if (!files.emplace(frame, path).second)
                refuse(fmt::format("it is frame {}, and so is {}", frame, files.at(frame).string()));
        }
        display = recorded_display(first);
    }
};

}  // namespace

void denoise_files(const DenoiseOptions& options, Reporter& reporter) {
    require_denoiser();
    const Target target = parse_target(options.output, "");
    if (!target.video.empty())
        throw InputError(options.output.string() + ": the name of a denoised frame must end in .exr or .png");
    if (target.digits.empty() && options.frames.size() > 1)
        throw InputError(options.output.string() + ": with several frames, the name needs #### for their numbers");
    const GuidedFiles shot(options.frames);
    check_writable(target.path(shot.files.begin()->first));

    std::set<int> missing;
    const auto fetch = [&](int frame) -> std::optional<Image> {
        if (shot.files.contains(frame)) return read_guided(shot.files.at(frame));
        missing.insert(frame);
        return std::nullopt;
    };
    Arena arena(options.threads.value_or(0));
    Denoiser denoiser({options.mode, shot.display, fetch, [](int) { return true; }, true, target.is_exr()},
                      arena.threads());
    for (const auto& entry : shot.files) {
        Image image;
        arena.run([&] { image = denoiser.denoise(entry.first).image; });
        // No render made this file, so `--resume` must not take it for one.
        image.metadata["smear/quality"] = "denoised later";
        write_image(target.path(entry.first), image, {options.half, shot.display, options.bit_depth});
        reporter.note("wrote " + target.path(entry.first).string());
    }
    if (missing.empty()) return;
    reporter.warn(
        fmt::format("the frames near {} are less steady than in a render with --denoise, since those were not given",
                    format_frame_list(std::vector(missing.begin(), missing.end()))));
}

}  // namespace smear
