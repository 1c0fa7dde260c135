#include "base/script_process.hpp"

#include <fmt/core.h>

#include "base/files.hpp"
#include "base/text.hpp"

namespace smear {

ScriptProcess::ScriptProcess(std::string_view package, const std::vector<ScriptFile>& files, std::string_view modules) {
    for (const auto& [name, text] : files) write_file(folder() / package / name, text);
    write_file(script(), fmt::format("import os, sys\nsys.path.insert(0, os.path.dirname(__file__))\nimport {}\n"
                                     "from {} import serve\nserve.main()\n",
                                     modules, package));
}

std::optional<std::string> ScriptProcess::start(const std::vector<std::string>& command) {
    return process_.emplace(command).read_line();
}

std::optional<std::string> ScriptProcess::ask(const std::string& request) {
    std::optional<std::string> line = "";
    for (; line && owed_ > 0; --owed_) line = process_->read_line();
    if (!line || ending_ || !process_->write(request + "\n")) return std::nullopt;
    ++owed_;
    line = process_->read_line();
    --owed_;
    return line;
}

const std::string& ScriptProcess::last_words() {
    if (!ending_) {
        const ProcessResult result = process_->wait();
        const std::vector<std::string_view> lines = split(trim(result.err), "\n");
        ending_ = fmt::format(", with status {}{}{}", result.status, lines.back().empty() ? "" : ": ",
                              valid_utf8(lines.back()));
    }
    return *ending_;
}

}  // namespace smear
