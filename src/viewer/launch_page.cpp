#include "viewer/launch_page.hpp"

#include <fmt/core.h>

#include <cerrno>
#include <cstdlib>
#include <cstring>

#include "base/descriptor.hpp"
#include "smear/error.hpp"

namespace smear {

LaunchPage::LaunchPage(std::string_view address) {
    constexpr std::string_view extension = ".html";
    std::error_code error;
    const std::filesystem::path folder = std::filesystem::temp_directory_path(error);
    if (error) throw OutputError("there is no folder for temporary files: " + error.message());
    std::string name = std::filesystem::absolute(folder / "smear-view-XXXXXX").string().append(extension);
    // This makes a new file with mode 0600.
    const Descriptor file(::mkstemps(name.data(), extension.size()));
    const std::string page = fmt::format(
        R"(<!doctype html><meta http-equiv="refresh" content="0; url={0}"><title>smear</title><a href="{0}">smear</a>)",
        address);
    if (!file || ::write(file.get(), page.data(), page.size()) != std::ssize(page)) {
        const std::string cause = std::strerror(errno);
        if (file) ::unlink(name.c_str());
        throw OutputError(fmt::format("{}: cannot write: {}", name, cause));
    }
    path_ = name;
}

LaunchPage::~LaunchPage() { ::unlink(path_.c_str()); }

}  // namespace smear
