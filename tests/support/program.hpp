#pragma once

#include <filesystem>
#include <string>
#include <vector>

#include "base/process.hpp"

namespace smear {

/// The command that runs the built program with these arguments.
inline std::vector<std::string> smear_command(std::vector<std::string> arguments) {
    arguments.insert(arguments.begin(), SMEAR_PROGRAM);
    return arguments;
}

/// Runs the built program in `folder`, without a shell, and gives its `status`, `out` and `err`.
inline ProcessResult run_smear(const std::vector<std::string>& arguments, const std::filesystem::path& folder = {}) {
    return Process(smear_command(arguments), folder).wait();
}

}  // namespace smear
