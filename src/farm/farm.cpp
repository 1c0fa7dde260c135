#include "farm/farm.hpp"

#include <fmt/format.h>

#include <set>

#include "base/cancel.hpp"
#include "base/frame_list.hpp"
#include "base/process.hpp"
#include "base/text.hpp"
#include "farm/watch_queue.hpp"
#include "sequence/patch.hpp"
#include "sequence/stamp.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::filesystem::file_time_type written_at(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::last_write_time(file, ignored);
}

/// Cancels the jobs of a submission that failed part way, and says what became of them.
std::string cancel_submission(const SlurmJobs& jobs) {
    const std::string names = fmt::format("job{} {}", jobs.ids.size() > 1 ? "s" : "", fmt::join(jobs.ids, " "));
    try {
        cancel_jobs(jobs);
        return fmt::format("cancelled {}, so that nothing is left in the queue", names);
    } catch (const OutputError& error) {
        return fmt::format("still queued: {}, since {}", names, error.what());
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
    // With temporal denoising a task also renders the neighbours of its frames. Longer chunks amortise that cost.
    constexpr std::size_t steadied_chunk = 16;
    const bool steadies =
        std::ranges::any_of(shots_, [](const Shot& shot) { return shot.settings.denoise == Denoise::film; });
    const std::size_t chunk = request_.chunk.value_or(steadies ? steadied_chunk : 1);
    std::vector<std::string> tasks;
    for (std::size_t first = 0; first < frames.size(); first += chunk) {
        const std::string list = format_frame_list(std::span(frames).subspan(first, min(chunk, frames.size() - first)));
        // Only the first task renders the still layers.
        tasks.push_back(shell_quote("--frames=" + list + (has_stills && first > 0 ? " --no-stills" : "")));
    }
    if (tasks.empty() && !missing_frames(true).empty())
        tasks.push_back(fmt::format(
            "--frames={}", request_.job.frames.empty() ? loaded_.whole.timeline.first_frame : request_.job.frames[0]));
    task_count_ = tasks.size() + (videos_.empty() ? 0 : 1);

    const std::size_t limit = tasks.size() > 1 ? max_array_size(request_.sbatch.clusters) : 1;
    const std::string throttle = request_.at_once > 0 ? fmt::format("%{}", request_.at_once) : "";
    for (std::size_t first = 0; first < tasks.size(); first += limit) {
        const std::span<const std::string> array = std::span(tasks).subspan(first, min(limit, tasks.size() - first));
        // A task whose index has no list of frames must stop, because `render` without a list would render them all.
        scripts_.push_back(script_start(fmt::format("#SBATCH --array=0-{}{}\n#SBATCH --output=smear-%A_%a.log\n",
                                                    array.size() - 1, throttle)) +
                           fmt::format("tasks=(\n  {}\n)\n"
                                       "task=${{SLURM_ARRAY_TASK_ID:?this script must run as a job array}}\n"
                                       "{} ${{tasks[$task]:?this task has no frames}}\n",
                                       fmt::join(array, "\n  "), command_line(false)));
    }
    if (videos_.empty()) return;
    const std::string list = request_.job.frames.empty() ? "" : " --frames=" + format_frame_list(request_.job.frames);
    scripts_.push_back(script_start("#SBATCH --output=smear-%j.log\n#SBATCH --kill-on-invalid-dep=yes\n") +
                       command_line(true) + list + "\n");
}

std::vector<std::string> Farm::options_after(const SlurmJobs& earlier, bool encodes) const {
    std::vector<std::string> options = request_.sbatch.words;
    if (earlier.ids.empty()) return options;
    if (encodes) {
        options.push_back(fmt::format("--dependency=afterok:{}", fmt::join(earlier.ids, ":")));
    } else if (request_.at_once > 0) {
        // Slurm's limit on running tasks holds for one array, so each array waits for the one before. A dependency
        // cannot mix "and" with "or".
        const std::string& own = request_.sbatch.dependency;
        const bool joins = !own.empty() && own.find('?') == std::string::npos;
        options.push_back(fmt::format("--dependency={}afterany:{}", joins ? own + "," : "", earlier.ids.back()));
    }
    return options;
}

// The encoding job resumes. A patch that it would refuse is refused now, before any task replaces a kept frame.
void Farm::check_videos() const {
    JobOptions resumed = request_.job;
    resumed.resume = true;
    for (const Shot& shot : shots_) {
        for (const Target& target : shot.targets) {
            if (target.video.empty()) continue;
            const FrameSchedule schedule = plan_schedule(loaded_, shot, target, resumed, reporter_);
            if (!request_.job.resume && !request_.job.overwrite) refuse_shorter_video(target.video, schedule);
        }
    }
}

SlurmJobs Farm::submit() {
    if (!find_program("sbatch"))
        throw InputError(
            "farm needs Slurm's sbatch program, which is not on the PATH; run this on the cluster, or add --dry-run");
    check_outputs(shots_, reporter_);
    check_videos();
    SlurmJobs jobs;
    std::set<std::string> remarks;
    for (const std::string& script : scripts_) {
        const bool encodes = !videos_.empty() && &script == &scripts_.back();
        try {
            for (const std::string& remark : submit_job(script, options_after(jobs, encodes), jobs)) {
                if (remarks.insert(remark).second) reporter_.warn(remark);
            }
        } catch (const OutputError& error) {
            if (jobs.ids.empty()) throw;
            throw OutputError(fmt::format("{}\n{}", error.what(), cancel_submission(jobs)));
        }
        reporter_.note(fmt::format("submitted job {}{}{}", jobs.ids.back(),
                                   jobs.cluster.empty() ? "" : " on cluster " + jobs.cluster,
                                   encodes ? " to encode the video" : ""));
    }
    if (jobs.ids.empty()) reporter_.note("all frames are already done");
    return jobs;
}

void Farm::wait(const SlurmJobs& jobs) {
    try {
        if (!find_program("squeue")) throw OutputError("--wait needs Slurm's squeue program, which is not on the PATH");
        watch_queue(
            task_count_, [&] { return queued_tasks(jobs, request_.sbatch.user); }, reporter_);
    } catch (const OutputError& error) {
        throw OutputError(fmt::format("{}\nstopped waiting, but the jobs ({}) may still be queued or running",
                                      error.what(), fmt::join(jobs.ids, " ")));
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
