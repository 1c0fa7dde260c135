#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace smear {

int run_denoise(const DenoiseOptions& options) {
    Console console;
    denoise_files(options, console);
    return exit_done;
}

}  // namespace smear
