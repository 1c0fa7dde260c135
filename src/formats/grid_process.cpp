#include "formats/grid_process.hpp"

#include <fmt/core.h>

#include <csignal>

#include "base/process.hpp"
#include "base/text.hpp"
#include "formats/grid_protocol.hpp"
#include "smear/error.hpp"

namespace smear {
namespace {

std::string last_message(const ProcessResult& result) { return valid_utf8(split(trim(result.err), "\n").back()); }

[[noreturn]] void explain_failed_reader(const ProcessResult& result) {
    constexpr int for_signal_zero = 128;
    switch (result.status) {
        case grid_reader_refused: throw InputError(last_message(result));
        case grid_reader_out_of_memory:
        // Linux's OOM killer sends SIGKILL when the machine or the control group has no memory left.
        case for_signal_zero + SIGKILL: throw std::bad_alloc();
        case for_signal_zero + SIGHUP:
        case for_signal_zero + SIGINT:
        case for_signal_zero + SIGTERM: throw OutputError("the reader of grids was stopped by a signal");
        default: throw InputError(fmt::format("{} (the reader crashed on it)", grid_is_cut_off));
    }
}

}  // namespace

std::vector<RawGrid> read_grids_in_child(std::string bytes, std::vector<std::string> wanted) {
    const std::string_view name = bytes.starts_with(nanovdb_magic) ? "smear-read-nvdb" : "smear-read-vdb";
    const std::optional<std::filesystem::path> program = find_helper_program(name);
    if (!program) {
        throw InputError(fmt::format(
            "cannot be read, since this smear has no reader of grids ({}); install OpenVDB and NanoVDB, and build "
            "smear again",
            name));
    }
    Process reader({program->string()});
    if (char greeting = 0; !reader.read({&greeting, 1})) {
        throw OutputError(fmt::format("{} could not start, for want of memory, threads or a library: {}", name,
                                      last_message(reader.wait())));
    }
    GridArchive([&](std::span<char> part) {
        if (!reader.write({part.data(), part.size()})) explain_failed_reader(reader.wait());
    })(wanted, bytes);
    std::string().swap(bytes);
    std::vector<RawGrid> grids;
    GridArchive([&](std::span<char> part) {
        if (!reader.read(part)) explain_failed_reader(reader.wait());
    })(grids);
    return grids;
}

}  // namespace smear
