#include <fcntl.h>
#include <sys/time.h>
#include <unistd.h>

#include <csignal>
#include <cstdio>
#include <initializer_list>
#include <new>
#include <string_view>

#include "base/cancel.hpp"
#include "cli/arguments.hpp"
#include "cli/console.hpp"
#include "smear/error.hpp"

namespace {

constexpr int exit_bad_input = 2, exit_unfinished = 3, exit_for_signal_zero = 128;

volatile std::sig_atomic_t caught_signal = 0;

/// Some work never looks for a request to stop, such as compressing a frame or waiting on a pipe. It gets 0.6 s to
/// finish, and the process then ends at the first moment when no file is half written.
constexpr itimerval grace{.it_interval = {.tv_usec = 20'000}, .it_value = {.tv_usec = 600'000}};

void end_at_once(int /*alarm*/) {
    if (!smear::ExitGuard::claim_exit()) return;
    constexpr std::string_view message = "error: interrupted\n";
    [[maybe_unused]] const ssize_t written = ::write(STDERR_FILENO, message.data(), message.size());
    ::_exit(exit_for_signal_zero + caught_signal);
}

void request_stop(int signal) {
    caught_signal = signal;
    if (smear::cancel_requested.exchange(true)) return;
    std::signal(SIGALRM, end_at_once);
    ::setitimer(ITIMER_REAL, &grace, nullptr);
}

/// A file opened later would take the number of a closed standard stream, and get its text. Writes to these still fail.
void fill_closed_streams() {
    for (const int stream : {STDIN_FILENO, STDOUT_FILENO, STDERR_FILENO}) {
        if (::fcntl(stream, F_GETFD) < 0) ::open("/dev/null", O_RDONLY);
    }
}

int report(const char* message, int status) {
    // An interrupt reaches child programs too, and what they then report is not the cause.
    std::fprintf(stderr, "error: %s\n", caught_signal != 0 ? "interrupted" : message);
    return caught_signal != 0 ? exit_for_signal_zero + caught_signal : status;
}

}  // namespace

int main(int count, char** arguments) {
    std::signal(SIGINT, request_stop);
    std::signal(SIGTERM, request_stop);
    // A limit on file size is then a failed write, like a full disk.
    std::signal(SIGXFSZ, SIG_IGN);
    // So is a pipe that nobody reads: an error for a result, and no reason to stop for a message.
    std::signal(SIGPIPE, SIG_IGN);
    fill_closed_streams();
    try {
        const int status = smear::run_command_line(count, arguments);
        smear::flush_results();
        return status;
    } catch (const smear::InputError& error) {
        return report(error.what(), exit_bad_input);
    } catch (const std::bad_alloc&) {
        return report("out of memory; try a smaller image or scene", exit_unfinished);
    } catch (const std::exception& error) {
        return report(error.what(), exit_unfinished);
    }
}
