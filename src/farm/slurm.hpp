#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

namespace smear {

/// Jobs of one cluster.
struct SlurmJobs {
    std::vector<std::string> ids;
    /// Empty for the cluster that this machine belongs to.
    std::string cluster;
};

/// The most tasks that one job array may have on any of `clusters`, a list as for sbatch that may be empty.
/// Slurm's default, if a cluster does not say.
std::size_t max_array_size(std::string_view clusters);

/// Hands a script to `sbatch`, and adds the job to `jobs`, on whose cluster it goes. Returns whatever else sbatch said,
/// line by line. Throws `OutputError`, as the functions below do.
std::vector<std::string> submit_job(const std::string& script, std::span<const std::string> options, SlurmJobs& jobs);

void cancel_jobs(const SlurmJobs& jobs);

/// How many tasks are still waiting or running. An empty `user` is this process's.
std::size_t queued_tasks(const SlurmJobs& jobs, const std::string& user);

}  // namespace smear
