#include "farm/slurm.hpp"

#include <fmt/core.h>
#include <unistd.h>

#include <algorithm>
#include <utility>

#include "base/process.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// Runs one of Slurm's programs without the environment variables whose `NAME=value` starts with one of `hidden`.
ProcessResult ask_slurm(const std::vector<std::string>& command, std::initializer_list<std::string_view> hidden,
                        std::string_view input = {}) {
    std::vector<std::string> words{"env"};
    for (char* const* entry = environ; *entry != nullptr; ++entry) {
        const std::string_view setting = *entry;
        if (std::ranges::any_of(hidden, [&](std::string_view start) { return setting.starts_with(start); }))
            words.insert(words.end(), {"-u", std::string(setting.substr(0, setting.find('=')))});
    }
    words.insert(words.end(), command.begin(), command.end());
    ProcessResult result = run_process(words, input);
    if (result.status != 0)
        throw OutputError(
            fmt::format("{} failed with status {}: {}", command.front(), result.status, trim(result.err)));
    return result;
}

std::vector<std::string> on_cluster(std::vector<std::string> command, std::string_view cluster) {
    if (!cluster.empty()) command.push_back(fmt::format("--clusters={}", cluster));
    return command;
}

std::size_t array_limit_of(std::string_view cluster) {
    constexpr std::size_t slurm_default = 1001;
    if (!find_program("scontrol")) return slurm_default;
    std::vector<std::string> command = on_cluster({"scontrol"}, cluster);
    command.insert(command.end(), {"show", "config"});
    const std::string config = lower_case(run_process(command).out);
    std::optional<std::size_t> size, tasks;
    for (const std::string_view line : split(config, "\n")) {
        const std::string_view key = trim(line.substr(0, line.find('='))),
                               value = trim(line.substr(line.find('=') + 1));
        if (key == "maxarraysize") size = parse_number<std::size_t>(value);
        if (key != "schedulerparameters") continue;
        for (const std::string_view parameter : split(value, ",")) {
            const std::vector<std::string_view> sides = split(parameter, "=");
            if (sides.front() == "max_array_tasks") tasks = parse_number<std::size_t>(sides.back());
        }
    }
    if (size == 0U || tasks == 0U)
        throw OutputError(fmt::format("this cluster has job arrays turned off: its {} is 0",
                                      size == 0U ? "MaxArraySize" : "max_array_tasks"));
    const std::size_t limit = size.value_or(slurm_default);
    return std::min(limit, tasks.value_or(limit));
}

}  // namespace

std::size_t max_array_size(std::string_view clusters) {
    // Far within the 4 MB that Slurm allows a script, which lists its tasks' frames.
    constexpr std::size_t most_in_a_script = 50'000;
    std::size_t limit = most_in_a_script;
    // scontrol asks one cluster at a time, so for "all" the local cluster's limit is used.
    for (const std::string_view cluster : split(clusters == "all" ? "" : clusters, ","))
        limit = std::min(limit, array_limit_of(cluster));
    return limit;
}

std::vector<std::string> submit_job(const std::string& script, std::span<const std::string> options, SlurmJobs& jobs) {
    std::vector<std::string> command{"sbatch", "--parsable"};
    command.insert(command.end(), options.begin(), options.end());
    const ProcessResult reply =
        ask_slurm(on_cluster(command, jobs.cluster), {"SBATCH_WAIT=", "SBATCH_ARRAY_INX="}, script);
    // A site's own filter or wrapper may print lines around the one with the id, and perhaps a cluster's name.
    std::vector<std::string_view> lines = split(reply.out, "\n");
    const auto answer = std::find_if(lines.rbegin(), lines.rend(), [](std::string_view line) {
        return parse_number<std::uint64_t>(split(line, ";").front()).has_value();
    });
    if (answer == lines.rend())
        throw OutputError(fmt::format(R"(sbatch gave no job id, but "{}")", trim(reply.out + reply.err)));
    const std::vector<std::string_view> fields = split(std::exchange(*answer, {}), ";");
    jobs.ids.emplace_back(fields[0]);
    if (fields.size() > 1) jobs.cluster = fields[1];
    std::ranges::copy(split(reply.err, "\n"), std::back_inserter(lines));
    std::erase(lines, "");
    return {lines.begin(), lines.end()};
}

void cancel_jobs(const SlurmJobs& jobs) {
    std::vector<std::string> command = on_cluster({"scancel"}, jobs.cluster);
    command.insert(command.end(), jobs.ids.begin(), jobs.ids.end());
    ask_slurm(command, {"SCANCEL_", "SLURM_CLUSTERS="});
}

std::size_t queued_tasks(const SlurmJobs& jobs, const std::string& user) {
    // --all shows hidden partitions. The variables are filters, which no option undoes.
    const std::string queue =
        ask_slurm({"squeue", user.empty() ? "--me" : "--user=" + user, "--all", "--noheader", "--array", "--format=%F",
                   jobs.cluster.empty() ? "--federation" : "--clusters=" + jobs.cluster},
                  {"SQUEUE_", "SLURM_CLUSTERS="})
            .out;
    const auto is_ours = [&](std::string_view id) { return std::ranges::find(jobs.ids, id) != jobs.ids.end(); };
    return static_cast<std::size_t>(std::ranges::count_if(split(queue, "\n"), is_ours));
}

}  // namespace smear
