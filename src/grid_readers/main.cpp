// The readers' side of formats/grid_protocol.hpp.

#include <sys/resource.h>
#include <unistd.h>

#include <cerrno>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <stdexcept>

#include "grid_readers/readers.hpp"

namespace smear {
namespace {

/// Calls `move`, which is `read` or `write`, until all the bytes have passed through the socket.
template <class Move>
auto through_socket(Move move) {
    return [move](std::span<char> bytes) {
        while (!bytes.empty()) {
            const ssize_t count = move(STDIN_FILENO, bytes.data(), bytes.size());
            if (count <= 0) throw std::runtime_error("only smear itself runs this program");
            bytes = bytes.subspan(static_cast<std::size_t>(count));
        }
    };
}

/// Blosc and oneTBB take their memory without `new`, and may crash when they get none.
void end_after_crash(int /*signal*/) { std::_Exit(errno == ENOMEM ? grid_reader_out_of_memory : grid_reader_crashed); }

/// A corrupted heap can make a loop endless. A whole file needs a small share of this time.
void limit_processor_time(std::size_t file_bytes) {
    constexpr rlim_t least_seconds = 30, bytes_a_second = 500'000;
    rlimit limit{};
    ::getrlimit(RLIMIT_CPU, &limit);
    limit.rlim_cur = std::min<rlim_t>(limit.rlim_cur, least_seconds + file_bytes / bytes_a_second);
    ::setrlimit(RLIMIT_CPU, &limit);
}

void serve() {
    char greeting = 0;
    GridArchive(through_socket(::write))(greeting);
    std::vector<std::string> wanted;
    std::string bytes;
    GridArchive(through_socket(::read))(wanted, bytes);
    limit_processor_time(bytes.size());
    std::vector<RawGrid> grids = read_format(std::move(bytes), wanted);
    GridArchive(through_socket(::write))(grids);
}

}  // namespace
}  // namespace smear

int main() {
    for (const int signal : {SIGSEGV, SIGBUS, SIGABRT, SIGFPE, SIGILL, SIGXCPU})
        std::signal(signal, smear::end_after_crash);
    // It ends with no clearing up, which a corrupted heap might not survive.
    try {
        smear::serve();
        std::_Exit(0);
    } catch (const std::exception& error) {
        if (errno == ENOMEM) std::_Exit(smear::grid_reader_out_of_memory);
        std::fprintf(stderr, "\n%s\n", error.what());
        std::_Exit(smear::grid_reader_refused);
    }
}
