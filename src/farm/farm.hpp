#pragma once

#include "farm/sbatch_options.hpp"
#include "farm/slurm.hpp"
#include "sequence/job.hpp"

namespace smear {

struct FarmRequest {
    JobOptions job;
    /// The program, `render`, the scene, and every option of `job` but its outputs and frames.
    std::vector<std::string> render_command;
    /// Frames for each task, if the user has chosen.
    std::optional<std::size_t> chunk;
    /// The most tasks that may run together; 0 is any number.
    int at_once = 0;
    SbatchOptions sbatch;
};

/// The frames of a job that are not yet done, as Slurm job arrays whose tasks each run `smear render --resume`.
class Farm {
public:
    /// All three must outlive the farm.
    Farm(const LoadedScene& loaded, const FarmRequest& request, Reporter& reporter);

    /// One for each job array, and then one that encodes the videos if there are any.
    [[nodiscard]] const std::vector<std::string>& scripts() const { return scripts_; }
    /// Throws `InputError` if a video would lose frames, as `render` does. `submit` calls it too.
    void check_videos() const;
    /// Submits all the scripts. If one is refused, it cancels the jobs before it and throws `OutputError`.
    SlurmJobs submit();
    /// Waits for the jobs to leave the queue. Throws an `OutputError` that names whatever is then missing.
    void wait(const SlurmJobs& jobs);

private:
    /// Those that any shot lacks.
    [[nodiscard]] std::vector<int> missing_frames(bool of_stills) const;
    [[nodiscard]] std::string command_line(bool makes_videos) const;
    void write_scripts();
    /// For the script that follows those of `earlier`.
    [[nodiscard]] std::vector<std::string> options_after(const SlurmJobs& earlier, bool encodes) const;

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
