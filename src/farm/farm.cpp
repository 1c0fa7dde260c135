#include "farm/farm.hpp"

#include <fmt/format.h>

#include <set>
#include <thread>

#include "base/cancel.hpp"
#include "base/frame_list.hpp"
#include "base/process.hpp"
#include "base/stopwatch.hpp"
#include "base/text.hpp"
#include "farm/slurm.hpp"
#include "sequence/stamp.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// A controller may be busy or restarting, so the queue is given up on only after this many failures in a row.
constexpr int most_failed_polls = 10;

std::filesystem::file_time_type written_at(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::last_write_time(file, ignored);
}

/// Polls often at first, and then seldom enough to be polite on a shared controller.
void pause_between_polls(double waited_seconds) {
    const Stopwatch clock;
    while (clock.seconds() < std::clamp(waited_seconds / 20, 0.25, 30.0)) {
        throw_if_cancelled();
        std::this_thread::sleep_for(std::chrono::milliseconds(50));
    }
}

/// Users' text goes only into quoted words, never into an #SBATCH line, which has no way to quote it.
std::string script_start(const std::string& directives) {
    return fmt::format("#!/bin/bash\n#SBATCH --job-name=smear\n{}set -e\ncd {}\n", directives,
                       shell_quote(std::filesystem::current_path().string()));
}

}  // namespace

Farm::Farm(const LoadedScene& loaded, const FarmRequest& request, Reporter& reporter)
    : loaded_(loaded), request_(request), reporter_(reporter), shots_(plan_shots(loaded, request.job)) {
    for (const Shot& shot : shots_) {
        for (const Target& target : shot.targets) {
            if (!target.video.empty()) videos_.emplace_back(target.video, written_at(target.video));
        }
    }
    write_scripts();
}

std::vector<int> Farm::missing_frames(bool of_stills) const {
    std::set<int> missing;
    for (const Shot& shot : shots_) {
        if (shot.still != of_stills) continue;
        for (const int frame : shot.frames) {
            throw_if_cancelled();
            if (!why_stale(shot, frame, make_stamp(loaded_, shot, frame, request_.job)).empty()) missing.insert(frame);
        }
    }
    return {missing.begin(), missing.end()};
}

std::string Farm::command_line(bool makes_videos) const {
    std::string line = "exec";
    for (const std::string& word : request_.render_command) line += " " + shell_quote(word);
    for (const std::filesystem::path& output : request_.job.outputs) {
        line += " " + shell_quote("--output=" +
                                  (is_video(output) && !makes_videos ? video_frames_path(output) : output).string());
    }
    if (!request_.job.threads) line += R"( --threads "${SLURM_CPUS_PER_TASK:-${SLURM_CPUS_ON_NODE:-0}}")";
    return line + " --resume";
}

void Farm::write_scripts() {
    const std::vector<int> frames = missing_frames(false);
    const bool has_stills = std::ranges::any_of(shots_, &Shot::still);
    std::vector<std::string> tasks;
    for (std::size_t first = 0; first < frames.size(); first += request_.chunk) {
        const std::string list =
            format_frame_list(std::span(frames).subspan(first, min(request_.chunk, frames.size() - first)));
        // Only the first task renders the still layers.
        tasks.push_back(shell_quote("--frames=" + list + (has_stills && first > 0 ? " --no-stills" : "")));
    }
    if (tasks.empty() && !missing_frames(true).empty())
        tasks.push_back(fmt::format(
            "--frames={}", request_.job.frames.empty() ? loaded_.whole.timeline.first_frame : request_.job.frames[0]));
    task_count_ = tasks.size() + (videos_.empty() ? 0 : 1);

    for (std::size_t first = 0, limit = tasks.size() > 1 ? max_array_size() : 1; first < tasks.size(); first += limit) {
        const std::span<const std::string> array = std::span(tasks).subspan(first, min(limit, tasks.size() - first));
        scripts_.push_back(
            script_start(fmt::format("#SBATCH --array=0-{}\n#SBATCH --output=smear-%A_%a.log\n", array.size() - 1)) +
            fmt::format("tasks=(\n  {}\n)\n{} ${{tasks[$SLURM_ARRAY_TASK_ID]}}\n", fmt::join(array, "\n  "),
                        command_line(false)));
    }
    if (videos_.empty()) return;
    const std::string list = request_.job.frames.empty() ? "" : " --frames=" + format_frame_list(request_.job.frames);
    scripts_.push_back(script_start("#SBATCH --output=smear-%j.log\n#SBATCH --kill-on-invalid-dep=yes\n") +
                       command_line(true) + list + "\n");
}

std::vector<std::string> Farm::submit() {
    if (!find_program("sbatch"))
        throw InputError(
            "farm needs Slurm's sbatch program, which is not on the PATH; run this on the cluster, or add --dry-run");
    check_outputs(shots_, reporter_);
    std::vector<std::string> ids;
    for (const std::string& script : scripts_) {
        std::vector<std::string> options = request_.sbatch_options;
        const bool encodes = !videos_.empty() && &script == &scripts_.back();
        if (encodes && !ids.empty()) options.push_back(fmt::format("--dependency=afterok:{}", fmt::join(ids, ":")));
        ids.push_back(submit_job(script, options));
        reporter_.note(fmt::format("submitted job {}{}", ids.back(), encodes ? " to encode the video" : ""));
    }
    if (ids.empty()) reporter_.note("all frames are already done");
    return ids;
}

void Farm::wait(std::span<const std::string> job_ids) {
    const Stopwatch clock;
    int failures = 0;
    for (std::size_t queued = task_count_; queued > 0;) {
        pause_between_polls(clock.seconds());
        try {
            queued = min(queued_tasks(job_ids), task_count_);
            failures = 0;
        } catch (const OutputError&) {
            if (++failures == most_failed_polls) throw;
        }
        reporter_.progress(1 - static_cast<double>(queued) / static_cast<double>(task_count_),
                           count_of(queued, "task") + " in the queue");
    }
    std::vector<std::string> missing;
    if (const std::vector<int> frames = missing_frames(false); !frames.empty())
        missing.push_back(fmt::format("{} ({})", count_of(frames.size(), "frame"), format_frame_list(frames)));
    if (!missing_frames(true).empty()) missing.emplace_back("a still layer");
    for (const auto& [video, before] : videos_) {
        if (written_at(video) == before) missing.push_back(video.string());
    }
    if (missing.empty()) return reporter_.note("all frames are done");
    throw OutputError(fmt::format("missing: {}. The tasks' logs say why; submit again to render only what is missing",
                                  fmt::join(missing, ", ")));
}

}  // namespace smear
