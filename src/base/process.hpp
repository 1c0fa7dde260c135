#pragma once

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "base/descriptor.hpp"

namespace smear {

struct ProcessResult {
    /// The exit status, or 128 plus the signal that ended it.
    int status = 0;
    std::string out;
    std::string err;
};

/// Cuts what comes from a socket or a pipe into lines.
class LineReader {
public:
    /// Waits for the next line, and returns it less its end. Nothing if the other side has closed. Throws `Cancelled`,
    /// and then loses no byte.
    std::optional<std::string> next(int descriptor);

private:
    std::string pending_;
};

/// Another program, started without a shell and with its output captured. It is killed if it outlives this object.
class Process {
public:
    /// The first word is looked up in PATH. An empty `folder` is the working directory. Throws `OutputError`.
    explicit Process(const std::vector<std::string>& command, const std::filesystem::path& folder = {});
    Process(const Process&) = delete;
    Process& operator=(const Process&) = delete;
    ~Process();

    /// Sends to its standard input. False if it has stopped reading. Throws `Cancelled`, as `wait` does.
    bool write(std::string_view bytes);
    /// Fills `bytes` with what it writes back to its standard input, which is a socket. False if it ends before that.
    bool read(std::span<char> bytes);
    /// The same for the next line, less its end. Do not mix it with `read`.
    std::optional<std::string> read_line() { return lines_.next(in_.get()); }
    void signal(int number) const;
    /// Closes its standard input and waits for it to end. Call it once.
    ProcessResult wait();

private:
    int id_ = 0;
    Descriptor in_;
    Descriptor out_;
    Descriptor err_;
    LineReader lines_;
};

/// Runs a command to its end, with `input` as its standard input.
ProcessResult run_process(const std::vector<std::string>& command, std::string_view input = {});

/// Where PATH has a program of that name.
std::optional<std::filesystem::path> find_program(std::string_view name);

/// Where one of smear's own programs is. It is looked for as a library would be, by the run path of the program,
/// library or Python module that holds this code, which the build and each kind of package set for their layout.
std::optional<std::filesystem::path> find_helper_program(std::string_view name);

}  // namespace smear
