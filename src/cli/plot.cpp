#include "inspect/plot.hpp"

#include "base/files.hpp"
#include "cli/commands.hpp"
#include "smear/error.hpp"

namespace smear {

int run_plot(const PlotOptions& options) {
    if (extension_of(options.output) != ".svg")
        throw InputError(options.output.string() + ": a plot's name must end in .svg");
    const LoadedScene loaded = open_scene(options.scene);
    write_file(options.output, plot_motion(loaded.whole, chosen_node(loaded, options.node)));
    return exit_done;
}

}  // namespace smear
