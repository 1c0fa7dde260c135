#include "sequence/outputs.hpp"

#include <fmt/core.h>

#include "base/cancel.hpp"
#include "base/files.hpp"
#include "image/view_transform.hpp"
#include "sequence/patch.hpp"
#include "sequence/stamp.hpp"
#include "sequence/video.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_of(std::span<const int> frames, const Target& target) {
    std::vector<fs::path> files;
    files.reserve(frames.size());
    for (const int frame : frames) files.push_back(target.path(frame));
    return files;
}

}  // namespace

void check_outputs(std::span<const Shot> shots, Reporter& reporter) {
    for (const Shot& shot : shots) {
        for (const Target& target : shot.targets) {
            if (!target.video.empty())
                check_encoder(target.video, shot.size, shot.scene->timeline.fps, shot.settings.transparent_background);
        }
    }
    for (const Shot& shot : shots) {
        bool has_exr = false;
        for (const Target& target : shot.targets) {
            if (!target.video.empty()) check_writable(target.video);
            for (const int frame : shot.frames) {
                if (frame == shot.frames.front() || fs::is_directory(target.path(frame)))
                    check_writable(target.path(frame));
            }
            has_exr |= target.is_exr();
        }
        const bool has_passes = !shot.settings.passes.empty();
        if (!has_exr && (has_passes || shot.settings.deep))
            reporter.warn("passes and deep samples go only into .exr files, and no output is one");
        if (shot.drops_denoising)
            reporter.warn("the scene asks for denoising, but deep images and parts of a frame's samples get none");
        if (has_exr && has_passes && shot.settings.deep)
            reporter.warn("a deep EXR holds no passes; render them in another run");
    }
}

Outputs::Outputs(const LoadedScene& loaded, std::span<const Shot> shots, const JobOptions& options, Reporter& reporter)
    : loaded_(loaded), options_(options), reporter_(reporter) {
    check_outputs(shots, reporter);
    for (const Shot& shot : shots) {
        for (const Target& target : shot.targets) {
            // The deepest folder that is the same for every frame.
            const fs::path folder = fs::path(target.pieces.front()).parent_path();
            std::vector<fs::path> files = files_of(shot.frames, target);
            if (!target.video.empty()) {
                locks_.emplace_back(folder, target.video);
                schedules_[target.video] = plan_schedule(loaded, shot, target, options, reporter);
                files.push_back(target.video);
            }
            folders_.try_emplace(folder, folder);
            remove_abandoned_files(files);
        }
    }
}

void Outputs::check_folders() const {
    for (const auto& [path, folder] : folders_) folder.check();
}

void Outputs::make_video(const Shot& shot, const Target& target) const {
    check_folders();
    // A run that writes plain images, as a farm's tasks do, takes no lock.
    for (const int frame : shot.frames) {
        throw_if_cancelled();
        const fs::path file = target.path(frame);
        const std::string reason =
            fs::exists(file) ? why_stale(read_file(file), make_stamp(loaded_, shot, frame, options_)) : "missing";
        if (!reason.empty())
            throw OutputError(fmt::format("{}: it was changed during the run, and is now {}", file.string(), reason));
    }
    const FrameSchedule& schedule = schedules_.at(target.video);
    const std::vector<fs::path> frames = files_of(schedule.shown(), target);
    encode_video(target.video,
                 {frames, shot.size, shot.scene->timeline.fps, schedule_comment(schedule),
                  shot.settings.transparent_background, signal_of(shot.settings.display)},
                 reporter_);
    reporter_.note("wrote " + target.video.string());
    if (options_.resume) return;
    std::error_code ignored;
    for (const fs::path& file : files_of(shot.frames, target)) fs::remove(file, ignored);
}

}  // namespace smear
