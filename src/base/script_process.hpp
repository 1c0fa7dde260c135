#pragma once

#include "base/folders.hpp"
#include "base/process.hpp"

namespace smear {

struct ScriptFile {
    std::string_view name;
    std::string_view text;
};

// The modules of blender/smear_blender and of python/smear_usd, which the build puts into the program.
std::vector<ScriptFile> addon_files();
std::vector<ScriptFile> usd_reader_files();

/// A Python package that runs in a process and a scratch folder of its own, and answers each line with one.
class ScriptProcess {
public:
    /// Writes the package, and a script that imports `modules` and calls the package's `serve.main`.
    ScriptProcess(std::string_view package, const std::vector<ScriptFile>& files, std::string_view modules);

    [[nodiscard]] const std::filesystem::path& folder() const { return folder_.path(); }
    [[nodiscard]] std::string script() const { return (folder() / "start.py").string(); }

    /// Starts a command that runs `script`, and returns its first line, or nothing if it ends first. Throws
    /// `OutputError` if it cannot be started.
    std::optional<std::string> start(const std::vector<std::string>& command);
    /// Nothing if the process has ended. A wait that was cancelled leaves an answer on its way, which is then skipped.
    std::optional<std::string> ask(const std::string& request);
    /// How a process ended, as ", with status 1: its last line".
    const std::string& last_words();

private:
    ScratchFolder folder_;
    /// It is killed before its folder is removed.
    std::optional<Process> process_;
    int owed_ = 0;
    std::optional<std::string> ending_;
};

}  // namespace smear
