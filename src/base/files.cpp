#include "base/files.hpp"

#include <fcntl.h>
#include <fmt/core.h>
#include <sys/stat.h>
#include <unistd.h>

#include <cerrno>
#include <cstdlib>
#include <map>
#include <random>
#include <set>
#include <system_error>

#include "base/descriptor.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

namespace fs = std::filesystem;

/// A pending file is named: a dot, the target's name, this, and a random number.
constexpr std::string_view pending_marker = ".pending-";
/// Leaves room for the marker and the number within the 255 bytes that file systems allow a name.
constexpr std::size_t longest_pending_stem = 230;
constexpr mode_t new_file_mode = 0666;

std::string pending_stem(const fs::path& target) {
    return "." + target.filename().string().substr(0, longest_pending_stem);
}

[[noreturn]] void refuse_read(const fs::path& file, int error) {
    throw InputError(fmt::format("{}: cannot read: {}", file.string(), std::generic_category().message(error)));
}

[[noreturn]] void refuse_write(const fs::path& file, int error) {
    throw OutputError(fmt::format("{}: cannot write: {}", file.string(), std::generic_category().message(error)));
}

/// A device or a pipe, such as /dev/stdout, is written to and never replaced.
bool is_stream(const fs::path& file) {
    std::error_code ignored;
    return fs::is_other(file, ignored);
}

void write_bytes(const fs::path& to, std::string_view bytes, const fs::path& reported_name) {
    Descriptor output(::open(to.c_str(), O_WRONLY | O_CLOEXEC));
    if (!output) refuse_write(reported_name, errno);
    while (!bytes.empty()) {
        const ssize_t written = ::write(output.get(), bytes.data(), bytes.size());
        if (written < 0 && errno != EINTR) refuse_write(reported_name, errno);
        if (written > 0) bytes.remove_prefix(static_cast<std::size_t>(written));
    }
    // Network file systems report a full disk only here.
    if (!output.close()) refuse_write(reported_name, errno);
}

}  // namespace

std::string read_file(const fs::path& file, std::size_t max_bytes) {
    const Descriptor input(::open(file.c_str(), O_RDONLY | O_CLOEXEC));
    struct stat status {};
    if (!input || ::fstat(input.get(), &status) != 0) refuse_read(file, errno);
    if (S_ISDIR(status.st_mode)) refuse_read(file, EISDIR);
    if (!S_ISREG(status.st_mode) && !S_ISFIFO(status.st_mode)) {
        throw InputError(fmt::format("{}: cannot read: it is a device, not a file", file.string()));
    }
    const auto check_size = [&](std::size_t size) {
        if (size <= max_bytes) return;
        throw InputError(fmt::format("{}: larger than the limit of {} MiB", file.string(), max_bytes >> 20U));
    };
    check_size(static_cast<std::size_t>(status.st_size));

    // The spare byte lets a file of the expected size reach its end without growing the buffer.
    std::string bytes(static_cast<std::size_t>(status.st_size) + 1, '\0');
    for (std::size_t size = 0;;) {
        if (size == bytes.size()) bytes.resize(2 * size);
        const ssize_t count = ::read(input.get(), bytes.data() + size, bytes.size() - size);
        if (count < 0 && errno != EINTR) refuse_read(file, errno);
        if (count > 0) check_size(size += static_cast<std::size_t>(count));
        if (count == 0) {
            bytes.resize(size);
            return bytes;
        }
    }
}

void write_file(const fs::path& file, std::string_view bytes) {
    if (is_stream(file)) return write_bytes(file, bytes, file);
    PendingFile pending(file);
    write_bytes(pending.path(), bytes, file);
    pending.commit();
}

void check_writable(const fs::path& file) {
    if (!is_stream(file)) const PendingFile probe(file);
}

std::string extension_of(const fs::path& file) { return lower_case(file.extension().string()); }

PendingFile::PendingFile(const fs::path& target) : target_(target) {
    std::error_code error;
    if (fs::is_symlink(target, error) && fs::is_regular_file(target, error)) target_ = fs::canonical(target);
    if (!target_.has_filename() || fs::is_directory(target_, error)) refuse_write(target, EISDIR);
    if (error == std::errc::filename_too_long) refuse_write(target, ENAMETOOLONG);
    if (target_.has_parent_path()) {
        fs::create_directories(target_.parent_path(), error);
        if (error) refuse_write(target, error.value());
    }
    // Random, since machines that share a folder do not share process numbers.
    path_ = target_.parent_path() /
            fmt::format("{}{}{:08x}", pending_stem(target_), pending_marker, std::random_device("/dev/urandom")());
    const Descriptor made(::open(path_.c_str(), O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, new_file_mode));
    if (!made) refuse_write(target, errno);
}

PendingFile::~PendingFile() {
    if (!path_.empty()) ::unlink(path_.c_str());
}

void PendingFile::commit() {
    if (::rename(path_.c_str(), target_.c_str()) != 0) refuse_write(target_, errno);
    path_.clear();
}

void remove_abandoned_files(std::span<const fs::path> targets) {
    std::map<fs::path, std::set<std::string>> stems_by_folder;
    for (const fs::path& target : targets) {
        stems_by_folder[target.has_parent_path() ? target.parent_path() : "."].insert(pending_stem(target));
    }
    std::error_code ignored;
    for (const auto& [folder, stems] : stems_by_folder) {
        for (const fs::directory_entry& entry : fs::directory_iterator(folder, ignored)) {
            const std::string name = entry.path().filename().string();
            const std::size_t marker = name.rfind(pending_marker);
            if (marker != std::string::npos && stems.contains(name.substr(0, marker))) {
                fs::remove(entry.path(), ignored);
            }
        }
    }
}

}  // namespace smear
