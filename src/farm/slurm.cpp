#include "farm/slurm.hpp"

#include <fmt/core.h>

#include <algorithm>

#include "base/process.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::string ask_slurm(const std::vector<std::string>& command, std::string_view input = {}) {
    ProcessResult result = run_process(command, input);
    if (result.status != 0)
        throw OutputError(
            fmt::format("{} failed with status {}: {}", command.front(), result.status, trim(result.err)));
    return std::move(result.out);
}

}  // namespace

std::size_t max_array_size() {
    constexpr std::size_t slurm_default = 1001;
    // Far within the 4 MB that Slurm allows a script, which lists its tasks' frames.
    constexpr std::size_t most_in_a_script = 50'000;
    if (!find_program("scontrol")) return slurm_default;
    const ProcessResult config = run_process({"scontrol", "show", "config"});
    std::size_t limit = slurm_default;
    for (const std::string_view line : split(config.out, "\n")) {
        const std::vector<std::string_view> sides = split(line, "=");
        if (sides.size() == 2 && sides[0] == "MaxArraySize")
            limit = parse_number<std::size_t>(sides[1]).value_or(limit);
    }
    if (limit == 0) throw OutputError("this cluster has job arrays turned off: its MaxArraySize is 0");
    return std::min(limit, most_in_a_script);
}

std::string submit_job(const std::string& script, std::span<const std::string> sbatch_options) {
    std::vector<std::string> command{"sbatch", "--parsable"};
    command.insert(command.end(), sbatch_options.begin(), sbatch_options.end());
    const std::string reply = ask_slurm(command, script);
    // The last line is the id, and perhaps a cluster's name.
    std::string id(split(split(trim(reply), "\n").back(), ";").front());
    if (!parse_number<std::uint64_t>(id))
        throw OutputError(fmt::format(R"(sbatch gave no job id, but "{}")", trim(reply)));
    return id;
}

std::size_t queued_tasks(std::span<const std::string> job_ids) {
    const std::string queue = ask_slurm({"squeue", "--me", "--noheader", "--array", "--format=%F"});
    const auto is_ours = [&](std::string_view id) { return std::ranges::find(job_ids, id) != job_ids.end(); };
    return static_cast<std::size_t>(std::ranges::count_if(split(queue, "\n"), is_ours));
}

}  // namespace smear
