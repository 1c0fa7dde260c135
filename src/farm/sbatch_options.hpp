#pragma once

#include <span>
#include <string>
#include <vector>

namespace smear {

/// What a user asks of sbatch, in words and in its environment variables.
struct SbatchOptions {
    /// To hand on. They lack `--wait`, which would hold up the next job, and `--quiet`, which would hide a job's id.
    std::vector<std::string> words;
    bool waits = false;
    /// The values of `--clusters`, `--dependency` and `--uid`, or empty.
    std::string clusters;
    std::string dependency;
    std::string user;
};

/// Reads the words as sbatch does, with abbreviations and with several letters after one dash.
/// Throws `InputError` for whatever would keep a farm's scripts from running as they are written.
SbatchOptions read_sbatch_options(std::span<const std::string> words);

}  // namespace smear
