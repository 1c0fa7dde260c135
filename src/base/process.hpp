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
    void signal(int number) const;
    /// Closes its standard input and waits for it to end. Call it once.
    ProcessResult wait();

private:
    int id_ = 0;
    Descriptor in_;
    Descriptor out_;
    Descriptor err_;
};

/// Runs a command to its end, with `input` as its standard input.
ProcessResult run_process(const std::vector<std::string>& command, std::string_view input = {});

/// Where PATH has a program of that name.
std::optional<std::filesystem::path> find_program(std::string_view name);

/// Where one of smear's own programs is. It is looked for as a library would be, by the run path of the program,
/// library or Python module that holds this code, which the build and each kind of package set for their layout.
std::optional<std::filesystem::path> find_helper_program(std::string_view name);

}  // namespace smear
