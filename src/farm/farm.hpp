#pragma once

#include "sequence/job.hpp"

namespace smear {

struct FarmRequest {
    JobOptions job;
    /// The program, `render`, the scene, and every option of `job` but its outputs and frames.
    std::vector<std::string> render_command;
    /// Frames for each task.
    std::size_t chunk = 1;
    std::vector<std::string> sbatch_options;
};

/// The frames of a job that are not yet done, as Slurm job arrays whose tasks each run `smear render --resume`.
class Farm {
public:
    /// All three must outlive the farm.
    Farm(const LoadedScene& loaded, const FarmRequest& request, Reporter& reporter);

    /// One for each job array, and then one that encodes the videos if there are any.
    [[nodiscard]] const std::vector<std::string>& scripts() const { return scripts_; }
    /// Returns the ids of the jobs.
    std::vector<std::string> submit();
    /// Waits for the jobs to leave the queue. Throws an `OutputError` that names whatever is then missing.
    void wait(std::span<const std::string> job_ids);

private:
    /// Those that any shot lacks.
    [[nodiscard]] std::vector<int> missing_frames(bool of_stills) const;
    [[nodiscard]] std::string command_line(bool makes_videos) const;
    void write_scripts();

    const LoadedScene& loaded_;
    const FarmRequest& request_;
    Reporter& reporter_;
    std::vector<Shot> shots_;
    std::vector<std::string> scripts_;
    std::size_t task_count_ = 0;
    /// Each video, and when it was last written before the submission.
    std::vector<std::pair<std::filesystem::path, std::filesystem::file_time_type>> videos_;
};

}  // namespace smear
