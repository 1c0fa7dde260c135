#include "sequence/job.hpp"

#include <fmt/core.h>

#include <fstream>
#include <future>

#include "base/cancel.hpp"
#include "base/files.hpp"
#include "base/frame_list.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "denoise/denoised_shot.hpp"
#include "image/exr.hpp"
#include "render/record.hpp"
#include "render/renderer.hpp"
#include "sequence/display_record.hpp"
#include "sequence/stamp.hpp"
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

class Job {
public:
    Job(const LoadedScene& loaded, const JobOptions& options, Reporter& reporter)
        : loaded_(loaded),
          options_(options),
          reporter_(reporter),
          shots_(plan_shots(loaded, options)),
          outputs_(loaded, shots_, options, reporter) {}

    JobResult run() {
        std::vector<std::vector<int>> frames;
        for (const Shot& shot : shots_) {
            frames.push_back(options_.resume ? stale_frames(shot) : shot.frames);
            total_ += frames.back().size();
        }
        for (std::size_t i = 0; i < shots_.size(); ++i) {
            render_shot(shots_[i], frames[i]);
            for (const Target& target : shots_[i].targets) {
                if (!target.video.empty()) make_video(shots_[i], target);
            }
        }
        outputs_.check_folders();
        return std::move(result_);
    }

private:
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
        std::string doing;
        double shown = 0;
        const auto on_progress = [&](double done) {
            // A frame that is denoised may trace its neighbours too.
            shown = max(shown, (static_cast<double>(started_) + done) / static_cast<double>(total_));
            reporter_.progress(shown, doing);
            // A failed write ends the run now, and not a frame later.
            if (writing.valid() && writing.wait_for(std::chrono::seconds(0)) == std::future_status::ready)
                finish_writing();
        };
        FrameRequest request{shot.settings, 0, options_.crop, options_.samples, options_.time_limit, on_progress};
        std::optional<DenoisedShot> denoised;
        if (shot.settings.denoise != Denoise::off && !frames.empty())
            denoised.emplace(renderer, request, std::vector(frames.begin(), frames.end()),
                             std::ranges::any_of(shot.targets, &Target::is_exr));
        for (const int frame : frames) {
            doing = fmt::format("{}frame {}", shot.layer.empty() ? "" : shot.layer + " ", frame);
            request.frame = frame;
            const auto next = std::ranges::upper_bound(frames, frame);
            request.next_frame = next != frames.end() ? std::optional(*next) : std::nullopt;
            RenderedFrame rendered = denoised ? denoised->render(frame, true) : renderer.render(request);
            for (const std::string& warning : take_late_warnings(*shot.scene)) reporter_.warn(warning);
            if (const auto warning = scrubbing_warning(rendered.stats, frame)) reporter_.warn(*warning);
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
        if (shot.settings.passes.has(guides_row)) {
            record_display(shot.settings.display, rendered.image);
            // Denoising must start from all the digits, to give the same pixels later.
            if (options_.half && shot.settings.denoise == Denoise::off) keep_noisy_color(rendered.image);
        }
        outputs_.check_folders();
        for (const Target& target : shot.targets) {
            const fs::path file = target.path(frame);
            if (rendered.deep && extension_of(file) == ".exr") {
                write_file(file, encode_deep_exr(*rendered.deep, rendered.image, options_.half));
            } else {
                write_image(
                    file, rendered.image,
                    {options_.half, shot.settings.display, target.feeds_deep_video() ? 16 : options_.bit_depth});
            }
            if (target.video.empty()) reporter_.note("wrote " + file.string());
        }
        return {shot.layer, frame, rendered.stats, clock.seconds(), peak_memory_bytes()};
    }

    void make_video(const Shot& shot, const Target& target) {
        const Stopwatch clock;
        outputs_.make_video(shot, target);
        result_.encode_seconds += clock.seconds();
    }

    const LoadedScene& loaded_;
    const JobOptions& options_;
    Reporter& reporter_;
    std::vector<Shot> shots_;
    Outputs outputs_;
    std::size_t total_ = 0;
    std::size_t started_ = 0;
    JobResult result_;
};

}  // namespace

JobResult run_job(const LoadedScene& loaded, const JobOptions& options, Reporter& reporter) {
    return Job(loaded, options, reporter).run();
}

}  // namespace smear
