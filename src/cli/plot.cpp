#include "inspect/plot.hpp"

#include "base/files.hpp"
#include "base/place.hpp"
#include "cli/commands.hpp"
#include "smear/error.hpp"

namespace smear {

int run_plot(const PlotOptions& options) {
    if (extension_of(options.output) != ".svg")
        throw InputError(options.output.string() + ": a plot's name must end in .svg");
    const LoadedScene loaded = open_scene(options.scene);
    if (options.track) {
        const WrittenTrack track = Place(loaded.file.string() + ": --track").blaming("", [&] {
            return find_track(loaded.tracks, *options.track);
        });
        write_file(options.output, plot_track(track, loaded.whole.timeline));
    } else {
        const Timeline& timeline = loaded.whole.timeline;
        const std::shared_ptr<const Scene> scene = scene_for(loaded.whole, timeline.first_frame, timeline.last_frame());
        write_file(options.output, plot_motion(*scene, chosen_node(loaded, *scene->rig, options.node)));
    }
    return exit_done;
}

}  // namespace smear
