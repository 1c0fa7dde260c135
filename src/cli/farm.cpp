#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace smear {

int run_farm(const FarmOptions& options) {
    FarmRequest request = options.request;
    request.sbatch = read_sbatch_options(options.sbatch_words);
    const LoadedScene loaded = open_scene(options.scene, &request.job);
    // The scene's path is made absolute so that it cannot be taken for an option.
    request.render_command.insert(request.render_command.begin(),
                                  {std::filesystem::read_symlink("/proc/self/exe").string(), "render",
                                   std::filesystem::absolute(options.scene.file).string()});
    Console console;
    Farm farm(loaded, request, console);
    if (options.dry_run) {
        farm.check_videos();
        for (const std::string& script : farm.scripts()) print_result(script);
        if (farm.scripts().empty()) console.note("all frames are already done");
        return exit_done;
    }
    const SlurmJobs jobs = farm.submit();
    for (const std::string& id : jobs.ids) print_result(id + "\n");
    if ((options.wait || request.sbatch.waits) && !jobs.ids.empty()) farm.wait(jobs);
    return exit_done;
}

}  // namespace smear
