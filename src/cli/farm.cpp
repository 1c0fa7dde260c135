#include "cli/commands.hpp"
#include "cli/console.hpp"

namespace smear {

int run_farm(const FarmOptions& options) {
    const LoadedScene loaded = load_and_warn(options.scene);
    FarmRequest request = options.request;
    // The scene's path is made absolute so that it cannot be taken for an option.
    request.render_command.insert(request.render_command.begin(),
                                  {std::filesystem::read_symlink("/proc/self/exe").string(), "render",
                                   std::filesystem::absolute(options.scene.file).string()});
    Console console;
    Farm farm(loaded, request, console);
    if (options.dry_run) {
        for (const std::string& script : farm.scripts()) print_result(script);
        if (farm.scripts().empty()) console.note("all frames are already done");
        return exit_done;
    }
    const std::vector<std::string> job_ids = farm.submit();
    for (const std::string& id : job_ids) print_result(id + "\n");
    if (options.wait && !job_ids.empty()) farm.wait(job_ids);
    return exit_done;
}

}  // namespace smear
