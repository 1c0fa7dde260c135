#pragma once

namespace smear {

/// Runs the command that the arguments name, and returns its exit status. Bad usage throws `InputError`.
int run_command_line(int count, char** arguments);

}  // namespace smear
