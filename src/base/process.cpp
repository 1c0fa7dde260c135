#include "base/process.hpp"

#include <dlfcn.h>
#include <fcntl.h>
#include <fmt/core.h>
#include <poll.h>
#include <spawn.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>

#include <algorithm>
#include <array>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstdlib>
#include <system_error>
#include <thread>

#include "base/cancel.hpp"
#include "base/text.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

/// How long a wait may go without looking for a request to stop.
constexpr std::chrono::milliseconds longest_pause{20};
constexpr int status_for_signal_zero = 128;

std::string read_captured(const Descriptor& file) {
    std::string text(static_cast<std::size_t>(std::max<off_t>(0, ::lseek(file.get(), 0, SEEK_END))), '\0');
    text.resize(static_cast<std::size_t>(std::max<ssize_t>(0, ::pread(file.get(), text.data(), text.size(), 0))));
    return text;
}

bool is_program(const std::filesystem::path& file) {
    std::error_code ignored;
    return std::filesystem::is_regular_file(file, ignored) && ::access(file.c_str(), X_OK) == 0;
}

}  // namespace

std::optional<std::string> LineReader::next(int descriptor) {
    std::size_t end = 0;
    while ((end = pending_.find('\n')) == std::string::npos) {
        throw_if_cancelled();
        pollfd ready{.fd = descriptor, .events = POLLIN};
        if (::poll(&ready, 1, static_cast<int>(longest_pause.count())) <= 0) continue;
        std::array<char, 1 << 14> bytes{};
        const ssize_t got = ::read(descriptor, bytes.data(), bytes.size());
        if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) return std::nullopt;
        if (got > 0) pending_.append(bytes.data(), static_cast<std::size_t>(got));
    }
    std::string line = pending_.substr(0, end);
    pending_.erase(0, end + 1);
    return line;
}

// Output goes to files in memory, which never fill up and block the program as a pipe does. Input is a socket, where
// sending to a program that has gone is an error and not a SIGPIPE.
Process::Process(const std::vector<std::string>& command, const std::filesystem::path& folder)
    : out_(::memfd_create("stdout", MFD_CLOEXEC)), err_(::memfd_create("stderr", MFD_CLOEXEC)) {
    const auto refuse = [&](int error) {
        return OutputError(fmt::format("cannot run {}: {}", command.front(), std::generic_category().message(error)));
    };
    std::array<int, 2> ends{};
    if (!out_ || !err_ || ::socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends.data()) != 0) throw refuse(errno);
    in_ = Descriptor(ends[0]);
    const Descriptor its_input(ends[1]);

    std::vector<char*> words(command.size() + 1);
    std::ranges::transform(command, words.begin(),
                           [](const std::string& word) { return const_cast<char*>(word.c_str()); });

    posix_spawn_file_actions_t actions;
    ::posix_spawn_file_actions_init(&actions);
    ::posix_spawn_file_actions_adddup2(&actions, its_input.get(), STDIN_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, out_.get(), STDOUT_FILENO);
    ::posix_spawn_file_actions_adddup2(&actions, err_.get(), STDERR_FILENO);
    if (!folder.empty()) ::posix_spawn_file_actions_addchdir_np(&actions, folder.c_str());
    // An ignored signal would stay ignored in the program, and pipelines rely on this one to end.
    sigset_t restored;
    ::sigemptyset(&restored);
    ::sigaddset(&restored, SIGPIPE);
    posix_spawnattr_t attributes;
    ::posix_spawnattr_init(&attributes);
    ::posix_spawnattr_setsigdefault(&attributes, &restored);
    ::posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETSIGDEF);
    const int error = ::posix_spawnp(&id_, words.front(), &actions, &attributes, words.data(), environ);
    ::posix_spawnattr_destroy(&attributes);
    ::posix_spawn_file_actions_destroy(&actions);
    if (error != 0) throw refuse(error);
}

Process::~Process() {
    if (id_ == 0) return;
    signal(SIGKILL);
    while (::waitpid(id_, nullptr, 0) < 0 && errno == EINTR) {
    }
}

bool Process::write(std::string_view bytes) {
    while (!bytes.empty()) {
        throw_if_cancelled();
        pollfd room{.fd = in_.get(), .events = POLLOUT};
        ::poll(&room, 1, static_cast<int>(longest_pause.count()));
        const ssize_t sent = ::send(in_.get(), bytes.data(), bytes.size(), MSG_NOSIGNAL | MSG_DONTWAIT);
        if (sent < 0 && errno != EAGAIN && errno != EINTR) return false;
        if (sent > 0) bytes.remove_prefix(static_cast<std::size_t>(sent));
    }
    return true;
}

bool Process::read(std::span<char> bytes) {
    while (!bytes.empty()) {
        throw_if_cancelled();
        pollfd ready{.fd = in_.get(), .events = POLLIN};
        ::poll(&ready, 1, static_cast<int>(longest_pause.count()));
        const ssize_t got = ::recv(in_.get(), bytes.data(), bytes.size(), MSG_DONTWAIT);
        if (got == 0 || (got < 0 && errno != EAGAIN && errno != EINTR)) return false;
        if (got > 0) bytes = bytes.subspan(static_cast<std::size_t>(got));
    }
    return true;
}

void Process::signal(int number) const {
    if (id_ != 0) ::kill(id_, number);
}

ProcessResult Process::wait() {
    in_.close();
    int status = 0;
    for (std::chrono::milliseconds pause{1}; ::waitpid(id_, &status, WNOHANG) == 0;
         pause = std::min(pause + std::chrono::milliseconds(1), longest_pause)) {
        throw_if_cancelled();
        std::this_thread::sleep_for(pause);
    }
    id_ = 0;
    // Ctrl-C reaches the whole process group, and the program's death by it is not a failure of its own.
    throw_if_cancelled();
    return {WIFSIGNALED(status) ? status_for_signal_zero + WTERMSIG(status) : WEXITSTATUS(status), read_captured(out_),
            read_captured(err_)};
}

ProcessResult run_process(const std::vector<std::string>& command, std::string_view input) {
    Process process(command);
    process.write(input);
    return process.wait();
}

std::optional<std::filesystem::path> find_program(std::string_view name) {
    const char* search_path = std::getenv("PATH");
    for (const std::string_view folder : split(search_path != nullptr ? search_path : "/bin:/usr/bin", ":")) {
        std::filesystem::path candidate = std::filesystem::path(folder) / name;
        if (is_program(candidate)) return candidate;
    }
    return std::nullopt;
}

std::optional<std::filesystem::path> find_helper_program(std::string_view name) {
    Dl_info symbol{};
    void* self = nullptr;
    Dl_serinfo size{};
    if (::dladdr1(&longest_pause, &symbol, &self, RTLD_DL_LINKMAP) == 0 ||
        ::dlinfo(self, RTLD_DI_SERINFOSIZE, &size) != 0)
        return std::nullopt;
    std::vector<Dl_serinfo> list(size.dls_size / sizeof size + 1, size);
    if (::dlinfo(self, RTLD_DI_SERINFO, list.data()) != 0) return std::nullopt;
    for (const Dl_serpath& folder : std::span(&list.front().dls_serpath[0], size.dls_cnt)) {
        std::filesystem::path candidate = std::filesystem::path(folder.dls_name) / name;
        // An empty entry of a run path means the working directory, where anything may lie.
        if (candidate.is_absolute() && is_program(candidate)) return candidate;
    }
    return std::nullopt;
}

}  // namespace smear
