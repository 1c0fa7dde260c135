#include "sequence/job.hpp"

#include <fmt/core.h>

#include <fstream>
#include <future>

#include "base/cancel.hpp"
#include "base/files.hpp"
#include "base/frame_list.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "image/exr.hpp"
#include "render/renderer.hpp"
#include "sequence/stamp.hpp"
#include "sequence/video.hpp"
#include "smear/image_file.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

/// `getrusage` would count the peak of whichever program started this one.
std::uint64_t peak_memory_bytes() {
    std::ifstream status("/proc/self/status");
    std::uint64_t kibibytes = 0;
    for (std::string word; kibibytes == 0 && status >> word;) {
        if (word == "VmHWM:") status >> kibibytes;
    }
    return kibibytes * 1024;
}

std::vector<fs::path> files_of(const Shot& shot, const Target& target) {
    std::vector<fs::path> files;
    files.reserve(shot.frames.size());
    for (const int frame : shot.frames) files.push_back(target.path(frame));
    return files;
}

class Job {
public:
    Job(const LoadedScene& loaded, const JobOptions& options, Reporter& reporter)
        : loaded_(loaded), options_(options), reporter_(reporter), shots_(plan_shots(loaded, options)) {}

    JobResult run() {
        check_outputs(shots_, reporter_);
        std::vector<std::vector<int>> frames;
        for (const Shot& shot : shots_) {
            for (const Target& target : shot.targets)
                remove_abandoned_files(target.video.empty() ? files_of(shot, target) : with_video(shot, target));
            frames.push_back(options_.resume ? stale_frames(shot) : shot.frames);
            total_ += frames.back().size();
        }
        for (std::size_t i = 0; i < shots_.size(); ++i) {
            render_shot(shots_[i], frames[i]);
            for (const Target& target : shots_[i].targets) {
                if (!target.video.empty()) make_video(shots_[i], target);
            }
        }
        return std::move(result_);
    }

private:
    static std::vector<fs::path> with_video(const Shot& shot, const Target& target) {
        std::vector<fs::path> files = files_of(shot, target);
        files.push_back(target.video);
        return files;
    }

    std::vector<int> stale_frames(const Shot& shot) {
        std::vector<int> stale;
        std::map<std::string, std::vector<int>> by_reason;
        for (const int frame : shot.frames) {
            throw_if_cancelled();
            const std::string reason = why_stale(shot, frame, make_stamp(loaded_, shot, frame, options_));
            if (!reason.empty()) by_reason[reason].push_back(stale.emplace_back(frame));
        }
        const std::string prefix = shot.layer.empty() ? "" : shot.layer + ": ";
        result_.kept_frames += shot.frames.size() - stale.size();
        reporter_.note(fmt::format("{}kept {} of {}", prefix, shot.frames.size() - stale.size(),
                                   count_of(shot.frames.size(), "frame")));
        for (const auto& [reason, frames] : by_reason) {
            reporter_.note(fmt::format("{}rendering {} ({}): {}", prefix, count_of(frames.size(), "frame"),
                                       format_frame_list(frames), reason));
        }
        return stale;
    }

    void render_shot(const Shot& shot, std::span<const int> frames) {
        Renderer renderer(*shot.scene, shot.settings.threads);
        // Its destructor waits, so a frame that is being written is finished or removed whatever is thrown.
        std::future<FrameRecord> writing;
        const auto finish_writing = [&] {
            if (writing.valid()) result_.rendered.push_back(writing.get());
        };
        for (const int frame : frames) {
            const std::string doing = fmt::format("{}frame {}", shot.layer.empty() ? "" : shot.layer + " ", frame);
            const auto on_progress = [&](double done) {
                reporter_.progress((static_cast<double>(started_) + done) / static_cast<double>(total_), doing);
                // A failed write ends the run now, and not a frame later.
                if (writing.valid() && writing.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
                    finish_writing();
            };
            RenderedFrame rendered = renderer.render(
                {shot.settings, frame, options_.crop, options_.samples, options_.time_limit, on_progress});
            ++started_;
            finish_writing();
            writing =
                std::async(std::launch::async, &Job::write_frame, this, std::cref(shot), frame, std::move(rendered));
        }
        finish_writing();
    }

    FrameRecord write_frame(const Shot& shot, int frame, RenderedFrame rendered) const {
        const Stopwatch clock;
        rendered.image.metadata.merge(make_stamp(loaded_, shot, frame, options_));
        for (const Target& target : shot.targets) {
            const fs::path file = target.path(frame);
            if (rendered.deep && extension_of(file) == ".exr") {
                write_file(file, encode_deep_exr(*rendered.deep, rendered.image, options_.half));
            } else {
                write_image(file, rendered.image, {options_.half, shot.settings.display});
            }
            if (target.video.empty()) reporter_.note("wrote " + file.string());
        }
        return {shot.layer, frame, rendered.stats, clock.seconds(), peak_memory_bytes()};
    }

    void make_video(const Shot& shot, const Target& target) {
        const Stopwatch clock;
        const std::vector<fs::path> frames = files_of(shot, target);
        encode_video(target.video, frames, shot.scene->timeline.fps);
        reporter_.note("wrote " + target.video.string());
        result_.encode_seconds += clock.seconds();
        if (options_.resume) return;
        std::error_code ignored;
        for (const fs::path& frame : frames) fs::remove(frame, ignored);
        fs::remove(frames.front().parent_path(), ignored);
    }

    const LoadedScene& loaded_;
    const JobOptions& options_;
    Reporter& reporter_;
    std::vector<Shot> shots_;
    std::size_t total_ = 0;
    std::size_t started_ = 0;
    JobResult result_;
};

}  // namespace

void check_outputs(std::span<const Shot> shots, Reporter& reporter) {
    for (const Shot& shot : shots) {
        for (const Target& target : shot.targets) {
            if (!target.video.empty()) check_encoder(target.video);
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
            has_exr |= extension_of(target.path(0)) == ".exr";
        }
        const bool has_passes = !shot.settings.passes.empty();
        if (!has_exr && (has_passes || shot.settings.deep))
            reporter.warn("passes and deep samples go only into .exr files, and no output is one");
        if (has_exr && has_passes && shot.settings.deep)
            reporter.warn("a deep EXR holds no passes; render them in another run");
    }
}

JobResult run_job(const LoadedScene& loaded, const JobOptions& options, Reporter& reporter) {
    return Job(loaded, options, reporter).run();
}

}  // namespace smear
