#include "base/folders.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/file.h>
#include <sys/stat.h>

#include <cerrno>
#include <system_error>

#include "base/cancel.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

bool leads_to(const std::filesystem::path& path, const Descriptor& held) {
    struct stat named {};
    struct stat opened {};
    return ::stat(path.c_str(), &named) == 0 && ::fstat(held.get(), &opened) == 0 && named.st_dev == opened.st_dev &&
           named.st_ino == opened.st_ino;
}

[[noreturn]] void refuse_folder(const std::filesystem::path& folder, int error) {
    throw OutputError(fmt::format("{}: cannot write: {}", folder.string(), std::generic_category().message(error)));
}

}  // namespace

ScratchFolder::ScratchFolder() {
    std::error_code error;
    std::string name = (std::filesystem::temp_directory_path(error) / "smear-XXXXXX").string();
    if (!error && ::mkdtemp(name.data()) == nullptr) error = {errno, std::generic_category()};
    if (error) throw OutputError("cannot make a temporary folder: " + error.message() + "; check TMPDIR");
    path_ = std::filesystem::absolute(name);
}

ScratchFolder::~ScratchFolder() {
    std::error_code ignored;
    std::filesystem::remove_all(path_, ignored);
}

FolderWatch::FolderWatch(const std::filesystem::path& folder)
    : folder_(folder.empty() ? "." : folder), held_(::open(folder_.c_str(), O_PATH | O_CLOEXEC)) {
    if (!held_) refuse_folder(folder_, errno);
}

void FolderWatch::check() const {
    if (!leads_to(folder_, held_))
        throw OutputError(folder_.string() + ": this output folder was removed or renamed during the run");
}

FolderLock::FolderLock(const std::filesystem::path& folder, const std::filesystem::path& output)
    : file_(folder / ".lock") {
    constexpr mode_t anyone_may_write = 0666;
    // The last holder may remove the file between its being opened and locked here.
    while (!leads_to(file_, held_)) {
        throw_if_cancelled();
        std::error_code error;
        std::filesystem::create_directories(folder, error);
        if (error) refuse_folder(folder, error.value());
        held_ = Descriptor(::open(file_.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, anyone_may_write));
        if (!held_) refuse_folder(file_, errno);
        if (::flock(held_.get(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
            throw OutputError(output.string() + ": another run is writing it; wait for that run, or use another name");
    }
}

FolderLock::~FolderLock() {
    if (!leads_to(file_, held_)) return;
    ::unlink(file_.c_str());
    // NFS keeps a removed file in its folder for as long as it is open.
    held_.close();
    ::rmdir(file_.parent_path().c_str());
}

}  // namespace smear
