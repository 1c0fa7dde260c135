#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <vector>

namespace smear {

/// The most tasks that one job array may have. Slurm's default, if the cluster does not say.
std::size_t max_array_size();

/// Hands a script to `sbatch`, and returns the job's id. Throws `OutputError`.
std::string submit_job(const std::string& script, std::span<const std::string> sbatch_options);

/// How many tasks of those jobs are still waiting or running. Throws `OutputError`.
std::size_t queued_tasks(std::span<const std::string> job_ids);

}  // namespace smear
