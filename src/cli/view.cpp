#include <thread>

#include "base/cancel.hpp"
#include "base/process.hpp"
#include "cli/commands.hpp"
#include "cli/console.hpp"
#include "viewer/launch_page.hpp"
#include "viewer/live_render.hpp"
#include "viewer/server.hpp"

namespace smear {

int run_view(const ViewOptions& options) {
    const SceneArgument& scene = options.scene;
    // Any other fault is shown on the page, where it can be mended.
    if (std::error_code ignored; !std::filesystem::is_regular_file(scene.file, ignored))
        throw InputError(scene.file.string() + ": there is no such file to view");
    Mailbox mailbox;
    const ViewerServer server(mailbox, scene.file.filename().string(), options.port);
    LiveRender live(
        [&](Assets& assets) { return load_scene(scene.file, scene.dialect, scene.edits, scene.model, assets); },
        options.threads, mailbox);
    print_result(server.address() + "\n");
    flush_results();
    std::optional<Process> browser;
    std::optional<LaunchPage> page;
    try {
        if (options.opens && find_program("xdg-open")) {
            page.emplace(server.address());
            // The browser must outlive this program, and not fill a pipe that nobody reads.
            browser.emplace(std::vector<std::string>{"sh", "-c", R"(setsid xdg-open "$0" >/dev/null 2>&1 &)",
                                                     page->path().string()});
        }
    } catch (const OutputError& error) {
        Console().warn(std::string(error.what()) + "; open the address yourself");
    }
    for (; !cancel_requested; std::this_thread::sleep_for(std::chrono::milliseconds(20))) live.look_for_changes();
    throw Cancelled();
}

}  // namespace smear
