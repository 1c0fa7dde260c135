#include "blender/engine_link.hpp"
#include "cli/commands.hpp"

namespace smear {

int run_link(const LinkOptions& /*options*/) {
    serve_engine(STDIN_FILENO);
    return exit_done;
}

}  // namespace smear
