#pragma once

#include "sequence/plan.hpp"

namespace smear {

/// Hears how long work is going. It may be called from any thread.
class Reporter {
public:
    virtual ~Reporter() = default;

    virtual void note(const std::string& message) = 0;
    virtual void warn(const std::string& message) = 0;
    /// `done` is a share of the whole run.
    virtual void progress(double done, const std::string& doing) = 0;
};

struct FrameRecord {
    std::string layer;
    int frame = 0;
    FrameStats stats;
    double write_seconds = 0;
    /// Of the process so far.
    std::uint64_t peak_memory_bytes = 0;
};

struct JobResult {
    std::vector<FrameRecord> rendered;
    std::size_t kept_frames = 0;
    double encode_seconds = 0;
};

/// Throws now for whatever would keep the shots' files from being written later.
void check_outputs(std::span<const Shot> shots, Reporter& reporter);

/// Renders and writes the frames, each while the one before is being written, and then encodes any videos.
JobResult run_job(const LoadedScene& loaded, const JobOptions& options, Reporter& reporter);

}  // namespace smear
