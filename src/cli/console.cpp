#include "cli/console.hpp"

#include <fmt/core.h>
#include <sys/ioctl.h>
#include <unistd.h>

#include <cerrno>
#include <cstdio>
#include <cstring>

#include "smear/error.hpp"

namespace smear {
namespace {

constexpr double bar_interval_seconds = 0.1, line_interval_seconds = 5;
constexpr std::size_t bar_width = 24;

std::string clock_time(double seconds) {
    const long whole = std::lround(min(seconds, 1e9));
    return whole >= 3600 ? fmt::format("{}:{:02}:{:02}", whole / 3600, whole / 60 % 60, whole % 60)
                         : fmt::format("{}:{:02}", whole / 60, whole % 60);
}

std::size_t terminal_columns() {
    winsize size{};
    return ::ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0 ? size.ws_col : 80;
}

}  // namespace

void print_result(std::string_view text) {
    std::fwrite(text.data(), 1, text.size(), stdout);
    flush_results();
}

void flush_results() {
    if (std::fflush(stdout) == 0 && std::ferror(stdout) == 0) return;
    throw OutputError(fmt::format("standard output: cannot write: {}", std::strerror(errno)));
}

std::string json_number(double value) { return std::isfinite(value) ? fmt::format("{}", value) : "null"; }

Console::Console(bool quiet) : quiet_(quiet), is_terminal_(::isatty(STDERR_FILENO) != 0) {}

Console::~Console() { write(""); }

void Console::write(const std::string& text) {
    if (shows_bar_) std::fputs("\r\033[K", stderr);
    std::fputs(text.c_str(), stderr);
    shows_bar_ = !text.empty() && !text.ends_with('\n');
}

void Console::note(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    if (!quiet_) write(message + "\n");
}

void Console::warn(const std::string& message) {
    const std::scoped_lock lock(mutex_);
    write("warning: " + message + "\n");
}

void Console::progress(double done, const std::string& doing) {
    if (quiet_) return;
    const std::scoped_lock lock(mutex_);
    const double now = clock_.seconds();
    if (now - last_shown_ < (is_terminal_ ? bar_interval_seconds : line_interval_seconds) &&
        (shows_bar_ || !is_terminal_))
        return;
    last_shown_ = now;
    const std::string status = fmt::format("{:3.0f}%  {} left  {}", 100 * done,
                                           done > 0 ? clock_time(now * (1 - done) / done) : "-:--", doing);
    if (!is_terminal_) return write(status + "\n");
    const std::string filled(static_cast<std::size_t>(done * bar_width), '#');
    write(fmt::format("[{:<{}}] {}", filled, bar_width, status).substr(0, terminal_columns() - 1));
}

}  // namespace smear
