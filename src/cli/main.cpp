#include <csignal>
#include <cstdio>
#include <new>

#include "base/cancel.hpp"
#include "cli/arguments.hpp"
#include "smear/error.hpp"

namespace {

constexpr int exit_bad_input = 2, exit_unfinished = 3, exit_for_signal_zero = 128;

volatile std::sig_atomic_t caught_signal = 0;

void request_stop(int signal) {
    caught_signal = signal;
    smear::cancel_requested = true;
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
    try {
        return smear::run_command_line(count, arguments);
    } catch (const smear::InputError& error) {
        return report(error.what(), exit_bad_input);
    } catch (const std::bad_alloc&) {
        return report("out of memory; try a smaller image or scene", exit_unfinished);
    } catch (const std::exception& error) {
        return report(error.what(), exit_unfinished);
    }
}
